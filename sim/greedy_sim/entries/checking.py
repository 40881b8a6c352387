"""A contest's verdict on an entry, before it is submitted."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from warnings import warn

from greedy_sim.core.game import Game, Remark
from greedy_sim.core.player import until_settled
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import Table
from greedy_sim.entries.course_functions import course_function
from greedy_sim.entries.entry import Entrant, distinct
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.loading import Loading, without_parts
from greedy_sim.entries.specs import Spec, entries
from greedy_sim.errors import StrategyError
from greedy_sim.files.text import inert
from greedy_sim.hosting.limits import duration
from greedy_sim.hosting.local import Local
from greedy_sim.hosting.messages import DRAWS_AS_IT_LOADS

_PRINTED_LINES, _PRINTED_WIDTH = 10, 200
_SLOW_SHARE = 0.1  # Of the time budget.
_DRAWN_AT_LOAD = (
    "It draws its way of playing as it loads, so its file is run again for each game. If that is "
    "not what you meant, draw inside the function, or call random.seed(1) first."
)


@dataclass(frozen=True)
class Checked:
    strategy: str
    status: str
    reason: str = ""
    speed: str = ""
    opening: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    rules: str = ""
    details: tuple[str, ...] = ()
    printed: str = ""

    def lines(self) -> list[str]:
        """What its author is told, under its label and status."""
        lines = [self.reason] if self.reason else [f"It will run {self.speed}.", *self.opening]
        lines += [f"  {line}" for line in self.details]
        lines += [f"Warning: {warning}" for warning in self.warnings]
        if printed := self.printed.expandtabs().splitlines():
            shown = [f"  | {line[:_PRINTED_WIDTH]}" for line in printed[:_PRINTED_LINES]]
            more = ["  ... and more. `greedy-sim watch` shows its prints in a game."]
            lines += ["It printed:", *shown, *more * (len(printed) > len(shown))]
        return lines


def check_each(
    loading: Loading, spec: Spec, folder_options: FolderOptions
) -> Iterator[tuple[Checked, Entrant]]:
    game, adapted = loading.game, loading.adapter
    folder_options = loading.folder_options(folder_options)
    named = distinct(entries(game, ("", spec), folder_options=folder_options))
    code = {one.label: one.source.text for one in named if one.source}
    entrants = without_parts(named, [entrant for one in named for entrant in loading.load(one)])
    for entrant in entrants:
        checked = _check(loading, entrant, code.get(entrant.entry_label, ""))
        yield replace(checked, rules=game.about.rules, printed=entrant.printed), entrant
    if len(named) > 1 and adapted:
        adapted.require_working(entrants)
    elif len(named) > 1 and (own := course_function(game, named, entrants)):
        warn(own.hint, stacklevel=1)


def _check(loading: Loading, entrant: Entrant, code: str) -> Checked:
    game, player = loading.game, entrant.player
    if not player:
        return Checked(entrant.label, "disqualified", entrant.reason, details=entrant.details)
    remarks: list[Remark] = []

    def review() -> None:
        remarks.clear()
        for remark in game.review(player, generator(), code):
            remarks.append(remark)  # One by one, to keep those from before a failure.

    with closing(player):
        player.forget()
        try:
            until_settled(review)
        except StrategyError as error:  # No game may ever go there, so a contest lets it pass.
            remarks.append(Remark(f"It could fail in a contest: {inert(error.reason)}.", True))
    opening = [one.sentence for one in remarks if not one.is_a_warning]
    warnings = [one.sentence for one in remarks if one.is_a_warning]
    for name in entrant.unused_defaults:
        warnings.append(
            f"`{name}` is a fact of the game, so its default is never used. If you meant a "
            "parameter of your own, rename it."
        )
    if entrant.unrepeatable:
        warnings.append(
            f"It does not repeat under the same seed, because {entrant.unrepeatable}. "
            "Draw from `random` or `numpy.random`."
        )
    if entrant.move_by_move == DRAWS_AS_IT_LOADS:
        warnings.append(_DRAWN_AT_LOAD)
    if entrant.pairing_seconds > _SLOW_SHARE * loading.limits.budget:
        warnings.append(
            f"It is slow: each pairing will take about {duration(entrant.pairing_seconds)}. "
            'Put any test code under `if __name__ == "__main__":`.'
        )
    speed = "tabulated" if entrant.table else f"move by move, because {entrant.move_by_move}"
    return Checked(entrant.label, "ok", "", speed, tuple(opening), tuple(warnings))


def slips_in(game: Game, table: Table) -> list[str]:
    """What `check` would warn of in the way that a table plays."""
    remarks = game.review(Local("", game, table), generator(), "")
    return [one.sentence for one in remarks if one.is_a_warning]
