"""A strategy with ranges for its parameters, as a grid whose points load one at a time."""

import math
import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from greedy_sim.analysis.grids import values_of
from greedy_sim.analysis.search import Point
from greedy_sim.core.parameters import (
    given_values,
    require_values,
    show,
    suffix,
)
from greedy_sim.entries import catalogue
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.selection import (
    definitions_in,
    named_by,
    problem_with,
    settable,
    why_none,
)
from greedy_sim.entries.specs import Spec, entries
from greedy_sim.errors import BadInput, StrategyError, choices, quote
from greedy_sim.hosting.connection import Connection

MOST_VALUES = 10_000


class Candidates:
    name: str
    """The spec, without its parameters."""
    axes: dict[str, list[Any]]
    """The values of each parameter that has several."""

    def __init__(self, loading: Loading, spec: Spec, ranges: Mapping[str, Any]) -> None:
        self._loading, self._entry, self._selector = loading, None, ""
        self._listing, arguments = _listing_for(loading, spec)
        if self._listing:
            self.name, self._parameters = self._listing.name, self._listing.parameters
        else:
            self._entry, arguments = self._open(spec)
        if not self._parameters:
            raise BadInput(f"{self.name} has no parameters, so there is nothing to tune.")
        given: dict[str, Any] = {**given_values(self.name, self._parameters, arguments)}
        if twice := sorted(given.keys() & ranges.keys()):
            raise BadInput(f"{self.name} is given {twice[0]} twice; remove one.")
        values = self._checked(given | dict(ranges))
        self.chose_ranges = all(len(some) == 1 for some in values.values())
        if self.chose_ranges:
            values = self._checked(self._usual_ranges() | values)
        self._values = {p.name: values[p.name] for p in self._parameters if p.name in values}
        self.axes = {name: some for name, some in self._values.items() if len(some) > 1}
        if not self.axes:
            example = self.name + suffix(self._parameters, {self._parameters[0].name: "LOW..HIGH"})
            raise BadInput(f"{self.name} has no range to tune; give one, as in {example}.")
        require_values(self.name, self._parameters, self._values)

    def _open(self, spec: Spec) -> tuple[Entry, str]:
        """Find the one strategy in a user's code. Also returns the spec's arguments."""
        game, adapter = self._loading.game, self._loading.adapter
        entry, *others = entries(game, ("", spec))
        if entry.reason:
            raise BadInput(f"{entry.label} cannot play: {entry.reason}.")
        if others or not entry.source:
            raise BadInput(
                "tune takes one strategy with parameters: a name, a .py file, a class or a "
                f"function, not {quote(spec)}."
            )
        source, adapter = entry.source, None if entry.source.pickled else adapter
        with closing(Connection(source, self._loading.limits, game.about.code)) as link:
            try:
                found = definitions_in(game, link, entry.selector.partition(":")[0], 0)
            except StrategyError as error:
                raise BadInput(f"{entry.label} cannot play: {error.reason}.") from None
        adapting = adapter.adapting(entry) if adapter else None
        name, arguments, chosen = named_by(game, entry, found, adapting)
        if not chosen:
            raise BadInput(f"{why_none(game, source)}.")
        if len(chosen) > 1:
            raise BadInput(
                f"{entry.label} is {len(chosen)} strategies; name one, such as "
                f"{entry.label}:{chosen[0].name}."
            )
        if problem := problem_with(game, chosen[0], source.filename, is_set=True):
            raise BadInput(f"{entry.label} cannot play: {problem}.")
        self._selector, self._parameters = name, settable(game, chosen[0])
        # As it was typed, since a label need not lead back to the file.
        typed = os.fspath(spec) if isinstance(spec, str | os.PathLike) else entry.label
        file = typed.removesuffix(entry.selector).removesuffix(":")
        self.name = f"{file}:{name}" if name else file
        return entry, arguments

    def _checked(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        known = {parameter.name: parameter for parameter in self._parameters}
        for name in given.keys() - known.keys():
            raise BadInput(f"{self.name} has no parameter {quote(name)}; {choices(name, known)}")
        return {
            name: values_of(f"{self.name}'s {name}", known[name], values, MOST_VALUES)
            for name, values in given.items()
        }

    def _usual_ranges(self) -> dict[str, Any]:
        """A named class knows its own, and a game knows those of its plain functions."""
        if not self._listing:
            return {}
        rules, maker, offered = self._loading.game.rules, self._listing.maker, {}
        if hasattr(maker, "ranges_to_tune"):
            offered = maker.ranges_to_tune(rules)
        elif hasattr(rules, "ranges_to_tune"):
            offered = rules.ranges_to_tune()
        return {p.name: offered[p.name] for p in self._parameters if p.name in offered}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def start(self) -> Point:
        """Each parameter's default if its range lists that, and else the range's middle."""
        defaults = {parameter.name: parameter.default for parameter in self._parameters}
        return tuple(
            next((n for n, one in enumerate(values) if show(one) == defaults[name]), middle)
            for name, values in self.axes.items()
            for middle in [len(values) // 2]
        )

    def setting(self, point: Point) -> dict[str, Any]:
        places = dict(zip(self.axes, point, strict=True))
        return {name: values[places.get(name, 0)] for name, values in self._values.items()}

    def spec(self, point: Point) -> str:
        return self.name + suffix(self._parameters, self.setting(point))

    def in_words(self, point: Point) -> str:
        """How a person would play this way, if the strategy can say."""
        if not (self._listing and hasattr(self._listing.maker, "in_words")):
            return ""
        return str(self._listing.maker(**self.setting(point)).in_words(self._loading.game.rules))

    def load(self, point: Point) -> Entrant:
        """BadInput if it cannot play."""
        if not self._entry:
            return self._loading.one(self.spec(point))
        arguments = ",".join(f"{k}={show(v)}" for k, v in self.setting(point).items())
        selector = f"{self._selector}:{arguments}".removeprefix(":")
        entrant, *_ = self._loading.load(replace(self._entry, selector=selector))
        if not entrant.player:
            raise BadInput(f"{entrant.label} cannot play: {entrant.reason}.")
        return entrant


def _listing_for(loading: Loading, spec: Spec) -> tuple[catalogue.Listing | None, str]:
    """The named strategy that the spec means, if it means one, and the spec's arguments."""
    if isinstance(spec, str):
        name, _, arguments = spec.partition(":")
        return catalogue.find(loading.game, name.rpartition("=")[2].strip()), arguments.strip()
    return next((one for one in catalogue.listings(loading.game) if one.maker is spec), None), ""
