"""The `tune` command."""

from __future__ import annotations

from textwrap import wrap
from typing import TYPE_CHECKING, Any

import click

from greedy_sim.cli import options
from greedy_sim.cli.game_command import GameCommand, opened
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import listed, plural
from greedy_sim.files.terminal import print_json, print_table, say

if TYPE_CHECKING:
    from greedy_sim.analysis.tuning import Tuning

_TRIALS_SHOWN = 5
_OPPONENTS_NAMED = 4


@click.command(
    cls=GameCommand,
    epilog=options.examples(
        "tune pig keep-pace",
        "tune coins alice.py:limit=5..20,boost=0..1..0.1 --against hold-at:8 --against random",
    ),
)
@click.argument("game")
@click.argument("spec")
@click.option(
    "--against", multiple=True, metavar="SPEC", help="An opponent; repeat for a field.  [optimal]"
)
@click.option("--evaluations", type=int, metavar="N", help="The most candidates to try.  [300]")
@click.option(
    "--games", type=int, metavar="N", help="For a simulated score, against each opponent."
)
@options.seed
@click.option("--out", metavar="DIR", help="Write trials.csv and trials.png here.")
@options.as_json
@options.for_entries
def tune(game: str, spec: str, as_json: bool, **given: Any) -> None:
    """Find a strategy's best parameters, within ranges such as 10..30 or 0..1..0.1."""
    from greedy_sim.analysis import tuning
    from greedy_sim.analysis.grids import Interrupted
    from greedy_sim.kinds.hidden.game import Hidden

    found, given = opened(game, given)

    def tell(result: Tuning) -> None:
        if as_json:
            figures = {k: v for k, v in vars(result).items() if k not in ("_rows", "trials")}
            print_json({"game": found.name} | figures)
            return
        _say_best(found.name, result)
        _say_flatness(result)
        if isinstance(found, Hidden) and result.against == ("optimal",):
            say("Optimal play does not punish habits, so see the worst case that `analyse` gives.")
        for note in result.notes:
            say(note)
        if "out" in given:
            say(f"Wrote {tuning.TRIALS} and {tuning.PICTURE} to {given['out']}")

    try:
        tell(tuning.tune(found, spec, **given))
    except Interrupted as stop:
        tell(stop.so_far)
        raise


def _say_best(game: str, result: Tuning) -> None:
    field, scoring = result.against, Scoring(result.scoring)
    show = scoring.show
    names = [plural(len(field), "opponent")] if len(field) > _OPPONENTS_NAMED else field
    say(f"Tuned{f' against {listed(names)}' if field else ''} in {game} ({result.rules})")
    say(f"  Best:   {result.best}")
    if result.games:
        say(
            f"  Score:  {show(result.score)} (95% interval {show(result.ci_low)} to "
            f"{show(result.ci_high)}, from {plural(result.games, 'game')}; seed {result.seed})"
        )
    else:
        say(f"  Score:  {show(result.score, 4)} (exact)")
    if result.cost is not None:
        worse = "less" if scoring.sign > 0 else "more"
        luck = ", give or take the same luck" * bool(result.games)
        say(f"  Cost:   {scoring.gap(result.cost)} {worse} than perfect play scores{luck}")
    if result.in_words:
        for line in wrap(
            result.in_words, 90, initial_indent="  Rule:   ", subsequent_indent=" " * 10
        ):
            say(line)
    say()


def _say_flatness(result: Tuning) -> None:
    from greedy_sim.analysis.tuning import NEAR
    from greedy_sim.core.parameters import show

    rows, played, scoring = result._rows, result.seed is not None, Scoring(result.scoring)
    near = f"{NEAR if scoring.in_points else 100 * NEAR:g} points"
    say(f"The best of {result.evaluations:,} tried, out of {result.combinations:,} combinations:")
    print_table(
        ["strategy", "score", *(["games"] if played else [])],
        [
            [row["strategy"], scoring.show(row["score"], 2 if played else 4)]
            + ([f"{row['games']:,}"] if played else [])
            for row in rows[:_TRIALS_SHOWN]
        ],
        "<>" + (">" if played else ""),
        leaders=1,
    )
    if played:
        say("These scores chose the best, so luck flatters them.")
    say()
    others = sum(row["near_best"] for row in rows) - 1
    close = "too close to tell from it" if played else f"within {near} of it"
    if not others:
        lead = "clearly" if played else f"more than {near}"
        say(f"The best is {lead} ahead of every other that was tried.")
        return
    spans = [
        f"{name} {show(values[0])}" + (f" to {show(values[-1])}" if len(values) > 1 else "")
        for name, values in result.near_best.items()
    ]
    say(f"Around the best, {plural(others, 'other is', 'others are')} {close}: {listed(spans)}.")


COMMANDS = [tune]
