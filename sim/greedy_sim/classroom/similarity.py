"""Pairs of entrants that are alike, the most unusual likeness first.

Likeness is weighed in bits: what one entrant in eight shares counts for three, and what the whole
class shares, such as a starter file, for nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from greedy_sim.classroom.code_shapes import PHRASE, Shape, shape_of
from greedy_sim.classroom.decisions import agreements
from greedy_sim.classroom.rereading import Reread
from greedy_sim.core.arrays import Floats, Ints

_NEAR_IN_DECISIONS = 0.97
_NEAR_IN_CODE = 0.6
_LEAST_CODE_BITS = 2
_ORDINARY_AGREEMENT = 0.9  # Any two sensible strategies may agree as often as this.
_ABOUT_AS_CLOSE = 0.005


class Pair(NamedTuple):
    strategy: str
    other: str
    agreement: float | None
    same_code: bool
    code_overlap: float | None
    others_as_close: int | None
    unusualness: float
    game: str


def similar_pairs(again: Reread, order: Sequence[str], seed: int) -> list[Pair]:
    """`order` has every label, the best first."""
    if not again.home:
        return []
    game = again.home.game
    labels = [label for label in order if label in again.playing or label in again.texts]
    players = {n: one.player for n, k in enumerate(labels) if (one := again.playing.get(k))}
    agreement = np.full((len(labels), len(labels)), np.nan)
    if len(players) > 1:
        among = np.ix_([*players], [*players])
        agreement[among] = agreements(game, list(filter(None, players.values())), seed)
    fixed = {name for one in game.asking.functions for name in (one.name, *one.facts)}
    shapes = [shape_of(again.texts[k], fixed) if k in again.texts else Shape() for k in labels]
    overlap, code_bits = _shared_code(shapes)
    crowd = _crowds(agreement)
    closeness = np.nan_to_num((agreement - _ORDINARY_AGREEMENT) / (1 - _ORDINARY_AGREEMENT))
    bits = overlap * code_bits + closeness.clip(0) * _bits(len(players), crowd + 2).clip(0)
    wordings: dict[object, int] = {}
    wording = np.array([wordings.setdefault(s.wording or n, n) for n, s in enumerate(shapes)])
    same_code = wording[:, None] == wording
    near_in_code = (overlap >= _NEAR_IN_CODE) & (code_bits >= _LEAST_CODE_BITS)
    pairs = []
    for a, b in np.argwhere(np.triu((agreement >= _NEAR_IN_DECISIONS) | near_in_code | same_code)):
        if again.entry_of[labels[a]] == again.entry_of[labels[b]]:
            continue
        played, read = not np.isnan(agreement[a, b]), shapes[a].wording and shapes[b].wording
        first, second = sorted([labels[a], labels[b]])
        pairs.append(
            Pair(
                first,
                second,
                round(float(agreement[a, b]), 4) if played else None,
                bool(same_code[a, b]),
                round(float(overlap[a, b]), 4) if read else None,
                int(crowd[a, b]) if played else None,
                round(float(bits[a, b]), 2),
                game.name,
            )
        )
    return sorted(pairs, key=lambda p: (-p.unusualness, not p.same_code, p.strategy, p.other))


def _bits(entrants: int, sharing: Floats | Ints) -> Floats:
    return np.log2((entrants + 1) / sharing)


def _shared_code(shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
    """For each pair: the share of their phrases that both have, by weight, and those bits."""
    column: dict[object, int] = {}
    cells = [
        (row, column.setdefault(phrase, len(column)))
        for row, shape in enumerate(shapes)
        for phrase in sorted(shape.phrases)
    ]
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    weights = _bits(sum(bool(shape.phrases) for shape in shapes), np.bincount(columns))
    has, weighed = (
        csr_array((values, (rows, columns)), (len(shapes), len(column)))
        for values in (np.ones(len(rows)), weights[columns] / PHRASE)
    )
    shared = (weighed @ has.T).toarray()
    either = shared.diagonal()[:, None] + shared.diagonal() - shared
    return shared / np.where(either, either, 1), shared


def _crowds(agreement: Floats) -> Ints:
    """For each pair, how many others agree about as well with one of the two."""
    crowd = np.zeros(agreement.shape, np.int64)
    for row, mine in zip(crowd, np.nan_to_num(agreement), strict=True):
        row[:] = len(mine) - np.sort(mine).searchsorted(mine - _ABOUT_AS_CLOSE) - 2
    return np.maximum(crowd, crowd.T).clip(0)
