"""Fitting a tree to a sample: one line is split at a time, and then every test is tried again.

The second step is tree alternating optimisation (Carreira-Perpinan and Tavallali, 2018).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.lessons.readings import Plain, Reading, Tilted, tilted
from greedy_sim.lessons.samples import Sample, summed
from greedy_sim.lessons.trees import Choice, Fork, Test, Tree, choices, facts_in, lines

_DIVISORS = 1, 2, 3, 4, 5, 6, 8, 10, 15, 20
_DENOMINATORS = 1, 2, 3, 4, 5, 6, 10, 20
_TERMS_TRIED, _SPLITS_TRIED, _SPLIT_BINS, _TERM_BINS = 3, 3, 24, 48
_ROUNDING, _WORTH_A_TILT, _WORTH_A_SUM = 0.002, 0.01, 0.01
"""Shares of the whole tree's loss."""
_FEWEST_TILTED = 10

Fits = Callable[[frozenset[str]], bool]
"""Whether a rule with these facts can be measured exactly."""
Least = Callable[[Floats], Floats]
"""The least loss of a region, from the sums of its rows' figures."""


class Fitter:
    def __init__(
        self,
        sample: Sample,
        readings: Sequence[Reading],
        fits: Fits,
        mixing: bool = False,
        tilting: bool = False,
    ) -> None:
        self._sample, self._readings, self._fits, self._tilting = sample, readings, fits, tilting
        self._named = [n for n, one in enumerate(sample.actions) if one.is_named and mixing]
        self._all, self._column = (
            np.arange(len(sample)),
            {a: n for n, a in enumerate(sample.actions)},
        )
        self._noise = 1e-11 * float(abs(sample.costs).max(axis=1).sum())
        self._scale, self._used = 0.0, frozenset[str]()

    # Losses

    def _least(self, sums: Floats) -> Floats:
        pure = sums[..., :-1].min(axis=-1) + sums[..., -1]
        return np.minimum(pure, self._best_mix(sums)[1]) if self._named else np.asarray(pure)

    def _best_mix(self, sums: Floats) -> tuple[Floats, Floats]:
        """It is the nearest point, among those that add up to 1, to the unbounded best."""
        costs, pull = sums[..., self._named], np.maximum(sums[..., -1:], 1e-300)
        free = (costs.min(axis=-1, keepdims=True) - costs).clip(-2 * pull) / (2 * pull)
        ranked = -np.sort(-free, axis=-1)
        shifts = (ranked.cumsum(axis=-1) - 1) / np.arange(1, len(self._named) + 1)
        mix = (free - shifts.max(axis=-1, keepdims=True)).clip(0)
        return mix, (mix * (costs + pull * mix)).sum(axis=-1)

    def _losses(self, tree: Tree, rows: Ints) -> Floats:
        costs = self._sample.costs
        if isinstance(tree, Choice):
            total = sum(weight for _, weight in tree.weights)
            shares = [(self._column[action], weight / total) for action, weight in tree.weights]
            return np.asarray(sum(q * (costs[rows, n] + q * costs[rows, -1]) for n, q in shares))
        found, passed = np.empty(len(rows)), tree.test.passed(self._sample)[rows]
        found[passed] = self._losses(tree.yes, rows[passed])
        found[~passed] = self._losses(tree.no, rows[~passed])
        return found

    def loss(self, tree: Tree, rows: Ints | None = None) -> float:
        return float(self._losses(tree, self._all if rows is None else rows).sum())

    def _sides(self, test: Test, rows: Ints) -> tuple[Ints, Ints]:
        passed = test.passed(self._sample)[rows]
        return rows[passed], rows[~passed]

    # One line

    def _choice(self, rows: Ints) -> Choice:
        sums, actions = self._sample.costs[rows].sum(axis=0), self._sample.actions
        first = int(np.argmax(sums[:-1] <= sums[:-1].min() + self._noise))
        pure = Choice(((actions[first], 1),))
        if not self._named:
            return pure
        weights = zip(self._named, _simple_weights(self._best_mix(sums)[0]), strict=True)
        ranked = sorted(weights, key=lambda pair: -pair[1])
        mix = Choice(tuple((actions[n], weight) for n, weight in ranked if weight))
        return mix if self.loss(mix, rows) <= self.loss(pure, rows) + self._noise else pure

    def _usable(self, readings: Sequence[Reading]) -> list[Reading]:
        return [one for one in readings if self._fits(self._used.union(one.facts))]

    def _price(self, reading: Reading, order: int = 0) -> float:
        """What it must save to be worth a reader's trouble."""
        share = _WORTH_A_TILT if isinstance(reading, Tilted) else _WORTH_A_SUM
        return order * self._noise + share * self._scale * (not isinstance(reading, Plain))

    def _priced(self, tree: Tree, rows: Ints | None = None) -> float:
        tests = {test.reading for region, _ in choices(tree) for test in region}
        return self.loss(tree, rows) + sum(map(self._price, tests))

    def _tests(
        self, rows: Ints, figures: Floats, least: Least, readings: Sequence[Reading]
    ) -> list[tuple[float, Test]]:
        """The best for each reading, with its loss, and the best of all first."""
        found = []
        for order, reading in enumerate(readings):
            lowest, highest, of_row = self._sample.levels(reading)
            (met,) = np.bincount(bins := of_row[rows]).nonzero()
            if len(met) > 1:
                below = summed(bins, figures, len(lowest))[met].cumsum(axis=0)
                losses = least(below[:-1]) + least(below[-1] - below[:-1])
                good = losses <= losses.min() + self._noise + _ROUNDING * self._scale
                cut, loss = _roundest(
                    highest[met[:-1]][good], lowest[met[1:]][good], losses[good], reading
                )
                found.append((loss + self._price(reading, order), Test(reading, cut)))
        return sorted(found, key=lambda pair: pair[0])

    def _stump(self, test: Test, rows: Ints) -> Tree:
        yes, no = map(self._choice, self._sides(test, rows))
        return yes if yes == no else Fork(test, yes, no, is_a_line=True)

    def line(self, rows: Ints | None = None) -> Tree:
        """A choice, or one test between two."""
        rows = self._all if rows is None else rows
        costs, best = self._sample.costs[rows], self._choice(rows)
        tests = self._tests(rows, costs, self._least, self._usable(self._readings))
        stumps = [self._stump(test, rows) for _, test in tests[:2]]
        if self._tilting:
            tilts = [r for one in stumps if isinstance(one, Fork) for r in self._tilts(one, rows)]
            slopes = self._tests(rows, costs, self._least, tilts)
            stumps += [self._stump(test, rows) for _, test in slopes]
        least = self.loss(best, rows) - self._noise - _ROUNDING * self._scale
        stump = min(stumps, key=lambda one: self._priced(one, rows), default=best)
        return stump if self._priced(stump, rows) < least else best

    def _tilts(self, stump: Fork, rows: Ints) -> list[Reading]:
        """The best way, if any, to let its threshold slide with another number."""
        first, read = stump.test.reading, self._sample.read
        levels, values = self._sample.levels, read(first)[rows]
        if not first.step or len(levels(first).lowest) < _FEWEST_TILTED:
            return []
        gain = self._losses(stump.yes, rows) - self._losses(stump.no, rows)
        found: list[tuple[float, Reading, int]] = []
        for second in self._usable(self._readings):
            is_apart = not set(first.facts) & set(second.facts)
            if (
                is_apart
                and second.step == first.step
                and len(levels(second).lowest) >= _FEWEST_TILTED
            ):
                others = read(second)[rows]
                for divisor in (sign * one for one in _DIVISORS for sign in (1, -1)):
                    bins = np.floor((values - others / divisor) / first.step).astype(np.int64)
                    if (bins := bins.max() - bins).max() < 1_000_000:
                        sums = np.bincount(bins, gain).cumsum()
                        found.append((float(sums.min()), second, divisor))
        return [tilted(first, *min(found, key=lambda one: one[0])[1:])] if found else []

    # The tree

    def _begin(self, tree: Tree) -> None:
        self._scale, self._used = max(self.loss(tree), 0.0), frozenset(facts_in([*choices(tree)]))

    def _can_be_measured(self, tree: Tree) -> bool:
        return self._fits(frozenset(facts_in([*choices(tree)])))

    def grown(self, tree: Tree) -> Tree:
        """With one line more, if that helps."""
        self._begin(tree)
        found = filter(self._can_be_measured, self._splits(tree, self._all))
        best = min(found, key=self._priced, default=tree)
        return best if self.loss(best) < self.loss(tree) - 100 * self._noise else tree

    def _splits(self, tree: Tree, rows: Ints) -> Iterator[Tree]:
        if isinstance(tree, Fork) and not tree.is_a_line:
            yes, no = self._sides(tree.test, rows)
            yield from (replace(tree, yes=one) for one in self._splits(tree.yes, yes))
            yield from (replace(tree, no=one) for one in self._splits(tree.no, no))
        elif self.loss(tree, rows) > max(self._noise, self._scale / 50):
            for test in self._promising(tree, rows):
                passed, failed = self._sides(test, rows)
                yield Fork(test, self.line(passed), self.line(failed))

    def _promising(self, line: Tree, rows: Ints) -> list[Test]:
        """Splits that look best with a second test on each side."""
        costs, readings = self._sample.costs[rows], self._usable(self._readings)
        terms = [test.reading for _, test in self._tests(rows, costs, self._least, readings)]
        terms = [*([line.test.reading] if isinstance(line, Fork) else []), *terms[:_TERMS_TRIED]]
        term_bins = [self._bins(one, rows, _TERM_BINS) for one in dict.fromkeys(terms)]
        found = []
        for order, reading in enumerate(readings):
            bins, starts = self._bins(reading, rows, _SPLIT_BINS)
            if len(starts) < 2 or not terms:
                continue
            sides = np.full((2, len(starts) - 1), np.inf)
            for inner, firsts in term_bins:
                cells = summed(bins * len(firsts) + inner, costs, len(starts) * len(firsts))
                below = cells.reshape(len(starts), len(firsts), -1).cumsum(axis=0).cumsum(axis=1)
                both = np.stack([below[:-1], below[-1] - below[:-1]])
                losses = self._least(both) + self._least(both[:, :, -1:] - both)
                sides = np.minimum(sides, losses.min(axis=2))
            at = int((total := sides.sum(axis=0)).argmin())
            found.append(
                (total[at] + self._price(reading, order), Test(reading, float(starts[at + 1])))
            )
        return [test for _, test in sorted(found, key=lambda pair: pair[0])[:_SPLITS_TRIED]]

    def _bins(self, reading: Reading, rows: Ints, most: int) -> tuple[Ints, Floats]:
        """Each row's run of levels, and the value that starts each run."""
        lowest, _, of_row = self._sample.levels(reading)
        counts = np.bincount(of_row[rows], minlength=len(lowest))
        rank = (counts > 0).cumsum() - 1
        if rank[-1] >= most:
            rank = ((counts.cumsum() / len(rows) + rank / rank[-1]) / 2 * (most - 1)).astype(int)
        _, firsts, run = np.unique(rank[met := np.flatnonzero(counts)], True, True)
        rank[met] = run
        return rank[of_row[rows]], lowest[met[firsts]]

    def polished(self, tree: Tree, passes: int = 2) -> Tree:
        for _ in range(passes):
            self._begin(tree)
            better = self._polished(tree, self._all)
            if better == tree or not self._can_be_measured(better):
                break
            tree = better
        return tree

    def _polished(self, tree: Tree, rows: Ints) -> Tree:
        slack = self._noise + _ROUNDING * self._scale
        if isinstance(tree, Choice) or tree.is_a_line:
            line = self.line(rows) if len(rows) else tree
            return line if self._priced(line, rows) <= self._priced(tree, rows) + slack else tree
        figures = np.column_stack([self._losses(tree.yes, rows), self._losses(tree.no, rows)])
        tests = self._tests(
            rows, figures, lambda sums: sums.min(axis=-1), self._usable(self._readings)
        )
        tries = [replace(tree, test=one) for _, test in tests[:1] for one in (test, test.denied())]
        best = min(tries, key=lambda one: self.loss(one, rows), default=tree)
        best = best if self._priced(best, rows) <= self._priced(tree, rows) + slack else tree
        yes, no = self._sides(best.test, rows)
        if not (len(yes) and len(no)):
            return self._polished(best.yes if len(yes) else best.no, rows)
        fork = Fork(best.test, self._polished(best.yes, yes), self._polished(best.no, no))
        if isinstance(fork.yes, Choice) and isinstance(fork.no, Choice):
            fork = replace(fork, is_a_line=True)
        return fork.yes if fork.yes == fork.no else fork


