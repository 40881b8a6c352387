"""The mind reader in plain Python, for one game at the default rules. It shares only constants."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

import greedy_sim
from benchmarks.plain_games import MAX_BET, MONEY, won
from greedy_strategies.mind_reader import (
    betting,
    contexts,
    form,
    habits,
    kinds,
    linear,
    mirrors,
    reader,
    sizes,
)
from greedy_strategies.mind_reader.history import LAGS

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


class Habits:
    def __init__(self) -> None:
        self.priors = [
            [(m, (k * s) ** 2) for m, s in habits.PRIOR.values()] for k, _ in habits.TEMPERS
        ]
        self.beliefs = [prior.copy() for prior in self.priors]
        self.signs, self.used = [1.0] + [0.0] * (len(habits.PRIOR) - 1), [0.0] * 10
        self.last = 0, 0
        self.chances, self.doubts = [0.5, 0.5], [prior[0][1] for prior in self.priors]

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


class Contexts:
    def __init__(self) -> None:
        self.rounds: list[tuple[int, int]] = []
        self.keys: list[tuple[int, tuple[int, ...]]] = []
        # The lead, the last two followers, and whether the opponent guessed each.
        self.memories: dict[object, tuple[int, ...]] = defaultdict(lambda: (0, 0, 0, 0, 0))
        self.flip = 1

    def context(self, stream: int, length: int) -> tuple[int, ...]:
        recent = self.rounds[max(len(self.rounds) - length, 0) :]
        if stream == contexts.OURS:
            return tuple(ours for ours, _ in recent)
        flip = self.flip if stream == contexts.CHANGES else 1
        return tuple(move * flip for both in recent for move in both)

    def vote(self, ours: int, theirs: int) -> list[float]:
        for key in self.keys or [(contexts.OURS, ())]:
            follower = ours * self.flip if key[0] == contexts.CHANGES else ours
            lead, _, last, _, guessed = self.memories[key]
            lead = max(-contexts.MOST_LEAD, min(lead + follower, contexts.MOST_LEAD))
            self.memories[key] = lead, last, follower, guessed, ours == theirs
        self.rounds.append((ours, theirs))
        self.flip, self.keys = ours, []
        votes: list[float] = []
        for stream, lengths in contexts.LENGTHS.items():
            flip, longest = self.flip if stream == contexts.CHANGES else 1, 0
            for length in lengths:
                if length > len(self.rounds):
                    votes += [0, 0, 0]
                    continue
                self.keys.append((stream, self.context(stream, length)))
                lead, before, last, *wins = self.memories[self.keys[-1]]
                commoner, latest = flip * sign(lead), flip * (before + last) / 2
                votes += [commoner, latest, commoner * sum(wins) / 2]
                longest = sign(latest) or longest
            if stream != contexts.CHANGES:
                votes.append(longest)
        return votes


class Linear:
    def __init__(self) -> None:
        self.inputs = [1] + [0] * 2 * LAGS
        self.weights = [[0.0] * len(self.inputs) for _ in linear.SURENESS]

    def vote(self, ours: int, theirs: int, bet: int) -> list[float]:
        inputs, votes = [1, ours, theirs, *self.inputs[1:-2]], []
        for weights, (sure, surer) in zip(self.weights, linear.SURENESS, strict=True):
            error = ours - theirs * (sure + surer * (bet - 0.5) / MAX_BET)
            weights[:] = [w + error * x for w, x in zip(weights, self.inputs, strict=True)]
            terms = [w * x for w, x in zip(weights, inputs, strict=True)]
            for lags, both in linear.WINDOWS:
                total = terms[0] + sum(terms[1 : 1 + 2 * lags : 1 if both else 2])
                votes.append(math.tanh(linear.SHARPNESS * total))
        self.inputs = inputs
        return votes


class Mirrors:
    def __init__(self) -> None:
        self.contexts, self.linear = Contexts(), Linear()
        self.votes, self.blend = [0.0] * mirrors.MIRRORS, 0.0
        self.weights = [mirrors.FIRST_WEIGHT] * mirrors.MIRRORS

    def learn(self, bet: int, we_won: bool) -> None:
        theirs = 2 * (bet % 2) - 1
        ours = -theirs if we_won else theirs
        step = mirrors.LEARNING_RATE * (theirs - self.blend)
        self.weights = [
            max(mirrors.FADING * (weight + step * vote), mirrors.LEAST_WEIGHT)
            for weight, vote in zip(self.weights, self.votes, strict=True)
        ]
        self.votes = self.contexts.vote(ours, theirs) + self.linear.vote(ours, theirs, bet)
        self.blend = math.tanh(dot(self.weights, self.votes))

    def chances(self) -> list[float]:
        return [0.5 + self.blend / 2, *(0.5 + mirrors.TRUST * vote / 2 for vote in self.votes)]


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
        self.habits, self.sizes, self.mirrors = Habits(), Sizes(), Mirrors()
        self.mixture = Mixture(reader.PRIOR, reader.SHARE)
        self.kinds = Mixture(kinds.PRIOR, kinds.SHARE)
        self.chances: list[float] = []
        self.forecasts: list[list[float]] = []
        self.lean, self.edge, self.record = 0.0, form.FIRST_EDGE, 0.0

    def learn(self, bet: int, we_won: bool) -> None:
        parity, fading = bet % 2, form.FADING
        self.mixture.update([chance if parity else 1 - chance for chance in self.chances])
        self.kinds.update([forecast[bet - 1] for forecast in self.forecasts])
        self.habits.learn(bet, -1 if we_won else 1)
        self.sizes.learn(bet, we_won)
        self.mirrors.learn(bet, we_won)
        self.edge = fading * self.edge + (1 - fading) * self.lean * (2 * parity - 1)
        self.record = fading * self.record + (1 if we_won else -1)

    def bet(self, odd: bool, money: int, history: list[tuple[int, int]]) -> int:
        if history:
            self.learn(history[-1][1], won(odd, *history[-1]))
        size = self.sizes.mixture.blend(self.sizes.forecasts)
        odd_sizes = sum(size[::2])
        self.chances = [*self.habits.chances, odd_sizes, *self.mirrors.chances()]
        chance, slip = dot(self.mixture.weights, self.chances), kinds.SLIP
        weights = self.mixture.weights[3:]
        mirrored = dot(weights, self.chances[3:]) / sum(weights)
        scales = (1 - chance) / (1 - odd_sizes), chance / odd_sizes
        self.forecasts = [
            [size[bet - 1] * scales[bet % 2] for bet in BETS],
            [2 * (mirrored if bet % 2 else 1 - mirrored) / MAX_BET for bet in BETS],
            [1 / MAX_BET] * MAX_BET,
            [(1 - slip) * p + slip / MAX_BET for p in equilibrium()[not odd, 2 * MONEY - money]],
        ]
        forecast = self.kinds.blend(self.forecasts)
        self.lean = 2 * sum(forecast[::2]) - 1
        begins, complete = form.PLAYED
        outplayed = self.record < begins + (complete - begins) * random.random()
        if outplayed or self.kinds.weights[kinds.OPTIMAL] >= 0.5:
            return random.choices(BETS, equilibrium()[odd, money])[0]
        risk = risks(odd, money, forecast, max(self.edge, 0))
        if 0 < len(history) < form.OPENING:
            last = history[-1][0]
            repeats = len(list(takewhile(lambda bets: bets[0] == last, history[-2::-1])))
            risk[last] += form.BOREDOM * repeats * random.random()
        return min(BETS, key=risk.__getitem__)


def risks(odd: bool, money: int, forecast: list[float], edge: float) -> dict[int, float]:
    usual = 1.5 + dot(BETS, forecast)
    caution = min(2 * (edge * usual + 0.5) / usual**2, betting.MOST_CAUTION / MAX_BET)
    spare, needed = money - 2 * MAX_BET, 2 * MONEY - money - 2 * MAX_BET
    ruin = []
    for stake in range(2, 2 * MAX_BET + 1):
        swing: float = stake if stake % 2 == odd else -stake
        swing = -spare - usual if swing < -spare else needed + usual if swing > needed else swing
        ruin.append(math.exp(-caution * swing))
    return {bet: dot(ruin[bet - 1 : bet - 1 + MAX_BET], forecast) for bet in BETS}
