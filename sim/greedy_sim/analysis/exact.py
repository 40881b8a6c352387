"""`greedy_sim.solve` and `greedy_sim.analyse`: exact answers about named strategies."""

from __future__ import annotations

import math
import os
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from greedy_sim.core.game import Game, Need
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import (
    Columns,
    Mistakes,
    Solved,
    in_each_seat,
    ranked_mistakes,
    seatings_of,
)
from greedy_sim.core.strategy import Table
from greedy_sim.entries.checking import slips_in
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.options import EntryOptions, loading_for
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.files.notebook import as_html, figures
from greedy_sim.files.text import check_folder, replacing, write_bytes
from greedy_sim.lessons.advice import Advice, Change, advise
from greedy_sim.lessons.study import Study

if TYPE_CHECKING:
    import pandas as pd

POLICY, PICTURE = "policy.csv", "policy.png"
LENGTHS, LENGTHS_PLOT = "lengths.csv", "lengths.png"


@dataclass(frozen=True, eq=False)
class Solution:
    """Optimal play, or the best response to one opponent. The chances are its own."""

    rules: str
    against: str | None
    first_seat_win: float
    second_seat_win: float
    seat_scores: tuple[float, ...]
    """From each seat in order, with its share of ties and endless games; or its mean points."""
    _solved: Solved = field(repr=False)
    scoring: str = Scoring.WINS.value
    _game: Game = field(kw_only=True, repr=False)
    _seatings: list[tuple[Any, ...]] = field(kw_only=True, repr=False)

    @property
    def strategy(self) -> Any:
        """The solution as a strategy, to enter in a tournament or to consult from another."""
        return self._solved.table

    @property
    def summary(self) -> str:
        """How to play this way, for a person to read."""
        return "\n".join(self._solved.summary())

    @cached_property
    def policy(self) -> pd.DataFrame:
        """The rows of policy.csv."""
        import pandas as pd

        return pd.concat(map(self._frame, self._solved.policy()), ignore_index=True)

    @cached_property
    def mean_rounds(self) -> float:
        """The mean length of a game, over all seats. Infinite if one may never end."""
        return fmean(tally.rounds for tally in self._game.exact.solver().evaluate(self._seatings))

    @cached_property
    def lengths(self) -> pd.DataFrame:
        """The rows of lengths.csv: the chance that a game lasts just so many rounds."""
        import pandas as pd

        chances = self._game.exact.solver().lengths(self._seatings)
        return pd.DataFrame({"rounds": range(1, len(chances) + 1), "chance": chances})

    @cached_property
    def never_best(self) -> list[Any]:
        """The moves that are worse than another wherever they are offered."""
        return self._solved.never_best()

    def move_values(self, **position: Any) -> dict[Any, float]:
        """Each move's win chance, or points to come, at a position, which is given by its facts."""
        return self._solved.move_values(**position)

    def _repr_html_(self) -> str:
        wins = "first_seat_win", "second_seat_win"
        chances = figures(self, *(wins if self.scoring == Scoring.WINS else ["seat_scores"]))
        title = f"The best response to {self.against}" if self.against else "Optimal play"
        return as_html(f"{title} ({self.rules})", chances, self.summary)

    def _frame(self, part: Columns) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({"rules": self.rules, **part}).round({"win_chance": 12})

    def _picture(self, title: str, axes: Any) -> bytes | None:
        from greedy_sim.lessons.charts import NoChart, chart

        picture, facts = None if axes else self._solved.picture(title), self._game.exact.positions()
        if picture or not facts:
            return picture
        try:
            return chart(facts, {"": self.strategy}, title, axes, self._solved)
        except NoChart as why:
            warnings.warn(f"There is no {PICTURE}. {why}", stacklevel=1)
            return None

    def _write(self, folder: Path, axes: Any) -> None:
        from greedy_sim.analysis.length_plot import length_plot
        from greedy_sim.files.canvas import shortened

        folder.mkdir(parents=True, exist_ok=True)
        title = f"Best response to {shortened(self.against)}" if self.against else "Optimal play"
        title += f"\n{textwrap.fill(self.rules, 70, max_lines=3)}"
        if picture := self._picture(title, axes):
            write_bytes(folder / PICTURE, picture)
        with replacing(folder / LENGTHS) as file:
            self.lengths.to_csv(file, index=False, lineterminator="\n")
        chances, unit = self.lengths["chance"].to_numpy(), self._game.about.round_name
        write_bytes(folder / LENGTHS_PLOT, length_plot(chances, self.mean_rounds, unit, title))
        with replacing(folder / POLICY) as file:
            for number, part in enumerate(self._solved.policy()):
                self._frame(part).to_csv(file, header=not number, index=False, lineterminator="\n")