def size(tree: Tree) -> int:
    return len(lines(tree))


def _roundest(below: Floats, upto: Floats, losses: Floats, reading: Reading) -> tuple[float, float]:
    """A threshold above one of `below` and no more than its `upto`, with its loss."""
    power = math.ceil(math.log10(max(abs(below).max(), abs(upto).max())))
    for step in (lead * 10.0**n for n in range(power, power - 12, -1) for lead in (1, 0.5)):
        cuts = (np.floor(upto / step + 1e-9) * step).round(max(0, 13 - power)) + 0.0
        possible = (below < cuts) & (cuts <= upto)
        possible &= cuts % reading.step == 0 if reading.step else True
        if possible.any():
            at = np.where(possible, losses, np.inf).argmin()
            return float(cuts[at]), float(losses[at])
    return float(upto[at := losses.argmin()]), float(losses[at])


def _simple_weights(mix: Floats) -> list[int]:
    """Whole numbers in nearly the same proportions, as small as may be."""
    for total in _DENOMINATORS:
        weights = np.floor(mix * total).astype(int)
        weights[np.argsort(weights - mix * total, kind="stable")[: total - weights.sum()]] += 1
        if abs(weights / total - mix).max() < 0.5 / _DENOMINATORS[-1]:
            break
    return list((weights // np.gcd.reduce(weights)).tolist())
