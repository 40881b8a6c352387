"""The mind reader in plain Python, for one game at the default rules. It shares only constants."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import greedy_sim
from benchmarks.plain_games import MAX_BET, MONEY, won
from greedy_strategies import mind_reader
from greedy_strategies.context_tree import DEPTH
from greedy_strategies.mind_reader import betting, habits, mirrors, sizes

BETS = range(1, MAX_BET + 1)


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def sign(x: float) -> int:
    return (x > 0) - (x < 0)


def logistic(x: float) -> float:
    return 1 / (1 + math.exp(-x))


@cache
def equilibrium() -> dict[tuple[bool, int], list[float]]:
    mixes = defaultdict(list)
    policy = greedy_sim.solve("odd-even").policy
    for side, money, chance in zip(policy.side, policy.money, policy.probability, strict=True):
        mixes[side == "odd", money].append(chance)
    return mixes


class Mixture:
    def __init__(self, prior: Sequence[float], share: float) -> None:
        self.weights = self.prior = [weight / sum(prior) for weight in prior]
        self.share = share

    def update(self, likelihoods: Sequence[float]) -> None:
        scale = (1 - self.share) / dot(self.weights, likelihoods)
        rows = zip(self.weights, likelihoods, self.prior, strict=True)
        self.weights = [weight * fit * scale + self.share * prior for weight, fit, prior in rows]

    def blend(self, forecasts: Sequence[Sequence[float]]) -> list[float]:
        return [dot(self.weights, column) for column in zip(*forecasts, strict=True)]


class Tree:
    def __init__(self) -> None:
        self.nodes: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0, 0, 1])
        self.context = self.rounds = 0
        self.forecast()

    def forecast(self) -> None:
        self.path = [self.nodes[depth, self.context % 2**depth] for depth in range(DEPTH + 1)]
        self.alone = [(odds + 0.5) / (evens + odds + 1) for evens, odds, _ in self.path]
        self.below, self.weighted = self.alone.copy(), self.alone[-1]
        for depth in reversed(range(DEPTH)):
            self.below[depth], ratio = self.weighted, self.path[depth][2]
            self.weighted = (ratio * self.alone[depth] + self.weighted) / (1 + ratio)

    def learn(self, parity: int) -> None:
        self.rounds += 1
        for node, alone, below in zip(
            self.path[: self.rounds], self.alone, self.below, strict=False
        ):
            node[parity] += 1
            node[2] *= alone / below if parity else (1 - alone) / (1 - below)
        self.context = (2 * self.context + parity) % 2**DEPTH
        self.forecast()


class Habits:
    def __init__(self) -> None:
        self.priors = [
            [(m, (k * s) ** 2) for m, s in habits.PRIOR.values()] for k, _ in habits.TEMPERS
        ]
        self.beliefs = [prior.copy() for prior in self.priors]
        self.signs, self.used = [0.0] * len(habits.PRIOR), [0.0] * 10
        self.last = 0, 0
        self.chances, self.doubts = [0.5, 0.5], [0.0, 0.0]

    def learn(self, choice: int, result: int) -> None:
        for temper, (_, drift) in enumerate(habits.TEMPERS):
            chance, belief = self.chances[temper], self.beliefs[temper]
            curve = chance * (1 - chance)
            damping = 1 / (1 + curve * self.doubts[temper])
            for i, (usual_mean, usual_variance) in enumerate(self.priors[temper]):
                mean, variance = belief[i]
                pull = variance * self.signs[i]
                mean += pull * (choice % 2 - chance) * damping
                variance -= pull * pull * curve * damping
                belief[i] = (
                    mean + drift / 2 * (usual_mean - mean),
                    variance + drift * (usual_variance - variance),
                )
        self.used = [feeling * habits.FADING for feeling in self.used]
        self.used[choice % 10] = 1
        numbers = sum(map(bool, self.used)) > 2
        last, (second, third), (before, result_before) = (
            2 * (choice % 2) - 1,
            self.signs[1:3],
            self.last,
        )
        self.signs = [
            1,
            last,
            *self.signs[1:8],
            last * result,
            second * result_before,
            second * result,
        ]
        self.signs += [last * result_before, last * (abs(last + second + third) == 3)]
        self.signs += [(sum(self.used[::2]) - sum(self.used[1::2])) * numbers]
        self.signs += [last * (abs(choice - before) == 1) * numbers]
        self.last = choice, result
        for temper, belief in enumerate(self.beliefs):
            means, variances = zip(*belief, strict=True)
            self.doubts[temper] = doubt = dot(variances, [x * x for x in self.signs])
            self.chances[temper] = logistic(
                dot(means, self.signs) / math.sqrt(1 + doubt * math.pi / 8)
            )


class Mirrors:
    def __init__(self) -> None:
        self.tree, self.rounds = Tree(), list[tuple[int, int]]()
        self.votes, self.agreed, self.cast = ([0.0] * mirrors.MIRRORS for _ in range(3))
        self.shannon: dict[object, list[int]] = defaultdict(list)
        self.seer: dict[object, tuple[int, int, int]] = defaultdict(lambda: (0, 0, 0))
        self.weights, self.inputs = [0.0] * (1 + 2 * mirrors.LAGS), [1.0] + [0.0] * 2 * mirrors.LAGS

    def situation(self, mover: int, back: int) -> tuple[bool, bool, bool]:
        before, now = self.rounds[-2 - back], self.rounds[-1 - back]
        return before[0] == before[1], before[mover] == now[mover], now[0] == now[1]

    def learn(self, ours: int, theirs: int) -> None:
        for i, vote in enumerate(self.votes):
            self.agreed[i] = mirrors.FADING * self.agreed[i] + vote * (2 * theirs - 1)
            self.cast[i] = mirrors.FADING * self.cast[i] + vote * vote
        self.tree.learn(ours)
        self.rounds.append((ours, theirs))
        self.votes = [sign(chance - 0.5) for chance in [*self.tree.alone, self.tree.weighted]]
        shannon = seer = 0.0
        if len(self.rounds) > 2:
            self.shannon[self.situation(0, 1)].append(1 if ours == self.rounds[-2][0] else -1)
            counter, _, hit = self.seer[self.situation(1, 1)]
            counter = max(-3, min(3, counter + (1 if self.rounds[-2][1] == ours else -1)))
            self.seer[self.situation(1, 1)] = counter, hit, ours == theirs
            shannon = (2 * ours - 1) * int(sum(self.shannon[self.situation(0, 0)][-2:]) / 2)
            counter, *hits = self.seer[self.situation(1, 0)]
            seer = (2 * theirs - 1) * sign(counter) * sum(hits) / 2
        step = mirrors.LEARNING_RATE * (ours - logistic(dot(self.weights, self.inputs)))
        self.weights = [w + step * x for w, x in zip(self.weights, self.inputs, strict=True)]
        self.inputs = [1, 2 * ours - 1, 2 * theirs - 1, *self.inputs[1:-2]]
        self.votes += [shannon, seer, math.tanh(2 * dot(self.weights, self.inputs))]

    def chances(self) -> list[float]:
        (right, cast), most = mirrors.FIRST_TRUST, mirrors.MOST_TRUST
        rows = zip(self.votes, self.agreed, self.cast, strict=True)
        return [0.5 + max(-most, min(most, v * (a + right) / (c + cast))) / 2 for v, a, c in rows]


class Sizes:
    def __init__(self) -> None:
        self.counts: dict[object, list[float]] = defaultdict(
            lambda: [sizes.UNSEEN / MAX_BET] * MAX_BET
        )
        self.mixture = Mixture(sizes.PRIOR, sizes.SHARE)
        self.last, self.result = 0, "lost"
        self.forecast()

    def forecast(self) -> None:
        rows = [self.counts[context] for context in (self.result, self.last, "step")]
        self.forecasts = [[1 / MAX_BET] * MAX_BET]
        self.forecasts += [[count / total for count in row] for row in rows for total in [sum(row)]]
        self.forecasts[3] = [self.forecasts[3][(bet - self.last) % MAX_BET] for bet in BETS]

    def learn(self, bet: int, we_won: bool) -> None:
        self.mixture.update([forecast[bet - 1] for forecast in self.forecasts])
        self.counts[self.result][bet - 1] += 1
        if self.last:
            self.counts[self.last][bet - 1] += 1
            self.counts["step"][(bet - self.last) % MAX_BET] += 1
        self.last, self.result = bet, "won" if we_won else "lost"
        self.forecast()


class MindReader:
    def __init__(self) -> None:
        self.habits, self.tree, self.sizes, self.mirrors = Habits(), Tree(), Sizes(), Mirrors()
        self.mixture = Mixture(mind_reader.PRIOR, mind_reader.SHARE)
        self.kinds = Mixture(mind_reader.KINDS, mind_reader.KINDS_SHARE)
        self.chances: list[float] = []
        self.forecasts: list[list[float]] = []
        self.lean, self.edge, self.record = 0.0, mind_reader.FIRST_EDGE, 0.0

    def learn(self, bet: int, we_won: bool) -> None:
        parity, fading = bet % 2, mind_reader.FADING
        self.mixture.update([chance if parity else 1 - chance for chance in self.chances])
        self.kinds.update([forecast[bet - 1] for forecast in self.forecasts])
        self.habits.learn(bet, -1 if we_won else 1)
        self.tree.learn(parity)
        self.sizes.learn(bet, we_won)
        self.mirrors.learn(parity ^ we_won, parity)
        self.edge = fading * self.edge + (1 - fading) * self.lean * (2 * parity - 1)
        self.record = fading * self.record + (1 if we_won else -1)

    def bet(self, odd: bool, money: int, history: list[tuple[int, int]]) -> int:
        if history:
            self.learn(history[-1][1], won(odd, *history[-1]))
        size = self.sizes.mixture.blend(self.sizes.forecasts)
        odd_sizes = sum(size[::2])
        self.chances = [
            *self.habits.chances,
            self.tree.weighted,
            odd_sizes,
            0.5,
            *self.mirrors.chances(),
        ]
        chance, slip = dot(self.mixture.weights, self.chances), mind_reader.SLIP
        scales = (1 - chance) / (1 - odd_sizes), chance / odd_sizes
        self.forecasts = [
            [size[bet - 1] * scales[bet % 2] for bet in BETS],
            [1 / MAX_BET] * MAX_BET,
            [(1 - slip) * p + slip / MAX_BET for p in equilibrium()[not odd, 2 * MONEY - money]],
        ]
        forecast = self.kinds.blend(self.forecasts)
        self.lean = 2 * sum(forecast[::2]) - 1
        begins, complete = mind_reader.PLAYED
        if self.kinds.weights[2] >= 0.5 or random.random() < (self.record - begins) / (
            complete - begins
        ):
            return random.choices(BETS, equilibrium()[odd, money])[0]
        return best_bet(odd, money, forecast, max(self.edge, 0))


def best_bet(odd: bool, money: int, forecast: list[float], edge: float) -> int:
    usual = 1.5 + dot(BETS, forecast)
    caution = min(2 * (edge * usual + 0.5) / usual**2, betting.MOST_CAUTION / MAX_BET)
    spare, needed = money - 2 * MAX_BET, 2 * MONEY - money - 2 * MAX_BET
    ruin = []
    for stake in range(2, 2 * MAX_BET + 1):
        swing: float = stake if stake % 2 == odd else -stake
        swing = (
            -spare - usual / 2
            if swing < -spare
            else needed + usual / 2
            if swing > needed
            else swing
        )
        ruin.append(math.exp(-caution * swing))
    return min(BETS, key=lambda bet: dot(ruin[bet - 1 : bet - 1 + MAX_BET], forecast))
