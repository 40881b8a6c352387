"""What each student is told, which is also their row of the grades."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from posixpath import basename
from typing import Any, NamedTuple

from greedy_sim.classroom.marks import Mark, Marks
from greedy_sim.classroom.rereading import Reread
from greedy_sim.classroom.strength import (
    MistakesShown,
    Strengths,
    both_can_gain,
)
from greedy_sim.core.solver import NO_YARDSTICK
from greedy_sim.files import progress
from greedy_sim.files.names import file_names
from greedy_sim.files.text import (
    AS_TEXT,
    inert,
)
from greedy_sim.reports.aliases import Aliases
from greedy_sim.reports.templates import write_page
from greedy_sim.tournaments.results import Described, Finished
from greedy_sim.tournaments.summaries import Standing, Verdict

_UNSOLVED = "Optimal play is not known for these rules, so there is no score against it."


class Marking(NamedTuple):
    """What marks go by. Both are by label."""

    scores: dict[str, Standing]
    failures: dict[str, str]
    rival: str


class Part(NamedTuple):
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
    """For its author: its `reason` and `note`, why it is `untabled`, its `rival` for marks, and the
    opponent that is its `measure`, if not optimal play."""
    mark: Mark | None
    full_marks: float
    marked_against: str
    student_id: str = ""

    def grade(self, page: str) -> dict[str, Any]:
        verdict, strength = self.verdict._asdict(), None if self.told["measure"] else self.strength
        figures = "place", "score", "pairings_won"
        return {
            **{name: verdict.pop(name) for name in ("strategy", "status", "reason")},
            **{name: getattr(self.standing, name, None) for name in figures},
            "score_against_optimal": strength and strength.score,
            "method": strength.method if strength else "",
            "note": self.note,
            "page": page,
            **verdict,
            "student_id": inert(self.student_id, AS_TEXT),
            **(self.mark._asdict() if self.mark else {"points": None}),
            **({"marked_against": self.marked_against} if self.mark else {}),
        }


def part_for(
    game: Described,
    verdict: Verdict,
    ranked: dict[str, Standing],
    again: Reread,
    measured: Strengths | None,
    marking: Marking,
    scheme: Marks | None,
) -> Part:
    label = verdict.strategy
    entrant, note = again.playing.get(label), again.lost.get(label, "")
    if label in marking.failures:
        note = f"It failed while it was being marked: {marking.failures[label]}."
    elif measured and label in measured.failures:
        note = f"It failed against {measured.rival or 'optimal play'}: {measured.failures[label]}."
    elif entrant and again.home and both_can_gain(again.home.game):
        note = f"There is no score against optimal play: {NO_YARDSTICK}."
    elif entrant and not measured:
        note = _UNSOLVED
    untabled = entrant.move_by_move if entrant else ""
    told = {"reason": verdict.reason, "note": note, "untabled": untabled, "rival": marking.rival}
    told["measure"] = measured.rival if measured else ""
    classmates = {k: v for k, v in again.entry_of.items() if k == label or k not in again.built_in}
    has_failed = verdict.status != "ok" or label in marking.failures
    return Part(
        game,
        verdict._replace(reason=inert(verdict.reason)),
        ranked.get(label),
        len(ranked),
        measured.scores.get(label) if measured else None,
        measured.optimal_score if measured else None,
        measured.mistakes.get(label) if measured else None,
        note,
        {name: text and without_classmates(text, label, classmates) for name, text in told.items()},
        scheme.mark(marking.scores.get(label), has_failed) if scheme else None,
        scheme.most if scheme else 0.0,
        marking.rival,
    )


def write_pages(home: Path, finished: Finished, parts: list[Part]) -> list[dict[str, Any]]:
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


def without_classmates(text: str, label: str, entry_of: Mapping[str, str]) -> str:
    """The text without other students' names. A reason may name an entry that this one imports.

    A file's name that several entries share, such as strategy.py, names nobody.
    """
    mine = entry_of[label]
    files = Counter(basename(entry) for entry in set(entry_of.values()))
    own, others = {label, mine, basename(mine)}, set()
    for other, entry in entry_of.items():
        if entry != mine:
            others |= {other, entry}
            if entry.endswith((".py", ".ipynb")) and files[file := basename(entry)] == 1:
                others |= {file, f"'{file.removesuffix('.py')}'"}
    # A label such as 7 is also a line's number, or a score.
    others = {name for name in others - own if name in text and not name.isdigit()}
    if not others:
        return text
    names = "|".join(map(re.escape, sorted(filter(None, own | others), key=len, reverse=True)))
    return re.sub(
        rf"(?<!\w)({names})(?!\w)", lambda m: m[0] if m[0] in own else "another entry", text
    )
