"""`greedy_sim.new`: a first strategy or game, which works as it is."""

import os
from importlib.resources import files
from pathlib import Path
from textwrap import shorten
from typing import Any

from greedy_sim.core.game import Game
from greedy_sim.core.playing import first_question
from greedy_sim.core.seeds import generator
from greedy_sim.errors import BadInput, choices, quote
from greedy_sim.files.text import check_folder, printable, replacing
from greedy_sim.games.registry import find_game
from greedy_sim.system import shell_command

FORMS = ("turn", "race", "hidden", "repeated")
_CLASS = '''\
class Restless:
    """Keeps to one place among the legal moves for a while, and then tries the next."""

    def __init__(self, patience=3):
        # This runs at the start of every game. A spec can set these parameters.
        self.patience = patience
        self.choices = 0  # Whatever you keep in `self` lasts for that one game.

    def move(self, {moves}):
        """Return one of the legal moves."""
{comments}        place = self.choices // self.patience % len({moves})
        self.choices += 1
        return {moves}[place]
'''


def new(kind: str, *game_and_file: Any, form: str | None = None, memory: bool = False) -> Path:
    """`new("strategy", GAME, FILE)` or `new("game", FILE)`. It never overwrites a file.

    With `memory`, the strategy is a class.
    """
    if (form := "turn" if form is None else form) not in FORMS:
        raise BadInput(f"There is no --form {quote(form)}; {choices(str(form), FORMS)}")
    if (kind, len(game_and_file)) not in (("strategy", 2), ("game", 1)):
        raise BadInput(f"new takes strategy, GAME and FILE, or game and FILE, not {quote(kind)}.")
    *game, file = game_and_file
    path = Path(os.path.expanduser(file))
    if path.suffix.lower() != ".py":
        raise BadInput(f"{path} must end in .py, as it will hold Python.")
    if os.path.lexists(path):
        raise BadInput(f"{path} exists already; choose another name.")
    check_folder(path.absolute().parent)
    text = _strategy(game[0], path, memory) if game else _game(path, form)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as written:
        written.write(text)
    return path


def first_steps(game: Any, path: Path) -> list[str]:
    """Commands to try a new strategy with."""
    found = find_game(game)
    name = os.fspath(game) if isinstance(game, str | os.PathLike) else found.name
    others = ["random"] * (len(found.seats) - 1)
    commands = ["check", name, path.as_posix()], ["watch", name, path.as_posix(), *others]
    return [printable(shell_command(["greedy-sim", *words])) for words in commands]


def _strategy(game: Any, path: Path, memory: bool) -> str:
    found = find_game(game)
    lines = [
        f"A strategy for {found.name}. Try it with:",
        *(f"    {c}" for c in first_steps(game, path)),
    ]
    return (
        "".join(f"# {line}\n" for line in lines) + "\n" + (_class if memory else _function)(found)
    )


def _function(game: Game) -> str:
    asking = game.asking
    facts, docstring, body = asking.example
    lines = [f'"""{docstring}"""', *_on_facts(game), *body.splitlines()]
    return f"def {asking.functions[0].name}({facts}):\n" + "".join(f"    {x}\n" for x in lines)


def _class(game: Game) -> str:
    comments = "".join(f"        {line}\n" for line in _on_facts(game))
    return _CLASS.format(moves=game.asking.legal, comments=comments)


def _on_facts(game: Game) -> list[str]:
    """Comments. A fact that has no help is shown with its value at the start of a game."""
    facts = {name: fact.help for name, fact in game.asking.facts.items() if name != "game"}
    if not all(facts.values()) and (question := first_question(game, generator())):
        values = game.asking.values_at(question.view, 0, [k for k in facts if not facts[k]])
        facts |= {
            name: f"at the start, {shorten(quote(value), 60, placeholder=' ...')}"
            for name, value in values.items()
        }
    width = max(map(len, facts))
    return [
        "# Name the facts that you want between the brackets above, in any order:",
        *(f"#   {name:<{width}}  {text}" for name, text in facts.items()),
    ]


def _game(path: Path, form: str) -> str:
    text = (files(f"greedy_sim.kinds.{form}") / "starter.py").read_text(encoding="utf-8")
    name = printable(shell_command([path.as_posix()])).replace("\\", "\\\\").replace('"', '\\"')
    return text.replace("FILE", name)
