"""An entrant before and after it is loaded."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from greedy_sim.entrants.parameters import MOST_ENTRANTS
from greedy_sim.entrants.sources import Source
from greedy_sim.errors import BadInput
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


Labelled = TypeVar("Labelled", Entry, Entrant)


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
