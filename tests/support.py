import math
import signal
import sys
from pathlib import Path

from greedy_sim.entrants.loading import Loading
from greedy_sim.games.game import Deal
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.seeds import generator
from greedy_sim.games.strategy import Player
from greedy_sim.rule_options import game_and_rules

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-P", "-m", "greedy_sim"]


def load(game, spec, tabulate=True, **options):
    return Loading(*game_and_rules(game, options), tabulate=tabulate).one(spec).strategy


def play(name, strategies, games, max_rounds=100_000, seed=0, **options):
    """One batch, with a row for each game."""
    game, rules = game_and_rules(name, options)
    deal = Deal(games)
    if name == "word-guess":
        deal = Deal(games, tuple(word for word in rules.words if len(word) == 5)[:games])
    players = [Player(f"seat {i}", s, generator(seed, i)) for i, s in enumerate(strategies)]
    for player in players:
        player.start(rules, games)
    board = Scoreboard(games, per_game=True)
    game.play(rules, players, deal, generator(seed), max_rounds, board)
    return board


def within_sampling_error(wins, games, chance):
    return abs(wins / games - chance) < 4 * math.sqrt(chance * (1 - chance) / games)


def csv_bytes(folder):
    files = {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}
    assert "standings.csv" in files
    return files


def hold_at(limit):
    return f"def hold(pot):\n    return pot >= {limit}\n"


def heed_ctrl_c():
    """For a child process: a shell's background job would pass on its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