@dataclass(frozen=True, eq=False)
class Analysis:
    """A strategy's exact strength. The chances are its own, and means are over all seats."""

    rules: str
    strategy: str
    against: str
    first_seat_win: float
    second_seat_win: float
    score: float
    worst_case_score: float
    """Its score against its own best response."""
    unfinished_share: float
    mean_rounds: float
    """Infinite if a game may never end."""
    mistakes_against: str
    """Nobody, where both players can gain and no opponent was named. It then has no advice."""
    seat_scores: tuple[float, ...]
    _mistakes: Mistakes = field(repr=False)
    scoring: str = Scoring.WINS.value
    _advise: Callable[[], Advice] = field(default=Advice, kw_only=True, repr=False)
    _slips: Callable[[], list[str]] = field(default=list, kw_only=True, repr=False)

    @cached_property
    def _advice(self) -> Advice:
        with progress.task("Looking for advice"):
            return self._advise()

    @property
    def advice(self) -> pd.DataFrame:
        """At most five changes: `when` to make which `move`, and the `gain` from that alone."""
        import pandas as pd

        return pd.DataFrame(list(self._advice.changes), columns=list(Change._fields))

    @property
    def advice_gain(self) -> float:
        """From all of the advice, where the first change that applies is used."""
        return self._advice.together

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The positions where it gives win chance away, costliest first."""
        import pandas as pd

        return pd.DataFrame(self._mistakes.columns)

    def _repr_html_(self) -> str:
        names = "first_seat_win", "second_seat_win", "score", "worst_case_score", "mean_rounds"
        title = f"{self.strategy} against {self.against} ({self.rules})"
        worst: list[Any] = (
            ["Its costliest mistakes:", self.mistakes.head(10)] if len(self.mistakes) else []
        )
        advice: list[Any] = ["What to change:", self.advice] if len(self.advice) else []
        return as_html(title, figures(self, *names), *advice, *worst)


@EntryOptions.shown_in_help
def solve(
    game: Any,
    *,
    against: Spec | None = None,
    out: str | os.PathLike[str] | None = None,
    chart: str | Sequence[str] | None = None,
    **options: Any,
) -> Solution:
    """Optimal play, or the best response to `against`.

    `out` gets policy.csv and lengths.csv, each with a picture. `chart` names two facts for the
    policy's axes. `game` is a name or a file, with rule options as keywords, or the rules that
    strategies get.
    """
    loading = loading_for(game, options)
    if out is not None:
        check_folder(Path(out))
        for name in filter(lambda name: Path(out, name).exists(), (POLICY, LENGTHS)):
            raise BadInput(f"{out} holds a {name} already; choose another --out.")
    elif chart is not None:
        raise BadInput(f"--chart picks the axes of {PICTURE}, so it needs --out.")
    ready_to_solve(loading, None, against := unless_alone(loading.game, against))
    if chart is not None:
        _check_chart(loading.game, chart)
    label, opponent = (None, None) if against is None else opponent_of(loading, against)
    solved = loading.game.exact.solver().solve(opponent)
    first, second, *_ = *solved.wins, math.nan
    solution = Solution(
        loading.game.about.rules,
        label,
        first,
        second,
        solved.scores,
        solved,
        loading.game.scoring.value,
        _game=loading.game,
        _seatings=seatings_of(solved.table, opponent or solved.table, len(loading.game.seats)),
    )
    if out is not None:
        with progress.task(f"Writing {POLICY}"):
            solution._write(Path(out), chart)
    return solution


def _check_chart(game: Game, chart: str | Sequence[str]) -> None:
    from greedy_sim.lessons.charts import axes_of

    if not (facts := game.exact.positions()):
        raise BadInput(f"{game.name} has a picture of its own, so --chart is not for it.")
    axes_of(facts, chart)


@EntryOptions.shown_in_help
def analyse(
    game: Any,
    strategy: Spec,
    *,
    against: Spec | None = None,
    **options: Any,
) -> Analysis:
    """A stationary strategy's exact strength against `against`, which is `optimal` by default."""
    loading = loading_for(game, options)
    ready_to_solve(loading, strategy, against := unless_alone(loading.game, against))
    label, table = table_of(loading, strategy)
    opponent_label, opponent = opponent_of(loading, against)
    solver, seats = loading.game.exact.solver(), len(loading.game.seats)
    with progress.task(f"Analysing {label}"):
        is_optimal = opponent_label == "optimal" and not (opponent and solver.both_can_gain)
        best = solver.solve(None if is_optimal else opponent)
        mistakes = ranked_mistakes(solver, best, table, None if is_optimal else opponent)
        advice: Callable[[], Advice] = partial(
            _advice_for, loading.game, best, table, None if is_optimal else opponent
        )
        if is_unmeasured := against is None and solver.both_can_gain:
            mistakes, advice = (
                Mistakes({k: v[:0] for k, v in mistakes.columns.items()}, False),
                Advice,
            )
        tallies = solver.evaluate(in_each_seat(table, opponent or best.table, seats))
        worst = solver.worst_case(table, seats)
    first, second, *_ = *(tally.wins(seat) for seat, tally in enumerate(tallies)), math.nan
    scores = tuple(tally.score(seat) for seat, tally in enumerate(tallies))
    return Analysis(
        rules=loading.game.about.rules,
        strategy=label,
        against=opponent_label,
        first_seat_win=first,
        second_seat_win=second,
        score=sum(scores) / seats,
        worst_case_score=sum(worst) / seats,
        unfinished_share=fmean(tally.unfinished for tally in tallies),
        mean_rounds=fmean(tally.rounds for tally in tallies),
        mistakes_against=""
        if is_unmeasured
        else "its best response"
        if mistakes.punished
        else opponent_label,
        seat_scores=scores,
        _mistakes=mistakes,
        scoring=loading.game.scoring.value,
        _advise=advice,
        _slips=partial(slips_in, loading.game, table),
    )


