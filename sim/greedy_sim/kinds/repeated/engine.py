"""The rounds of a `RepeatedGame`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Ints, repeated
from greedy_sim.core.lottery import Lottery, happens
from greedy_sim.core.match import Steps
from greedy_sim.errors import listed
from greedy_sim.kinds.repeated.explored import first_sight
from greedy_sim.kinds.repeated.rounds import Now, RoundsMatch
from greedy_sim.kinds.repeated.rules import RepeatedRules
from greedy_sim.kinds.repeated.view import RepeatedView


class Played(NamedTuple):
    """One round. Each list is by seat."""

    number: int
    chosen: list[Any]
    moves: list[Any]
    """As they came out."""
    paid: list[float]
    totals: list[float]

    def told(self, names: Sequence[str]) -> str:
        made = [
            f"{name} {move}" + f" (meaning {chosen})" * (move is not chosen)
            for name, chosen, move in zip(names, self.chosen, self.moves, strict=True)
        ]
        paid, totals = (
            listed(f"{n:g}" for n in self.paid),
            " to ".join(f"{n:g}" for n in self.totals),
        )
        return f"Round {self.number}: {', '.join(made)}. That pays {paid} ({totals})."


class RepeatedMatch(RoundsMatch):
    """It keeps the place of each seat's last move, and the number of that pair of moves."""

    rules: RepeatedRules

    def steps(self) -> Steps:
        self.scoring, self._pairs = self.rules.scoring, np.zeros(self.rules.payoffs[0].size)
        yield from super().steps()
        pairs = self._pairs.reshape(self.rules.payoffs[0].shape)
        self.board.moves = np.concatenate([pairs.sum(axis=1), pairs.sum(axis=0)])

    def _opening(self, games: Ints) -> Now:
        return Now(
            games,
            0,
            [np.zeros(len(games), self._pays.dtype)] * 2,
            [0 * games - 1, 0 * games - 1, 0 * games],
        )

    def _view(self, seat: int, now: Now) -> RepeatedView:
        games, rounds, points, last = now
        where = games, self.seats[seat].rng, self.rules, seat, repeated(rounds + 1, len(games))
        return RepeatedView(*where, points[seat], points[1 - seat], last[seat], last[1 - seat])

    def _looked_up(self, seat: int, now: Now) -> Ints:
        rng, table = self.seats[seat]
        at = now.last[2] + first_sight(self.rules, seat, now.rounds + 1)
        return np.asarray(table.places_at(at, rng, Lottery.draw_in_numpy), np.intp)

    def _after(self, now: Now, places: list[Ints]) -> Now:
        self._chosen, (first, second) = places, map(self._with_noise, range(2), places)
        pairs = first * len(self.rules.moves[1]) + second
        self._pairs += np.bincount(pairs, minlength=len(self._pairs))
        points = [had + pays.take(pairs) for had, pays in zip(now.amounts, self._pays, strict=True)]
        return Now(now.games, now.rounds + 1, points, [first, second, pairs])

    @cached_property
    def _pays(self) -> Array:
        """(seat, pair). Strategies get whole points as whole numbers."""
        pays = self.rules.payoffs.reshape(2, -1)
        return pays if (pays % 1).any() or abs(pays).max() > 1e9 else pays.astype(np.int64)

    def _with_noise(self, seat: int, places: Ints) -> Ints:
        if not self.rules.noise or (moves := len(self.rules.moves[seat])) == 1:
            return places
        slips = happens(self.rules.noise, len(places), self.chance)
        if moves == 2:
            return np.asarray(places ^ slips)
        (rows,), places = slips.nonzero(), places.copy()
        places[rows] = (places[rows] + self.chance.integers(1, moves, len(rows))) % moves
        return places

    def _are_over(self, now: Now) -> Bools | bool:
        if now.rounds == self.rules.rounds or not self.rules.stop_chance:
            return now.rounds == self.rules.rounds
        return happens(self.rules.stop_chance, len(now.games), self.chance)

    def _event(self, now: Now) -> Played:
        chosen, made = (
            [moves[places[0]] for moves, places in zip(self.rules.moves, both, strict=False)]
            for both in (self._chosen, now.last)
        )
        paid, totals = self._pays[:, now.last[2][0]].tolist(), [n[0].item() for n in now.amounts]
        return Played(now.rounds, chosen, made, paid, totals)
