"""Games played at random, to learn what a game is like without exploring it."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from greedy_sim.core.code.running import running
from greedy_sim.core.values import identity
from greedy_sim.kinds.calls import Caller

_SURE = 8  # Times fewer meetings than the limit would bring about.
_MEETINGS = 40
_MOST_MOVES = 150_000


class Sampled(NamedTuple):
    positions: list[Any]
    outcomes: int
    """Of the moves that were made."""
    ended: bool


def random_games(caller: Caller, most_moves: int) -> Iterator[Sampled]:
    rng, (weights, deals) = random.Random(0), caller.start()
    while True:
        step = rng.choices(deals, weights)[0] if deals[1:] else deals[0]
        met, outcomes = list[Any](), 0
        with running(caller.rules):
            while step.position is not None and len(met) <= most_moves:
                met.append(step.position)
                chances, steps = caller.outcomes(met[-1], *caller.random_moves(met[-1], rng))
                step, outcomes = rng.choices(steps, chances)[0], outcomes + len(steps)
        yield Sampled(met, outcomes, step.position is None)


def surely_has_more(caller: Caller, positions: int) -> bool:
    """Whether random games meet far too seldom for there to be only so many positions.

    Two independent draws from N things agree at least once in N, however uneven the chances. So
    this can miss a large game, but for a small one it is as good as never true.
    """
    games = random_games(caller, 2_000)
    lengths = sorted(len(game.positions) for game in islice(games, 9))
    opening = lengths[len(lengths) // 2] * 2 // 3  # Games are alike at first.
    seen: Counter[Any] = Counter()
    drawn = pairs = meetings = moves = 0
    while pairs < _MEETINGS * positions:
        game = next(games)
        late = {identity(position) for position in game.positions[opening:]}
        meetings += sum(seen[position] for position in late)
        pairs, drawn, moves = (
            pairs + drawn * len(late),
            drawn + len(late),
            moves + len(game.positions),
        )
        seen.update(late)
        if meetings > _MEETINGS / _SURE or (moves := moves + 1) > _MOST_MOVES:
            return False
    return True