def _advice_for(game: Game, best: Solved, table: Table, opponent: Table | None) -> Advice:
    facts = game.exact.positions()
    return advise(Study(game, facts, best, opponent), table) if facts else Advice()


def ready_to_solve(
    loading: Loading, strategy: Spec | None = None, against: Spec | None = None
) -> None:
    """A spec that names no working strategy is refused before any long work."""

    def glance() -> None:
        for spec in (one for one in (strategy, against) if one is not None):
            replace(loading, at_a_glance=True).one(spec)

    if against is None:
        loading.game.exact.require_optimal()
    loading.game.exact.require_pairings()
    loading.game.ready(Need(math.inf, exact=True, first=glance))


def unless_alone(game: Game, against: Spec | None) -> Spec | None:
    if against is None or len(game.seats) > 1:
        return against
    warnings.warn(f"{game.name} is played alone, so --against is not used.", stacklevel=1)
    return None


def opponent_of(loading: Loading, against: Spec | None) -> tuple[str, Table | None]:
    """Its label and table. With none named it is optimal play, which the solver supplies."""
    return ("optimal", None) if against is None else table_of(loading.of_opponents, against)


def table_of(loading: Loading, spec: Spec) -> tuple[str, Table]:
    entrant = loading.one(spec)
    if not entrant.table:
        loading.game.exact.solver()  # The game may be to blame.
        why = entrant.move_by_move
        why = why if "table" in why else f"it has memory or chance of its own ({why})"
        raise BadInput(
            f"{entrant.label} has no exact value, because {why}; simulate it with "
            "`greedy-sim tournament`."
        )
    return entrant.label, entrant.table
