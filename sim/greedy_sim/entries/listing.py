"""`greedy_sim.strategies`: what can be entered by name in each game."""

import warnings
from collections import Counter, defaultdict
from contextlib import closing
from typing import TYPE_CHECKING

from greedy_sim.core.game import Game
from greedy_sim.core.parameters import usage
from greedy_sim.core.playing import first_question
from greedy_sim.core.seeds import generator
from greedy_sim.entries import catalogue
from greedy_sim.entries.loading import Loading
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.games.registry import all_games, find_game

if TYPE_CHECKING:
    import pandas as pd


def listed(game: str | None) -> list[dict[str, str]]:
    """A plug-in that can play none of the games is named in a warning, with the reason."""
    rows, reasons = [], defaultdict[str, dict[str, str]](dict)
    for one in (games := [find_game(game)] if game else all_games()):
        for listing in catalogue.listings(one):
            if why := _failure(one, listing):
                reasons[listing.name][one.name] = why
                continue
            spec, summary = usage(listing.name, listing.parameters), listing.summary
            rows.append(
                {"game": one.name, "name": listing.name, "spec": spec, "description": summary}
            )
    for name in sorted({name for name, _ in catalogue.offered()} - {row["name"] for row in rows}):
        elsewhere = (one for one in all_games() if one.name not in reasons[name])
        if not (game and any(catalogue.find(one, name) for one in elsewhere)):
            tried = reasons[name] or {one.name: catalogue.why_not(one, name) for one in games}
            [(why, _)] = Counter(tried.values()).most_common(1)
            where = next(other for other in tried if tried[other] == why)
            warnings.warn(f"The plug-in {name} cannot be used; in {where}, {why}.", stacklevel=1)
    return rows


def _failure(game: Game, listing: catalogue.Listing) -> str:
    """Games share the names of facts, so only a move shows whether a plain plug-in is for one."""
    needs_a_value = any(one.default is None for one in listing.parameters)
    if listing.is_trusted or listing.name in game.strategies.own or needs_a_value:
        return ""
    try:
        with closing(Loading(game, tabulate=False).player(listing.name)) as player:
            if question := first_question(game, rng := generator()):
                player.start(1, rng)
                player.ask(question.view)
    except StrategyError as error:
        return error.reason
    except BadInput as error:
        return str(error).removesuffix(".")
    return ""


def strategies(game: str | None = None) -> "pd.DataFrame":
    """What can be entered by name: `game`, `name`, `spec` (with its defaults), `description`."""
    import pandas as pd

    return pd.DataFrame(listed(game))
