"""`greedy_sim.feedback`."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greedy_sim.classroom.classmates import without_classmates
from greedy_sim.classroom.gradebooks import Gradebook, Marked
from greedy_sim.classroom.marking import Mark, mark_for, notes_on, students_in
from greedy_sim.classroom.marks import Marks, Scheme
from greedy_sim.classroom.rereading import Reread, Rereader
from greedy_sim.classroom.similarity import Pair, similar_pairs
from greedy_sim.classroom.strength import (
    MistakesShown,
    Strengths,
    opponent_for_marks,
    scores_against,
    strengths,
)
from greedy_sim.core.scoring import Scoring
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput, some_of
from greedy_sim.files import progress
from greedy_sim.files.names import file_names
from greedy_sim.files.text import AS_TEXT, check_folder, inert, write_bytes
from greedy_sim.reports.aliases import Aliases
from greedy_sim.reports.templates import write_page
from greedy_sim.tournaments.folder import write_table
from greedy_sim.tournaments.results import Described, Finished
from greedy_sim.tournaments.tables import Standing, Verdict
from greedy_sim.tournaments.workers import open_workers

if TYPE_CHECKING:
    import pandas as pd

FEEDBACK, GRADES, SIMILAR, GRADEBOOK = "feedback", "grades.csv", "similar.csv", "gradebook.csv"
_UNSOLVED = "Optimal play is not known for these rules, so there is no score against it."
_NAMES_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Feedback:
    """The tables of grades.csv and similar.csv."""

    grades: pd.DataFrame
    similar: pd.DataFrame
    folder: Path
    """Where they are, with the page that each row of `grades` names."""
    notes: list[str]
    """Why figures are blank, if any are."""


@dataclass(frozen=True)
class Part:
    """One entrant in one game: a row of the grades, and a part of its page."""

    game: Described
    verdict: Verdict
    standing: Standing | None
    ranked: int
    strength: Standing | None
    optimal_score: float | None
    mistakes: MistakesShown | None
    note: str
    """Why it played and has no `strength`."""
    told: dict[str, str]
    """Its `reason`, `note` and `rival` for marks, and why it is `untabled`, for its author."""
    student_id: str = ""
    mark: Mark | None = None
    full_marks: float = 0.0

    def grade(self, page: str) -> dict[str, Any]:
        verdict, strength = self.verdict._asdict(), self.strength
        figures = "place", "score", "pairings_won"
        return {
            **{name: verdict.pop(name) for name in ("strategy", "status", "reason")},
            **{name: getattr(self.standing, name, None) for name in figures},
            "score_against_optimal": strength and strength.score,
            "method": "" if not strength else "simulated" if strength.games else "exact",
            "note": self.note,
            "page": page,
            **verdict,
            "student_id": inert(self.student_id, AS_TEXT),
            **(self.mark._asdict() if self.mark else {"points": None}),
        }


def feedback(
    folder: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    marks: Scheme | None = None,
    against: Spec | None = None,
    gradebook: str | os.PathLike[str] | None = None,
    assignment: str | None = None,
) -> Feedback:
    """Write feedback/ in a finished results folder: grades, pages and a list of similar entries.

    The entries are read again. One that has changed keeps its place, and its other figures are
    left blank. `marks` gives the points for reaching each score against optimal play, or against
    `against`. They go into a copy of the course's `gradebook`, under its `assignment`.
    """
    import pandas as pd

    finished, home = Finished(Path(folder)), Path(folder, FEEDBACK)
    with progress.task("Reading the results"):
        games, standings, verdicts = finished.described(), finished.standings(), finished.verdicts()
    check_folder(home)
    scorings = {row.game: Scoring(row.scoring) for row in standings}
    schemes = {} if marks is None else {game: Marks(marks, one) for game, one in scorings.items()}
    if marks is None and (against is not None or gradebook is not None):
        raise BadInput(
            f"{'--against' if against else '--gradebook'} needs --marks, such as 0:2,0.45:6."
        )
    book, students = _gradebook(gradebook, assignment, home, len(games)), dict[str, Marked]()
    parts: list[Part] = []
    pairs: list[Pair] = []
    notes: list[str] = []
    with open_workers(jobs, None) as workers:
        reread = Rereader(finished, workers)
        for game in games:
            ranked = {row.strategy: row for row in standings if row.game == game.name}
            entered = [row for row in verdicts if row.game == game.name]
            again = reread(game.name, {row.strategy for row in entered if row.status == "ok"})
            students = students_in(finished.run, game.name, again)
            if book:
                book.check([*students.values()])
            opponent = (
                opponent_for_marks(again.home.loading, against) if schemes and again.home else None
            )
            measured = strengths(again, reread.options, workers)
            scores = measured.scores if measured else ranked if len(game.seats) == 1 else {}
            if again.home and opponent and against is not None:
                scores, _ = scores_against(
                    again.home, opponent, again.playing, reread.options, workers
                )
            rival = opponent.label if opponent else ""
            most = schemes[game.name].most if schemes else 0.0
            for row in entered:
                part, label = _part(game, row, ranked, again, measured, rival), row.strategy
                mark = mark_for(schemes[game.name], row, scores.get(label)) if schemes else None
                number = students[label].student_id if label in students else ""
                parts.append(replace(part, student_id=number, mark=mark, full_marks=most))
            order = dict.fromkeys([*ranked, *(row.strategy for row in entered)])
            pairs += similar_pairs(again, list(order), finished.run["seed"])
            notes += _notes(game.name, again, measured)
    marked = [(part.verdict.strategy, part.mark) for part in parts if part.mark]
    notes += notes_on(marked)
    grades = _write_pages(home, finished, parts)
    write_table(home / GRADES, list(grades[0]), (list(row.values()) for row in grades))
    write_table(home / SIMILAR, Pair._fields, pairs)
    if book:
        filled, said = book.filled(
            [students[k]._replace(points=m.points) for k, m in marked if k in students]
        )
        write_bytes(home / GRADEBOOK, filled)
        notes += said
    elif (home / GRADEBOOK).exists():
        notes.append(
            f"{GRADEBOOK} is from an earlier marking, and may not match {GRADES}. Before you "
            "upload it, fill it in again with --marks and --gradebook."
        )
    counts = {"place": "Int64", "pairings_won": "Int64"}
    return Feedback(
        pd.DataFrame(grades).astype(
            {**counts, **dict.fromkeys(["score", "score_against_optimal", "points"], float)}
        ),
        pd.DataFrame(pairs, columns=list(Pair._fields)).astype(
            {"agreement": float, "code_overlap": float, "others_as_close": "Int64"}
        ),
        home,
        notes,
    )


def _gradebook(path: Any, assignment: str | None, home: Path, games: int) -> Gradebook | None:
    if path is None:
        if assignment is not None:
            raise BadInput("--assignment picks a column of the gradebook, so it needs --gradebook.")
        return None
    if games > 1:
        raise BadInput("The run has several games, but an assignment has one grade; name a GAME.")
    if Path(path).resolve() == (home / GRADEBOOK).resolve():
        raise BadInput(f"{path} is where the filled-in copy goes; give the course's own download.")
    return Gradebook(Path(path), assignment)


def _part(
    game: Described,
    verdict: Verdict,
    ranked: dict[str, Standing],
    again: Reread,
    measured: Strengths | None,
    rival: str,
) -> Part:
    label = verdict.strategy
    entrant, note = again.playing.get(label), again.lost.get(label, "")
    if entrant and not measured:
        note = _UNSOLVED
    elif measured and label in measured.failures:
        note = f"It failed against optimal play: {measured.failures[label]}."
    untabled = entrant.move_by_move if entrant else ""
    told = {"reason": verdict.reason, "note": note, "untabled": untabled, "rival": rival}
    return Part(
        game,
        verdict._replace(reason=inert(verdict.reason)),
        ranked.get(label),
        len(ranked),
        measured.scores.get(label) if measured else None,
        measured.optimal_score if measured else None,
        measured.mistakes.get(label) if measured else None,
        note,
        {
            name: text and without_classmates(text, label, again.entry_of)
            for name, text in told.items()
        },
    )


def _notes(game: str, again: Reread, measured: Strengths | None) -> Iterator[str]:
    if again.trouble:
        yield f"{again.trouble} Only the contest's own figures are given."
        return
    if not measured:
        yield f"In {game}, score_against_optimal is blank, as optimal play is not known."
    failed = sorted(measured.failures) if measured else []
    lost = "changed, gone, or unable to load since the contest"
    for labels, why in (sorted(again.lost), lost), (failed, "failed against optimal play"):
        if labels:
            yield f"In {game}, some figures are blank for {some_of(labels, _NAMES_SHOWN)}: {why}."


def _write_pages(home: Path, finished: Finished, parts: list[Part]) -> list[dict[str, Any]]:
    """Returns the grades, which name the pages."""
    by_label = defaultdict(list)
    for part in parts:
        by_label[part.verdict.strategy].append(part)
    pages = {label: f"{stem}.html" for label, stem in file_names(by_label).items()}
    aliases = Aliases(finished).of
    home.mkdir(exist_ok=True)
    with progress.task("Writing pages", len(pages)) as bar:
        for label, own in by_label.items():
            content = {"label": label, "alias": aliases[label], "rank_by": finished.rank_by}
            write_page(home / pages[label], "classroom/student.html", parts=own, **content)
            bar.done += 1
    return [part.grade(pages[part.verdict.strategy]) for part in parts]
