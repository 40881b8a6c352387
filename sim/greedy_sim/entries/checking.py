"""`greedy_sim.check`: a contest's verdict on an entry, before it is submitted."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from warnings import warn

from greedy_sim.core.game import Game
from greedy_sim.core.player import until_settled
from greedy_sim.core.seeds import generator
from greedy_sim.entries.adapters import load_adapter
from greedy_sim.entries.course_functions import course_function
from greedy_sim.entries.entrant import Entrant
from greedy_sim.entries.entry import distinct
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.loading import Loading, without_parts
from greedy_sim.entries.specs import Spec, entries
from greedy_sim.errors import StrategyError
from greedy_sim.files.text import inert
from greedy_sim.games.registry import open_game, ours
from greedy_sim.hosting.limits import TIME_LIMIT, checked_limits, duration
from greedy_sim.hosting.messages import DRAWS_AS_IT_LOADS

if TYPE_CHECKING:
    import pandas as pd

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


def check(
    game: Any,
    strategy: Spec,
    *,
    time_limit: float = TIME_LIMIT,
    time_budget: float | None = None,
    adapter: str | os.PathLike[str] | None = None,
    entry: str | None = None,
    by_student: bool = False,
    zip_encoding: str | None = None,
    stationary: bool | None = None,
    **rules: Any,
) -> pd.DataFrame:
    """A row for each entrant: `strategy`, `status`, `reason`, `speed`, `opening`, `warnings`,
    the `rules` that it was checked under, the `details` of a failure, and what it `printed`."""
    import pandas as pd

    stationary = ours(game, rules, "stationary", stationary)
    given = time_limit, time_budget, adapter, entry, by_student, zip_encoding, stationary
    rows = [
        vars(one)
        | {"opening": " ".join(one.opening), "warnings": " ".join(one.warnings)}
        | {"details": "\n".join(one.details)}
        for one in check_each(open_game(game, rules), strategy, *given)
    ]
    return pd.DataFrame(rows)


def check_each(
    game: Game,
    spec: Spec,
    time_limit: float,
    time_budget: float | None,
    adapter: str | os.PathLike[str] | None,
    entry: str | None = None,
    by_student: bool = False,
    zip_encoding: str | None = None,
    stationary: bool | None = None,
) -> Iterator[Checked]:
    """Loads each entry just as a contest with the default number of games does."""
    limits = checked_limits(time_limit, time_budget)
    contest = None, game.default_max_rounds()
    adapted = load_adapter(game, adapter, limits)
    loading = Loading(
        game, limits, adapted, contest=contest, listening=True, stationary=bool(stationary)
    )
    folder_options = loading.folder_options(FolderOptions(entry, by_student, zip_encoding))
    named = distinct(entries(game, ("", spec), folder_options=folder_options))
    code = {one.label: one.source.text for one in named if one.source}
    entrants = without_parts(named, [entrant for one in named for entrant in loading(one)])
    for entrant in entrants:
        checked = _check(loading, entrant, code.get(entrant.entry_label, ""))
        yield replace(checked, rules=game.spelled_rules, printed=entrant.printed)
    if len(named) > 1 and adapted:
        adapted.require_working(entrants)
    elif len(named) > 1 and (own := course_function(game, named, entrants)):
        warn(own.hint, stacklevel=1)


def _check(loading: Loading, entrant: Entrant, code: str) -> Checked:
    game, player = loading.game, entrant.player
    if not player:
        return Checked(entrant.label, "disqualified", entrant.reason, details=entrant.details)
    opening, warnings = [], []
    with closing(player):
        player.forget()
        try:
            opening = until_settled(lambda: game.opening(player, generator()))
            warnings = until_settled(lambda: game.warnings(player, generator(), code))
        except StrategyError as error:  # No game may ever go there, so a contest lets it pass.
            warnings = [f"It could fail in a contest: {inert(error.reason)}."]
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
