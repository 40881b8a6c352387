"""A `RepeatedGame` as a hidden game, whose position is the round and the last pair of moves.

Its graph has one shape, so it is laid out with no walk. The start is position 0, and then each
later round has a position for each pair. The second seat's sights follow all the first's.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.asking import as_mixes
from greedy_sim.core.scoreboard import UNKNOWN, Tally, won_by
from greedy_sim.core.strategy import Sweep, view_of
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.repeated.rules import RepeatedRules, Sight
from greedy_sim.kinds.repeated.view import RepeatedView
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.kinds.turn.view import TurnView
from greedy_sim.solvers.graph import Graph, objects
from greedy_sim.solvers.hidden.sights import Sights

_LAST_MOVES = {"my_last", "their_last", "my_place", "their_place"}
_MOST_LEAD_WORK = 1_000_000_000  # For the chance of winning. The means take far less.


def first_sight(rules: RepeatedRules, seat: Any, round: Any) -> Any:
    """The number of the seat's first sight in that round. Either may be an array."""
    pairs = rules.payoffs[0].size
    return seat * (1 + (rules.rounds - 1) * pairs) + (round > 1) * (1 + (round - 2) * pairs)


def _facts(rules: RepeatedRules, seat: int, rounds: int, pairs: int) -> dict[str, Ints]:
    """Of a seat's sights, in order, for so many rounds and the first so many pairs of moves."""
    later, pair = np.divmod(np.arange((rounds - 1) * pairs), pairs)
    places = [np.append(-1, one) for one in np.divmod(pair, len(rules.moves[1]))]
    return {
        "round": np.append(1, later + 2),
        "my_place": places[seat],
        "their_place": places[1 - seat],
    }


class RepeatedExplored(HiddenExplored):
    rules: RepeatedRules
    kernels = ()

    def __init__(self, rules: RepeatedRules, most_positions: int | None = None) -> None:
        super().__init__(rules, most_positions)
        self.scoring, self.size = rules.scoring, first_sight(rules, 1, 1)
        pairs, totals = rules.payoffs[0].size, rules.payoffs.sum(axis=0)
        self.both_can_gain = bool(np.ptp(totals) > 1e-12 * abs(rules.payoffs).max())
        self.outcomes = self.size * pairs ** (1 + bool(rules.noise)) * (1 + bool(rules.stop_chance))

    def is_cheap(self, outcomes: float) -> bool:
        return self.outcomes <= outcomes and bool(self.found())

    def _explore(self, until: Callable[[Any], bool], positions: int) -> None:
        if self.size > self.most_positions:
            self._limit_reached = f"{self.most_positions:,} positions"
        elif self.outcomes > self.most_outcomes:
            self._limit_reached = f"{self.most_outcomes:,} outcomes"
        elif not self.known:
            self.known = self._graph()
            self._sights = self._sights_of(self.known)
            self.changed()

    def _graph(self) -> Graph:
        rules, pairs = self.rules, self.rules.payoffs[0].size
        comes_out = np.kron(rules.slips(0), rules.slips(1))  # (pair chosen, pair that comes out)
        # An outcome's column is that pair if the game goes on, and so many more if it stops.
        weights = np.hstack([comes_out * (1 - rules.stop_chance), comes_out * rules.stop_chance])
        usual, last = weights.nonzero()[1], comes_out.nonzero()[1]
        rounds = _facts(rules, 0, rules.rounds, pairs)["round"].astype(np.int32)
        is_last, end = rounds == rules.rounds, -won_by(0)
        onward = first_sight(rules, 0, rounds[~is_last, None] + 1) + usual.astype(np.int32)
        leads_to = (
            np.where(usual < pairs, 2 * onward, end).ravel(),
            np.full(is_last.sum() * len(last), end),
            [0],
        )
        paid = np.tile(1 + usual % pairs, len(onward)), np.tile(1 + last, is_last.sum()), [0]
        return Graph(
            np.arange(self.size),
            objects([tuple(product(*rules.moves))]),
            np.zeros(self.size, np.int32),
            [*(row[row > 0].tolist() for row in (*weights, *comes_out)), [1.0]],
            np.append(pairs * is_last[:, None] + np.arange(pairs), 2 * pairs),
            np.concatenate(leads_to, dtype=np.int32),
            np.vstack([[0, 0], rules.payoffs.reshape(2, -1).T]),
            np.concatenate(paid, dtype=np.int32),
        )

    def _sights_of(self, graph: Graph) -> Sights:
        rules, numbers = self.rules, np.arange(2 * self.size, dtype=np.int32)
        views = [self.whole_view(seat, rules.rounds, rules.payoffs[0].size) for seat in range(2)]
        self._facts = {
            k: np.concatenate([getattr(v, k) for v in views]) for k in ("round", *_LAST_MOVES)
        }
        sights = objects([*map(Sight, *(self._facts[name].tolist() for name in Sight._fields))])
        return Sights(
            graph, numbers.reshape(2, -1), sights, objects(rules.moves), numbers // self.size
        )

    def whole_view(self, seat: int, rounds: int, pairs: int) -> RepeatedView:
        return view_of(
            RepeatedView, rules=self.rules, seat=seat, **_facts(self.rules, seat, rounds, pairs)
        )

    def view_at(self, at: Ints, **more: Any) -> TurnView:
        _ = self.graph
        return super().view_at(at, **{name: one[at] for name, one in self._facts.items()}, **more)

    def first_view(self, **more: Any) -> TurnView:
        return self.view_of(
            objects([Sight(1, None, None)]), objects(self.rules.moves[:1]), 0, **more
        )

    def numbers_of(self, view: Any) -> Ints:
        if not isinstance(view, RepeatedView):
            return super().numbers_of(view)
        first, second = (view.my_place, view.their_place)[:: -1 if view.seat else 1]
        pairs = np.maximum(first * len(self.rules.moves[1]) + second, 0)
        return np.asarray(first_sight(self.rules, view.seat, view.round) + pairs)

    def met_by(self, chances: Floats) -> Bools:
        return np.ones(2 * self.size, bool)

    def tally(self, tables: Sequence[Any]) -> Tally:
        """Round by round, it follows the chance of each pair of moves, and of each lead."""
        rules, cut, pairs = (
            self.rules,
            self.size * len(self.rules.moves[0]),
            self.rules.payoffs[0].size,
        )
        first = tables[0].all_chances()[:cut].reshape(self.size, -1) @ rules.slips(0)
        second = tables[1].all_chances()[cut:].reshape(self.size, -1) @ rules.slips(1)
        comes_out = (first[:, :, None] * second[:, None]).reshape(self.size, pairs)
        steps = _lead_steps(rules)
        shifts = np.zeros(pairs, int) if steps is None else steps - steps.min()
        now, counts, ends = np.ones((1, 1)), np.zeros(pairs), np.zeros(3)  # Now is (pair, lead).
        for round in range(1, rules.rounds + 1):
            moved = comes_out[first_sight(rules, 0, round) :][: len(now)].T @ now
            now = np.zeros((pairs, moved.shape[1] + shifts.max()))
            for pair, shift in enumerate(shifts.tolist()):
                now[pair, shift : shift + moved.shape[1]] = moved[pair]
            counts += moved.sum(axis=1)
            if stops := 1 if round == rules.rounds else rules.stop_chance:
                leads = np.arange(now.shape[1]) + (0 if steps is None else round * steps.min())
                ends += stops * np.bincount(np.sign(leads) + 1, now.sum(axis=0), 3)
                now *= 1 - stops
        winners = won_by(1), won_by(0, 1), won_by(0)
        endings = (
            {UNKNOWN: 1.0} if steps is None else dict(zip(winners, ends.tolist(), strict=True))
        )
        made = counts.reshape(rules.payoffs[0].shape)
        payoffs = (rules.payoffs * made).sum(axis=(1, 2)).tolist()
        return Tally(
            endings,
            float(counts.sum()),
            payoffs,
            moves=[*made.sum(axis=1).tolist(), *made.sum(axis=0).tolist()],
        )


