"""Stationary Greedy Coins strategies as tables, and how their turns end."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.strategy import Table
from greedy_sim.games.coins.rules import CoinsRules, flip, legal_positions, possible_scores
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.solvers.races import TurnOutcomes

HIGHEST_EXACT_TARGET = 400
_CELLS_AT_ONCE = 400_000


class CoinsTable(CoinsStrategy, Table):
    """A plan for every pair of scores, where a plan is the chance of holding each pot.

    Pairs with the same own score share equal plans, so most tables are small. A table that
    ignores the opponent has exactly one plan for each score, in order.
    """

    def __init__(self, rules: CoinsRules, grids: Iterable[Array]) -> None:
        """An (opponent, pot) grid for each possible score, or one row for all opponents."""
        target, totals = rules.target, possible_scores(rules).tolist()
        self.rules = rules
        plans: list[Array] = []
        scores: list[int] = []
        plan_of = np.zeros((target, target), np.int32)
        waiting, possible = iter(grids), set(totals)
        for score in range(target):
            grid = next(waiting) if score in possible else np.zeros((1, target), bool)
            plan_of[score] = len(plans)
            seen: dict[bytes, int] = {}
            for other in totals if len(grid) > 1 else [0]:
                plan = grid[other, : target - score]
                plan_of[score, other] = number = seen.setdefault(plan.tobytes(), len(plans))
                if number == len(plans):
                    plans.append(plan.copy())
                    scores.append(score)
        self.plans = np.zeros((len(plans), target), np.result_type(*{p.dtype for p in plans}))
        for row, plan in zip(self.plans, plans, strict=True):  # (plan, pot)
            row[1 : len(plan)] = plan[1:]  # A turn begins with a flip.
        self.plan_score = np.array(scores)
        self._plan_of = plan_of if len(plans) > target else plan_of[:, :1].copy()

    @classmethod
    def of(cls, rules: CoinsRules, holds: Callable[[int, Ints, Ints], Array]) -> "CoinsTable":
        """`holds(score, opponent, pot)` answers for all of one score's legal positions."""

        def grid(score: int) -> Array:
            opponent, pot = legal_positions(rules, score)
            answer = holds(score, opponent, pot) if len(pot) else np.zeros(0, bool)
            cells = np.zeros((rules.target, rules.target), answer.dtype)
            cells[opponent, pot] = answer
            return cells

        return cls(rules, map(grid, possible_scores(rules).tolist()))

    @property
    def plan_of(self) -> Ints:
        """(score, opponent)"""
        return np.broadcast_to(self._plan_of, (self.rules.target,) * 2)

    def prepare(self, rules: CoinsRules) -> None:
        _ = self.outcomes  # Worked out once here, to travel with the table.

    def hold(self, view: CoinsView) -> Array:
        return np.asarray(self.plans[self.plan_of[view.score, view.opponent], view.pot])

    def pot_chances(self, plans: slice | Ints) -> tuple[Floats, Floats]:
        """The chance that a turn reaches each pot, and that it banks it. Both are (pot, plan)."""
        rules = self.rules
        score, holds = self.plan_score[plans], self.plans[plans].T
        reach = np.zeros((rules.target + rules.points[-1], len(score)))
        banked = np.zeros_like(reach)
        reach[0] = 1
        for pot in range(rules.target - int(score.min())):
            if not reach[pot].any():
                continue
            waiting = reach[pot] - banked[pot]  # A winning pot is banked on arrival.
            banked[pot] += waiting * holds[pot]
            new_pot, _, won = flip(rules, score, np.array(pot), rules.points[:, None])
            arriving = rules.chances[:, None] * (waiting * (1.0 - holds[pot]))
            reach[new_pot[:, 0]] += arriving
            banked[new_pot[:, 0]] += arriving * won
        return reach, banked

    @cached_property
    def outcomes(self) -> TurnOutcomes:
        found, step = [], max(1000, _CELLS_AT_ONCE // self.rules.target)
        for start in range(0, len(self.plans), step):
            banked = self.pot_chances(slice(start, start + step))[1].T
            plan, gain = banked.nonzero()
            found.append((plan + start, gain, banked[plan, gain]))
        plan, gain, chance = map(np.concatenate, zip(*found, strict=True))
        outcome = np.arange(len(plan)) - plan.searchsorted(plan)
        gains = np.zeros((len(self.plans), outcome.max(initial=0) + 1), np.int16)
        chances = np.zeros(gains.shape)
        gains[plan, outcome], chances[plan, outcome] = gain, chance
        # Whichever flip loses the pot is a wipe with the same chance.
        share = self.rules.wipe_chance / (self.rules.wipe_chance + self.rules.bust_chance)
        wipes = share * np.maximum(1 - chances.sum(axis=1), 0)
        arrays = gains, chances, wipes, self.plan_score
        digest = hashlib.sha256(
            b"".join([f"{gains.shape}".encode(), *(a.tobytes() for a in arrays)])
        )
        return TurnOutcomes(*arrays, digest.digest())

    @property
    def fingerprint(self) -> bytes:
        """The same only for tables whose turns all end alike."""
        return self.outcomes.digest + hashlib.sha256(self._plan_of.tobytes()).digest()

    @property
    def heeds_opponent(self) -> bool:
        return bool(self._plan_of.shape[1] > 1)

    def draw_turns(self, score: Ints, opponent: Ints | None, chance: np.random.Generator) -> Ints:
        """The score after each of these turns, in one draw. A finished game's is arbitrary."""
        plan = score
        if opponent is not None:
            pair = np.multiply(score, self.rules.target, dtype=np.int32) + opponent
            plan = self._plan_of.take(pair, mode="clip")
        return _lottery(self.outcomes).draw(plan, chance).astype(np.int16, copy=False)

    def behaviour(self) -> str:
        target, totals, outcomes = self.rules.target, possible_scores(self.rules), self.outcomes
        # The lowest opponent's score at which this strategy can have each score of its own.
        earliest = np.full(target + 1, target)
        earliest[[*self.rules.starting_scores, *([0] if self.rules.wipe else [])]] = 0
        digest, wipes = hashlib.sha256(), self.rules.wipe  # With them, the opponent can fall back.
        for score in range(target):
            previous = b""
            for opponent in totals[totals >= earliest[score]].tolist():
                plan = self.plan_of[score, opponent]
                possible = outcomes.chances[plan] > 0
                gains = outcomes.gains[plan, possible]
                turn = gains.tobytes() + outcomes.chances[plan, possible].tobytes()
                if turn != previous:
                    digest.update(f"{score} {opponent}".encode() + turn)
                    reached = np.minimum(score + gains, target)
                    np.minimum.at(earliest, reached, 0 if wipes else opponent)
                    previous = turn
        return digest.hexdigest()


@lru_cache(maxsize=256)
def _lottery(outcomes: TurnOutcomes) -> Lottery:
    """Cached by content, because a worker is sent the same table for one pairing after another."""
    bust = np.maximum(1 - outcomes.chances.sum(axis=1) - outcomes.wipes, 0)
    before = outcomes.scores[:, None]
    scores = np.hstack([0 * before, before, before + outcomes.gains])
    return Lottery(scores, np.column_stack([outcomes.wipes, bust, outcomes.chances]))
