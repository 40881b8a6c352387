"""The `play` command: which game, and which options go with it."""

from contextlib import closing
from typing import Any

import click

from greedy_sim.cli import options, prompts
from greedy_sim.errors import BadInput, choices

_TAKES = {
    "coins": {"opponent", "coach", "flips"},
    "pig": {"opponent", "coach", "flips"},
    "odd-even": {"opponent", "coach", "record", "computer_money"},
    "word-guess": {"opponent", "setter", "guesser"},
    "high-card": set(),
}
_WHO = click.Choice(["person", "computer"], case_sensitive=False)


@click.command(
    epilog=options.examples(
        "play coins",
        "play pig --opponent optimal --coach",
        "play odd-even --record my-games.csv",
        "play word-guess --setter computer",
    )
)
@click.argument("game")
@click.option(
    "--opponent",
    metavar="SPEC",
    help="[coins: hold-at:8; pig: hold-at:20; odd-even: mind-reader; word-guess: candidates]",
)
@click.option("--coach", is_flag=True, help="Point out mistakes, and split luck from skill.")
@options.seed
@click.option("--flips", metavar="LIST", help="coins, pig: replay these first: HHH,TTH or 4,6,1.")
@click.option("--record", metavar="FILE", help="odd-even: add each round to this CSV file.")
@click.option("--computer-money", type=int, metavar="N", help="odd-even: the computer's purse.")
@click.option("--setter", type=_WHO, help="word-guess: who sets the word.  [person]")
@click.option("--guesser", type=_WHO, help="word-guess: who guesses it.  [person]")
@options.rule_options
def play(game: str, seed: int | None, **given: Any) -> None:
    """Play coins, pig, odd-even, word-guess or high-card yourself."""
    from greedy_sim.games.seeds import chosen_generator
    from greedy_sim.rule_options import flag

    if game not in _TAKES:
        raise BadInput(f"There is no game called {game!r}; {choices(game, _TAKES)}")
    own = {name: given.pop(name) for name in sorted(set().union(*_TAKES.values()))}
    for name, value in (own | given if game == "high-card" else own).items():
        if name not in _TAKES[game] and value is not None and value is not False:
            raise BadInput(f"{flag(name)} is not an option of play {game}; leave it out.")
    rng = chosen_generator(seed)
    with prompts.until_input_ends():
        if game == "high-card":
            from greedy_sim.cli.card_table import high_card

            high_card(rng)
        elif game == "word-guess":
            from greedy_sim.cli.play_word_guess import play_word_guess

            play_word_guess(given, rng, own["setter"], own["guesser"], own["opponent"])
        else:
            _play_the_computer(game, given, own, rng)


def _play_the_computer(name: str, given: dict[str, Any], own: dict[str, Any], rng: Any) -> None:
    from greedy_sim.cli.opponent import Opponent
    from greedy_sim.rule_options import game_and_rules

    game, rules = game_and_rules(name, given)
    usual = {"coins": "hold-at:8", "pig": "hold-at:20", "odd-even": "mind-reader"}
    by_seat = [rules, rules]
    if own["computer_money"] is not None:
        from dataclasses import replace

        if given["even_money"] is not None:
            raise BadInput("--computer-money and --even-money both set a purse; give only one.")
        purse = rules.check_purse("--computer-money", own["computer_money"])
        by_seat = [replace(rules, even_money=purse), replace(rules, money=purse)]
    if own["coach"]:
        from greedy_sim.exact.registry import solver_for

        solver_for(by_seat[0])
    with closing(Opponent(game, own["opponent"] or usual[name], rng.spawn(1)[0])) as opponent:
        if own["opponent"]:
            opponent.check(by_seat)
        if name == "odd-even":
            from greedy_sim.cli import play_odd_even
            from greedy_sim.prediction.recording import Recorder

            recorder = None if own["record"] is None else Recorder(own["record"])
            play_odd_even.play(by_seat, opponent, own["coach"], recorder)
        else:
            from greedy_sim.cli.play_coins import Cup, Session

            Session(name, rules, opponent, Cup(rules, own["flips"], rng), own["coach"]).run()


COMMANDS = [play]
