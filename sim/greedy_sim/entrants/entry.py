"""An entrant before and after it is loaded."""

from dataclasses import dataclass

from greedy_sim.entrants.sources import Source
from greedy_sim.games.strategy import Strategy


@dataclass(frozen=True)
class Entry:
    """What a spec names: a ready strategy, a user's code, or the reason why it is neither."""

    label: str
    identity: str
    """The same for two spellings of one entrant."""
    strategy: Strategy | None = None
    source: Source | None = None
    selector: str = ""
    """What follows a file's name and a colon: a class, parameters or both."""
    renamed: bool = False
    reason: str = ""
    digest: str = ""
    optional: bool = False
    """A member of a default field, which is left out of rules that it cannot play."""


@dataclass(frozen=True)
class Entrant:
    """A strategy that is ready to play, or the reason why it is disqualified."""

    label: str
    identity: str
    entry_label: str
    """Shared by all the strategies in one file."""
    digest: str = ""
    strategy: Strategy | None = None
    reason: str = ""
    move_by_move: str = ""
    """Why it is not tabulated, if it is not."""
    for_another_game: bool = False
