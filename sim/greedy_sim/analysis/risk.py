"""`greedy_sim.risk`: the typical result, the swings and the chance of ruin, as well as the mean."""

from __future__ import annotations

import copy
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greedy_sim.analysis.amounts import Paths, Spread, Trail
from greedy_sim.core.game import Game
from greedy_sim.core.seeds import chosen_seed
from greedy_sim.entries.options import ClassOptions
from greedy_sim.entries.specs import Spec, Specs
from greedy_sim.errors import BadInput, GreedySimError, StrategyError, beside, plural
from greedy_sim.files import progress as bar
from greedy_sim.files.notebook import as_html
from greedy_sim.files.text import check_folder, inert, replacing, write_bytes
from greedy_sim.games.registry import open_game
from greedy_sim.tournaments.blocks import Task, play_games
from greedy_sim.tournaments.fields import Field, load_fields, prepare_fields
from greedy_sim.tournaments.loading import load_entries
from greedy_sim.tournaments.logs import Logs
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.planning import schedule_for
from greedy_sim.tournaments.statistics import Z
from greedy_sim.tournaments.workers import Workers, open_workers

if TYPE_CHECKING:
    import pandas as pd

FILES = RISK, PATHS, CHART = "risk.csv", "paths.csv", "paths.png"
_QUANTILES = {"p05": 5, "median": 50, "p95": 95}


@dataclass(frozen=True, eq=False, repr=False)
class Risk:
    """The tables of risk.csv and paths.csv. It unpacks as those two."""

    risk: pd.DataFrame
    paths: pd.DataFrame
    title: str
    seed: int
    notes: list[str]

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return iter((self.risk, self.paths))

    def __repr__(self) -> str:
        return f"{self.title}, with seed {self.seed}:\n{self.risk.to_string(index=False)}"

    def _repr_html_(self) -> str:
        return as_html(f"{self.title}, with seed {self.seed}", self.risk, notes=self.notes)


