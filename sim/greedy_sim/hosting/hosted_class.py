"""A user's class as a player. One call answers for a batch, whose size is our choice."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.asking import first_of
from greedy_sim.core.player import StartOver
from greedy_sim.core.strategy import View, rows_of
from greedy_sim.errors import StrategyError
from greedy_sim.hosting.connection import Failure
from greedy_sim.hosting.hosted import Hosted
from greedy_sim.hosting.messages import Order

_PIECES = 16
_MARGIN = 4  # Times a class's measured time for a row.


class HostedClass(Hosted):
    def _order(self, order: Order) -> Order:
        return order._replace(asking=self._game.asking, rules=self._game.rules)

    def may_have_drawn_luck(self) -> bool:
        """Its generator is in its own process."""
        return True

    def ask(self, view: View) -> Array:
        return self._ask(view, None)

    def ask_about(self, positions: View, facts: Collection[str]) -> Array:
        return self._ask(positions, facts)

    def _ask(self, view: View, only: Collection[str] | None) -> Array:
        try:
            return self._ask_once(view, only)
        except Failure as failure:
            if failure.timed_out and len(view) > 1:
                self._time_in_pieces(view, only)
            raise self._blame_for(failure, view, only) from None

    def _ask_once(self, view: View, only: Collection[str] | None) -> Array:
        self._begin()
        more_time = _MARGIN * self._lessons.row_seconds * len(view)
        return np.asarray(self._call("ask_class", view, only, rows=len(view), more_time=more_time))

    def _blame_for(
        self, failure: Failure, view: View, only: Collection[str] | None
    ) -> StrategyError:
        where = self._game.asking.where(view, 0, only is None) + first_of(len(view))
        return self._blame(failure, f", at {where}" if failure.stopped else "")

    def _time_in_pieces(self, view: View, only: Collection[str] | None) -> None:
        """The size of a batch is our choice. If that explains a time-out, allow for it."""
        seconds = self._seconds_for(view, only)
        allowed = self.link.limits.call + _MARGIN * self._lessons.row_seconds * len(view)
        if seconds > allowed / 2:
            self._lessons = replace(self._lessons, row_seconds=seconds / len(view))
            raise StartOver

    def _seconds_for(self, view: View, only: Collection[str] | None) -> float:
        """After a time-out. Only one game that takes too long by itself is blamed."""
        seconds = 0.0
        for rows in np.array_split(np.arange(len(view)), min(_PIECES, len(view))):
            piece, before = rows_of(view, rows), self.link.seconds
            try:
                self._ask_once(piece, only)
                seconds += self.link.seconds - before
            except Failure as failure:
                if failure.timed_out and len(piece) > 1:
                    seconds += self._seconds_for(piece, only)
                elif failure.stopped:
                    raise self._blame_for(failure, piece, only) from None
            if seconds > self.link.limits.call + _MARGIN * self._lessons.row_seconds * len(view):
                break  # It is explained, and the rest would only take longer.
        return seconds
