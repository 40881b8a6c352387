"""The units of work, and what a worker does with them. The same code runs on every executor."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from greedy_sim.core.code.sources import GAME
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal
from greedy_sim.core.player import Player
from greedy_sim.core.playing import Step, play_deal
from greedy_sim.core.scoreboard import Scoreboard, Tally
from greedy_sim.errors import StrategyError
from greedy_sim.files import progress
from greedy_sim.files.text import inert
from greedy_sim.tournaments.line_ups import LineUp
from greedy_sim.tournaments.logs import Logs

_LARGE_ARRAY = 30 * 2**20


class Seating(NamedTuple):
    labels: LineUp
    side: int | None = None
    """Where an entrant meets only itself: the one seat whose results count as its own."""


class Block(NamedTuple):
    """Some games of one seating, or with no `deal`, a whole line-up solved exactly."""

    key: str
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
    """By file: games.csv and the log of moves."""
    used: dict[str, dict[str, str]] = {}  # noqa: RUF012
    """By label: the files that it or the game went to, beyond those of loading."""


class Member(NamedTuple):
    player: Player
    seed_name: str
    """What stands for its label in a block's seed."""
    calls_a_game: float = 0
    content: str = ""
    """A digest of its code, and of the files that it used as it was loaded."""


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
            if block.key in outcomes or failed.intersection(block.labels):
                continue
            keys = [(label, block.labels[:n].count(label)) for n, label in enumerate(block.labels)]
            for key in set(seated) - set(keys):
                seated.pop(key).close()
            for key in set(keys) - set(seated):
                seated[key] = copy.copy(task.members[key[0]].player)
            players = [seated[key] for key in keys]
            try:
                outcome = (play_block if block.deal else _follow)(task, block, players)
            except StrategyError as error:
                if error.label not in block.labels:
                    raise
                outcome = Outcome(failure=(error.label, error.reason))
                failed.add(error.label)
            outcomes[block.key] = outcome._replace(used=_newly_used(task, players))
    finally:
        for player in seated.values():
            player.close()
    return [outcomes.get(block.key) for block in task.blocks]


def play_games(
    task: Task, block: Block, players: Sequence[Player], steps: list[list[Step]] | None = None
) -> list[Scoreboard]:
    """Play a block's games. `steps`, if given, gets the moves of each batch."""
    assert block.deal
    members, games = [task.members[label] for label in block.labels], block.deal.games
    for player, member in zip(players, members, strict=True):
        player.forget()
        player.expect("one pairing", member.calls_a_game * games, games, block.share)
    key = task.seed, task.game.name, *(member.seed_name for member in members), block.number
    log = None if steps is None else steps.append
    return play_deal(task.game, players, block.deal, task.conditions, key, log)


def play_block(task: Task, block: Block, players: Sequence[Player]) -> Outcome:
    """Play its games, and reduce them to a tally and the rows of any logs."""
    steps: list[list[Step]] = []
    with progress.task(str(block)):
        boards = play_games(task, block, players, steps if task.logs.per_move else None)
        rows = task.logs.rows(task.game, block.labels, block.first_game, boards, steps)
    tally = reduce(Tally.plus, (board.tally for board in boards))
    unrepeatable = {player.label: why for player in players if (why := player.unrepeatable())}
    return Outcome([tally], None, unrepeatable, rows)


def files_of(game: Game) -> dict[str, str]:
    """The stamp of each that it has used so far."""
    used = game.about.code.used if game.about.code else {}
    return {f"{GAME}:{path}": stamp for path, stamp in sorted(used.items())}


def _newly_used(task: Task, players: Sequence[Player]) -> dict[str, dict[str, str]]:
    """The game's own files are under the label ""."""
    used = {"": files_of(task.game)}
    for player in players:
        known = task.members[player.label].player.used()
        new = {path: stamp for path, stamp in player.used().items() if known.get(path) != stamp}
        used[player.label] = used.get(player.label, {}) | new
    return {label: files for label, files in used.items() if files}


def _solve(task: Task) -> dict[str, Outcome]:
    """The exact blocks between tables, which are quicker together."""
    players = {label: member.player for label, member in task.members.items()}
    exact = [b for b in task.blocks if not b.deal and all(players[k].table for k in b.labels)]
    orders = list(dict.fromkeys(one.labels for block in exact for one in block.seatings))
    seatings = [[players[label] for label in order] for order in orders]
    tallies = dict(zip(orders, task.game.exact.evaluate(seatings) if exact else (), strict=True))
    used = _newly_used(task, [])
    return {one.key: Outcome([tallies[s.labels] for s in one.seatings], used=used) for one in exact}


def _follow(task: Task, block: Block, players: Sequence[Player]) -> Outcome:
    """An exact block with a player that has no table. Wavers if it cannot have an exact value."""
    player_of = dict(zip(block.labels, players, strict=True))
    seatings = [[player_of[label] for label in one.labels] for one in block.seatings]
    return Outcome(task.game.exact.evaluate(seatings))


class Result(NamedTuple):
    tally: Tally
    exact: bool


class Totals:
    def __init__(self) -> None:
        self._results: dict[Seating, Result] = {}
        self.failures: dict[str, str] = {}
        """The reason of each entrant that failed in play."""
        self.unrepeatable: dict[str, str] = {}

    def includes(self, block: Block) -> bool:
        """Whether none of the block's entrants has failed."""
        return self.failures.keys().isdisjoint(block.labels)

    def add(self, block: Block, outcome: Outcome) -> None:
        if outcome.failure:
            label, reason = outcome.failure
            self.failures[label] = inert(reason)
        for seating, tally in zip(block.seatings, outcome.tallies, strict=False):
            before = self._results.get(seating)
            tally = tally.plus(before.tally) if before else tally
            self._results[seating] = Result(tally, not block.deal)
        self.unrepeatable = outcome.unrepeatable | self.unrepeatable

    def results(self) -> dict[Seating, Result]:
        """Without any trace of the entrants that failed, however late."""
        out = self.failures.keys()
        return {k: result for k, result in self._results.items() if out.isdisjoint(k.labels)}
