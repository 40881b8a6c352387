"""The rules of Greedy Coins, and the race that they amount to."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.rules import head_start, rule, spell_rules
from greedy_sim.errors import BadInput, quote, whole_number
from greedy_sim.kinds.protocol import BANK, BUST, Gain, RaceGame, TurnEnd
from greedy_sim.kinds.race.options import OPTIONS, opening_and_ending
from greedy_sim.kinds.race.rules import Race
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.kinds.steadiness import Trust

HIGHEST_TARGET, HIGHEST_EXACT_TARGET = 10_000, 400
_LEAST_CHANCE = 1e-250
MOST_COINS = 20
MOST_PLAYERS = 8
MOST_FACES = 100
MOST_POINTS = 1_000
MOST_WEIGHT = 2**MOST_COINS
WIPE = -1
"""What a wipe shows, in place of points."""
_WIPE = "wipe"

Faces: TypeAlias = tuple[tuple[int, int], ...]


def coin_faces(coins: int) -> Faces:
    """A point for each head."""
    coins = whole_number("--coins", coins, 1, MOST_COINS)
    return tuple((heads, math.comb(coins, heads)) for heads in range(coins + 1))


def read_faces(faces: str | Mapping[Any, int] | Iterable[Any]) -> tuple[Faces, int]:
    """The faces and the wipe's weight, from text such as `0:1,wipe:1,1:3`, a mapping or pairs."""
    pairs: Iterable[Any]
    try:
        if isinstance(faces, str):
            parts = [face.lower().partition(":") for face in faces.split(",")]
            pairs = [(p.strip() if p.strip() == _WIPE else int(p), w or 1) for p, _, w in parts]
        elif isinstance(faces, Mapping):
            pairs = faces.items()
        else:
            pairs = [
                (f, 1) if isinstance(f, str) or not isinstance(f, Iterable) else f for f in faces
            ]
        pairs = _in_whole_weights(pairs)
        scoring = tuple((points, weight) for points, weight in pairs if points != _WIPE)
        return scoring, sum(_weight(weight) for points, weight in pairs if points == _WIPE)
    except BadInput:
        raise
    except (TypeError, ValueError, ArithmeticError):
        raise BadInput(
            f"--faces takes points:weight, with whole points or wipe, such as 0:1,1:3,2:0.5, "
            f"not {quote(faces)}."
        ) from None


def _in_whole_weights(pairs: Iterable[Any]) -> list[tuple[Any, int]]:
    """Decimals count as they are written, so 0.1 is a tenth."""
    exact = [(points, Fraction(str(float(weight)))) for points, weight in pairs]
    scale = math.lcm(*(weight.denominator for _, weight in exact))
    if scale > MOST_WEIGHT:
        raise BadInput("A face's weight takes at most six decimal places; round it.")
    return [(points, int(weight * scale)) for points, weight in exact]


def spell_faces(faces: Faces, wipe: int) -> str:
    words = [f"{points}:{weight}" for points, weight in faces]
    if wipe:
        words.insert(sum(not points for points, _ in faces), f"{_WIPE}:{wipe}")
    return ",".join(words)


@dataclass(frozen=True)
class CoinsRules:
    """The score that wins, and what a flip can show as (points, weight). 0 points is a bust."""

    target: int = rule(20, "the score that wins")
    faces: Faces = rule(
        ((0, 1), (1, 3), (2, 3), (3, 1)),
        "a flip as points:weight; 0 is a bust, and wipe loses the score too",
        str,
        metavar="LIST",
        as_text=lambda faces: spell_faces(*read_faces(faces)),
        spelled=lambda rules: (
            f"coins={rules.coins}"
            if rules.coins
            else f"faces={spell_faces(rules.faces, rules.wipe)}"
        ),
    )
    wipe: int = 0
    """The weight, beside those of `faces`, of a flip that loses the pot and the whole score."""
    players: int = rule(2, **vars(OPTIONS["players"]))
    head_start: tuple[int, ...] = rule((), **vars(OPTIONS["head_start"]))
    opening: int = rule(0, **vars(OPTIONS["opening"]))
    ending: str = rule("first", **vars(OPTIONS["ending"]))

    def __post_init__(self) -> None:
        faces, wipe = _lowest_terms(self.faces, self.wipe)
        target = whole_number("--target", self.target, 1, HIGHEST_TARGET)
        players = whole_number("--players", self.players, 2, MOST_PLAYERS)
        starts = head_start(self.head_start, players, target)
        vars(self).update(target=target, faces=faces, wipe=wipe, players=players, head_start=starts)
        vars(self)["opening"], _ = opening_and_ending(self.opening, self.ending, target)

    def __str__(self) -> str:
        return spell_rules(self)

    @property
    def coins(self) -> int | None:
        """How many coins the faces amount to, if they do."""
        coins = len(self.faces) - 1
        fits = not self.wipe and 0 < coins <= MOST_COINS and self.faces == coin_faces(coins)
        return coins if fits else None

    @property
    def starting_scores(self) -> tuple[int, ...]:
        return self.head_start or (0,) * self.players

    @cached_property
    def points(self) -> Ints:
        """What each face that scores adds to the pot, smallest first."""
        return np.array([points for points, _ in self.faces if points])

    @cached_property
    def chances(self) -> Floats:
        """The chance of each of `points`."""
        return np.array([weight / self._weight for points, weight in self.faces if points])

    @property
    def bust_chance(self) -> float:
        return dict(self.faces).get(0, 0) / self._weight

    @property
    def wipe_chance(self) -> float:
        return self.wipe / self._weight

    @property
    def break_even_pot(self) -> float:
        """The pot at which one more flip risks as much as it gains: 12 in coins, 20 in pig.

        With wipes, that is for a player with no score to lose.
        """
        losing = dict(self.faces).get(0, 0) + self.wipe
        return sum(points * weight for points, weight in self.faces) / losing

    @property
    def _weight(self) -> int:
        return sum(weight for _, weight in self.faces) + self.wipe


