"""The rules of Greedy Coins, as pure functions on arrays."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np

from greedy_sim.core.arrays import Bools, Floats, Ints
from greedy_sim.core.rules import rule, spell_rules
from greedy_sim.errors import BadInput, quote, whole_number

HIGHEST_TARGET = 10_000
MOST_COINS = 20
MOST_FACES = 100
MOST_POINTS = 1_000
MOST_WEIGHT = 2**MOST_COINS

Faces: TypeAlias = tuple[tuple[int, int], ...]


def coin_faces(coins: int) -> Faces:
    """A point for each head."""
    coins = whole_number("--coins", coins, 1, MOST_COINS)
    return tuple((heads, math.comb(coins, heads)) for heads in range(coins + 1))


def read_faces(faces: str | Mapping[int, int] | Iterable[Any]) -> Faces:
    """Faces from text such as `0:1,1:3`, a mapping or pairs. A missing weight is 1."""
    try:
        if isinstance(faces, str):
            parts = [face.partition(":") for face in faces.split(",")]
            return tuple((int(points), int(weight or 1)) for points, _, weight in parts)
        if isinstance(faces, Mapping):
            return tuple(faces.items())
        pairs: list[Any] = [face if isinstance(face, Iterable) else (face, 1) for face in faces]
        return tuple((points, weight) for points, weight in pairs)
    except (TypeError, ValueError):
        raise BadInput(
            f"--faces takes whole numbers as points:weight, such as 0:1,1:3,2:3,3:1, "
            f"not {quote(faces)}."
        ) from None


def spell_faces(faces: Faces) -> str:
    return ",".join(f"{points}:{weight}" for points, weight in faces)


@dataclass(frozen=True)
class CoinsRules:
    """The score that wins, and what a flip can show as (points, weight). 0 points is a bust."""

    target: int = rule(20, "the score that wins")
    faces: Faces = rule(
        ((0, 1), (1, 3), (2, 3), (3, 1)),
        "a flip as points:weight, where 0 is a bust",
        str,
        metavar="LIST",
        as_text=lambda faces: spell_faces(read_faces(faces)),
        spelled=lambda rules: (
            f"coins={rules.coins}" if rules.coins else f"faces={spell_faces(rules.faces)}"
        ),
    )

    def __post_init__(self) -> None:
        target = whole_number("--target", self.target, 1, HIGHEST_TARGET)
        object.__setattr__(self, "target", target)
        object.__setattr__(self, "faces", _lowest_terms(self.faces))

    def __str__(self) -> str:
        return spell_rules(self)

    @property
    def coins(self) -> int | None:
        """How many coins the faces amount to, if they do."""
        coins = len(self.faces) - 1
        return coins if coins <= MOST_COINS and self.faces == coin_faces(coins) else None

    @cached_property
    def points(self) -> Ints:
        """What each face that is not a bust adds to the pot, smallest first."""
        return np.array([points for points, _ in self.faces[1:]])

    @cached_property
    def chances(self) -> Floats:
        """The chance of each of `points`."""
        weights = np.array([weight for _, weight in self.faces], float)
        return np.asarray(weights[1:] / weights.sum())

    @property
    def bust_chance(self) -> float:
        return self.faces[0][1] / sum(weight for _, weight in self.faces)

    @property
    def break_even_pot(self) -> float:
        """The pot at which one more flip risks as much as it gains: 12 in coins, 20 in pig."""
        return sum(points * weight for points, weight in self.faces) / self.faces[0][1]


def _lowest_terms(faces: Faces) -> Faces:
    """One spelling for each set of chances, so that equal rules compare equal."""
    weights: Counter[int] = Counter()
    for points, weight in faces:
        points = whole_number("A face's points", points, 0, MOST_POINTS)
        weights[points] += whole_number("A face's weight", weight, 0, MOST_WEIGHT)
    weights = +weights
    if not any(weights):
        raise BadInput("--faces has no points, so nobody could win; add a face such as 1:1.")
    if 0 not in weights:
        raise BadInput("--faces has no bust, so the first player cannot lose; add the face 0:1.")
    divisor = math.gcd(*weights.values())
    if len(weights) > MOST_FACES or weights.total() // divisor > MOST_WEIGHT:
        raise BadInput(
            f"--faces takes at most {MOST_FACES} faces, with weights that add up to at most "
            f"{MOST_WEIGHT:,}."
        )
    return tuple((points, weights[points] // divisor) for points in sorted(weights))


ONE_DIE = read_faces("0,2,3,4,5,6")


def verb(rules: CoinsRules) -> str:
    """Coins are flipped, and anything else is rolled."""
    return "flip" if rules.coins else "roll"


def flip(rules: CoinsRules, score: Ints, pot: Ints, points: Ints) -> tuple[Ints, Bools, Bools]:
    """The pot after a flip that shows `points`, whether it was a bust, and whether it won."""
    scored = points != 0
    pot = (pot + points) * scored
    return pot, ~scored, end_turn(rules, score, pot)[1]


def end_turn(rules: CoinsRules, score: Ints, pot: Ints) -> tuple[Ints, Bools]:
    """The score once the pot is banked, and whether that wins."""
    score = score + pot
    return score, score >= rules.target


@lru_cache(maxsize=8)
def possible_totals(rules: CoinsRules) -> Ints:
    """Every score or pot below the target that the faces can add up to, from 0."""
    possible = np.zeros(rules.target + MOST_POINTS, bool)
    possible[0] = True
    for total in range(rules.target):
        possible[total + rules.points] |= possible[total]
    return np.flatnonzero(possible[: rules.target])


def legal_positions(rules: CoinsRules, score: int) -> tuple[Ints, Ints]:
    """Every (opponent, pot) at which a player with this score has a choice."""
    totals = possible_totals(rules)
    pots = totals[1:][score + totals[1:] < rules.target]
    return totals.repeat(len(pots)), np.tile(pots, len(totals))


def one_turn_chance(rules: CoinsRules) -> float:
    """The chance of flipping all the way from 0 to the target."""
    chance = np.ones(rules.target + MOST_POINTS)
    for total in reversed(range(rules.target)):
        chance[total] = (rules.chances * chance[total + rules.points]).sum()
    return float(chance[0])
