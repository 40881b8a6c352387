"""Points for a finished contest's entrants."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from greedy_sim.classroom.gradebooks import Marked
from greedy_sim.classroom.marks import Marks
from greedy_sim.classroom.rereading import Reread
from greedy_sim.errors import listed
from greedy_sim.tournaments.tables import Standing, Verdict


class Mark(NamedTuple):
    points: float | None = None
    marked_score: float | None = None
    near_a_step: bool = False
    """Whether other luck could have given other points."""


def mark_for(marks: Marks, verdict: Verdict, score: Standing | None) -> Mark:
    if verdict.status != "ok":
        return Mark(0.0)
    if not score:
        return Mark()
    return Mark(
        marks.points(score.score), score.score, marks.is_in_doubt(score.ci_low, score.ci_high)
    )


def students_in(run: Mapping[str, Any], game: str, again: Reread) -> dict[str, Marked]:
    """By label, without points. An earlier release stored no numbers, but its export has them."""
    entries = {entry.label: entry for entry in again.home.entries} if again.home else {}
    found = {}
    for row in (row for row in run["entrants"] if row["game"] == game):
        entry, label = entries.get(row["entry"]), row["strategy"]
        who = row if "student_id" in row else vars(entry) if entry else {}
        if who.get("student_id") or who.get("team") or who.get("system"):
            found[label] = Marked(label, who["student_id"] or "", who["system"], who["team"], None)
    return found


def notes_on(marked: Sequence[tuple[str, Mark]]) -> Iterator[str]:
    if near := [label for label, mark in marked if mark.near_a_step]:
        yield f"Within luck of a step in the marks, as their scores are simulated: {listed(near)}."
    if blank := [label for label, mark in marked if mark.points is None]:
        yield f"With no score to mark, and so no points: {listed(blank)}."
