"""`greedy_sim.predict`: recorded choices replayed past predictors, each person from scratch."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from greedy_sim.analysis.prediction.choices import MOST_MEGABYTES, Choices, Round, read_choices
from greedy_sim.analysis.prediction.columns import Renames
from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.asking import as_mixes
from greedy_sim.core.player import Player, batch_for, until_settled
from greedy_sim.core.seeds import generator
from greedy_sim.entries.entry import distinct
from greedy_sim.entries.options import EntryOptions
from greedy_sim.entries.specs import Specs, entries, named_specs
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.files.text import read_text
from greedy_sim.games.odd_even.replay import REPLAY
from greedy_sim.games.odd_even.strategy import OddEvenView
from greedy_sim.hosting.limits import TIME_LIMIT
from greedy_sim.tournaments.statistics import wilson

if TYPE_CHECKING:
    import pandas as pd

PREDICTORS = ("frequency", "markov:2", "shannon", "seer", "aaronson", "ctw", "mind-reader")
RULES = REPLAY.rules
_MOST_PEOPLE = 2_000


class Accuracy(NamedTuple):
    strategy: str
    accuracy: float
    ci_low: float
    ci_high: float
    log_loss: float
    """In nats a round; NaN for a predictor that gives no probabilities, or is wrongly certain."""
    people: int
    rounds: int


def predict(
    file: str | os.PathLike[str] | pd.DataFrame,
    strategies: Specs | None = None,
    *,
    seed: int = 0,
    time_limit: float = TIME_LIMIT,
    column: Renames = None,
    stationary: bool = False,
) -> pd.DataFrame:
    """How well each strategy predicts the parity of the choices in `file`, best first.

    `file` may be a DataFrame. `column` gives its own names, as in `{"choice": "decision"}`.
    The result's columns are `strategy`, `accuracy`, `ci_low`, `ci_high`, `log_loss`, `people`,
    `rounds`, `skipped_people` and `skipped_rounds`.
    """
    import pandas as pd

    if isinstance(file, pd.DataFrame):
        # With its rows numbered, so that a missed trial is never an empty line.
        text = file.reset_index(drop=True).to_csv(lineterminator="\n")
        read = read_choices("The DataFrame, as CSV,", text, column)
    else:
        read = choices_in(os.fspath(file), column)
    options = EntryOptions(time_limit=time_limit, stationary=stationary)
    table = pd.DataFrame(accuracies(read.people, strategies, seed, options))
    table.attrs["notes"] = read.notes
    return table.assign(skipped_people=read.skipped_people, skipped_rounds=read.skipped_rounds)


def choices_in(path: str, renames: Renames = None) -> Choices:
    return read_choices(path, read_text(path, MOST_MEGABYTES), renames)


def accuracies(
    people: list[list[Round]], specs: Specs | None, seed: int, options: EntryOptions
) -> list[Accuracy]:
    loading = options.loading(REPLAY, tabulate=False)
    named = named_specs(specs) or named_specs(PREDICTORS)
    found = distinct(entry for spec in named for entry in entries(REPLAY, spec))
    entrants, rows = distinct(one for entry in found for one in loading.load(entry)), []
    with progress.task("Predicting", len(entrants)) as task:
        for entrant in entrants:
            if not entrant.player:
                raise BadInput(f"{entrant.label} cannot predict: {entrant.reason}.")
            task.on = entrant.label
            rows.append(_score(entrant.label, people, replay(entrant.player, people, seed)))
            task.done += 1
    return sorted(rows, key=lambda row: -row.accuracy)


def replay(player: Player, people: Sequence[list[Round]], seed: int) -> list[Floats]:
    """For each person and round, the chance that the player gave to an odd choice."""

    def attempt() -> list[Floats]:
        batch = batch_for([player], _MOST_PEOPLE)
        return [
            chances
            for start in range(0, len(people), batch)
            for chances in _replay_batch(player, people[start : start + batch], (seed, start))
        ]

    with closing(player):
        player.forget()
        return until_settled(attempt)


def _replay_batch(
    player: Player, people: Sequence[list[Round]], seed: tuple[int, int]
) -> list[Floats]:
    rng = generator(*seed, player.label)
    lengths = np.array([len(rounds) for rounds in people])
    starts = lengths.cumsum() - lengths
    recorded: Ints = np.array([one for rounds in people for one in rounds]).T
    chances = np.empty(lengths.sum())
    player.start(len(people), rng)
    for number in range(lengths.max()):
        (games,) = (lengths > number).nonzero()
        rows = starts[games] + number
        theirs, mine, result = recorded[:, rows - 1] * (number > 0)
        money = np.full(len(games), RULES.money)
        seen = money, money, number, mine, theirs, -result
        answer = player.ask(OddEvenView(games, rng, RULES, "even", *seen))
        chances[rows] = as_mixes(answer, RULES.max_bet)[:, ::2].sum(axis=1)
    player.finish()
    return np.split(chances, starts[1:])


def credit(rounds: list[Round], odd_chance: Floats) -> tuple[Floats, Floats]:
    """For each round, 1 for a hit and a half for a 50:50, and the chance given to what came."""
    given = np.where([one.choice % 2 for one in rounds], odd_chance, 1 - odd_chance)
    return np.where(abs(given - 0.5) < 1e-12, 0.5, given > 0.5), given


def _score(label: str, people: Sequence[list[Round]], chances: list[Floats]) -> Accuracy:
    hits, given = zip(*map(credit, people, chances), strict=True)
    totals, lengths = np.array([h.sum() for h in hits]), np.array([len(h) for h in hits])
    accuracy, likelihood = float(totals.sum() / lengths.sum()), np.concatenate(given)
    loss = float(-np.log(likelihood).mean()) if likelihood.min() > 0 else math.nan
    low, high = _interval(accuracy, totals, lengths)
    return Accuracy(label, accuracy, low, high, loss + 0.0, len(people), int(lengths.sum()))


def _interval(accuracy: float, hits: Floats, lengths: Ints) -> tuple[float, float]:
    """95%, over people (Korn and Graubard), and never narrower than over independent rounds."""
    people, rounds = len(lengths), float(lengths.sum())
    if people > 1 and 0 < accuracy < 1:
        from scipy.special import ndtri, stdtrit

        variance = ((hits - accuracy * lengths) ** 2).sum() / rounds**2 * people / (people - 1)
        variance *= (stdtrit(people - 1, 0.975) / ndtri(0.975)) ** 2
        rounds = min(rounds, accuracy * (1 - accuracy) / max(variance, 1e-300))
    low, high = wilson(accuracy, float(rounds))
    return max(0.0, low), min(1.0, high)
