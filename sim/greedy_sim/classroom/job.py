"""`greedy_sim.feedback`."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greedy_sim.classroom.gradebooks import Gradebook, Marked
from greedy_sim.classroom.marks import Mark, Marks, Scheme
from greedy_sim.classroom.pages import Marking, Part, part_for, write_pages
from greedy_sim.classroom.rereading import Reread, Rereader
from greedy_sim.classroom.similarity import Pair, similar_pairs
from greedy_sim.classroom.strength import (
    Strengths,
    both_can_gain,
    opponent_for_marks,
    scores_against,
    strengths,
)
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import NO_YARDSTICK
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput, flag, listed, quote, some_of
from greedy_sim.files import progress
from greedy_sim.files.sheets import Sheet
from greedy_sim.files.text import (
    check_folder,
    check_ordinary,
    read_text,
    write_bytes,
)
from greedy_sim.tournaments.folder import write_table
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.workers import Workers, open_workers

if TYPE_CHECKING:
    import pandas as pd

FEEDBACK, GRADES, SIMILAR, GRADEBOOK = "feedback", "grades.csv", "similar.csv", "gradebook.csv"
EARLIER = "earlier"
_NAMES_SHOWN = 5
_MOST_MEGABYTES = 100


@dataclass(frozen=True, eq=False)
class Feedback:
    """The tables of grades.csv and similar.csv."""

    grades: pd.DataFrame
    similar: pd.DataFrame
    folder: Path
    """Where they are, with the page that each row of `grades` names."""
    notes: list[str]
    """Why figures are blank, if any are."""


def feedback(
    folder: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    marks: Scheme | None = None,
    against: Spec | None = None,
    gradebook: str | os.PathLike[str] | None = None,
    assignment: str | None = None,
    replace: bool = False,
    out_of: float | None = None,
) -> Feedback:
    """Write feedback/ in a finished results folder: grades, pages and a list of similar entries.

    The entries are read again. One that has changed keeps its place, and its other figures are
    left blank. `marks` gives the points for reaching each score against optimal play, or against
    `against`, which advice needs too where both players can gain. Marks go into a copy of the
    course's `gradebook`, under its `assignment`. A mark that is there already stays, unless
    `replace`. `out_of` says what the marks are out of, and scales them to the gradebook's maximum.
    """
    finished, home = Finished(Path(folder)), Path(folder, FEEDBACK)
    with progress.task("Reading the results"):
        games, standings, verdicts = finished.described(), finished.standings(), finished.verdicts()
    check_folder(home)
    _require("marks", marks, gradebook=gradebook)
    _require("gradebook", gradebook, assignment=assignment, replace=replace or None, out_of=out_of)
    scorings = {row.game: Scoring(row.scoring) for row in standings}
    schemes = {} if marks is None else {game: Marks(marks, one) for game, one in scorings.items()}
    if marks is None and _marked_before(home):
        raise BadInput(
            f"{home / GRADES} has marks, which would be lost; give --marks again, or rename {home}."
        )
    book, scale = None, 1.0
    if gradebook is not None:
        book = _gradebook(Path(gradebook), assignment, home, len(games))
        scale = book.scale(schemes[games[0].name].most, _checked_out_of(out_of))
    students: dict[str, Marked] = {}
    parts: list[Part] = []
    pairs: list[Pair] = []
    notes: list[str] = []
    with open_workers(jobs, None) as workers:
        reread = Rereader(finished, workers)
        for game in games:
            ranked = {row.strategy: row for row in standings if row.game == game.name}
            entered = [row for row in verdicts if row.game == game.name]
            again = reread(game.name, {row.strategy for row in entered if row.status == "ok"})
            students = _students_in(finished.run, game.name, again)
            if schemes:
                _require_entries(again, game.name, home)
            if book:
                book.check([*students.values()])
            if not (again.home and both_can_gain(again.home.game)):  # There it is for advice too.
                _require("marks", marks, against=against)
            measured = strengths(again, against, reread.options, workers)
            marking = Marking({}, {}, "")
            if schemes:
                marking = _marking(again, measured, against, reread.options, workers)
            for row in entered:
                student = students.get(row.strategy)
                part = part_for(game, row, ranked, again, measured, marking, schemes.get(game.name))
                parts.append(part._replace(student_id=student.student_id if student else ""))
            order = dict.fromkeys([*ranked, *(row.strategy for row in entered)])
            pairs += similar_pairs(again, list(order), finished.run["seed"])
            notes += _notes(game.name, again, measured, marking)
    marked = {part.verdict.strategy: part.mark for part in parts if part.mark}
    _require_no_blanks(parts, home)
    notes += _notes_on_marks(marked)
    filled = b""
    if book:
        earned = [one._replace(points=marked[label].points) for label, one in students.items()]
        filled, said = book.filled(earned, scale, replace)
        notes += said
    notes += _put_aside(home / GRADEBOOK, filled)
    grades = write_pages(home, finished, parts)
    write_table(home / GRADES, list(grades[0]), (list(row.values()) for row in grades))
    write_table(home / SIMILAR, Pair._fields, pairs)
    if filled:
        write_bytes(home / GRADEBOOK, filled)
    return Feedback(*_frames(grades, pairs), home, notes)


def _frames(grades: list[dict[str, Any]], pairs: list[Pair]) -> tuple[pd.DataFrame, pd.DataFrame]:
    import pandas as pd

    counts = dict.fromkeys(["place", "pairings_won"], "Int64")
    figures = dict.fromkeys(["score", "score_against_optimal", "points"], float)
    likeness: dict[str, Any] = {
        "agreement": float,
        "code_overlap": float,
        "others_as_close": "Int64",
    }
    similar = pd.DataFrame(pairs, columns=list(Pair._fields))
    return pd.DataFrame(grades).astype({**counts, **figures}), similar.astype(likeness)


def _require(needed: str, value: object, **options: object) -> None:
    for name, given in options.items():
        if given is not None and value is None:
            raise BadInput(f"{flag(name)} needs {flag(needed)}.")


def _checked_out_of(out_of: Any) -> float | None:
    if out_of is not None and not (isinstance(out_of, Real) and 0 < float(out_of) < math.inf):
        raise BadInput(f"--out-of takes a number above 0, not {quote(out_of)}.")
    return None if out_of is None else float(out_of)


def _gradebook(path: Path, assignment: str | None, home: Path, games: int) -> Gradebook:
    if games > 1:
        raise BadInput("The run has several games, but an assignment has one grade; name a GAME.")
    if path.resolve() == (home / GRADEBOOK).resolve():
        raise BadInput(f"{path} is where the filled-in copy goes; give the course's own download.")
    return Gradebook(path, assignment)


def _students_in(run: Mapping[str, Any], game: str, again: Reread) -> dict[str, Marked]:
    """By label, without points. An earlier release stored no numbers, but its export has them."""
    entries = {entry.label: entry for entry in again.home.entries} if again.home else {}
    found = {}
    for row in (row for row in run["entrants"] if row["game"] == game):
        entry, label = entries.get(row["entry"]), row["strategy"]
        who = row if "student_id" in row else vars(entry) if entry else {}
        if who.get("student_id") or who.get("team") or who.get("system"):
            found[label] = Marked(label, who["student_id"] or "", who["system"], who["team"], None)
    return found


def _marking(
    again: Reread,
    measured: Strengths | None,
    against: Spec | None,
    options: Options,
    workers: Workers,
) -> Marking:
    assert again.home
    opponent = opponent_for_marks(again.home.loading, against)
    rival = opponent.label if opponent else ""
    if measured and (against is None or measured.rival):
        return Marking(measured.scores, measured.failures, rival)
    return Marking(*scores_against(again.home, opponent, again.playing, options, workers), rival)


# Marking again loses nothing


def _marked_before(home: Path) -> set[tuple[str, str]]:
    """The game and label of each entrant that has points in grades.csv."""
    if not (path := home / GRADES).is_file():
        return set()
    sheet = Sheet(str(path), read_text(path, _MOST_MEGABYTES), ["strategy", "game"])
    rows = sheet if "points" in sheet.columns else ()
    return {(row.text("game"), row.text("strategy")) for row in rows if row.text("points")}


def _require_entries(again: Reread, game: str, home: Path) -> None:
    if not again.home or (again.lost and not again.playing):
        why = again.trouble or f"The entries of {game} have all changed or gone since the contest."
        raise BadInput(f"{why} Put them back to mark them. Nothing in {home} was changed.")


def _require_no_blanks(parts: list[Part], home: Path) -> None:
    blank = [part for part in parts if part.mark and part.mark.points is None]
    before = _marked_before(home) if blank else set()
    if lost := [one for one in blank if (one.game.name, one.verdict.strategy) in before]:
        names = some_of([part.verdict.strategy for part in lost], _NAMES_SHOWN)
        raise BadInput(
            f"Marking again would blank the marks of {names}. {lost[0].note} Put the work back as "
            f"it was, or rename {home}, in which nothing was changed."
        )


def _put_aside(gradebook: Path, new: bytes) -> Iterator[str]:
    """An earlier copy must not be uploaded by mistake, but marks may have been typed into it."""
    if not gradebook.exists() or (new and gradebook.read_bytes() == new):
        return
    check_ordinary(gradebook)
    places = (gradebook.parent / EARLIER / f"out-of-date-{number}.csv" for number in count(1))
    place = next(place for place in places if not place.exists())
    place.parent.mkdir(exist_ok=True)
    gradebook.rename(place)
    advice = "" if new else " Give --gradebook to fill in a new one."
    yield f"The {GRADEBOOK} of an earlier marking is now {place}.{advice}"


def _notes(game: str, again: Reread, measured: Strengths | None, marking: Marking) -> Iterator[str]:
    if again.trouble:
        yield f"{again.trouble} Only the contest's own figures are given."
        return
    if again.home and both_can_gain(again.home.game):
        advice = "" if measured else " Advice needs --against, with an opponent that has no memory."
        yield f"In {game}, score_against_optimal is blank: {NO_YARDSTICK}.{advice}"
    elif not measured:
        yield f"In {game}, score_against_optimal is blank, as optimal play is not known."
    failed = sorted(measured.failures) if measured else []
    lost = "changed, gone, or unable to load since the contest"
    for labels, why in (
        (sorted(again.lost), lost),
        (
            failed,
            "failed while being measured"
            if measured and measured.rival
            else "failed against optimal play",
        ),
    ):
        if labels:
            yield f"In {game}, some figures are blank for {some_of(labels, _NAMES_SHOWN)}: {why}."
    if marking.failures:
        yield f"Given 0, for failing while being marked: {listed(sorted(marking.failures))}."


def _notes_on_marks(marked: Mapping[str, Mark]) -> Iterator[str]:
    scored = [mark for mark in marked.values() if mark.marked_score is not None]
    scores = sorted({mark.marked_score or 0.0 for mark in scored})
    if scores[1:] and len({mark.points for mark in scored}) == 1:
        yield (
            f"Every working entry gets the same mark, for scores from {scores[0]:.4g} to "
            f"{scores[-1]:.4g}. See that the steps in --marks are on that scale."
        )
    if near := [label for label, mark in marked.items() if mark.near_a_step]:
        yield f"Within luck of a step in the marks, as their scores are simulated: {listed(near)}."
    if blank := [label for label, mark in marked.items() if mark.points is None]:
        yield f"With no score to mark, and so no points: {listed(blank)}."
