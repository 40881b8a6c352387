"""`greedy_sim.check`: a contest's verdict on an entry, before it is submitted."""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from greedy_sim.entrants.entry import Entrant, distinct
from greedy_sim.entrants.loading import (
    TIME_LIMIT,
    Loading,
    check_time_limit,
    until_settled,
)
from greedy_sim.entrants.specs import Spec, entries
from greedy_sim.errors import StrategyError
from greedy_sim.files.text import inert
from greedy_sim.games.game import Table
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.seeds import generator
from greedy_sim.games.strategy import Player, Strategy
from greedy_sim.rule_options import game_and_rules

if TYPE_CHECKING:
    import pandas as pd

_TRIAL_GAMES = 100
_SLOW_MINUTES = 30
_SLOW = (
    "It is slow enough to hold up a contest. If it changes its own variables its file is run again "
    'for each game, so put test code under `if __name__ == "__main__":`.'
)
_DRAWN_ONCE = (
    "It draws its way of playing as it loads, and a contest loads it once, so its place would hang "
    "on that one draw. Draw inside the function instead."
)
_UNREPEATABLE = (
    "It differs between two runs with the same seed, so its results cannot be repeated. "
    "Draw from `random` or `numpy.random`, not from the clock or a generator of its own."
)


@dataclass(frozen=True)
class Checked:
    strategy: str
    status: str
    reason: str = ""
    speed: str = ""
    opening: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def check(
    game: str, strategy: Spec, *, time_limit: float = TIME_LIMIT, **rules: Any
) -> pd.DataFrame:
    """A row for each entrant: `strategy`, `status`, `reason`, `speed`, `opening`, `warnings`."""
    import pandas as pd

    rows = [
        vars(one) | {"opening": " ".join(one.opening), "warnings": " ".join(one.warnings)}
        for one in check_each(game, strategy, time_limit, rules)
    ]
    return pd.DataFrame(rows)


def check_each(
    name: str, spec: Spec, time_limit: float, options: dict[str, Any]
) -> Iterator[Checked]:
    game, rules = game_and_rules(name, options)
    loading = Loading(game, rules, time_limit=check_time_limit(time_limit))
    for entry in distinct(entries(game, rules, ("", spec))):
        entrants = loading(entry)
        plays = any(entrant.strategy for entrant in entrants)
        seeds = (0, 1) if plays else ()
        reloads = [{one.label: one for one in replace(loading, seed=s)(entry)} for s in seeds]
        for entrant in entrants:
            yield _check(
                loading, entrant, [reload.get(entrant.label, entrant) for reload in reloads]
            )


def _check(loading: Loading, entrant: Entrant, reloads: list[Entrant]) -> Checked:
    """`reloads` are the same entrant loaded with the same seed, and with another."""
    strategies = [one.strategy for one in [entrant, *reloads] if one.strategy]
    if reason := next((one.reason for one in [entrant, *reloads] if one.reason), ""):
        return Checked(entrant.label, "disqualified", reason)
    first, again, reseeded = strategies
    try:
        opening, warnings = _with(first, partial(_look, loading))
        began = time.monotonic()
        trials = [_with(one, partial(_trial, loading)) for one in (first, again)]
    except StrategyError as error:
        return Checked(entrant.label, "disqualified", inert(error.reason))
    tried = 2 * len(loading.game.seats) * _TRIAL_GAMES
    minutes = (
        (time.monotonic() - began) / 60 * loading.game.games_to_play(loading.rules, None) / tried
    )
    if trials[0] != trials[1]:
        warnings.append(_UNREPEATABLE)
    elif isinstance(reseeded, Table) and reseeded.behaviour() != trials[0]:
        warnings.append(_DRAWN_ONCE)
    if minutes > _SLOW_MINUTES and not isinstance(first, Table):
        warnings.append(_SLOW)
    speed = "tabulated"
    if not isinstance(entrant.strategy, Table):
        speed = f"move by move, because {entrant.move_by_move}"
    return Checked(entrant.label, "ok", "", speed, tuple(opening), tuple(warnings))


def _with(strategy: Strategy, job: Callable[[Strategy], Any]) -> Any:
    strategy = copy.deepcopy(strategy)
    try:
        return until_settled(partial(job, strategy))
    finally:
        strategy._close()


def _trial(loading: Loading, strategy: Strategy) -> object:
    """Seeded games from each seat against `random`, as a record to compare."""
    game, rules = loading.game, loading.rules
    if isinstance(strategy, Table):
        return strategy.behaviour()  # Every position has been tried already.
    sparring = replace(loading, tabulate=False).one("random").strategy
    assert sparring
    record = []
    batch = min(_TRIAL_GAMES, strategy._batch_limit or _TRIAL_GAMES)
    for seat in range(len(game.seats)):
        for deal in game.deals(rules, game.games_to_play(rules, _TRIAL_GAMES), batch, 0):
            players = [
                Player("", strategy if other == seat else sparring, generator(seat, other))
                for other in range(len(game.seats))
            ]
            board = Scoreboard(deal.games, per_game=True)
            for player in players:
                player.start(rules, deal.games)
            game.play(rules, players, deal, generator(seat), game.default_max_rounds(rules), board)
            record += [board.rounds.tolist(), board.totals.tolist()]
    return record


def _look(loading: Loading, strategy: Strategy) -> tuple[list[str], list[str]]:
    player = Player("", strategy, generator())
    return loading.game.opening(loading.rules, player), loading.game.warnings(loading.rules, player)
