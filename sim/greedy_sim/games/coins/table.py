"""Stationary Greedy Coins strategies as tables, and how their turns end."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from greedy_sim.errors import NotStationary
from greedy_sim.games.arrays import Array, Floats, Ints
from greedy_sim.games.coins.rules import CoinsRules, flip, legal_positions, possible_totals
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.games.game import Table, require_same
from greedy_sim.games.lottery import Lottery
from greedy_sim.games.strategy import Strategy, ask

HIGHEST_TABLE_TARGET = 400
_PLANS_AT_ONCE = 4096


@dataclass(frozen=True)
class TurnOutcomes:
    """How a turn that does not go bust can end. Both arrays are (plan, outcome), zero-padded."""

    gains: Ints = field(compare=False)
    chances: Floats = field(compare=False)
    digest: bytes


class CoinsTable(CoinsStrategy, Table):
    """A plan for every pair of scores, where a plan is the chance of holding each pot.

    Pairs with the same own score share equal plans, so most tables are small. A table that
    ignores the opponent has exactly one plan for each score, in order.
    """

    def __init__(self, rules: CoinsRules, holds: Callable[[int, Ints, Ints], Array]) -> None:
        """`holds(score, opponent, pot)` answers for all of one score's legal positions."""
        target, totals = rules.target, possible_totals(rules)
        self.rules = rules
        self.plan_of = np.zeros((target, target), np.int32)  # (score, opponent)
        plans: list[Array] = []
        scores: list[int] = []
        for score in range(target):
            opponent, pot = legal_positions(rules, score)
            asked = score in totals and len(pot)
            answer = holds(score, opponent, pot) if asked else np.zeros(len(pot), bool)
            grid = np.zeros((target, target), answer.dtype)  # (opponent, pot)
            grid[opponent, pot] = answer
            seen: dict[bytes, int] = {}
            self.plan_of[score] = len(plans)
            for other in totals.tolist():
                number = seen.setdefault(grid[other].tobytes(), len(plans))
                if number == len(plans):
                    plans.append(grid[other].copy())
                    scores.append(score)
                self.plan_of[score, other] = number
        self.plans = np.array(plans)  # (plan, pot)
        self.plan_score = np.array(scores)

    def prepare(self, rules: CoinsRules) -> None:
        _ = self.outcomes  # Worked out once here, to travel with the table.

    def hold(self, view: CoinsView) -> Array:
        return np.asarray(self.plans[self.plan_of[view.score, view.opponent], view.pot])

    @property
    def _batch_limit(self) -> None:
        return None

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
        found = []
        for start in range(0, len(self.plans), _PLANS_AT_ONCE):
            banked = self.pot_chances(slice(start, start + _PLANS_AT_ONCE))[1].T
            plan, gain = banked.nonzero()
            found.append((plan + start, gain, banked[plan, gain]))
        plan, gain, chance = map(np.concatenate, zip(*found, strict=True))
        outcome = np.arange(len(plan)) - plan.searchsorted(plan)
        gains = np.zeros((len(self.plans), outcome.max(initial=0) + 1), np.int16)
        chances = np.zeros(gains.shape)
        gains[plan, outcome], chances[plan, outcome] = gain, chance
        digest = hashlib.sha256(f"{gains.shape}".encode() + gains.tobytes() + chances.tobytes())
        return TurnOutcomes(gains, chances, digest.digest())

    def draw_turns(self, score: Ints, opponent: Ints, chance: np.random.Generator) -> Ints:
        """What each of these turns banks, in one draw. Finished games get arbitrary gains."""
        plan = score
        if len(self.plans) > self.rules.target:
            pair = np.multiply(score, self.rules.target, dtype=np.int32) + opponent
            plan = self.plan_of.take(pair, mode="clip")
        return _lottery(self.outcomes).draw(plan, chance)

    def behaviour(self) -> str:
        target, totals, outcomes = self.rules.target, possible_totals(self.rules), self.outcomes
        # The lowest opponent's score at which this strategy can have each score of its own.
        earliest = np.full(target + 1, target)
        earliest[0] = 0
        digest = hashlib.sha256()
        for score in range(target):
            previous = b""
            for opponent in totals[totals >= earliest[score]].tolist():
                plan = self.plan_of[score, opponent]
                possible = outcomes.chances[plan] > 0
                gains = outcomes.gains[plan, possible]
                turn = gains.tobytes() + outcomes.chances[plan, possible].tobytes()
                if turn != previous:
                    digest.update(f"{score} {opponent}".encode() + turn)
                    np.minimum.at(earliest, np.minimum(score + gains, target), opponent)
                    previous = turn
        return digest.hexdigest()


@lru_cache(maxsize=256)
def _lottery(outcomes: TurnOutcomes) -> Lottery:
    """Cached by content, because a worker is sent the same table for one pairing after another."""
    bust = np.maximum(1 - outcomes.chances.sum(axis=1, keepdims=True), 0)
    return Lottery(np.pad(outcomes.gains, [(0, 0), (1, 0)]), np.hstack([bust, outcomes.chances]))


def tabulate(rules: CoinsRules, strategy: Strategy) -> CoinsTable:
    """Sweep the legal positions twice, the second time in another order."""
    if rules.target > HIGHEST_TABLE_TARGET:
        raise NotStationary(f"tables go up to a target of {HIGHEST_TABLE_TARGET}")
    strategy.start(rules, rules.target**2)
    table = CoinsTable(rules, lambda *at: ask(strategy, _positions(rules, *at)))
    for view in _backwards(rules):
        require_same(table.hold(view), ask(strategy, view))
    return table


def _positions(rules: CoinsRules, score: int, opponent: Ints, pot: Ints) -> CoinsView:
    return CoinsView._of(rules=rules, score=np.full(len(pot), score), opponent=opponent, pot=pot)


def _backwards(rules: CoinsRules) -> Iterator[CoinsView]:
    for score in possible_totals(rules)[::-1].tolist():
        opponent, pot = legal_positions(rules, score)
        if len(pot):
            # Rolled as well as reversed, or an answer that alternates could line up again.
            order = np.roll(np.arange(len(pot))[::-1], score)
            yield _positions(rules, score, opponent[order], pot[order])
