"""What the Tab key offers in a shell. The games load only when it is pressed."""

import glob
import os
from collections.abc import Callable
from contextlib import suppress

import click
from click.shell_completion import CompletionItem

from greedy_sim.cli.options import HIGH_CARD
from greedy_sim.errors import GreedySimError


class Completed(click.types.StringParamType):
    """Text that is one of some names, or a file."""

    def __init__(self, names: Callable[[click.Context], list[str]], *endings: str) -> None:
        self._names, self._endings = names, endings

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = [name for name in self._names(ctx) if name.startswith(incomplete)]
        if not names:
            return [CompletionItem(incomplete, type="file")]
        # Bash drops the names if it is also asked to find files, so these go as names too.
        paths = (
            path + os.sep * os.path.isdir(path) for path in glob.glob(glob.escape(incomplete) + "*")
        )
        files = sorted(path for path in paths if path.endswith(self._endings))
        return [CompletionItem(word) for word in [*names, *files]]


def _games(ctx: click.Context) -> list[str]:
    from greedy_sim.games.registry import all_games

    return [game.name for game in all_games()] + ([HIGH_CARD] if ctx.command.name == "play" else [])


def _strategies(ctx: click.Context) -> list[str]:
    from greedy_sim.entries.listing import listed
    from greedy_sim.games.registry import names_a_game

    # While an option waits for its value, click leaves the arguments unassigned.
    words = [ctx.params.get("game"), *ctx.args, ctx.lookup_default("game")]
    game = next((word for word in words if isinstance(word, str) and names_a_game(word)), None)
    with suppress(GreedySimError):  # A broken game file is no reason to spoil the prompt.
        return sorted({row["name"] for row in listed(game)})
    return []


FILES = Completed(lambda ctx: [])
_GAMES = Completed(_games, ".py")
_STRATEGIES = Completed(_strategies, ".py", ".ipynb", ".csv", ".zip", ".tar.gz", os.sep)
_BY_PLACEHOLDER = {"GAME": _GAMES, "SPEC": _STRATEGIES, "FILE": FILES, "DIR": FILES}


def offer(command: click.Command) -> None:
    """Complete the parameters of a command, and of those within it, by what its help calls them."""
    for inner in getattr(command, "commands", {}).values():
        offer(inner)
    for param in command.params:
        placeholder = (param.metavar or str(param.name)).upper().strip("[.]")
        if param.type is click.STRING:
            param.type = _BY_PLACEHOLDER.get(placeholder, param.type)