def _lead_steps(rules: RepeatedRules) -> Ints | None:
    """What each pair does to the first seat's lead, in whole steps; None if those are too fine."""
    millionths = 1e6 * (rules.gains(0) - rules.gains(1).T).ravel()
    if abs(millionths).max() > 1e15 or abs(millionths - millionths.round()).max() > 1e-6:
        return None
    steps = (whole := millionths.round().astype(np.int64)) // max(np.gcd.reduce(whole), 1)
    work = float(np.ptp(steps)) * rules.rounds**2 / 2 * len(steps) ** 2
    return np.asarray(steps) if work <= _MOST_LEAD_WORK else None


class RepeatedSweep(Sweep):
    """A part for each seat. Unless the round is named, round 2 stands for all the later ones."""

    parts = 2

    def __init__(self, explored: RepeatedExplored, facts: Collection[str]) -> None:
        self._explored, rules = explored, explored.rules
        self._rounds = rules.rounds if "round" in facts else min(rules.rounds, 2)
        self._pairs = rules.payoffs[0].size if _LAST_MOVES.intersection(facts) else 1
        self.size = 2 * (1 + (self._rounds - 1) * self._pairs)

    def view(self, part: int) -> RepeatedView:
        return self._explored.whole_view(part, self._rounds, self._pairs)

    def table(self, answers: Iterable[Array]) -> TurnTable:
        rules, parts = self._explored.rules, list(answers)
        later = np.arange(1, self.size // 2).reshape(self._rounds - 1, self._pairs)
        rows = np.append(0, np.broadcast_to(later, (rules.rounds - 1, rules.payoffs[0].size)))
        mixes = [as_mixes(part, len(moves)) for part, moves in zip(parts, rules.moves, strict=True)]
        if all((one.max(axis=1) == 1).all() for one in mixes):
            return TurnTable(
                self._explored, np.concatenate([one.argmax(axis=1)[rows] for one in mixes])
            )
        return TurnTable(self._explored, np.concatenate([one[rows].ravel() for one in mixes]))
