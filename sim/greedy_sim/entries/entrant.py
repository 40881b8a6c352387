"""An entry once it has been loaded."""

from dataclasses import dataclass, field

from greedy_sim.core.player import Player
from greedy_sim.core.strategy import Table
from greedy_sim.entries.answers import Answers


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
