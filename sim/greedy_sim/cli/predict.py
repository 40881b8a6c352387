"""The `predict` command."""

import math
from typing import Any

import click

from greedy_sim.cli import options
from greedy_sim.errors import listed, plural
from greedy_sim.files.terminal import print_json, print_table, say


@click.command(
    context_settings={"default_map": {"game": "odd-even"}},  # Whose strategies the shell offers.
    epilog=options.examples(
        "predict my-games.csv",
        "predict my-games.csv -s ctw -s mine.py",
        "predict study.csv --column choice=decision --column player=subject",
    ),
)
@click.argument("file")
@options.strategies("A predictor, or any strategy. Repeatable.  [the built-in predictors]")
@click.option(
    "--column",
    multiple=True,
    metavar="OURS=THEIRS",
    help="The file's own name for a column, as in choice=decision. Repeatable.",
)
@click.option(
    "--labels", is_flag=True, help="Predict numbers themselves, and not only their parity."
)
@click.option("--seed", type=int, default=0, metavar="N", help="For predictors' coin tosses.  [0]")
@options.as_json
@options.time_limit
@options.stationary
def predict(
    file: str,
    strategies: tuple[str, ...],
    column: tuple[str, ...],
    labels: bool,
    seed: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Replay people's recorded choices past predictors.

    FILE is a CSV file with the column choice, and if known player, round, opponent_choice and won.
    """
    from greedy_sim.analysis.prediction.replay import BASELINES, accuracies, baselines, choices_in
    from greedy_sim.entries.options import EntryOptions

    read = choices_in(file, column, labels)
    rows = accuracies(read, strategies, seed, EntryOptions.among(given)[0])
    people, rounds = rows[0].people, rows[0].rounds
    losses = {row.strategy: row.log_loss for row in rows if not math.isnan(row.log_loss)}
    if as_json:
        figures = {
            name: {row.strategy: getattr(row, name) for row in rows}
            for name in ("accuracy", "ci_low", "ci_high")
        }
        skipped = {"skipped_people": read.skipped_people, "skipped_rounds": read.skipped_rounds}
        counts = {"people": people, "rounds": rounds}
        more = {"notes": read.notes, **baselines(read)}
        print_json({**counts, **figures, "log_loss": losses, **skipped, **more})
        return
    left_out = "none skipped"
    if read.skipped_rounds:
        left_out = f"skipped {_count(read.skipped_people, read.skipped_rounds)} with no choice"
    say(f"{file}: {_count(people, rounds)}; {left_out}")
    for note in read.notes:
        say(note)
    table = [
        [
            row.strategy,
            f"{row.accuracy:.1%}",
            f"{row.ci_low:.1%} to {row.ci_high:.1%}",
            f"{row.log_loss:.4f}" if row.strategy in losses else "-",
        ]
        for row in rows
    ]
    print_table(["strategy", "accuracy", "95% interval", "log loss"], table, "<>>>")
    plain = (f'"{BASELINES[name]}" gets {share:.1%}' for name, share in baselines(read).items())
    say(f"To compare: {listed(plain)}.")
    blind = f"A blind guess's log loss is {math.log(len(read.labels) or 2):.4f}."
    say(f"Intervals are over {'people' if people > 1 else 'rounds'}. {blind}")
    say("Replay is not a live win rate: these people were not reacting to these predictors.")


def _count(people: int, rounds: int) -> str:
    return (f"{plural(people, 'person', 'people')}, " if people else "") + plural(rounds, "round")


COMMANDS = [predict]
