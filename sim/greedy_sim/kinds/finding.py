"""From a user's file, class or object to a game."""

import re
from pathlib import Path
from typing import Any

from greedy_sim.errors import BadInput, quote
from greedy_sim.kinds.files import GameFile, send_by_value
from greedy_sim.kinds.options import checked, made
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.game import Turns


def game_in_file(path: Path, wanted: str) -> Turns:
    file = GameFile.at(path)
    return Turns(_as_name(wanted or path.stem), made(file.game_class(wanted), {}), file)


def game_of(thing: Any, name: str = "") -> Turns:
    """From a subclass of TurnGame, or an instance of one."""
    kind = thing if isinstance(thing, type) else type(thing)
    if not issubclass(kind, TurnGame):
        raise BadInput(f"{quote(thing)} is not a game's name, its rules or a TurnGame.")
    send_by_value(kind)
    rules = made(kind, {}) if thing is kind else checked(thing)
    return Turns(
        name or _as_name(kind.__name__.lower()), rules, GameFile.of(kind), is_ours=thing is kind
    )


def _as_name(text: str) -> str:
    """It goes into cells and the names of files."""
    return re.sub(r"[^\w.-]+", "_", text).lstrip(".-") or "game"
