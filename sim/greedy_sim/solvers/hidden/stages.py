"""Where a sight shows the position, and hides only the moves that are being made with its own.

Each position is then a matrix game, whose entries are the worths of where the moves lead.
"""

from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse

from greedy_sim.core.arrays import Floats
from greedy_sim.errors import BadInput, Unbounded
from greedy_sim.files import progress
from greedy_sim.solvers.bimatrix import equilibria
from greedy_sim.solvers.graph import spans, starts_of
from greedy_sim.solvers.hidden.sights import Reply, Sights
from greedy_sim.solvers.layers import Layers
from greedy_sim.solvers.matrix_games import CERTIFIED, solve_matrix_games
from greedy_sim.solvers.turn_play import BestPlay

_SETTLED = 1e-13
_MOST_SWEEPS, _MOST_COSTLY_SWEEPS = 3_000, 40
_NEWTON_STEPS, _MOST_STEPS = 15, 80


def _best_play(
    layers: Layers,
    sights: Sights,
    seat: int,
    seating: Sequence[Floats],
    aim: Floats,
    guess: Floats | float = 0.0,
) -> tuple[Layers, BestPlay]:
    """To this seat, the others' moves are just more chance."""
    others = sights.joint([None if n == seat else one for n, one in enumerate(seating)])
    (made,), widths = others.nonzero(), sights.widths[seat]
    at, firsts = layers.position_of[made], starts_of(widths)
    place = (made - layers.first_choice[at]) // sights.strides[seat, at] % widths[at]
    cells = firsts[at] + place.astype(np.int32), made.astype(np.int32)
    own = layers.narrowed(
        sparse.csr_array((others[made], cells), (firsts[-1], len(others))), widths
    )
    return own, BestPlay(own, aim, [1], guess=guess)


def reply(
    layers: Layers, sights: Sights, seat: int, seating: Sequence[Floats], aim: Floats
) -> Reply:
    own, best = _best_play(layers, sights, seat, seating, aim)
    (at,) = (sights.sight_of[seat] >= 0).nonzero()
    seen, counts = sights.sight_of[seat, at], sights.widths[seat, at]
    places, worths = np.zeros(len(sights), np.int32), np.zeros(sights.choices)
    places[seen] = (best.choices[0] - own.first_choice)[at]
    options, choices = (
        spans(firsts, counts)[1] for firsts in (sights.first_choice[seen], own.first_choice[at])
    )
    worths[options] = best.worths_of(own.choices, 0)[choices]
    return Reply(float(best.worths_of(own.deal, 0)[0]), places, worths)


class _Matrices:
    """The positions in which the two seats have so many moves."""

    def __init__(self, layers: Layers, sights: Sights, rows: int, columns: int) -> None:
        self.at = np.flatnonzero(np.equal(sights.widths.T, (rows, columns)).all(axis=1))
        self._choices = layers.first_choice[self.at] + np.arange(rows * columns)[:, None]
        # Games go along the last axis, where numpy is quick at reducing the others.
        self.mixes = [np.full((moves, len(self.at)), 1 / moves) for moves in (rows, columns)]
        self.is_costly = min(rows, columns) > 1 and rows * columns > 4

    def solve(self, choice_worths: Floats, tie: float) -> Floats:
        """A mix stays for as long as it is as good as any, or a winner might only mark time."""
        payoffs = choice_worths[self._choices].reshape(len(self.mixes[0]), -1, len(self.at))
        floor, ceiling = _bounds(payoffs, *self.mixes)
        (stale,) = (ceiling - floor > tie).nonzero()
        if len(stale):
            new = [one.T for one in solve_matrix_games(payoffs[..., stale].transpose(2, 0, 1))]
            higher, lower = _bounds(payoffs[..., stale], *new)
            gains = higher - floor[stale], ceiling[stale] - lower
            for mixes, mix, gain in zip(self.mixes, new, gains, strict=True):
                mixes[:, stale[gain > tie / 2]] = mix[:, gain > tie / 2]
            floor[stale], ceiling[stale] = higher, lower
        return np.asarray((floor + ceiling) / 2)

    def solve_for_both(self, choice_worths: Sequence[Floats], tie: float) -> Floats:
        """(seat, position), where each seat has worths of its own."""
        shape = len(self.mixes[0]), -1, len(self.at)
        payoffs = np.array([one[self._choices].reshape(shape) for one in choice_worths])

        def worths() -> Floats:
            return np.asarray(np.einsum("srcg,rg,cg->sg", payoffs, *self.mixes))

        rows = np.einsum("rcg,cg->rg", payoffs[0], self.mixes[1])
        columns = np.einsum("rcg,rg->cg", payoffs[1], self.mixes[0])
        gains = np.array([rows.max(axis=0), columns.max(axis=0)]) - worths()
        if len(stale := np.flatnonzero(gains.max(axis=0) > tie)):
            new = equilibria(*payoffs[..., stale].transpose(0, 3, 1, 2))
            for mixes, mix in zip(self.mixes, new, strict=True):
                mixes[:, stale] = mix.T
        return worths()


