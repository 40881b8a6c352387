"""Telling a person, after a game, how predictable they were and which habit gave them away."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from greedy_sim.analysis.prediction.choices import Round
from greedy_sim.analysis.prediction.guessing import Parity
from greedy_sim.analysis.prediction.replay import credit, replay
from greedy_sim.entries.loading import Loading

_FALSE_ALARMS = 0.05  # For all the habits together.


class Habit(NamedTuple):
    wording: str
    """Completes "you ..."."""
    shown: Sequence[bool]
    """For each round in which it could show."""
    by_chance: float = 0.5

    @property
    def surprise(self) -> float:
        """The chance that random play shows it this often or more."""
        from scipy.special import bdtrc

        return float(bdtrc(sum(self.shown) - 1, len(self.shown), self.by_chance))


def review(rounds: list[Round], max_bet: int) -> list[str]:
    if max_bet == 1:  # They had no choice.
        return []
    reader = Loading((parity := Parity()).game, tabulate=False).player("mind-reader")
    hits = credit(parity, rounds, replay(parity, reader, [rounds], 0)[0])[0]
    verdict = f"The mind reader could call your parity in {hits.mean():.0%} of rounds"
    beyond_luck = Habit("", [hit == 1 for hit in hits if hit != 0.5]).surprise < _FALSE_ALARMS
    habits = [habit for habit in _habits(rounds, max_bet) if habit.shown]
    tell = min(habits, key=lambda habit: habit.surprise, default=None)
    if not tell or tell.surprise > _FALSE_ALARMS / len(habits):
        if beyond_luck:
            return [f"{verdict}: you were predictable.", "No one habit explains that by itself."]
        return [f"{verdict}, no better than luck could.", "No one habit stands out from chance."]
    habit = f"you {tell.wording}, {sum(tell.shown)} times out of {len(tell.shown)}."
    if beyond_luck:
        return [f"{verdict}: you were predictable.", f"The habit that gave you away: {habit}"]
    return [
        f"{verdict}, so it had not clearly caught on.",
        f"But you have a habit that it could learn: {habit}",
    ]


def _habits(rounds: list[Round], max_bet: int) -> Iterator[Habit]:
    odd = [bool(one.choice % 2) for one in rounds]
    odd_share = math.ceil(max_bet / 2) / max_bet
    yield Habit("bet odd", odd, odd_share)
    yield Habit("bet even", [not one for one in odd], 1 - odd_share)
    steps = list(pairwise(rounds))
    kept = [before.choice % 2 == after.choice % 2 for before, after in steps]
    won = [before.result > 0 for before, _ in steps]
    keeps = odd_share**2 + (1 - odd_share) ** 2
    yield Habit("kept the same parity", kept, keeps)
    yield Habit("switched between odd and even", [not one for one in kept], 1 - keeps)
    stays = [k == w for k, w in zip(kept, won, strict=True)]
    yield Habit("kept your parity after a win and switched after a loss", stays, keeps)
    yield Habit(
        "switched parity after a win and kept it after a loss", [not s for s in stays], keeps
    )
    yield Habit("kept and switched parity by turns", [a != b for a, b in pairwise(kept)], keeps)
    if max_bet > 3:
        yield Habit("repeated your last bet", [a.choice == b.choice for a, b in steps], 1 / max_bet)
        counted = [(b.choice - a.choice) % max_bet in (1, max_bet - 1) for a, b in steps]
        yield Habit("counted up or down by one", counted, 2 / max_bet)
        middle = (max_bet + 1) / 2
        bold = [(b.choice > middle) == (a.result > 0) for a, b in steps if b.choice != middle]
        yield Habit("bet high after a win and low after a loss", bold)
        yield Habit("bet low after a win and high after a loss", [not one for one in bold])
