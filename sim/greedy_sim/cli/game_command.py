"""Commands that take a GAME, and with it that game's rule options."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli.completion import FILES
from greedy_sim.errors import BadInput, flag

if TYPE_CHECKING:
    from greedy_sim.core.game import Game
    from greedy_sim.core.rules import Option

_RULES = "greedy_sim.rules"
_FOR_STRATEGIES = "-s", "--opponent", "--against"


class GameCommand(click.Command):
    """The rule options reach the command as keywords, None where they were not given.

    Only the game that is named is loaded. If none is, the options are those of all the games.
    """

    def options_of(self, game: Game) -> Mapping[str, Option]:
        return game.about.options

    def kind_of(self, option: Option) -> Any:
        """What click makes of an option's text."""
        if option.reads_file:
            return FILES
        if option.kind is float:
            return _number
        return click.Choice(option.choices, case_sensitive=False) if option.choices else option.kind

    def yes_or_no(self, name: str, usual: bool, text: str) -> list[click.Option]:
        names = f"{flag(name)}/{flag(f'no_{name}')}" if usual else flag(name)
        return [click.Option([names, name], is_flag=True, default=None, help=text)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        from greedy_sim.games import registry

        named = [registry.find_game(word) for word in self._words(args)]
        ctx.meta[_RULES] = self._click_options(named or registry.all_games())
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            name = error.option_name.lstrip("-").replace("-", "_")
            if any(registry.is_only_an_attribute(name, game) for game in named):
                raise registry.not_a_rule(name, named) from None
            for other in registry.all_games() if named else ():
                if name in other.about.options:
                    raise registry.not_a_rule(name, named) from None
                if name in self.options_of(other):
                    raise BadInput(
                        f"{flag(name)} is not an option of {self.name} {named[0].name}; "
                        "leave it out."
                    ) from None
            raise
        except click.UsageError as error:
            own = [name for option in self.params for name in option.opts]
            takes = [name for name in _FOR_STRATEGIES if name in own]
            if takes and error.message.startswith("Got unexpected extra"):
                raise BadInput(f"{error.message}; put {takes[0]} before a strategy.") from None
            raise

    def _words(self, args: list[str]) -> Iterator[str]:
        """The first word that names a game, if it is not the value of one of our own options."""
        from greedy_sim.games.registry import names_a_game

        valued = {
            name
            for option in self.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        for before, word in zip(["", *args], args, strict=False):
            if before not in valued and not word.startswith("-"):
                if names_a_game(word):
                    yield word
                    return
                if not before.startswith("-"):  # It is GAME, and the command will refuse it.
                    return

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *ctx.meta.get(_RULES, ())]

    def _click_options(self, games: Sequence[Game]) -> list[click.Option]:
        owners: dict[str, list[Game]] = defaultdict(list)
        for game in games:
            for name in self.options_of(game):
                owners[name].append(game)
        return [one for pair in owners.items() for one in self._spellings(*pair, len(games) > 1)]

    def _spellings(self, name: str, owners: list[Game], name_them: bool) -> list[click.Option]:
        option = self.options_of(owners[0])[name]
        usual = {game.name: _usual_value(self.options_of(game)[name]) for game in owners}
        values = set(usual.values())
        own = (f"{game}: {value or 'none'}" for game, value in usual.items())
        default = "; ".join(values if len(values) < 2 else own)
        text = (
            f"{', '.join(usual)}: {option.help}"
            if name_them
            else option.help[:1].upper() + option.help[1:]
        )
        text += f".  [{default}]" if 0 < len(default) < 70 and default != "False" else "."
        if option.kind is bool:
            return self.yes_or_no(name, "True" in values, text)
        valued = click.Option(
            [flag(name), name],
            type=self.kind_of(option),
            metavar=f"[{'|'.join(option.choices)}]" if option.choices else option.placeholder,
            multiple=True,
            callback=_last_value,
            help=text,
        )
        return [valued]


def _number(text: str) -> float:
    from greedy_sim.core.parameters import finite_number

    try:
        return finite_number(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number such as 0.6 or 18/38.") from None


def _usual_value(option: Option) -> str:
    """Or "" if there is nothing short to say."""
    return "" if option.value is None or option.reads_file else str(option.typed(option.value))


def _last_value(ctx: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    if len(values) > 1:
        said = (
            f"{option.opts[0]} is given {len(values)} times; only the last, {values[-1]}, counts."
        )
        warnings.warn(said, stacklevel=1)
    return values[-1] if values else None


def split_rules(given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A command's keywords, as those that come from the games and its own."""
    names = {option.name for option in click.get_current_context().meta[_RULES]}
    return (
        {name: value for name, value in given.items() if name in names},
        {name: value for name, value in given.items() if name not in names},
    )


def opened(game: str, given: Mapping[str, Any]) -> tuple[Game, dict[str, Any]]:
    """The game under its rule options, and those of the command's other options that were given."""
    from greedy_sim.games.registry import open_game

    rules, others = split_rules(given)
    return open_game(game, rules), {k: v for k, v in others.items() if v is not None}


def option_words(options: Mapping[str, Any]) -> list[str]:
    """The options that are not None, as the words of a command line."""
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        elif value is not None:
            words += [flag(name), str(value)]
    return words
