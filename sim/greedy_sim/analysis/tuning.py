"""`greedy_sim.tune`: the best parameters of a strategy."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greedy_sim.analysis import grids
from greedy_sim.analysis.candidates import Candidates
from greedy_sim.analysis.measuring import Referee, method
from greedy_sim.analysis.search import Point
from greedy_sim.analysis.trials import Trials
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.seeds import chosen_seed
from greedy_sim.core.solver import NO_YARDSTICK
from greedy_sim.entries.entry import Entrant, distinct
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.options import EntryOptions, loading_for
from greedy_sim.entries.specs import Spec, Specs, entries, named_specs
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.files import progress
from greedy_sim.tournaments.statistics import lead_is_clear

if TYPE_CHECKING:
    import pandas as pd

TRIALS, PICTURE = "trials.csv", "trials.png"
EVALUATIONS, MOST_EVALUATIONS = 300, 100_000
NEAR = 0.001
"""An exact score that is within this of the best is as good, for any practical purpose."""
_COLUMNS = ("strategy", "score", "ci_low", "ci_high", "games", "method", "near_best")


@dataclass(frozen=True, eq=False)
class Tuning:
    """The best candidate that was found. Its score is the mean over all seats and opponents."""

    rules: str
    against: tuple[str, ...]
    best: str
    """A spec."""
    parameters: dict[str, Any]
    score: float
    """Exact, or from fresh games."""
    ci_low: float
    ci_high: float
    evaluations: int
    """The candidates that were scored."""
    combinations: int
    """The candidates that the ranges list."""
    skipped: int
    method: str
    games: int
    """Behind `score`."""
    seed: int | None
    cost: float | None
    """How much more `optimal` would score, if that is the only opponent or there is none."""
    near_best: dict[str, tuple[Any, ...]]
    """Each tuned parameter's values among the candidates that are about as good."""
    in_words: str
    notes: tuple[str, ...]
    _rows: list[dict[str, Any]] = field(repr=False)
    scoring: str = Scoring.WINS.value

    @cached_property
    def trials(self) -> pd.DataFrame:
        """The rows of trials.csv, best first. Their scores are those that chose the best."""
        import pandas as pd

        return pd.DataFrame(self._rows)


