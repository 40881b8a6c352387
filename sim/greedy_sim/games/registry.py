"""Finding a game, and setting its rules."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from greedy_sim.core.asking import PlainFunction
from greedy_sim.core.game import Game
from greedy_sim.core.rules import ListFile, Option
from greedy_sim.errors import BadInput, choices, explain, flag
from greedy_sim.files.text import read_bytes

# Each is imported only when it is wanted.
_BUILT_IN = {
    "coins": "coins.game:COINS",
    "pig": "coins.game:PIG",
    "two-dice-pig": "coins.game:TWO_DICE_PIG",
    "odd-even": "odd_even.game:ODD_EVEN",
    "bankroll": "bankroll.game:BANKROLL",
    "word-guess": "word_guess.game:WORD_GUESS",
    "hog": "hog:Hog",
    "farkle": "farkle:Farkle",
    "zombie-dice": "zombie_dice:ZombieDice",
    "shut-the-box": "shut_the_box:ShutTheBox",
    "liars-dice": "liars_dice:LiarsDice",
    "dilemma": "dilemma:Dilemma",
    "rps": "rps:RockPaperScissors",
    "greedy-pig": "greedy_pig:GreedyPig",
}
GROUP = "greedy_sim.games"
_FILE = re.compile(r"(?P<path>.+\.py)(?::(?P<name>\w+))?", re.IGNORECASE)
DEFAULT_GAMES = ("coins", "odd-even")
_MOST_LIST_MEGABYTES = 50


def names_a_game(word: str) -> bool:
    return word in _BUILT_IN or bool(_FILE.fullmatch(word)) or word in _plug_ins()


def all_games() -> list[Game]:
    """Those that have a name."""
    games = [find_game(name) for name in _BUILT_IN]
    for name in _plug_ins():
        try:
            games.append(find_game(name))
        except BadInput as error:
            warnings.warn(f"The game {name} is skipped: {error}", stacklevel=1)
    return games


@cache
def _plug_ins() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=GROUP) if point.name not in _BUILT_IN}


@cache
def plain_functions() -> dict[str, PlainFunction]:
    """Of all the games, as a folder may hold entries for several."""
    return {function.name: function for game in all_games() for function in game.asking.functions}


def find_game(game: Any, base: Path = Path()) -> Game:
    """From a name or a file, under its usual rules; or from rules, as a strategy is given them."""
    if isinstance(game, Game):
        return game
    if not isinstance(game, str | os.PathLike):
        return _from_rules(game)
    if (game := os.fspath(game)) in _BUILT_IN or game in _plug_ins():
        return _named(game)
    if file := _FILE.fullmatch(game):
        from greedy_sim.kinds.finding import game_in_file

        return game_in_file(base / os.path.expanduser(file["path"]), file["name"] or "")
    if (base / f"{game}.py").is_file():
        raise BadInput(f"There is no game called {game!r}; did you mean {game}.py?")
    raise BadInput(f"There is no game called {game!r}; {choices(game, [*_BUILT_IN, *_plug_ins()])}")


def _named(name: str) -> Game:
    """A game of this run's own, with nothing explored."""
    if name in _BUILT_IN:
        module, _, attribute = _BUILT_IN[name].partition(":")
        found = getattr(import_module(f"{__package__}.{module}"), attribute)
    else:
        try:
            found = _plug_ins()[name].load()
        except Exception as error:
            raise BadInput(f"The game {name} cannot load: {explain(error)}.") from None
    if isinstance(found, Game):
        return replace(found)
    from greedy_sim.kinds.finding import game_of

    return game_of(found, name)


def _from_rules(rules: Any) -> Game:
    if owners := [one for one in all_games() if _kinds(rules) == _kinds(one.rules)]:
        return replace(min(owners, key=lambda one: len(_options_for(one, rules))), rules=rules)
    from greedy_sim.kinds.finding import game_of

    author = _author_of(rules)
    return game_of(rules) if author is rules else replace(game_of(author), rules=rules)


def _author_of(rules: Any) -> Any:
    """The rules of a race or a repeated game hold what its author wrote."""
    from greedy_sim.kinds.protocol import RaceGame, RepeatedGame

    inner = getattr(rules, "game", None)
    return inner if isinstance(inner, RaceGame | RepeatedGame) else rules


def _kinds(rules: Any) -> tuple[type, type]:
    return type(rules), type(_author_of(rules))


def _options_for(game: Game, rules: Any) -> dict[str, Any]:
    """Those that turn a game's rules into these."""
    wanted = {name: one.value for name, one in replace(game, rules=rules).about.options.items()}

    def unlike(other: Game) -> dict[str, Any]:
        return {k: wanted[k] for k, one in other.about.options.items() if one.value != wanted[k]}

    # One option may set another too, which then has to be set back.
    return (options := unlike(game)) | unlike(game.with_options(options))


def set_rules(games: Sequence[Game], options: Mapping[str, Any], base: Path = Path()) -> list[Game]:
    """Each game with its own of the options. One that is not None must belong to some game."""
    known = {name: option for game in games for name, option in game.about.options.items()}
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        if name not in known:
            raise not_a_rule(name, games)
        if known[name].reads_file and isinstance(value, str | os.PathLike):
            given[name] = ListFile(str(value), read_bytes(base / value, _MOST_LIST_MEGABYTES))
    return [
        game.with_options({k: v for k, v in given.items() if k in game.about.options})
        for game in games
    ]


def not_a_rule(option: str, games: Sequence[Game]) -> BadInput:
    owners = " or ".join(game.name for game in games)
    valid = ", ".join(
        flag(k) for game in games for k, one in game.about.options.items() if one.is_a_rule
    )
    rest = f"whose rules are {valid}" if valid else "which has no rule options"
    how = f" To make it one, use @dataclass, and give it a type, as in `{option}: int = 5`."
    how *= any(is_only_an_attribute(option, game) for game in games)
    return BadInput(f"{flag(option)} is not a rule of {owners}, {rest}.{how}")


def is_only_an_attribute(name: str, game: Game) -> bool:
    """Whether a user's class sets it, but not as a field."""
    own = vars(type(_author_of(game.rules))) if game.about.code else {}
    return name not in game.about.options and isinstance(own.get(name), int | float | str | tuple)


def as_named(game: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Rules as the name and options that give them, where there are such. Nones are dropped."""
    given = {name: value for name, value in options.items() if value is not None}
    if game is None or isinstance(game, str | os.PathLike | type | Game):
        return game, given
    found = find_game(game)
    if any(found.about.options.get(name, Option()).is_a_rule for name in given):
        raise BadInput("Give a game's name with rule options, or its rules alone.")
    if not names_a_game(found.name) or _kinds(find_game(found.name).rules) != _kinds(game):
        return game, given
    return found.name, _options_for(find_game(found.name), game) | given


def open_game(game: Any, options: Mapping[str, Any]) -> Game:
    """`game` is a name with options, or rules that need none."""
    if any(value is not None for value in options.values()):
        return set_rules([find_game(game)], as_named(game, options)[1])[0]
    return find_game(game)
