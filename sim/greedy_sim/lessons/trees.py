"""A rule of thumb as a small tree, and how it plays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from greedy_sim.core.arrays import Bools, Floats
from greedy_sim.core.positions import Positions
from greedy_sim.core.strategy import Table, View
from greedy_sim.lessons.actions import Action, Sheet
from greedy_sim.lessons.readings import Reading


class Readable(Protocol):
    def __len__(self) -> int: ...
    def read(self, reading: Reading) -> Floats: ...


class Test(NamedTuple):
    reading: Reading
    least: float
    above: bool = True
    """Whether it asks for at least `least`, rather than for less."""

    def passed(self, rows: Readable) -> Bools:
        return np.asarray((rows.read(self.reading) >= self.least) == self.above)

    def denied(self) -> "Test":
        return self._replace(above=not self.above)


Region = tuple[Test, ...]


@dataclass(frozen=True)
class Choice:
    weights: tuple[tuple[Action, int], ...]

    @property
    def action(self) -> Action:
        return self.weights[0][0]


@dataclass(frozen=True)
class Fork:
    test: Test
    yes: "Tree"
    no: "Tree"
    is_a_line: bool = False
    """Whether it is said in one rule, as "hold if the pot is 20 or more, and else roll"."""


Tree = Choice | Fork


def inside(region: Region, rows: Readable) -> Bools:
    found = np.ones(len(rows), bool)
    for test in region:
        found &= test.passed(rows)
    return found


def choices(tree: Tree, region: Region = ()) -> Iterator[tuple[Region, Choice]]:
    """Each with the whole region where it is made."""
    if isinstance(tree, Choice):
        yield region, tree
    else:
        yield from choices(tree.yes, (*region, tree.test))
        yield from choices(tree.no, (*region, tree.test.denied()))


def lines(tree: Tree, region: Region = ()) -> list[tuple[Region, Tree]]:
    """The first that applies is used, so a later one need not deny the earlier ones."""
    if isinstance(tree, Choice) or tree.is_a_line:
        return [(region, tree)]
    test, first, second = tree.test, tree.yes, tree.no
    if len(lines(second)) < len(lines(first)):
        test, first, second = test.denied(), second, first
    return lines(first, (*region, test)) + lines(second, region)


def facts_in(parts: Sequence[tuple[Region, Choice]]) -> set[str]:
    read = {fact for region, _ in parts for test in region for fact in test.reading.facts}
    return read | {fact for _, one in parts for action, _ in one.weights for fact in action.facts}


def table_of(
    facts: Positions, parts: Sequence[tuple[Region, Choice]], fallback: Action
) -> tuple[Table, bool]:
    """The first part that applies is used. With it comes whether a choice needed the fallback."""
    needed = False

    def play(view: View) -> Floats:
        nonlocal needed
        sheet = Sheet(facts, view)
        shares, waiting = defaultdict[Action, Any](float), np.ones(len(sheet), bool)
        for region, choice in parts:
            if (rows := waiting & inside(region, sheet)).any():
                waiting ^= rows
                for action, weight in choice.weights:
                    shares[action] += weight * rows
        # With places first, numpy's inner loops run along the many rows.
        mixes = np.zeros((sheet.width, len(sheet)))
        for action, share in shares.items():
            mixes += share * sheet.mixes(action).T
        if (lost := mixes.sum(axis=0) == 0).any():
            needed |= bool((sheet.move_counts[lost] > 1).any())
            mixes[:, lost] = sheet.mixes(fallback)[lost].T
        return np.asarray((mixes / mixes.sum(axis=0)).T)

    return facts.table({*facts_in(parts), *fallback.facts}, play), needed