@EntryOptions.shown_in_help
def tune(
    game: Any,
    strategy: Spec,
    *,
    against: Specs | None = None,
    ranges: Mapping[str, Any] | None = None,
    evaluations: int = EVALUATIONS,
    games: int | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Tuning:
    """The best parameters within a spec's ranges, against `optimal` or each of `against`.

    `ranges` gives parameters their values, as ranges or collections, where there is no spec to
    hold them. At most `evaluations` candidates are tried. `out` gets trials.csv and trials.png.
    """
    loading = loading_for(game, options)
    most = whole_number("--evaluations", evaluations, 2, MOST_EVALUATIONS)
    referee, seed = Referee(loading.game, games), chosen_seed(seed)
    folder = grids.free_folder(out, TRIALS, PICTURE)
    if not isinstance(ranges, Mapping | None):
        raise BadInput('ranges takes a dict, such as {"limit": "10..30"}.')
    candidates = Candidates(loading, strategy, ranges or {})
    trials = Trials(candidates, referee, _field(loading.of_opponents, against), seed)
    try:
        trials.run(most)
    except KeyboardInterrupt:
        if not trials.tried:
            raise
        raise grids.Interrupted(_finished(trials, None, folder)) from None
    if not trials.tried:
        raise BadInput(f"No candidate that was tried can be played; the first: {trials.skipped[0]}")
    return _finished(trials, _perfect_score(loading, trials.field), folder)


def _field(loading: Loading, against: Specs | None) -> list[Entrant]:
    game, specs = loading.game, named_specs(against)
    if len(game.seats) == 1:
        if specs:
            raise BadInput(f"{game.name} is played alone, so it takes no --against.")
        return []
    if not specs:
        if not (optimal := grids.optimal(loading)):
            raise grids.no_optimal(game, "name an opponent with --against")
        if game.exact.is_possible and game.exact.solver().both_can_gain:
            raise BadInput(f"Name an opponent with --against: {NO_YARDSTICK}.")
        return [optimal]
    named = distinct(entry for spec in specs for entry in entries(game, spec))
    opponents = distinct(one for entry in named for one in loading.load(entry))
    for one in opponents:
        if not one.player:
            raise BadInput(f"The opponent {one.label} cannot play: {one.reason}.")
    return opponents


def _perfect_score(loading: Loading, opponents: Sequence[Entrant]) -> float | None:
    if opponents:  # Copies of one strategy share the seats' scores evenly.
        only_optimal = [one.identity for one in opponents] == ["optimal:"]
        is_shared = only_optimal and not loading.game.scoring.in_points
        return 1 / len(loading.game.seats) if is_shared else None
    try:
        return loading.game.exact.solver().solve().scores[0]
    except BadInput:
        return None


def _finished(trials: Trials, perfect: float | None, folder: Path | None) -> Tuning:
    candidates, ranked = trials.candidates, trials.ranked()
    best, rows = ranked[0], [_row(trials, point, ranked[0]) for point in ranked]
    near = [point for point, row in zip(ranked, rows, strict=True) if row["near_best"]]
    final = trials.final or trials.tried[best].measure
    (score, low, high, _), scoring = final.estimate, trials.referee.game.scoring
    tuning = Tuning(
        rules=trials.referee.game.about.rules,
        against=tuple(one.label for one in trials.field),
        best=candidates.spec(best),
        parameters=candidates.setting(best),
        score=score,
        ci_low=low,
        ci_high=high,
        evaluations=len(rows),
        combinations=candidates.size,
        skipped=len(trials.skipped),
        method=method(final.games),
        games=final.games,
        seed=trials.seed if any(row["games"] for row in rows) else None,
        cost=None if perfect is None else max(0.0, scoring.sign * (perfect - score)),
        near_best={
            name: tuple(values[place] for place in sorted({point[axis] for point in near}))
            for axis, (name, values) in enumerate(candidates.axes.items())
        },
        in_words=candidates.in_words(best),
        notes=tuple(_notes(trials, best, near)),
        _rows=rows,
        scoring=scoring.value,
    )
    if folder:
        with progress.task(f"Writing {TRIALS}"):
            from greedy_sim.analysis.grid_plots import trials_picture

            columns = [grids.column_for(name, _COLUMNS) for name in candidates.axes]
            picture = trials_picture(tuning.trials, columns, candidates.name, scoring)
            grids.write_files(folder, TRIALS, tuning.trials, {PICTURE: picture})
    return tuning


def _row(trials: Trials, point: Point, best: Point) -> dict[str, Any]:
    (measure, merit, _), leader = trials.tried[point], trials.tried[best].merit
    near = leader.score - merit.score <= NEAR or not lead_is_clear(leader, merit, 0)
    setting = trials.candidates.setting(point)
    figures = *measure.estimate[:3], measure.games, method(measure.games), near
    return {
        "strategy": trials.candidates.spec(point),
        **{grids.column_for(name, _COLUMNS): value for name, value in setting.items()},
        **dict(zip(_COLUMNS[1:], figures, strict=True)),
    }


def _notes(trials: Trials, best: Point, near: Sequence[Point]) -> list[str]:
    candidates, notes = trials.candidates, []
    if trials.skipped:
        notes.append(grids.skipped_note(trials.skipped, "candidate", "candidates"))
    if not trials.final:
        flattered = (
            ", and its score is from the games that chose it"
            if trials.tried[best].measure.games
            else ""
        )
        return [*notes, f"This is only the best before the interruption{flattered}."]
    if trials.ran_out:
        notes.append("The search had not finished; more --evaluations may find a better one.")
    for axis, (name, values) in enumerate(candidates.axes.items()):
        at_an_end = {point[axis] for point in near} in ({0}, {len(values) - 1})
        if at_an_end and len(values) > 2 and not candidates.chose_ranges:
            notes.append(f"The best {name} is at an end of its range; a wider one may do better.")
    return notes
