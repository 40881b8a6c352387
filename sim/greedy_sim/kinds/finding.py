"""From a user's file, class or object to a game."""

import re
from pathlib import Path
from typing import Any

from greedy_sim.core.game import Game
from greedy_sim.errors import BadInput, quote
from greedy_sim.kinds.files import GameFile, send_by_value
from greedy_sim.kinds.hidden.game import Hidden
from greedy_sim.kinds.options import checked, made
from greedy_sim.kinds.protocol import KINDS, HiddenGame, RaceGame, RepeatedGame
from greedy_sim.kinds.race.game import Races
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.repeated.game import Repeated
from greedy_sim.kinds.repeated.rules import RepeatedRules
from greedy_sim.kinds.turn.game import Turns


def game_in_file(path: Path, wanted: str) -> Game:
    file = GameFile.at(path)
    return _game(_as_name(wanted or path.stem), made(file.game_class(wanted), {}), file, True)


def game_of(thing: Any, name: str = "") -> Game:
    """From a subclass of one of the kinds of game, or an instance of one."""
    kind: Any = thing if isinstance(thing, type) else type(thing)
    if not issubclass(kind, KINDS):
        kinds = "a TurnGame, a RaceGame, a HiddenGame or a RepeatedGame"
        raise BadInput(f"{quote(thing)} is not a game's name, its rules, {kinds}.")
    send_by_value(kind)
    rules = made(kind, {}) if thing is kind else checked(thing)
    return _game(name or _as_name(kind.__name__.lower()), rules, GameFile.of(kind), thing is kind)


def _game(name: str, rules: Any, file: GameFile | None, is_ours: bool) -> Game:
    if isinstance(rules, RaceGame):
        return Races(name, Race(rules, file=file), file)
    if isinstance(rules, RepeatedGame):
        return Repeated(name, RepeatedRules(rules), file)
    kind = Hidden if isinstance(rules, HiddenGame) else Turns
    return kind(name, rules, file, our_rules=rules if is_ours else None)


def _as_name(text: str) -> str:
    """It goes into cells and the names of files."""
    return re.sub(r"[^\w.-]+", "_", text).lstrip(".-") or "game"