def _weight(weight: int) -> int:
    return whole_number("A face's weight", weight, 0, MOST_WEIGHT)


def _lowest_terms(faces: Faces, wipe: int) -> tuple[Faces, int]:
    """One spelling for each set of chances, so that equal rules compare equal."""
    weights: Counter[int] = Counter()
    for points, weight in faces:
        weights[whole_number("A face's points", points, 0, MOST_POINTS)] += _weight(weight)
    weights, wipe = +weights, _weight(wipe)
    if not any(weights):
        raise BadInput("--faces has no points, so nobody could win; add a face such as 1:1.")
    if 0 not in weights and not wipe:
        raise BadInput("--faces has no bust, so the first player cannot lose; add the face 0:1.")
    divisor = math.gcd(wipe, *weights.values())
    if len(weights) > MOST_FACES or (weights.total() + wipe) // divisor > MOST_WEIGHT:
        raise BadInput(
            f"--faces takes at most {MOST_FACES} faces, with weights that add up to at most "
            f"{MOST_WEIGHT:,}."
        )
    return tuple(
        (points, weights[points] // divisor) for points in sorted(weights)
    ), wipe // divisor


ONE_DIE = read_faces("0,2,3,4,5,6")
TWO_DICE = read_faces("0:10,wipe:1,4:1,5:2,6:3,7:4,8:5,9:4,10:3,11:2,12:1")


def verb(rules: CoinsRules) -> str:
    """Coins are flipped, and anything else is rolled."""
    return "flip" if rules.coins else "roll"


class _Turn(RaceGame):
    """It has one state, whose moves are to flip and to hold."""

    def __init__(self, rules: CoinsRules) -> None:
        self._rules = rules

    def start(self) -> int:
        return 0

    def moves(self, turn: int) -> list[str]:
        return [verb(self._rules), "hold"]

    def outcomes(self, turn: int, move: str) -> list[tuple[int, Any]]:
        if move == "hold":
            return [(1, BANK)]
        faces = [(n, Gain(points, 0) if points else BUST) for points, n in self._rules.faces]
        return [*faces, (self._rules.wipe, TurnEnd.WIPE)]


@dataclass(frozen=True, eq=False)
class CoinsView(RaceView):
    """Games in which the player has just flipped, and may now hold or flip again."""

    rules: CoinsRules

    @property
    def race(self) -> "CoinsRace":
        return race_of(self.rules)


class CoinsRace(Race):
    view_class, counts_flips = CoinsView, True

    def __init__(self, rules: CoinsRules) -> None:
        self._rules = rules
        super().__init__(_Turn(rules), {name: getattr(rules, name) for name in OPTIONS})

    @property
    def rules(self) -> CoinsRules:
        return self._rules

    def watch_over(self, caller: object) -> Trust:
        return Trust()

    @cached_property
    def why_unsolvable(self) -> str:
        """Its policy has a row for every position, which sets a lower limit than a race's."""
        if self.players == 2 and self.target > HIGHEST_EXACT_TARGET:
            return f"the target is too large to solve; the limit is {HIGHEST_EXACT_TARGET}"
        if self.players == 2 and one_turn_chance(self._rules) < _LEAST_CHANCE:
            return (
                "these faces bust too often: the chance of reaching the target in one turn is "
                f"below the limit of {_LEAST_CHANCE:g}; lower --target"
            )
        return super().why_unsolvable


race_of = lru_cache(maxsize=8)(CoinsRace)


@lru_cache(maxsize=8)
def possible_pots(rules: CoinsRules, below: int) -> Ints:
    """All that the faces can add up to, without 0."""
    possible = np.zeros(below + MOST_POINTS, bool)
    possible[0] = True
    for total in range(below):
        possible[total + rules.points] |= possible[total]
    return np.flatnonzero(possible[:below])[1:]


@lru_cache(maxsize=8)
def possible_scores(rules: CoinsRules, below: int) -> Ints:
    """Of any seat."""
    pots = np.append(0, possible_pots(rules, below))
    starts = {*rules.starting_scores, *([0] if rules.wipe else [])}
    scores = np.unique(np.concatenate([start + pots for start in starts]))
    return np.asarray(scores[scores < below])


def choices_at(rules: CoinsRules, score: int, below: int) -> Ints:
    """The pots at which a player has a choice, while score plus pot is below a total."""
    pots = possible_pots(rules, below)
    return np.asarray(pots[(score + pots < below) & (pots >= rules.opening * (not score))])


def one_turn_chance(rules: CoinsRules) -> float:
    """The chance of flipping all the way from 0 to the target."""
    chance = np.ones(rules.target + MOST_POINTS)
    for total in reversed(range(rules.target)):
        chance[total] = (rules.chances * chance[total + rules.points]).sum()
    return float(chance[0])
