"""`greedy_sim.predict`: recorded choices replayed past predictors, each person from scratch."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from greedy_sim.analysis.prediction.choices import MOST_MEGABYTES, Choices, Round, read_choices
from greedy_sim.analysis.prediction.columns import Renames
from greedy_sim.analysis.prediction.guessing import Guessing, Labels, Parity
from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.player import Player, batch_for, until_settled
from greedy_sim.core.seeds import generator
from greedy_sim.entries.entry import distinct
from greedy_sim.entries.options import EntryOptions
from greedy_sim.entries.specs import Specs, entries, named_specs
from greedy_sim.errors import BadInput, beside
from greedy_sim.files import progress
from greedy_sim.files.text import read_text
from greedy_sim.hosting.limits import TIME_LIMIT
from greedy_sim.kinds.repeated.rules import MOST_ROUNDS
from greedy_sim.tournaments.statistics import wilson

if TYPE_CHECKING:
    import pandas as pd

BASELINES = {"commonest_so_far": "the commonest so far", "same_again": "the same again"}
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
    labels: bool = False,
) -> pd.DataFrame:
    """How well each strategy predicts the choices in `file`, best first.

    Of numbers only the parity is predicted, unless they are to be read as `labels`.

    `file` may be a DataFrame. `column` gives its own names, as in `{"choice": "decision"}`.
    The result's columns are `strategy`, `accuracy`, `ci_low`, `ci_high`, `log_loss`, `people`,
    `rounds`, `skipped_people` and `skipped_rounds`, and then the accuracy of two plain guesses:
    `commonest_so_far` and `same_again`.
    """
    import pandas as pd

    if isinstance(file, pd.DataFrame):
        # With its rows numbered, so that a missed trial is never an empty line.
        text = file.reset_index(drop=True).to_csv(lineterminator="\n")
        read = read_choices("The DataFrame, as CSV,", text, column, labels)
    else:
        read = choices_in(os.fspath(file), column, labels)
    options = EntryOptions(time_limit=time_limit, stationary=stationary)
    table = pd.DataFrame(accuracies(read, strategies, seed, options))
    table.attrs["notes"] = read.notes
    table = table.assign(skipped_people=read.skipped_people, skipped_rounds=read.skipped_rounds)
    return table.assign(**baselines(read))


def choices_in(path: str, renames: Renames = None, as_labels: bool = False) -> Choices:
    return read_choices(path, read_text(path, MOST_MEGABYTES), renames, as_labels)


def _guessing(read: Choices) -> Guessing:
    return (
        Labels(read.labels, min(max(map(len, read.people)), MOST_ROUNDS))
        if read.labels
        else Parity()
    )


def _answers(guessing: Guessing, rounds: list[Round]) -> Ints:
    return guessing.answer_to(np.array([one.choice for one in rounds]))


def baselines(read: Choices) -> dict[str, float]:
    """The accuracy of each of `BASELINES`."""
    guessing, hits = _guessing(read), np.zeros(len(BASELINES))
    for rounds in read.people:
        made = np.eye(guessing.answers)[_answers(guessing, rounds)]
        last = np.vstack([0 * made[0], made[:-1]])
        hits += [credit(guessing, rounds, guess)[0].sum() for guess in (last.cumsum(axis=0), last)]
    return dict(zip(BASELINES, (hits / sum(map(len, read.people))).tolist(), strict=True))


def accuracies(
    read: Choices, specs: Specs | None, seed: int, options: EntryOptions
) -> list[Accuracy]:
    guessing = _guessing(read)
    loading = options.loading(guessing.game, tabulate=False)
    named = named_specs(specs) or named_specs(guessing.predictors)
    found = distinct(entry for spec in named for entry in entries(guessing.game, spec))
    entrants, rows = distinct(one for entry in found for one in loading.load(entry)), []
    with progress.task("Predicting", len(entrants)) as task:
        for entrant in entrants:
            if not entrant.player:
                raise BadInput(
                    f"{entrant.label} cannot predict: {beside(entrant.label, entrant.reason)}."
                )
            task.on = entrant.label
            chances = replay(guessing, entrant.player, read.people, seed)
            rows.append(_score(entrant.label, guessing, read.people, chances))
            task.done += 1
    return sorted(rows, key=lambda row: -row.accuracy)


def replay(
    guessing: Guessing, player: Player, people: Sequence[list[Round]], seed: int
) -> list[Floats]:
    """For each person, the (round, answer) chances that the player gave."""

    def attempt() -> list[Floats]:
        batch = batch_for([player], player.usual_games or _MOST_PEOPLE)
        return [
            chances
            for start in range(0, len(people), batch)
            for chances in _replay_batch(
                guessing, player, people[start : start + batch], (seed, start)
            )
        ]

    with closing(player):
        player.forget()
        return until_settled(attempt)


def _replay_batch(
    guessing: Guessing, player: Player, people: Sequence[list[Round]], seed: tuple[int, int]
) -> list[Floats]:
    rng = generator(*seed, player.label)
    lengths = np.array([len(rounds) for rounds in people])
    starts = lengths.cumsum() - lengths
    recorded: Ints = np.array([one for rounds in people for one in rounds]).T
    chances = np.empty((lengths.sum(), guessing.answers))
    player.start(len(people), rng)
    for played in range(lengths.max()):
        (games,) = (lengths > played).nonzero()
        rows = starts[games] + played
        last = recorded[:, rows - 1] * (played > 0)
        chances[rows] = guessing.chances(player, games, rng, played, last)
    player.finish()
    return np.split(chances, starts[1:])


def credit(guessing: Guessing, rounds: list[Round], chances: Floats) -> tuple[Floats, Floats]:
    """For each round, 1 for a hit, which equal guesses share, and the chance given to what came."""
    came = np.arange(len(rounds)), _answers(guessing, rounds)
    guesses = chances >= chances.max(axis=1, keepdims=True) - 2e-12
    return guesses[came] / guesses.sum(axis=1), chances[came]


def _score(
    label: str, guessing: Guessing, people: Sequence[list[Round]], chances: list[Floats]
) -> Accuracy:
    hits, given = zip(*map(partial(credit, guessing), people, chances), strict=True)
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
