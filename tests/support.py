import math
import signal
import sys
from pathlib import Path

from greedy_sim.core.match import Deal, Terms
from greedy_sim.core.playing import play as play_deal
from greedy_sim.entrants.loading import Loading
from greedy_sim.games.registry import open_game
from greedy_sim.hosting.local import Local

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-P", "-m", "greedy_sim"]


def player(game, spec, tabulate=True, **options):
    return Loading(open_game(game, options), tabulate=tabulate).player(spec)


def load(game, spec, tabulate=True, **options):
    """A built-in's strategy or table."""
    return player(game, spec, tabulate, **options)._strategy


def play(name, strategies, games, max_rounds=100_000, seed=0, **options):
    """One batch, with a row for each game."""
    game, deal = open_game(name, options), Deal(games)
    if name == "word-guess":
        deal = Deal(games, tuple(word for word in game.rules.words if len(word) == 5)[:games])
    players = [Local(f"seat {seat}", game, one) for seat, one in enumerate(strategies)]
    [board] = play_deal(game, players, deal, Terms(max_rounds, per_game=True), [seed])
    return board


def winners(board):
    """Each game's winning seat, or -1 if it is unfinished."""
    return [ending.bit_length() - 1 for ending in board.ending.tolist()]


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
