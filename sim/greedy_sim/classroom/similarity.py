"""Pairs of entrants that are alike, the most unusual likeness first.

Likeness is weighed in bits: what one entrant in eight shares counts for three, and what the whole
class shares, such as a starter file, for nothing.
"""

import ast
import builtins
import copy
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from greedy_sim.classroom.rereading import Reread
from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import drawn
from greedy_sim.core.code.notebooks import without_magics
from greedy_sim.core.game import Game, games_to_play
from greedy_sim.core.match import Conditions
from greedy_sim.core.player import Player, batch_for, until_settled
from greedy_sim.core.playing import Step, play_deal
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import View, rows_of, view_of
from greedy_sim.entries.loading import Loading
from greedy_sim.errors import StrategyError
from greedy_sim.files import progress

_NEAR_IN_DECISIONS = 0.97
_NEAR_IN_CODE = 0.6
_LEAST_CODE_BITS = 2
_ORDINARY_AGREEMENT = 0.9  # Any two sensible strategies may agree as often as this.
_ABOUT_AS_CLOSE = 0.005
PHRASE = 4
"""The parts in a phrase."""
_UNTELLING = ast.expr_context, ast.Module
_UNREADABLE = SyntaxError, ValueError, RecursionError, MemoryError
_LINE_UPS = 4
_GAMES = 64
_MOST_ROUNDS = 60


class Shape(NamedTuple):
    wording: tuple[object, ...] = ()
    """The same for code that differs only in comments, layout and its own names."""
    phrases: frozenset[tuple[str, ...]] = frozenset()
    """Each run of parts, ignoring constants too."""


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


def shape_of(texts: list[str], fixed_names: Collection[str]) -> Shape:
    """Of an entry and its helper modules. `fixed_names` are those that its author did not pick."""
    own: dict[str, int] = {}
    wording, outline = [], []
    for node in (node for text in texts for node in _in_order(text)):
        kind = type(node).__name__
        exact: object = kind
        names = (getattr(node, field, None) for field in ("id", "arg", "name", "attr"))
        if name := next((name for name in names if isinstance(name, str)), ""):
            if name in fixed_names or hasattr(builtins, name):
                kind = exact = name
            else:
                exact = f"{kind} {own.setdefault(name, len(own))}"
        elif isinstance(node, ast.Constant):
            exact = (node.value,)
        wording.append(exact)
        outline.append(kind)
    phrases = zip(*(outline[start:] for start in range(PHRASE)), strict=False)
    return Shape(tuple(wording), frozenset(phrases))


def _in_order(text: str) -> Iterator[ast.AST]:
    """Without docstrings, imports or magics. Text that is not Python has no parts."""
    waiting: list[ast.AST] = []
    with warnings.catch_warnings(action="ignore"), suppress(*_UNREADABLE):
        waiting.append(without_magics(text))
    while waiting:
        node = waiting.pop()
        is_prose = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_prose or isinstance(node, ast.Import | ast.ImportFrom)):
            if not isinstance(node, _UNTELLING):
                yield node
            waiting += reversed(list(ast.iter_child_nodes(node)))


class Shown(NamedTuple):
    """All that one seat was asked in a batch of games."""

    games: int
    views: list[View]

    def weights(self) -> Floats:
        """Of each position. Every game counts alike, or one that goes round for ever would rule."""
        games = np.concatenate([view.games for view in self.views])
        return np.asarray(1 / np.bincount(games)[games])


def agreements(game: Game, players: Sequence[Player], seed: int) -> Floats:
    """(player, player): the share of like moves; NaN for one that fails in another's game.

    The players come best first.
    """
    shown = [one for one in _games(game, players, seed) if one.views]
    moves: dict[int, Array] = {}
    with progress.task("Comparing decisions", len(players)) as bar:
        for number, player in enumerate(players if shown else ()):
            bar.on, bar.done = player.label, number
            with closing(player), suppress(StrategyError):
                moves[number] = until_settled(partial(_moves, game, player, shown, seed))
    same = np.full((len(players), len(players)), np.nan)
    if moves:
        made = np.array(list(moves.values()))  # (player, position)
        weights = np.concatenate([one.weights() for one in shown])
        chose = (made == move for move in np.unique(made))
        same[np.ix_([*moves], [*moves])] = sum(one * weights @ one.T for one in chose)
        same /= weights.sum()
    return same


def _games(game: Game, players: Sequence[Player], seed: int) -> Iterator[Shown]:
    """A few of the class play them, so the positions are ones that matter.

    Showing whole games, a move at a time, suits any strategy, even one with a memory.
    """
    """Of players from all over the stronger half, as the weakest may do nothing sensible.

    Every other line-up has `random` in the other seats, in case the class only plays one way.
    """
    seats, conditions = len(game.seats), Conditions(_MOST_ROUNDS)
    guides = players[: max(_LINE_UPS, len(players) // 2)]
    chancer = Loading(game, tabulate=False).player("random")
    for number in range(_LINE_UPS if players else 0):
        first, seat = number * len(guides) // _LINE_UPS, number // 2 % seats
        with ExitStack() as stack, suppress(StrategyError):
            seated = [
                copy.copy(chancer if number % 2 and step else guides[(first + step) % len(guides)])
                for step in range(-seat, seats - seat)
            ]
            for player in seated:
                stack.callback(player.close)
                player.forget()
                player.expect("a few games", 0)
            deals = game.deals(games_to_play(game, _GAMES), _GAMES, seed + number)
            for part, deal in enumerate(deals):
                logs: list[list[Step]] = []
                boards = play_deal(
                    game, seated, deal, conditions, [seed, "shown", number, part], logs.append
                )
                for board, steps in zip(boards, logs, strict=True):
                    yield Shown(board.games, [q.view for q, *_ in steps if q.seat == seat])


def _moves(game: Game, player: Player, shown: Sequence[Shown], seed: int) -> Array:
    """Every player gets the same luck, so that two who gamble alike agree."""
    player.expect("a few games", sum(len(view) for one in shown for view in one.views))
    moves, places, asked = [], [], 0
    for number, (games, views) in enumerate(shown):
        rng, batch = generator(seed, "asked", number), batch_for([player], games)
        starts = asked + np.cumsum([0, *map(len, views)])
        for first in range(0, games, batch):
            player.start(min(batch, games - first), rng)
            for view, start in zip(views, starts, strict=False):
                (rows,) = (view.games // batch == first // batch).nonzero()
                if len(rows):
                    some = view if batch == games else rows_of(view, rows)
                    own = vars(some) | {"games": some.games - first, "rng": rng}
                    moves.append(drawn(player.ask(view_of(type(view), **own)), rng))
                    places.append(start + rows)
            player.finish()
        asked = starts[-1]
    return np.asarray(np.concatenate(moves)[np.concatenate(places).argsort()])
