"""The units of work, and what a worker does with them. The same code runs on every executor."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal
from greedy_sim.core.player import Player
from greedy_sim.core.playing import Step, play
from greedy_sim.core.scoreboard import Tally
from greedy_sim.errors import StrategyError
from greedy_sim.files import progress
from greedy_sim.tournaments.line_ups import LineUp
from greedy_sim.tournaments.rows import Logs

_LARGE_ARRAY = 30 * 2**20


class Seating(NamedTuple):
    labels: LineUp
    side: int | None = None
    """Where an entrant meets only itself: the one seat whose results count as its own."""


class Block(NamedTuple):
    """Some games of one seating, or with no `deal`, a whole line-up solved exactly."""

    place: int
    """In the run's schedule."""
    game: str
    seatings: tuple[Seating, ...]
    deal: Deal | None = None
    number: int = 0
    first_game: int = 0
    share: float = 1
    """Of its pairing's games."""

    @property
    def labels(self) -> LineUp:
        return self.seatings[0].labels

    def __str__(self) -> str:
        return " v ".join(self.labels)


class Outcome(NamedTuple):
    """A tally for each seating, or the label of the entrant that failed and why."""

    tallies: Sequence[Tally] = ()
    failure: tuple[str, str] | None = None
    unrepeatable: dict[str, str] = {}  # noqa: RUF012
    """By label: what it used that no seed controls."""
    rows: dict[str, bytes] = {}  # noqa: RUF012
    """By file: games.csv and moves.csv."""


class Member(NamedTuple):
    player: Player
    seed_name: str
    """What stands for its label in a block's seed."""
    calls_a_game: float


@dataclass(frozen=True)
class Task:
    """Blocks that travel together, with everything that they need."""

    game: Game
    seed: int
    conditions: Conditions
    logs: Logs
    members: dict[str, Member]
    blocks: Sequence[Block]


def run_task(task: Task) -> list[Outcome | None]:
    """An outcome for each block, or None where one of its entrants has already failed."""
    # Freeing one large array makes glibc keep freed memory from then on. Otherwise it hands back
    # each turn's arrays and faults them in again, which costs a third of the time.
    np.empty(_LARGE_ARRAY, np.uint8)
    outcomes = _solve(task)
    failed: set[str] = set()
    seated: dict[tuple[str, int], Player] = {}  # Kept, so that a process serves many blocks.
    try:
        for block in task.blocks:
            if not block.deal or failed.intersection(block.labels):
                continue
            keys = [(label, block.labels[:n].count(label)) for n, label in enumerate(block.labels)]
            for key in set(seated) - set(keys):
                seated.pop(key).close()
            for key in set(keys) - set(seated):
                seated[key] = copy.copy(task.members[key[0]].player)
            try:
                outcomes[block.place] = play_block(task, block, [seated[key] for key in keys])
            except StrategyError as error:
                if error.label not in block.labels:
                    raise
                outcomes[block.place] = Outcome(failure=(error.label, error.reason))
                failed.add(error.label)
    finally:
        for player in seated.values():
            player.close()
    return [outcomes.get(block.place) for block in task.blocks]


def play_block(task: Task, block: Block, players: Sequence[Player]) -> Outcome:
    assert block.deal
    members, games = [task.members[label] for label in block.labels], block.deal.games
    for player, member in zip(players, members, strict=True):
        player.forget()
        player.expect("one pairing", member.calls_a_game * games, games, block.share)
    key = task.seed, task.game.name, *(member.seed_name for member in members), block.number
    steps: list[list[Step]] = []
    with progress.task(str(block)):
        log = steps.append if task.logs.per_move else None
        boards = play(task.game, players, block.deal, task.conditions, key, log)
        rows = task.logs.rows(task.game, block.labels, block.first_game, boards, steps)
    tally = Tally({}, 0)
    for board in boards:
        tally = tally.plus(board.tally)
    unrepeatable = {player.label: why for player in players if (why := player.unrepeatable())}
    return Outcome([tally], None, unrepeatable, rows)


def _solve(task: Task) -> dict[int, Outcome]:
    exact = [block for block in task.blocks if not block.deal]
    seatings = [
        [task.members[label].player.table for label in seating.labels]
        for block in exact
        for seating in block.seatings
    ]
    tallies = iter(task.game.solver().evaluate(seatings) if exact else ())
    return {block.place: Outcome(list(islice(tallies, len(block.seatings)))) for block in exact}
