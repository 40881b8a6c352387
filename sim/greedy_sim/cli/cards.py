"""The `menu`, `change` and `hand` commands."""

from collections.abc import Callable
from pathlib import Path

import click

from greedy_sim.cli import options
from greedy_sim.errors import BadInput
from greedy_sim.files.terminal import explain_os_error, print_json, say
from greedy_sim.play import prompts

_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}  # So that -5 gets our message, not click's.


@click.command(epilog=options.examples("menu"))
@options.seed
def menu(seed: int | None) -> None:
    """The card table: change, High Card, hands and word guess."""
    from greedy_sim.cli.play import choose_a_game
    from greedy_sim.core.seeds import chosen_generator
    from greedy_sim.play.cards import table
    from greedy_sim.play.cards.hand_files import load_hand
    from greedy_sim.play.cards.hands import deal_hand

    def save_dream_hand() -> None:
        hand = table.ask_for_hand()
        table.save(table.ask_for_file("File to save it in?"), hand)

    rng = chosen_generator(seed)
    actions: dict[str, Callable[[], None] | None] = {
        "Make change": table.ask_for_change,
        "High card": lambda: table.high_card(rng),
        "Deal hand": lambda: table.show_deal(deal_hand(rng)),
        "Save dream hand": save_dream_hand,
        "Display dream hand": lambda: table.show_cards(
            load_hand(table.ask_for_file("Which file?"))
        ),
        "Word guess": lambda: table.word_guess(rng),
        "Quit": None,
    }
    answers = {str(number): action for number, action in enumerate(actions.values(), 1)}
    answers["play"] = lambda: choose_a_game(rng)
    with prompts.until_input_ends():
        while True:
            for number, title in enumerate(actions, 1):
                say(f"{number}. {title}")
            say("For the dice and betting games, type play.")
            hint = "That is not a valid option; type a number from 1 to 7."
            if not (action := prompts.choose("Choose an option (1-7):", answers, hint)):
                raise prompts.EndOfInput
            try:
                action()
            except BadInput as error:
                say(f"Error: {error}")
            except OSError as error:
                say(f"Error: {explain_os_error(error)}")
            say()


@click.command(context_settings=_NEGATIVE_NUMBERS, epilog=options.examples("change 3.59 '$20'"))
@click.argument("cost")
@click.argument("tendered")
@options.as_json
def change(cost: str, tendered: str, as_json: bool) -> None:
    """Make change in dollars, quarters, dimes, nickels and pennies."""
    from greedy_sim.play.cards.change import make_change
    from greedy_sim.play.cards.table import show_change, still_owed

    due = make_change(cost, tendered)
    if not as_json:
        show_change(due)
        return
    note = {"message": still_owed(due)} if due.owed else {}
    print_json(vars(due) | {"total": float(due.total), "owed": float(due.owed)} | note)


@click.group(epilog=options.examples("hand deal"))
def hand() -> None:
    """Deal a hand of five cards, or save and show a dream hand."""


@hand.command(epilog=options.examples("hand deal --seed 7"))
@options.seed
def deal(seed: int | None) -> None:
    """Deal five cards, with their highest, lowest, total and average."""
    from greedy_sim.play.cards.hands import deal_hand
    from greedy_sim.play.cards.table import show_deal

    show_deal(deal_hand(seed))


@hand.command(
    context_settings=_NEGATIVE_NUMBERS,
    epilog=options.examples("hand save dream.txt ace 10 jack queen king"),
)
@click.argument("file", type=Path)
@click.argument("values", nargs=-1, metavar="[VALUE]...")
@click.option("--force", is_flag=True, help="Overwrite FILE without asking.")
def save(file: Path, values: tuple[str, ...], force: bool) -> int:
    """Save a dream hand of five numbers or names. Without them, it asks."""
    from greedy_sim.play.cards import table as card_table
    from greedy_sim.play.cards.hand_files import check_destination
    from greedy_sim.play.cards.hands import Hand

    check_destination(file)
    try:
        cards = Hand(" ".join(values)) if values else card_table.ask_for_hand()
        return 0 if card_table.save(file, cards, force) else 1
    except prompts.EndOfInput:
        raise BadInput(
            f"The input ended, so {file} was not saved; give the five cards as arguments, and "
            "--force to overwrite."
        ) from None


@hand.command(epilog=options.examples("hand show dream.txt"))
@click.argument("file")
def show(file: str) -> None:
    """Show a saved dream hand by name."""
    from greedy_sim.play.cards.hand_files import load_hand
    from greedy_sim.play.cards.table import show_cards

    show_cards(load_hand(file))


COMMANDS = [menu, change, hand]
