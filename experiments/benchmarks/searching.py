"""Large games: the speed of `search`, and what a few games cost."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import noughts
from benchmarks.measure import Row, need, one_core, run_command, timed
from benchmarks.noughts import NoughtsAndCrosses
from greedy_sim.core.scoring import Scoring
from greedy_sim.kinds.calls import Caller
from greedy_sim.kinds.turn.search import TreeSearch

_ROLLOUTS = 1_000


def against_open_spiel() -> Iterator[Row]:
    mcts = need("open_spiel.python.algorithms.mcts")
    need("open_spiel.python.games.tic_tac_toe")
    game, rng = need("pyspiel").load_game("python_tic_tac_toe"), np.random.RandomState(1)
    bot = mcts.MCTSBot(game, 1.4, _ROLLOUTS, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    ours = TreeSearch(Caller(rules := NoughtsAndCrosses()), Scoring.WINS, 8, _ROLLOUTS)
    jobs = partial(ours.best_place, rules.start(), 1), partial(bot.step, game.new_initial_state())
    with one_core():
        (mine, _), (theirs, _) = timed(*jobs, repeats=5)
    detail = f"{_ROLLOUTS / mine:,.0f} against {_ROLLOUTS / theirs:,.0f} rollouts a second"
    yield Row("search, against OpenSpiel's MCTSBot in Python", theirs / mine, detail, 2)


def a_few_games() -> Iterator[Row]:
    def ten_games(side: int) -> None:
        options = "-s", "random", "-s", "always:0", "--games", 10, "--jobs", 1, "--side", side
        run_command("tournament", noughts.__file__, *options)

    (huge, _), (tiny, _) = timed(partial(ten_games, 6), partial(ten_games, 2))
    detail = f"{huge:.2f} s against {tiny:.2f} s"
    yield Row("ten games of a huge game, against a tiny one", huge / tiny, detail, at_most=2)
