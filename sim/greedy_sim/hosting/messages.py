"""What passes between an entry's process and its parent."""

from typing import Any, NamedTuple

from greedy_sim.hosting.definitions import Definition

DRAWS_AS_IT_LOADS = "it draws its way of playing as it loads"
GAUGES_FILE, TRACE_FILE = "gauges", "trace"
ROW, COPIES, COPYING, IMPORTING = GAUGES = range(4)
"""In shared memory: the row being worked on, the copies made, and whether a copy is being made
or a library imported."""


class Order(NamedTuple):
    """For a batch of games."""

    seed: int
    games: int
    definition: Definition
    setting: dict[str, Any]
    facts: list[str] = []  # noqa: RUF012
    """That a function asks for, in order."""
    history: str = ""
    """The one among them, if any, that arrives a round at a time."""
    any_move: bool = False
    """Whether it may answer with a value of any type, or with a mix of them."""
    asking: Any = None
    rules: Any = None
    """Both only for a class, as they would load numpy."""


class Doubts(NamedTuple):
    """What the entry's calls have shown since `start`, each as a reason."""

    memory: str = ""
    chance: str = ""
    unseeded: str = ""
    drew_as_it_loaded: bool = False
    file: str = ""
    """The name of one in which it keeps something from one call to the next."""


class Reply(NamedTuple):
    value: Any = None
    failure: str = ""
    trace: tuple[str, ...] = ()
    """The failure's way through the user's own files."""
    unshown: str = ""
    """A fact that a class read, and that its view left out."""
    crowded: int = 0
    """If memory, files or threads ran short: how many games were being kept apart."""
    doubts: Doubts = Doubts()
    printed: str = ""
    used: dict[str, str] = {}  # noqa: RUF012
    """The files that it has gone to for the first time."""
