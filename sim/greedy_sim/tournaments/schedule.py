"""One game's blocks in their one fixed order, and the tasks that carry them to workers."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from greedy_sim.core.game import Game, games_to_play
from greedy_sim.core.match import Conditions, Deal
from greedy_sim.core.player import Player
from greedy_sim.hosting.hosted import HOSTED_GAMES
from greedy_sim.tournaments import line_ups
from greedy_sim.tournaments.blocks import Block, Member, Seating, Task
from greedy_sim.tournaments.line_ups import LineUp
from greedy_sim.tournaments.logs import Logs

_LOGGED_ROUNDS = 2_000_000  # At most, in a block, whose log waits in memory.
_FOLLOWED_GAMES = 10_000  # The same for a ledger.
# A task's work, in full blocks between tables: enough to hide the cost of sending it.
_TASK_WORK = 24
_SLOW_BLOCK = 20
_BLOCK_OVERHEAD = 0.3


def games_for(game: Game, asked: int | None, players: Sequence[Player]) -> int:
    """In a pairing. Unless a number is asked for, it is lower the more that their moves cost."""
    games = games_to_play(game, asked, any(player.hosted for player in players))
    return min([games, *(one.usual_games for one in players if one.usual_games and not asked)])


@dataclass(frozen=True)
class Schedule:
    game: Game
    members: Mapping[str, Member]
    entered: Sequence[str]
    """They all meet each other, unless there is an `opponent` to fill the other seats."""
    opponent: str | None
    seed: int
    conditions: Conditions
    games: int | None = None
    """For each line-up, if not the game's own number."""
    exact: bool = False
    logs: Logs = field(default_factory=lambda: Logs({}))
    setting: str = ""
    """A digest of whatever else decides results, and is the same for every block."""
    self_play: bool = False

    def with_the_same_luck(self) -> "Schedule":
        """For entrants that only meet the opponent: their names then decide nothing."""
        members = {
            label: one._replace(
                seed_name="the measured" if label in self.entered else "the opponent"
            )
            for label, one in self.members.items()
        }
        return replace(self, members=members)

    @property
    def meetings(self) -> int:
        is_small = self.game.ready().is_costly and (self.games or 0) < self.game.ready().games
        return line_ups.COSTLY_MEETINGS if is_small else line_ups.MEETINGS

    @property
    def is_sampled(self) -> bool:
        sizes = len(self.entered), len(self.game.seats), self.meetings
        return not self.opponent and line_ups.is_sampled(*sizes)

    @property
    def is_brief(self) -> bool:
        return self.games is None and self.game.ready().is_costly and self.is_sampled

    def _line_ups(self) -> Iterable[LineUp]:
        seats = len(self.game.seats)
        if self.opponent:
            others = [self.opponent] * (seats - 1)
            return ((label, *others) for label in self.entered)
        alone = [(label,) * seats for label in self.entered if self.self_play]
        return chain(line_ups.line_ups(self.entered, seats, self.seed, self.meetings), alone)

    def _is_hosted(self, line_up: LineUp) -> bool:
        return any(self.members[label].player.hosted for label in line_up)

    def _has_tables(self, line_up: LineUp) -> bool:
        return all(self.members[label].player.table for label in line_up)

    def _games(self, line_up: LineUp) -> int:
        games = games_for(self.game, self.games, [self.members[label].player for label in line_up])
        return min(games, line_ups.COSTLY_GAMES) if self.is_brief else games

    def _is_exact(self, line_up: LineUp) -> bool:
        players = (self.members[label].player for label in line_up)
        return self.exact and all(one.table or one.may_be_stationary for one in players)

    def _batch(self, line_up: LineUp) -> int:
        limits = [HOSTED_GAMES] if self._is_hosted(line_up) else []
        limits += filter(None, (self.members[label].player.usual_games for label in line_up))
        if self.logs.per_move:
            limits += [2_000, max(10, _LOGGED_ROUNDS // self.conditions.max_rounds)]
        if self.conditions.ledger:
            limits.append(_FOLLOWED_GAMES)
        return min([self.game.ready().batch_games, *limits])

    def blocks(self) -> Iterator[Block]:
        for line_up in self._line_ups():
            total, batch = self._games(line_up), self._batch(line_up)
            orders = line_ups.seatings(line_up, total, self.seed, self.is_sampled)
            alone = len(set(line_up)) == 1 < len(line_up)
            seatings = [Seating(o, side if alone else None) for side, (o, _) in enumerate(orders)]
            if self._is_exact(line_up):
                yield self._block(tuple(seatings))
                continue
            blocks, played = Counter[LineUp](), Counter[LineUp]()
            for seating, (order, games) in zip(seatings, orders, strict=True):
                for deal in self.game.deals(games, batch, self.seed):
                    share = deal.games / total
                    yield self._block((seating,), deal, blocks[order], played[order], share)
                    blocks[order] += 1
                    played[order] += deal.games

    def _block(
        self,
        seatings: tuple[Seating, ...],
        deal: Deal | None = None,
        number: int = 0,
        first_game: int = 0,
        share: float = 1,
    ) -> Block:
        """Its key is a hash of all that decides its result, and of nothing else."""
        who = [(m.seed_name, m.content) for m in map(self.members.__getitem__, seatings[0].labels)]
        decided_by = f"{self._shared}{seatings}{who}{deal}{number, first_game}"
        key = hashlib.sha256(decided_by.encode(errors="backslashreplace")).hexdigest()[:32]
        return Block(key, seatings, deal, number, first_game, share)

    @cached_property
    def _shared(self) -> str:
        game = self.game.name, self.game.about.rules, self.game.ready().is_explored
        return repr([game, self.seed, self.conditions, self.logs, self.setting])

    def size(self, block: Block) -> int:
        """In games, for the progress bar. An exact pairing counts as the games that it saves."""
        return block.deal.games if block.deal else self._games(block.labels)

    def total_size(self) -> int:
        return sum(map(self._games, self._line_ups()))

    def _work(self, block: Block) -> float:
        if not block.deal:
            return 1 if self._has_tables(block.labels) else _TASK_WORK
        if any(self.members[label].player.usual_games for label in block.labels):
            return _TASK_WORK
        quick = self._has_tables(block.labels) and not self.logs.columns
        share = block.deal.games / self._batch(block.labels)
        return (share + _BLOCK_OVERHEAD) * (1 if quick else _SLOW_BLOCK)

    def tasks(self, blocks: Iterable[Block]) -> Iterator[Task]:
        group: list[Block] = []
        work = 0.0
        for block in blocks:
            group.append(block)
            if (work := work + self._work(block)) >= _TASK_WORK:
                yield self.task(group)
                group, work = [], 0.0
        if group:
            yield self.task(group)

    def task(self, blocks: Sequence[Block]) -> Task:
        members = {label: self.members[label] for block in blocks for label in block.labels}
        return Task(self.game, self.seed, self.conditions, self.logs, members, blocks)
