"""Calling a `HiddenGame`'s own methods with care."""

import random
from collections.abc import Iterator
from itertools import islice, product
from numbers import Integral
from typing import Any

from greedy_sim.errors import quote
from greedy_sim.kinds.calls import Call, Caller, Step, guarded, slip
from greedy_sim.kinds.protocol import LOSS, WIN, NextPlayer, Points

_JOINT_MOVES_WATCHED = 64


class HiddenCaller(Caller):
    seat_zero = "the first"
    if_no_moves = "end the game with an outcome such as Winners(0), or offer a pass"

    def movers(self, position: Any, turn: int = 0) -> tuple[int, ...]:
        found, last = guarded(self.rules.movers, position), self.rules.players - 1
        if type(found) not in (list, tuple) and isinstance(found, Integral):
            problem = f"returned {found}; return a list of seats, such as [{found}]"
            raise slip(self.rules, "movers", problem, position)
        seats = self._listed("movers", found, position)
        if not seats:
            problem = "gave no seat; end the game in outcomes(), with Points, Winners or DRAW"
        elif not all(
            isinstance(seat, (int, Integral)) and 0 <= int(seat) <= last for seat in seats
        ):
            problem = f"gave {quote(list(seats))}; name seats from 0, the first, to {last}"
        elif len(set(seats)) < len(seats):
            problem = f"gave {quote(list(seats))}; name each seat once"
        else:
            return tuple(map(int, seats))
        raise slip(self.rules, "movers", problem, position)

    def sees(self, position: Any, seat: int) -> Any:
        sight = guarded(self.rules.sees, position, seat)
        try:
            hash(sight)
        except TypeError:
            problem = f"gave a sight that cannot be hashed ({quote(sight)[:80]}); use tuples, not "
            raise slip(self.rules, "sees", problem + "lists or dicts", position, seat) from None
        return sight

    def move_lists(self, position: Any) -> list[tuple[Any, ...]]:
        """For each mover."""
        return [self.moves(self.sees(position, seat)) for seat in self.movers(position)]

    def calls_at(self, position: Any) -> Iterator[Call]:
        yield "movers", (position,)
        for seat in self.movers(position):
            yield "sees", (position, seat)
            yield "moves", (self.sees(position, seat),)
        for moves in islice(product(*self.move_lists(position)), _JOINT_MOVES_WATCHED):
            yield "outcomes", (position, *moves)

    def random_moves(self, position: Any, rng: random.Random) -> list[Any]:
        return list(map(rng.choice, self.move_lists(position)))

    def step(self, method: str, outcome: Any, *at: Any) -> Step:
        if isinstance(outcome.then if isinstance(outcome, Points) else outcome, NextPlayer):
            problem = "gave NextPlayer; in a HiddenGame, give the position, and let movers() say "
            raise slip(self.rules, method, problem + "whose move it is", *at)
        if (outcome is WIN or outcome is LOSS) and self.rules.players > 1:
            problem = f"gave {outcome!r}; in a HiddenGame, name the seat that wins, as in "
            raise slip(self.rules, method, problem + "Winners(0)", *at)
        return super().step(method, outcome, *at)
