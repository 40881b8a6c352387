"""The units of work, and what a worker does with them. The same code runs on every executor."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from greedy_sim.entrants.hosted import Hosted
from greedy_sim.entrants.loading import until_settled
from greedy_sim.errors import StrategyError
from greedy_sim.exact.registry import solver_for
from greedy_sim.exact.solver import Pairing
from greedy_sim.games.game import Deal, Game, Table
from greedy_sim.games.scoreboard import Scoreboard, Tally
from greedy_sim.games.seeds import generator
from greedy_sim.games.strategy import Player, Strategy
from greedy_sim.tournaments.game_rows import game_rows

_LARGE_ARRAY = 30 * 2**20


class Block(NamedTuple):
    """Some games of one seating, or with no `deal`, both seatings of a pairing solved exactly."""

    place: int
    """In the run's schedule."""
    game: str
    labels: tuple[str, ...]
    """By seat."""
    deal: Deal | None
    number: int = 0
    first_game: int = 0


class Outcome(NamedTuple):
    """One of a tally, an exact pairing, or the label of the entrant that failed and why."""

    tally: Tally | None = None
    exact: Pairing | None = None
    failure: tuple[str, str] | None = None
    rows: bytes = b""
    """For games.csv."""


@dataclass(frozen=True)
class Task:
    """Blocks that travel together, with everything that they need."""

    game: Game[Any]
    rules: Any
    seed: int
    max_rounds: int
    per_game: bool
    strategies: dict[str, Strategy]
    seed_names: dict[str, str]
    """What stands for each label in a block's seed."""
    blocks: Sequence[Block]


def run_task(task: Task) -> list[Outcome | None]:
    """An outcome for each block, or None where one of its entrants has already failed."""
    # Freeing one large array makes glibc keep freed memory from then on. Otherwise it hands back
    # each turn's arrays and faults them in again, which costs a third of the time.
    np.empty(_LARGE_ARRAY, np.uint8)
    outcomes = _solve(task)
    failed: set[str] = set()
    seated: dict[tuple[str, int], Strategy] = {}  # Kept, so that a process serves many blocks.
    try:
        for block in task.blocks:
            if not block.deal or failed.intersection(block.labels):
                continue
            keys = [
                (label, block.labels[:seat].count(label)) for seat, label in enumerate(block.labels)
            ]
            for key in set(seated) - set(keys):
                seated.pop(key)._close()
            for key in keys:
                seated[key] = _fresh(task.strategies[key[0]], seated.get(key))
            try:
                play = partial(play_block, task, block, [seated[key] for key in keys])
                outcomes[block.place] = until_settled(play)
            except StrategyError as error:
                outcomes[block.place] = Outcome(failure=(error.label, error.reason))
                failed.add(error.label)
    finally:
        for strategy in seated.values():
            strategy._close()
    return [outcomes.get(block.place) for block in task.blocks]


def _fresh(original: Strategy, used: Strategy | None) -> Strategy:
    """A strategy that remembers nothing of other blocks, even if its `start` is careless."""
    if isinstance(original, Table):
        return original
    return used if isinstance(used, Hosted) else copy.deepcopy(original)


def play_block(task: Task, block: Block, strategies: Sequence[Strategy]) -> Outcome:
    assert block.deal
    key = task.seed, block.game, *(task.seed_names[label] for label in block.labels), block.number
    players = [
        Player(label, strategy, generator(*key, seat))
        for seat, (label, strategy) in enumerate(zip(block.labels, strategies, strict=True))
    ]
    for player in players:
        player.start(task.rules, block.deal.games)
    board = Scoreboard(block.deal.games, task.per_game)
    task.game.play(task.rules, players, block.deal, generator(*key), task.max_rounds, board)
    rows = game_rows(task.game, block.labels, block.first_game, board) if task.per_game else b""
    return Outcome(board.tally, rows=rows)


def _solve(task: Task) -> dict[int, Outcome]:
    outcomes: dict[int, Outcome] = {}
    exact = [block for block in task.blocks if not block.deal]
    for label in {block.labels[0] for block in exact}:
        blocks = [block for block in exact if block.labels[0] == label]
        opponents = [task.strategies[block.labels[1]] for block in blocks]
        pairings = solver_for(task.rules).evaluate(task.strategies[label], opponents)
        outcomes |= {b.place: Outcome(exact=p) for b, p in zip(blocks, pairings, strict=True)}
    return outcomes
