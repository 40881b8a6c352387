"""Greedy Coins in words: what happens in a game, and how a strategy plays."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.match import Event
from greedy_sim.errors import plural
from greedy_sim.games.coins.rules import ONE_DIE, TWO_DICE, WIPE, CoinsRules, CoinsView, verb
from greedy_sim.kinds.race.engine import Step
from greedy_sim.solvers.race import turn

_ENDINGS = {
    "first": "The first to {} wins.",
    "bank": "The first to hold with {} or more wins.",
    "round": "Once someone has banked {}, the round is finished, and the highest score wins.",
    "chase": "Once someone has banked {}, the others get one more turn, and the best score wins.",
}


class TurnBegins(NamedTuple):
    seat: int
    scores: tuple[int, ...]

    def told(self, names: Sequence[str]) -> str:
        scores = ", ".join(f"{name} {n}" for name, n in zip(names, self.scores, strict=True))
        return f"{names[self.seat]} to play ({scores})"


class Flipped(NamedTuple):
    rules: CoinsRules
    seat: int
    points: int
    pot_before: int
    score: int

    @property
    def pot(self) -> int:
        return self.pot_before + max(self.points, 0)

    @property
    def won(self) -> bool:
        return self.rules.ending == "first" and self.score + self.pot >= self.rules.target

    def told(self, names: Sequence[str]) -> str:
        if self.points == WIPE:
            return f"  {verb(self.rules)}s a wipe, and goes back from {self.score} to 0"
        if not self.points:
            return f"  {verb(self.rules)}s a bust" + (f", and loses {self.pot}" if self.pot else "")
        told = f"  {verb(self.rules)}s {self.points}, for a pot of {self.pot}"
        return told + (f", and reaches {self.score + self.pot}" if self.won else "")


class Chose(NamedTuple):
    seat: int
    view: CoinsView
    holds: bool

    def told(self, names: Sequence[str]) -> str:
        return f"  holds, and has {self.view.score[0] + self.view.pot[0]}" if self.holds else ""


def narrate(step: Step) -> Iterator[Event]:
    _, seat, view, holds, was_asked = step.moved
    score, pot = int(view.score[0]), int(view.pot[0])
    if not pot:
        yield TurnBegins(seat, tuple(np.roll([score, *view.opponents[0]], seat).tolist()))
    if was_asked:
        yield Chose(seat, view, bool(holds))
    if not holds:
        yield Flipped(view.rules, seat, WIPE if step.then == turn.WIPE else step.gain, pot, score)


def describe_plan(rules: CoinsRules, pots: Ints, holds: Array) -> str:
    """Words such as "flips pots of 1-7, holds 8-19"."""
    verbs = {0.0: f"{verb(rules)}s", 1.0: "holds"}
    phrases: list[str] = []
    pairs = zip(pots.tolist(), holds.tolist(), strict=True)
    for does, run in groupby(pairs, lambda pair: verbs.get(pair[1], "sometimes holds")):
        first, *rest = (pot for pot, _ in run)
        span = f"{first}-{rest[-1]}" if rest else f"{first}"
        phrases.append(f"{does} {span}" if phrases else f"{does} pots of {span}")
    return ", ".join(phrases[:8]) + (", and so on" if len(phrases) > 8 else "")


def describe_rules(rules: CoinsRules) -> list[str]:
    go, wipe = verb(rules), f"A wipe, which has a chance of {rules.wipe_chance:.1%},"
    if rules.coins:
        throw = f"{plural(rules.coins, 'coin')}, and each head adds 1 to your pot"
        bust = "No heads at all"
    elif (rules.faces, rules.wipe) == TWO_DICE:
        throw, bust, wipe = "two dice, and add their sum to your pot", "A single 1", "Two 1s"
    elif (rules.faces, rules.wipe) == ONE_DIE:
        throw, bust = "a die, and add what it shows to your pot", "A 1"
    else:
        throw = f"for {rules.points[0]} to {rules.points[-1]} points, which go into your pot"
        bust = f"A 0, which has a chance of {rules.bust_chance:.0%},"
    return [
        f"{_ENDINGS[rules.ending].format(rules.target)} On your turn you {go} {throw}.",
        f"Then {go} again ({go[0].upper()}), or hold (H) to add the pot to your score.",
        *(
            [f"{bust} is a bust: you lose the pot, and your turn ends."]
            if rules.bust_chance
            else []
        ),
        *([f"{wipe} will lose you the pot and your whole score."] if rules.wipe else []),
        *(
            [f"While your score is 0, you can hold only {rules.opening} or more."]
            if rules.opening
            else []
        ),
    ]
