"""The options of every command that runs users' code. Their names and defaults stand only here."""

import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self, TypeVar

from greedy_sim.core.game import Game
from greedy_sim.entries.adapters import load_adapter
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.loading import Loading
from greedy_sim.games.registry import open_game
from greedy_sim.hosting.limits import TIME_LIMIT, checked_limits

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class EntryOptions:
    time_limit: float = TIME_LIMIT
    time_budget: float | None = None
    adapter: str | os.PathLike[str] | None = None
    stationary: bool = False

    @classmethod
    def among(cls, keywords: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """Split keywords into these options and a game's rules. A value of None is left out."""
        names = {field.name for field in fields(cls) if field.kw_only}
        given = {name: value for name, value in keywords.items() if value is not None}
        own = {name: given.pop(name) for name in names & given.keys()}
        return cls(**own), given

    @classmethod
    def shown_in_help(cls, function: Function) -> Function:
        """For a function that takes them with its rules, so that `help` and Jupyter list them."""
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        rules = rest.replace(name="rules")
        ours = inspect.signature(cls).parameters.values()
        keywords = [one for one in ours if one.kind is one.KEYWORD_ONLY]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords, rules])
        return function

    def loading(self, game: Game, base: Path = Path(), **more: Any) -> Loading:
        limits = checked_limits(self.time_limit, self.time_budget)
        adapter = load_adapter(game, self.adapter, limits, base)
        return Loading(game, limits, adapter, stationary=bool(self.stationary), **more)


@dataclass(frozen=True, kw_only=True)
class ClassOptions(EntryOptions):
    """With those of a command that takes a class's folder or zip."""

    entry: str | None = None
    by_student: bool | None = None
    zip_encoding: str | None = None

    def folder_options(self, **more: Any) -> FolderOptions:
        return FolderOptions(self.entry, self.by_student, self.zip_encoding, **more)


def loading_for(game: Any, keywords: Mapping[str, Any]) -> Loading:
    """The keywords are `EntryOptions` and the game's rules."""
    options, rules = EntryOptions.among(keywords)
    return options.loading(open_game(game, rules))
