"""`greedy_sim.check`: a contest's verdict on an entry before it is submitted, and its mark."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from greedy_sim.classroom.marks import Marks, Scheme, spelled
from greedy_sim.core.game import Game
from greedy_sim.core.scoring import Scoring
from greedy_sim.entries.checking import Checked, check_each
from greedy_sim.entries.entry import Entrant
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.options import ClassOptions
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput, listed
from greedy_sim.files.text import check_folder, inert, printable, replacing
from greedy_sim.games.registry import open_game

if TYPE_CHECKING:
    import pandas as pd

_UNFINISHED = "The check did not finish. Your code may have taken too long, or too much memory."


class Results:
    """With no path, nothing is written."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path)
        self.is_wanted = path is not None
        if self._path and self._path.suffix != ".json" and self._path.exists():
            raise BadInput(f"--gradescope would write over {path}; name a .json file.")

    def write(self, points: float, lines: Sequence[str], leaderboard: Sequence[Any] = ()) -> None:
        if self._path:
            check_folder(self._path.parent)
            self._path.parent.mkdir(parents=True, exist_ok=True)
            output = {"output": "\n".join(map(printable, lines)), "output_format": "text"}
            with replacing(self._path) as file:
                json.dump({"score": points, **output, "leaderboard": leaderboard}, file, indent=2)

    @contextmanager
    def whatever_happens(self) -> Iterator[None]:
        """There is a valid file from the start, in case the process is killed."""
        self.write(0, [_UNFINISHED])
        try:
            yield
        except Exception as error:
            self.write(0, ["Your entry could not be checked.", *str(error).splitlines()])
            raise


def leaderboard(score: float | None, scoring: Scoring) -> list[dict[str, Any]]:
    """An entry with no score has none to show, unless 0 is the worst that there is."""
    score = 0.0 if score is None and not scoring.in_points else score
    if score is None or not math.isfinite(score):
        return []
    order = "asc" if scoring is Scoring.FEWEST else "desc"
    return [{"name": "Score", "value": round(score, 9), "order": order}]


class Judged(NamedTuple):
    checked: Checked
    score: float | None = None
    points: float | None = None
    remarks: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        body = (f"  {line}" for line in (*self.checked.lines(), *self.remarks))
        return [f"{self.checked.strategy}: {self.checked.status}", *body]


@ClassOptions.shown_in_help
def check(
    game: Any,
    strategy: Spec,
    *,
    marks: Scheme | None = None,
    against: Spec | None = None,
    gradescope: str | os.PathLike[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row for each entrant: `strategy`, `status`, `reason`, `speed`, `opening`, `warnings`,
    the `rules` that it was checked under, the `details` of a failure, and what it `printed`.

    With `marks`, `against` or `gradescope`, it has its `score` and `points` too. `gradescope` is
    where to write results.json.
    """
    import pandas as pd

    results, rows = Results(gradescope), []
    with results.whatever_happens():
        own, rules = ClassOptions.among(options)
        judged = judge(open_game(game, rules), strategy, own, marks, against, results)
        for one, score, points, _ in judged:
            texts = {"opening": " ".join(one.opening), "warnings": " ".join(one.warnings)}
            figures = {} if points is None else {"score": score, "points": points}
            rows.append(vars(one) | texts | {"details": "\n".join(one.details)} | figures)
    return pd.DataFrame(rows)


def judge(
    game: Game,
    spec: Spec,
    options: ClassOptions,
    marks: Scheme | None,
    against: Spec | None,
    results: Results,
) -> Iterator[Judged]:
    """It loads each entry just as a contest with the default number of games does."""
    loading = options.loading(game, contest=(None, game.about.max_rounds), listening=True)
    folder_options = options.folder_options(one_student=results.is_wanted)
    is_marked = marks is not None or against is not None or results.is_wanted
    mark = _marker(loading, marks, against) if is_marked else lambda checked, _: Judged(checked)
    found = []
    for checked, entrant in check_each(loading, spec, folder_options):
        found.append(mark(checked, entrant))
        yield found[-1]
    if results.is_wanted:
        _report(loading.game, found, results)


def _marker(
    loading: Loading, scheme: Scheme | None, against: Spec | None
) -> Callable[[Checked, Entrant], Judged]:
    """With no scheme, an entry gets a point for being accepted, even if none can be scored."""
    from greedy_sim.classroom.strength import opponent_for_marks, scores_against
    from greedy_sim.tournaments.fields import Field
    from greedy_sim.tournaments.options import Options
    from greedy_sim.tournaments.runner import HERE

    game, show = loading.game, loading.game.scoring.show
    marks = Marks(scheme, game.scoring) if scheme is not None else None
    try:
        opponent, home = opponent_for_marks(loading, against), Field(game, loading)
    except BadInput:
        if marks or against is not None:
            raise
        return lambda checked, _: Judged(checked, None, 0.0 if checked.reason else 1.0)
    versus = f" against {opponent.label}" if opponent else ""

    def mark(checked: Checked, entrant: Entrant) -> Judged:
        if checked.reason:
            return Judged(checked, None, 0.0)
        label = entrant.label
        scores, failures = scores_against(home, opponent, {label: entrant}, Options(), HERE)
        if label in failures:
            failed = replace(checked, status="disqualified", reason=inert(failures[label]))
            return Judged(failed, None, 0.0)
        if math.isnan((row := scores[label]).score):
            raise BadInput(f"{label} has no score{versus}, as some of its games do not end.")
        luck = f"between {show(row.ci_low)} and {show(row.ci_high)} allowing for luck"
        remarks = [f"It scores {show(row.score)}{versus}, {'exactly' if row.is_exact else luck}."]
        if not marks:
            return Judged(checked, row.score, 1.0, tuple(remarks))
        points, _, near_a_step, _ = marks.mark(row, has_failed=False)
        remarks.append(f"That earns {spelled(points or 0)} of {spelled(marks.most)} points.")
        if near_a_step:
            remarks.append("It is within luck of a step in the marks.")
        return Judged(checked, row.score, points, tuple(remarks))

    return mark


def _report(game: Game, found: list[Judged], results: Results) -> None:
    if len(found) > 1:
        names = listed(one.checked.strategy for one in found)
        raise BadInput(f"--gradescope marks one student's one strategy, not {names}.")
    [judged] = found
    lines = [*judged.lines(), f"Checked in {game.name} ({game.about.rules})."]
    results.write(judged.points or 0, lines, leaderboard(judged.score, game.scoring))
