"""Odd/even as it is put to a strategy that is shown people's recorded choices.

The strategy sits as Even, who wins by matching parity, so the chance that it bets odd is its
prediction. The view's `last` arrays hold what was recorded: any whole number, and 0 for nothing.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Floats
from greedy_sim.core.asking import Asking
from greedy_sim.games.odd_even.game import ODD_EVEN, OddEven
from greedy_sim.games.odd_even.strategy import (
    OddEvenStrategy,
    OddEvenView,
    Predictor,
    checked_bets,
    checked_prediction,
    odd_even_asking,
)


def _put(strategy: OddEvenStrategy, view: OddEvenView) -> ArrayLike:
    if isinstance(strategy, Predictor):
        return _as_mixes(np.asarray(strategy.predict(view)), view)
    return strategy.bet(view)


def _checked(view: OddEvenView, answer: Array) -> Array:
    if answer.ndim < 2 and answer.dtype.kind in "iu":  # It may echo a recorded 0.
        answer = np.where(answer < 0, answer, 2 - answer % 2)
    return checked_bets(view, answer)


def _as_mixes(odd_chance: Array, view: OddEvenView) -> Floats:
    mixes = np.zeros((len(view), view.rules.max_bet))
    mixes[:, 0] = checked_prediction(odd_chance, view)
    mixes[:, 1] = 1 - mixes[:, 0]
    return mixes


class Replay(OddEven):
    @cached_property
    def asking(self) -> Asking:
        return odd_even_asking(self.rules, _put, _checked, _as_mixes)


REPLAY = Replay(ODD_EVEN.name, ODD_EVEN.rules)