@ClassOptions.shown_in_help
def risk(
    game: Any,
    strategies: Specs | None = None,
    *,
    against: Spec | None = None,
    games: int | None = None,
    max_rounds: int | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Risk:
    """Follow each strategy's money, or its points so far, through many games against `against`.

    That is `random` by default. `out` gets risk.csv, paths.csv and a fan chart.
    """
    found = open_game(game, ClassOptions.among(options)[1])
    if not (found.about.least_purse or found.scoring.in_points):
        raise BadInput(
            f"{found.name} has no amount to follow, as it is played for wins, with no purse or "
            "points; run a tournament."
        )
    if out is not None:
        check_folder(Path(out))
        for name in filter(lambda name: Path(out, name).exists(), FILES):
            raise BadInput(f"{out} holds a {name} already; choose another --out.")
    if against is None and found.seats[1:]:
        against = "random"
    given = {"against": against, "games": games, "max_rounds": max_rounds}
    asked = Options.asked(game, strategies, options | given | {"seed": chosen_seed(seed)})
    with bar.shown(progress), open_workers(jobs, None) as workers:
        named = prepare_fields(asked, Path(), glance=True)
        [field], notes = load_fields(named, partial(load_entries, workers))
        followed, failures = _followed(field, asked, workers)
    result = _tables(field, followed, asked, [*notes, *_notes(field, followed, failures, asked)])
    if out is not None:
        _write(Path(out), result, found)
    return result


def _followed(
    field: Field, asked: Options, workers: Workers
) -> tuple[dict[str, Paths], dict[str, str]]:
    """Each strategy's paths, and the reason of each that failed."""
    schedule = schedule_for(field, asked, Logs({})).with_the_same_luck()
    # Each block sets the seat to follow.
    conditions = replace(schedule.conditions, per_game=True, ledger=partial(Trail, 0))
    schedule = replace(schedule, conditions=conditions)
    followed: dict[str, Paths] = {}
    failures = {label: one.reason for label, one in field.everyone.items() if one.reason}
    blocks = (block for block in schedule.blocks() if failures.keys().isdisjoint(block.labels))
    tasks = (schedule.task([block]) for block in blocks)
    work = partial(_follow, schedule.opponent)
    with bar.task("Playing", schedule.total_size()) as shown:
        for task, (label, found) in workers.in_order(
            work, tasks, shown, lambda t: str(t.blocks[0])
        ):
            shown.done += schedule.size(task.blocks[0])
            if isinstance(found, str):
                failures.setdefault(label, inert(found))
            else:
                followed[label] = followed[label] + found if label in followed else found
    if shortage := field.shortage(failures):
        raise GreedySimError(shortage)
    return {label: one for label, one in followed.items() if label not in failures}, failures


def _follow(opponent: str | None, task: Task) -> tuple[str, Paths | str]:
    """The label of the strategy in one block, with its paths; or of one that failed, with why."""
    [block] = task.blocks
    [(labels, side)] = block.seatings
    seat = side or next((n for n, label in enumerate(labels) if label != opponent), 0)
    task = replace(task, conditions=replace(task.conditions, ledger=partial(Trail, seat)))
    with ExitStack() as stack:
        players = [copy.copy(task.members[label].player) for label in labels]
        try:
            boards = play_games(task, block, [stack.enter_context(closing(one)) for one in players])
        except StrategyError as error:
            if error.label not in labels:
                raise
            return error.label, error.reason
    least = task.game.about.least_purse
    return labels[seat], reduce(add, (board.ledger.paths(board, least) for board in boards))


def _notes(
    field: Field, followed: dict[str, Paths], failures: dict[str, str], asked: Options
) -> Iterator[str]:
    about = field.game.about
    limit = f"{asked.max_rounds or about.max_rounds:,} {about.round_name}"
    for label, reason in sorted(failures.items()):
        yield f"{label} is left out: {beside(label, reason)}."
    for label, paths in followed.items():
        if paths.unfinished and field.game.scoring.in_points and asked.max_rounds is None:
            raise BadInput(
                f"Some games of {label} do not end within {limit}, so they have no last amount; "
                "give --max-rounds N to follow them that far."
            )
        if paths.unfinished:
            stopped = plural(paths.unfinished, "game")
            yield f"{stopped} of {label} stopped unfinished by {limit}. Each counts as it stood."


def _tables(field: Field, followed: dict[str, Paths], asked: Options, notes: list[str]) -> Risk:
    import pandas as pd

    game, rows, steps = field.game, [], []
    for label in sorted(followed, key=lambda k: -game.scoring.sign * followed[k].amounts[-1].mean):
        paths = followed[label]
        last, ruins = paths.amounts[-1], paths.rounds_to_ruin
        sd = math.sqrt(last.squares / (last.size - 1)) if last.size > 1 else math.nan
        rows.append(
            {
                "strategy": label,
                "games": int(last.size),
                "mean": last.mean,
                "sd": sd,
                **_quantiles(last),
                "ruin": ruins.size / last.size if game.about.least_purse else math.nan,
                "rounds_to_ruin": ruins.quantile(50),
                "drawdown": paths.drawdowns.mean,
                "margin": Z * sd / math.sqrt(last.size),
            }
        )
        if last.quantile(55) - last.quantile(45) > sd:
            notes = [*notes, f"The games of {label} end in two camps, so its median says little."]
        for number, spread in enumerate(paths.amounts):
            at = min(number * paths.step, int(paths.lengths.values[-1]))
            start = {"strategy": label, "round": at, "mean": spread.mean}
            steps.append(start | _quantiles(spread) | {"playing": paths.lengths.share_above(at)})
    versus = f" against {field.opponent.label}" if field.opponent else ""
    title = f"{_amount(game).capitalize()} in {game.name}{versus} ({game.about.rules})"
    notes = ["Fewer points are better."] * (game.scoring.sign < 0) + notes
    tables = (pd.DataFrame(some).round(9) for some in (rows, steps))
    return Risk(next(tables), next(tables), title, asked.seed or 0, notes)


def _amount(game: Game) -> str:
    return "money" if game.about.least_purse else "points"


def _quantiles(spread: Spread) -> dict[str, float]:
    return {name: spread.quantile(percent) for name, percent in _QUANTILES.items()}


def _write(folder: Path, result: Risk, game: Game) -> None:
    from greedy_sim.analysis.fan_chart import fan_chart

    folder.mkdir(parents=True, exist_ok=True)
    for name, table in zip((RISK, PATHS), result, strict=True):
        with replacing(folder / name) as file:
            table.to_csv(file, index=False, lineterminator="\n", float_format="%.15g")
    chart = fan_chart(result.paths, result.title, game.about.round_name, _amount(game))
    write_bytes(folder / CHART, chart)
