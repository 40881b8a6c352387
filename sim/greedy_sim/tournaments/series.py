"""Runs that follow one another: who is who among their entrants, and how each has done."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from greedy_sim.core.seeds import seed_from
from greedy_sim.errors import BadInput, listed
from greedy_sim.tournaments import folder as results_folder
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.summaries import Standing

Run = dict[str, Any]


class Past(NamedTuple):
    """A row of history.csv."""

    run: int
    date: str
    game: str
    strategy: str
    place: int
    score: float


class Series(NamedTuple):
    """As it stands when a run begins. It covers those who have left too."""

    run: int
    aliases: dict[str, str]
    students: dict[str, str]
    """By label, where the course gave a number."""
    past: list[Past]

    def as_json(self) -> dict[str, Any]:
        past = [[*row[:-1], repr(row.score)] for row in self.past]  # JSON has no infinity.
        return self._asdict() | {"past": past}


def series_of(folder: Path, run: Run) -> Series:
    if "series" not in run:
        return Series(1, _with_aliases({}, run), _students(run), [])
    try:
        number, aliases, students, past = (run["series"][name] for name in Series._fields)
        rows = [Past(*row)._replace(score=float(row[-1])) for row in past]
        return Series(int(number), _with_aliases(dict(aliases), run), dict(students), rows)
    except (KeyError, TypeError, ValueError):
        raise results_folder.damaged(
            folder, f"{results_folder.RUN} does not describe its series"
        ) from None


def _students(run: Run) -> dict[str, str]:
    rows = run["entrants"]
    return {row["strategy"]: str(row["student_id"]) for row in rows if row.get("student_id")}


def _with_aliases(given: dict[str, str], run: Run) -> dict[str, str]:
    """Newcomers are numbered in no order that a class list would give away."""
    secret = seed_from(run["seed"], run["entrants"])  # A page shows only the seed.
    labels = {str(row.get("strategy")) for row in run["entrants"]}.difference(given)
    order = sorted(labels, key=lambda label: seed_from(secret, label))
    digits = len(min(given.values(), key=len).split()[-1]) if given else len(str(len(order)))
    return given | {one: f"Entrant {n:0{digits}}" for n, one in enumerate(order, len(given) + 1)}


def history(folder: Path, run: Run, standings: Iterable[Standing]) -> list[Past]:
    """To the end of this run."""
    series, written = series_of(folder, run), (folder / results_folder.RUN).stat().st_mtime
    date = str(run.get("date") or datetime.date.fromtimestamp(written))
    now = (
        Past(series.run, date, one.game, one.strategy, one.place, one.score) for one in standings
    )
    return [*series.past, *now]


def continued(earlier: Finished, run: Run) -> Series:
    """A student is followed by their number, as a label changes when a namesake joins or leaves."""
    before, students = series_of(earlier.folder, earlier.run), _students(run)
    label_of = {number: label for label, number in students.items()}
    numbers = [*before.students.values()], [*students.values()]
    renamed = {}
    for label, number in before.students.items():
        if all(some.count(number) == 1 for some in numbers):
            renamed[label] = label_of[number]
        elif students.get(label, number) != number:
            renamed[label] = f"{label} ({number})"
    for label in set(renamed.values()).intersection(before.aliases).difference(renamed):
        renamed[label] = f"{label} (until run {before.run})"
    past = history(earlier.folder, earlier.run, earlier.standings())
    return Series(
        before.run + 1,
        _with_aliases({renamed.get(k, k): alias for k, alias in before.aliases.items()}, run),
        {renamed.get(label, label): number for label, number in before.students.items()} | students,
        [row._replace(strategy=renamed.get(row.strategy, row.strategy)) for row in past],
    )


def earlier_run(folder: Path, out: Path, seed: int | None) -> Finished:
    """BadInput unless a run with this seed, in or under `out`, can follow it."""
    earlier = Finished(folder)
    _ = earlier.matchups(), history(folder, earlier.run, earlier.standings())
    if out.resolve().is_relative_to(folder.resolve()):
        raise BadInput(f"--after never alters {folder}, so --out must name a folder outside it.")
    if seed not in (None, earlier.run["seed"]):
        raise BadInput(
            f"--after keeps the earlier run's seed, {earlier.run['seed']}; leave out --seed."
        )
    return earlier


def check_games(earlier: Finished, names: Sequence[str]) -> None:
    if not set(names) & set(earlier.run["rules"]):
        raise BadInput(
            f"{earlier.folder} is a run of another game, {listed(earlier.run['rules'])}, not of "
            f"{listed(names)}. Its command was: {earlier.run['command']}"
        )


def changed_rules(earlier: Finished, run: Run) -> Iterator[str]:
    for game, rules in run["rules"].items():
        if (before := earlier.run["rules"].get(game, rules)) != rules:
            yield (
                f"In {game}, the run before had other rules ({before}), so places may have moved "
                "for that reason alone."
            )
