"""How long an entry may take: for one call, and for a whole job."""

from dataclasses import dataclass
from typing import Any

from greedy_sim.errors import BadInput, quote

TIME_LIMIT = 5.0
TIME_BUDGET = 600.0
_LONGEST_LIMIT, _LARGEST_BUDGET = 86_400, 10**9
_GRACE = 10.0  # Seconds before a projection is believed, as first calls often fill a cache.


@dataclass(frozen=True)
class Limits:
    """In seconds of the entry's own time, running or sleeping."""

    call: float = TIME_LIMIT
    budget: float = TIME_BUDGET


def checked_limits(time_limit: Any, time_budget: Any = None, scale: float = 1) -> Limits:
    """`scale` stretches the default budget."""
    budget = TIME_BUDGET * scale if time_budget is None else time_budget
    limits = (
        ("--time-limit", time_limit, _LONGEST_LIMIT),
        ("--time-budget", budget, _LARGEST_BUDGET),
    )
    for option, seconds, most in limits:
        if not isinstance(seconds, int | float) or not 0 < seconds <= most:
            raise BadInput(
                f"{option} must be more than 0 and at most {most:,} seconds, not {quote(seconds)}."
            )
    return Limits(float(time_limit), float(budget))


@dataclass
class Work:
    """One kind of step in a job: calls, or copies of the file."""

    expected: float
    done: float = 0
    seconds: float = 0.0
    pending: float = 0.0
    """Spent on steps that have yet to end."""
    halfway: tuple[float, float] = 0, 0.0

    def add(self, steps: float, seconds: float) -> None:
        self.pending += seconds
        if steps:
            self.done += steps
            self.seconds += self.pending
            self.pending = 0

    @property
    def each(self) -> float:
        """Seconds a step: overall or lately, whichever is less."""
        done, seconds = self.halfway
        lately = (self.seconds - seconds) / (self.done - done) if self.done > done else float("inf")
        return min(self.seconds / max(self.done, 1), lately)

    @property
    def projected(self) -> float:
        return self.seconds + self.each * max(self.expected - self.done, 0)


class Budget:
    """The time that a `share` of a job has taken, and is heading for."""

    def __init__(self, seconds: float, job: str, calls: float, copies: float, share: float) -> None:
        self._seconds, self._job, self._share = seconds, job, share
        self.calls, self.copies = Work(calls), Work(copies)

    @property
    def projected(self) -> float:
        """For the whole job."""
        return (self.calls.projected + self.copies.projected) / self._share

    @property
    def heading_over(self) -> bool:
        return self.projected > self._seconds

    def verdict(self) -> str:
        """Why the entry is out, once that is clear."""
        spent, grace = self.calls.seconds + self.copies.seconds, min(_GRACE, self._seconds)
        for work in (self.calls, self.copies) if spent < grace / 2 else ():
            work.halfway = work.done, work.seconds
        if spent < grace or not self.heading_over:
            return ""
        cost = f"one call takes {duration(self.calls.each)}"
        if self.copies.projected > self.calls.projected:
            cost += f", and running its file again for each game takes {duration(self.copies.each)}"
        return (
            f"{self._job} would take about {duration(self.projected)}, which is over the "
            f"--time-budget of {self._seconds:g} s; {cost}"
        )


def duration(seconds: float) -> str:
    """To two digits, as the next run will differ by more."""
    units = (86_400 * 3, 86_400, "days"), (7200, 3600, "hours"), (1200, 60, "minutes"), (1, 1, "s")
    size, unit = next(((n, u) for least, n, u in units if seconds >= least), (0.001, "ms"))
    return f"{float(f'{seconds / size:.2g}'):,g} {unit}"
