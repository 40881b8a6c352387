"""An entry, which is what a spec names, and the entrants that it gives once it is loaded."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from greedy_sim.core.code.sources import Source
from greedy_sim.core.parameters import MOST_ENTRANTS
from greedy_sim.core.player import Player
from greedy_sim.core.strategy import Strategy, Table
from greedy_sim.entries.answers import Answers, Tabled
from greedy_sim.errors import BadInput

READ_AS_MISSING = re.compile(r"NA|N/A|n/a|NULL|null|None|NaN|nan|<NA>|#N/?A( N/A)?|1\.#(IND|QNAN)")
"""Labels that pandas would take for missing values."""


@dataclass(frozen=True)
class Entry:
    """What a spec names: a ready strategy, a user's code, or the reason why it is neither."""

    label: str
    identity: str
    """The same for two spellings of one entrant."""
    strategy: Strategy | None = None
    source: Source | None = None
    selector: str = ""
    """What follows a file's name and a colon: a class or function, parameters, or both."""
    renamed: bool = False
    reason: str = ""
    digest: str = ""
    fuller_label: str = ""
    """For when another entry has the same label: an instance's, with its parameters."""
    installed: bool = False
    """Whether it comes with a package, not from a file that was named."""
    optional: bool = False
    """A member of a default field, which is left out of rules that it cannot play."""
    tabled: Tabled | None = None
    """What an earlier run found on loading this very entry."""
    system: str = ""
    """The course system that it was exported from."""
    file: str = ""
    """Where in a course export a student's entry lies."""
    late: bool = False
    path: str = ""
    """Where it lies in a folder of entries, if that is where it was found."""
    student_id: str | None = None
    """The number by which the course's gradebook knows the student, if the export gives it."""
    team: bool = False
    """Whether the export shows that it is a team's. `student_id` is then one member's at most."""


class _Named(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def identity(self) -> str: ...


Labelled = TypeVar("Labelled", bound=_Named)


def distinct(named: Iterable[Labelled]) -> list[Labelled]:
    """In label order. An entrant named twice plays once; two with one label are refused."""
    by_identity: dict[str, Labelled] = {}
    for one in sorted(named, key=lambda one: (len(one.label), one.label)):
        by_identity.setdefault(f"{one.identity}:{getattr(one, 'selector', '')}", one)
    if len(by_identity) > MOST_ENTRANTS:
        raise BadInput(
            f"{len(by_identity):,} entrants are more than the limit of {MOST_ENTRANTS:,}."
        )
    by_label: dict[tuple[str, str], Labelled] = {}
    for one in by_identity.values():
        if by_label.setdefault((one.label, getattr(one, "selector", "")), one) is not one:
            raise BadInput(
                f"Two different entrants are both called {one.label}; name them with "
                "NAME=SPEC, or in Python with a dict."
            )
    return [by_label[label] for label in sorted(by_label)]


def read_alike(labels: Iterable[str]) -> list[str]:
    """Some labels that plain `pandas.read_csv` could make one value of, such as 007 and 7."""
    by_value: dict[object, list[str]] = defaultdict(list)
    for label in sorted(set(labels)):
        if label.lower() in ("true", "false"):
            by_value[label.lower()].append(label)
        elif label.isascii() and "_" not in label:
            with suppress(ValueError):
                whole = label.isdigit() and len(label) < 19
                by_value[int(label) if whole else float(label)].append(label)
    return next((some for some in by_value.values() if len(some) > 1), [])


def told_apart(entries: Sequence[Entry]) -> list[Entry]:
    """Instances of one class, each under its fuller label."""
    counts = Counter(label for label, _ in {(entry.label, entry.identity) for entry in entries})
    return [
        replace(entry, label=entry.fuller_label)
        if counts[entry.label] > 1 and entry.fuller_label and not entry.renamed
        else entry
        for entry in entries
    ]


@dataclass(frozen=True)
class Entrant:
    """A player that is ready, or the reason why it is disqualified."""

    label: str
    identity: str
    entry_label: str
    """Shared by all the strategies in one file."""
    digest: str = ""
    player: Player | None = None
    reason: str = ""
    details: tuple[str, ...] = ()
    """What would help its author to mend the failure."""
    for_another_game: bool = False
    """Whether it has no strategy for this one."""
    may_be_elsewhere: bool = False
    """Whether it has one that cannot play here, but might in another game."""
    move_by_move: str = ""
    """Why it is not tabulated, if it is not."""
    unrepeatable: str = ""
    """Why the same seed may not give the same games, if so."""
    calls_a_game: float = 0
    pairing_seconds: float = 0
    """Both are estimates, for a user's code that plays move by move."""
    printed: str = ""
    installed: bool = False
    adapted: bool = False
    """Whether it was put to the adapter."""
    too_slow: bool = False
    unused_defaults: tuple[str, ...] = ()
    """The facts that it gives a default."""
    used: dict[str, str] = field(default_factory=dict)
    """The stamp of each file that it went to as it was loaded, after `entry:` or `adapter:`."""
    answers: Answers | None = None
    """What its table was made from, if a user's code gave it."""

    @property
    def table(self) -> Table | None:
        return self.player.table if self.player else None