def _bounds(payoffs: Floats, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """What the first's mix is sure of, and the most that the second's allows."""
    floor = np.einsum("rcg,rg->cg", payoffs, first).min(axis=0)
    return floor, np.einsum("rcg,cg->rg", payoffs, second).max(axis=0)


class _Stages:
    def __init__(self, layers: Layers, sights: Sights, aim: Floats) -> None:
        self._layers, self._sights = layers, sights
        self.rewards = layers.choices.rewards(0, aim)
        self._largest_reward = abs(self.rewards).max()
        shapes = np.unique(sights.widths[0].astype(np.int64) << 32 | sights.widths[1]).tolist()
        self.groups = [_Matrices(layers, sights, *divmod(shape, 2**32)) for shape in shapes]

    def tie(self, worths: Floats) -> float:
        return _SETTLED * (float(max(abs(worths).max(), self._largest_reward)) or 1.0)

    def sweep(self, worths: Floats) -> Floats:
        choice_worths = self.rewards + self._layers.choices.after(0, worths[None])
        after, tie = np.empty_like(worths), self.tie(worths)
        for group in self.groups:
            after[group.at] = group.solve(choice_worths, tie)
        return after

    def chances(self) -> Floats:
        sights, chances = self._sights, self._sights.evenly()
        for group in self.groups:
            for seat, mixes in enumerate(group.mixes):
                if len(mixes) > 1:
                    first = sights.first_choice[sights.sight_of[seat, group.at]]
                    chances[first + np.arange(len(mixes))[:, None]] = mixes
        return chances


def equilibrium(layers: Layers, sights: Sights, aim: Floats) -> tuple[Floats, float]:
    """Both seats' chance of each option, and the most that a best response gains.

    Shapley's iteration goes first. If it is slow to settle, the worths are next those of the two
    mixes against each other, which is Newton's method, and at last what the first seat's guarantee,
    which is Hoffman and Karp's.
    """
    stages = _Stages(layers, sights, aim)
    worths: Floats = np.zeros(layers.size)
    is_costly = any(group.is_costly for group in stages.groups) and layers.has_circles()
    with progress.task("Solving"):
        for _ in range(_MOST_COSTLY_SWEEPS if is_costly else _MOST_SWEEPS):
            before, worths = worths, stages.sweep(worths)
            if abs(worths - before).max() < 10 * stages.tie(worths):
                break
        for step in count():
            seating = [stages.chances()] * 2
            ceiling, floor = (
                sign
                * _best_play(layers, sights, n, seating, sign * aim, sign * worths)[1].worths[0]
                for n, sign in enumerate((1, -1))
            )
            if np.isposinf(floor).any() or np.isneginf(ceiling).any():
                raise Unbounded(
                    "The points are unbounded, as play can circle for ever and gain each time "
                    "round; give the game a limit, such as on its rounds."
                )
            if (gap := float((ceiling - floor).max())) < CERTIFIED:
                return seating[0], max(gap, 0.0)
            if step > _MOST_STEPS:
                break
            if step < _NEWTON_STEPS:
                picks = layers.picks(sights.joint(seating))
                floor = layers.chain([picks]).totals(picks @ stages.rewards, worths)
            worths = stages.sweep(np.where(np.isfinite(floor), floor, worths))
    raise BadInput(
        f"No equilibrium could be certified, as a best response gains {gap:.1g}. A game that can "
        "go on for ever may have none; give it a limit, such as on its rounds."
    )


def equilibrium_for_both(layers: Layers, sights: Sights) -> Floats:
    """Each seat plays for its own points. In a game with circles the answer may be wrong."""
    aims = layers.sign * np.eye(2)
    stages, worths = _Stages(layers, sights, aims[0]), np.zeros((2, layers.size))
    rewards = [layers.choices.rewards(0, aim) for aim in aims]
    with progress.task("Solving"):
        for _ in range(_MOST_SWEEPS if layers.has_circles() else layers.size + 1):
            later = (layers.choices.after(0, one[None]) for one in worths)
            choice_worths = [now + then for now, then in zip(rewards, later, strict=True)]
            before, tie = worths.copy(), stages.tie(np.array(choice_worths))
            for group in stages.groups:
                worths[:, group.at] = group.solve_for_both(choice_worths, 100 * tie)
            if abs(worths - before).max() < tie:
                break
    return stages.chances()
