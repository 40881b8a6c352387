"""The `predict` command."""

import math

import click

from greedy_sim.cli import options
from greedy_sim.terminal.printing import plural, print_json, print_table, say


@click.command(
    epilog=options.examples("predict my-games.csv", "predict my-games.csv -s ctw -s mine.py")
)
@click.argument("file")
@options.strategies("A predictor, or any odd-even strategy. Repeatable.  [the built-in predictors]")
@click.option("--seed", type=int, default=0, metavar="N", help="For predictors' coin tosses.  [0]")
@options.as_json
@options.time_limit
def predict(
    file: str, strategies: tuple[str, ...], seed: int, as_json: bool, time_limit: float
) -> None:
    """Replay people's recorded choices past predictors.

    FILE is a CSV file with the column choice, and if known player, round, opponent_choice and won.
    """
    from greedy_sim.prediction.replay import accuracies, people_in

    rows = accuracies(people_in(file), strategies, seed, time_limit)
    people, rounds = rows[0].people, rows[0].rounds
    losses = {row.strategy: row.log_loss for row in rows if not math.isnan(row.log_loss)}
    if as_json:
        figures = {
            name: {row.strategy: getattr(row, name) for row in rows}
            for name in ("accuracy", "ci_low", "ci_high")
        }
        print_json({"people": people, "rounds": rounds, **figures, "log_loss": losses})
        return
    say(f"{file}: {plural(people, 'person', 'people')}, {plural(rounds, 'round')}")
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
    say(f"Intervals are over {'people' if people > 1 else 'rounds'}. A coin's log loss is 0.6931.")
    say("Replay is not a live win rate: these people were not reacting to these predictors.")


COMMANDS = [predict]
