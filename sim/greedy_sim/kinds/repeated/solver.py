"""A `RepeatedGame` solved. It is a hidden game, with a shorter way to its answer and to tell it."""

from itertools import groupby

import numpy as np

from greedy_sim.core.arrays import Bools, Floats
from greedy_sim.kinds.hidden.solver import HiddenSolver, SolvedHidden
from greedy_sim.kinds.repeated.explored import RepeatedExplored, first_sight

_LINES_SHOWN = 24


class SolvedRepeated(SolvedHidden):
    _explored: RepeatedExplored

    def _equilibrium(self) -> tuple[Floats, float]:
        """That of one round, over and over."""
        mixes = (np.tile(mix, self._explored.size) for mix in self._explored.rules.equilibrium)
        return self._replies.certified(np.concatenate([*mixes]))

    def summary(self) -> list[str]:
        arises = self._arises(self.table, self._against) > 0
        first, second = (self._plan(seat, arises) for seat in range(2))
        lines = ["From either seat:", *first]
        if first != second:
            lines = ["From the first seat:", *first, "From the second seat:", *second]
        return lines + self._certificate()

    def _plan(self, seat: int, arises: Bools) -> list[str]:
        """Rounds that are played alike are told together."""
        rules, lines = self._explored.rules, []

        def in_round(round: int) -> dict[str, str]:
            first = first_sight(rules, seat, round)
            met = [
                at
                for at in range(first, first + (rules.payoffs[0].size if round > 1 else 1))
                if arises[at]
            ]
            mixes = {
                "after your {1} and their {2}, ".format(*self._menus.positions[at]): self._mix(at)
                for at in met
            }
            return (
                mixes
                if len({*mixes.values()}) > 1
                else dict(zip([""], mixes.values(), strict=False))
            )

        for mixes, alike in groupby(range(1, rules.rounds + 1), in_round):
            first, *rest = alike
            rounds = f"rounds {first} to {rest[-1]}" if rest else f"round {first}"
            lines += [f"  In {rounds}, {after}play {mix}." for after, mix in mixes.items()]
            if len(lines) > _LINES_SHOWN:
                return [*lines[:_LINES_SHOWN], "  The rest is in the policy, which --out writes."]
        return lines


class RepeatedSolver(HiddenSolver):
    solved_class = SolvedRepeated
