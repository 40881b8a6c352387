"""A `RepeatedGame` under one set of options."""

import copy
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.rules import Option, chance_of
from greedy_sim.errors import quote, whole_number
from greedy_sim.kinds.calls import MOST_POINTS, Caller, guarded, scoring_of, slip
from greedy_sim.kinds.options import fields
from greedy_sim.kinds.steadiness import noticing_draws
from greedy_sim.solvers.graph import objects

MOST_ROUNDS, MOST_MOVES = 1_000_000, 100
OPTIONS = {
    "rounds": Option("how many rounds are played, at most"),
    "noise": Option("the chance that a move comes out as another", float, quiet=True),
    "stop_chance": Option("the chance that the game ends after each round", float, quiet=True),
}


class Sight(NamedTuple):
    """All that a table goes by."""

    round: int
    my_last: Any
    their_last: Any


class RepeatedRules:
    players = 2
    moves: tuple[tuple[Any, ...], ...]
    """Each seat's."""
    payoffs: Floats
    """(seat, the place of the first seat's move, that of the second's)"""

    def __init__(self, game: Any, options: Mapping[str, Any] | None = None) -> None:
        given = {name: getattr(game, name) for name in OPTIONS} | dict(options or {})
        self.rounds = whole_number("--rounds", given["rounds"], 1, MOST_ROUNDS)
        self.noise = chance_of("--noise", given["noise"])
        self.stop_chance = chance_of("--stop-chance", given["stop_chance"])
        self.game, self.scoring = self._given_to(copy.copy(game)), scoring_of(game)
        with noticing_draws() as draws:
            before = draws()
            self.moves = tuple(map(self._moves_of, range(2)))
            paid, again = ([self._paid(*pair) for pair in product(*self.moves)] for _ in range(2))
            if paid != again or draws() != before:
                problem = (
                    "or moves() uses random numbers or a changing variable; give the mean points"
                )
                raise slip(game, "payoffs", problem)
        self.payoffs = np.array(paid).T.reshape(2, *map(len, self.moves))
        self.payoffs.flags.writeable = False

    def _given_to(self, game: Any) -> Any:
        """The game, whose own methods can then read the options."""
        own = {field.name for field in fields(type(game))}
        vars(game).update({name: getattr(self, name) for name in OPTIONS.keys() - own})
        return game

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._given_to(self.game)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _moves_of(self, seat: int) -> tuple[Any, ...]:
        moves = _SeatCaller(self.game).moves(seat)
        if len(moves) > MOST_MOVES:
            raise slip(self.game, "moves", f"gave {len(moves):,} moves; the limit is {MOST_MOVES}")
        if None in moves:
            raise slip(self.game, "moves", "gave None; that is kept for `my_last` in round 1")
        return moves

    def _paid(self, first: Any, second: Any) -> list[float]:
        paid = guarded(self.game.payoffs, first, second)
        points: list[Any] = (
            list(paid) if isinstance(paid, Iterable) and not isinstance(paid, Mapping | set) else []
        )
        if len(points) != 2 or not all(_is_a_number(n) and abs(n) <= MOST_POINTS for n in points):
            problem = f"returned {quote(paid)} for the moves {quote(first)} and {quote(second)}"
            raise slip(
                self.game, "payoffs", f"{problem}; give a number for each seat, as in `return 3, 0`"
            )
        return list(map(float, points))

    def gains(self, seat: int) -> Floats:
        """(its move's place, the other's): its points, or minus those if the fewest are best."""
        return np.asarray(self.scoring.sign * (self.payoffs[1].T if seat else self.payoffs[0]))

    def slips(self, seat: int) -> Floats:
        """(the place of the move that is chosen, that of the one that comes out): the chance."""
        same = np.eye(moves := len(self.moves[seat]))
        return (
            same if moves == 1 else same * (1 - self.noise) + (1 - same) * self.noise / (moves - 1)
        )

    @cached_property
    def equilibrium(self) -> tuple[Floats, Floats]:
        """Each seat's chances in one round by itself."""
        from greedy_sim.solvers.bimatrix import equilibria

        first, second = self.slips(0) @ (self.scoring.sign * self.payoffs) @ self.slips(1).T
        [mine], [theirs] = equilibria(first[None], second[None])
        return mine, theirs

    @cached_property
    def by_place(self) -> list[Array]:
        """Each seat's moves, and then None, which a place of -1 stands for."""
        return [objects([*moves, None]) for moves in self.moves]

    def describe(self, sight: Sight) -> str:
        after = f", after your {sight.my_last} and their {sight.their_last}"
        return f"round {sight.round}" + after * (sight.round > 1)

    def describe_move(self, sight: Sight, move: Any) -> str:
        return str(move)

    def ranges_to_tune(self) -> Any:
        return self.game.ranges_to_tune() if hasattr(self.game, "ranges_to_tune") else {}


def _is_a_number(points: Any) -> bool:
    return isinstance(points, Real | np.bool_)


class _SeatCaller(Caller):
    if_no_moves = "give each seat at least one"
