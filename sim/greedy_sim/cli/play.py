"""The `play` and `watch` commands."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand, opened
from greedy_sim.cli.options import HIGH_CARD
from greedy_sim.errors import BadInput, flag
from greedy_sim.files.terminal import GOOD, print_table, say
from greedy_sim.play import prompts

if TYPE_CHECKING:
    import numpy as np

    from greedy_sim.core.game import Game
    from greedy_sim.core.rules import Option

_LONGEST_PAUSE = 3_600


class PlayCommand(GameCommand):
    def options_of(self, game: Game) -> Mapping[str, Option]:
        from greedy_sim.play.dialogues import dialogue_for

        return {**dialogue_for(game).options, **game.about.options}


@click.command(
    cls=PlayCommand,
    epilog=options.examples("play", "play pig --opponent optimal --coach", "play my_game.py"),
)
@click.argument("game", required=False)
@click.option(
    "--opponent",
    "opponents",
    multiple=True,
    metavar="SPEC",
    help="The computer's strategy. Repeat it to fill more seats.  [the game's usual one]",
)
@click.option("--coach", is_flag=True, help="Point out mistakes, and split luck from skill.")
@options.seed
@options.adapter
@options.stationary
def play(game: str | None, seed: int | None, **given: Any) -> None:
    """Play a game yourself. Without GAME, it lists them."""
    from greedy_sim.core.seeds import chosen_generator

    rng = chosen_generator(seed)
    if game in (None, HIGH_CARD):
        for name in (name for name, value in given.items() if value not in (None, False, ())):
            option = flag(name.removesuffix("s") if name == "opponents" else name)
            raise BadInput(f"{option} is not an option of play {game or 'alone'}; leave it out.")
    with prompts.until_input_ends():
        if game:
            _play(game, rng, **given)
        else:
            _list_games()
            say("To play one: greedy-sim play GAME. GAME may also be your own game's .py file.")


def _list_games() -> list[str]:
    from greedy_sim.games.registry import all_games

    rows = [[game.name, game.about.summary] for game in all_games()]
    rows.append([HIGH_CARD, "two people draw a card each"])
    print_table(["game", ""], rows, "<<")
    return [name for name, _ in rows]


def choose_a_game(rng: np.random.Generator) -> None:
    names = {name: name for name in _list_games()}
    _play(prompts.choose("Which game?", names, "Please type one of those names."), rng)


def _play(
    name: str,
    rng: np.random.Generator,
    opponents: Sequence[str] = (),
    coach: bool = False,
    adapter: str | None = None,
    stationary: bool = False,
    **given: Any,
) -> None:
    from greedy_sim.games.registry import find_game, open_game
    from greedy_sim.play.dialogues import dialogue_for
    from greedy_sim.play.session import Session

    if name == HIGH_CARD:
        from greedy_sim.play.cards.table import high_card

        return high_card(rng)
    dialogue = dialogue_for(find_game(name))
    own = {option: given.pop(option, None) for option in dialogue.options}
    if len(opponents) > 1 and given.get("players", 0) is None:
        given["players"] = len(opponents) + 1
    game = open_game(name, given)
    if coach:
        game.exact.require_optimal()
        game.exact.solver()
    with Session(game, opponents, rng, adapter, coach, stationary=stationary) as session:
        dialogue.play(session, **own)
    return None


@click.command(
    cls=GameCommand,
    epilog=options.examples("watch pig alice.py optimal", "watch pig alice.py bob.py --pause 1"),
)
@click.argument("game")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@options.seed
@click.option("--pause", type=float, default=0.0, metavar="SECONDS", help="Wait after each line.")
@options.adapter
@options.stationary
def watch(game: str, specs: tuple[str, ...], seed: int | None, pause: float, **given: Any) -> None:
    """Watch one game move by move, with whatever the entries print. Give a SPEC for each seat."""
    from greedy_sim.core.seeds import chosen_seed
    from greedy_sim.play.watching import watched

    if not 0 <= pause <= _LONGEST_PAUSE:
        raise BadInput(f"--pause must be from 0 to {_LONGEST_PAUSE:,} seconds, not {pause}.")
    if len(specs) > 2 and given.get("players", 0) is None:
        given["players"] = len(specs)
    found, given = opened(game, given)
    seed = chosen_seed(seed)
    for line in watched(found, specs, seed, given.get("adapter"), given["stationary"]):
        say(line.text, GOOD if line.kind == "result" else None)
        time.sleep(pause * (line.kind == "move"))
    say(f"Seed: {seed}")


COMMANDS = [play, watch]
