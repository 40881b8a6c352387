"""The blocks of a run in their one fixed order, and the tasks that carry them to workers."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from greedy_sim.core.match import Conditions
from greedy_sim.core.player import Player
from greedy_sim.errors import BadInput
from greedy_sim.hosting.hosted import HOSTED_GAMES
from greedy_sim.tournaments import line_ups
from greedy_sim.tournaments.blocks import Block, Member, Seating, Task
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.line_ups import LineUp
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.rows import Logs

MOST_LOGGED_GAMES = 1_000_000
_LOGGED_ROUNDS = 2_000_000  # At most, in a block, whose log waits in memory.
# A task's work, in full blocks between tables: enough to hide the cost of sending it.
_TASK_WORK = 24
_SLOW_BLOCK = 20
_BLOCK_OVERHEAD = 0.3


class Schedule:
    def __init__(
        self, fields: Sequence[Field], options: Options, withdrawn: Mapping[str, Mapping[str, str]]
    ) -> None:
        """`withdrawn` holds, for each game, the entrants that a sample is to be drawn without."""
        self.fields = {field.game.name: field for field in fields}
        self.options, self._seed = options, options.seed or 0
        self.logs = Logs.of([field.game for field in fields], options.per_game, options.per_move)
        self._members = {
            name: {
                label: Member(one.player, label, one.calls_a_game)
                for label, one in field.everyone.items()
                if one.player and label not in withdrawn.get(name, ())
            }
            for name, field in self.fields.items()
        }
        self.twins = {name: self._match_twins(name) for name in self.fields if options.exact}
        """For each game of an exact run, the groups of labels that behave identically."""
        if options.per_move and (games := self.total_size()) > MOST_LOGGED_GAMES:
            raise BadInput(
                f"--per-move logs at most {MOST_LOGGED_GAMES:,} games, and this run has "
                f"{games:,}; lower --games."
            )

    def _match_twins(self, game: str) -> list[list[str]]:
        """Twins share a table and their seeds, so that they tie in simulated pairings too."""
        members, groups = self._members[game], defaultdict(list)
        for label, member in members.items():
            if member.player.table:
                groups[behaviour := member.player.table.behaviour()].append(label)
                player = copy.copy(members[groups[behaviour][0]].player)
                player.label = label
                members[label] = member._replace(player=player, seed_name=behaviour)
        return [labels for labels in groups.values() if len(labels) > 1]

    def _entered(self, game: str) -> list[str]:
        return [one.label for one in self.fields[game].entrants if one.label in self._members[game]]

    def is_sampled(self, game: str) -> bool:
        field = self.fields[game]
        seats = len(field.game.seats)
        return not field.opponent and line_ups.is_sampled(len(self._entered(game)), seats)

    def _line_ups(self, game: str) -> Iterable[LineUp]:
        field, labels = self.fields[game], self._entered(game)
        seats = len(field.game.seats)
        if field.opponent:
            others = [field.opponent.label] * (seats - 1)
            return (tuple(sorted([label, *others])) for label in labels)
        return line_ups.line_ups(labels, seats, self._seed)

    def _players(self, game: str, labels: Sequence[str]) -> list[Player]:
        return [self._members[game][label].player for label in labels]

    def games(self, game: str, line_up: LineUp) -> int:
        hosted = any(player.hosted for player in self._players(game, line_up))
        return self.fields[game].game.games_to_play(self.options.games, hosted)

    def _batch(self, game: str, line_up: LineUp) -> int:
        field = self.fields[game]
        limits = [HOSTED_GAMES for player in self._players(game, line_up) if player.hosted]
        if self.options.per_move:
            limits += [2_000, max(10, _LOGGED_ROUNDS // field.max_rounds)]
        return min([field.game.batch_games, *limits])

    def _stationary(self, game: str, labels: Sequence[str]) -> bool:
        return all(player.table for player in self._players(game, labels))

    def blocks(self) -> Iterator[Block]:
        places = count()
        for name, field in self.fields.items():
            sampled = self.is_sampled(name)
            for line_up in self._line_ups(name):
                total, batch = self.games(name, line_up), self._batch(name, line_up)
                orders = line_ups.seatings(line_up, total, self._seed, sampled)
                alone = len(set(line_up)) == 1 < len(line_up)
                seatings = [
                    Seating(o, side if alone else None) for side, (o, _) in enumerate(orders)
                ]
                if self.options.exact and self._stationary(name, line_up):
                    yield Block(next(places), name, tuple(seatings))
                    continue
                blocks, played = Counter[LineUp](), Counter[LineUp]()
                for seating, (order, games) in zip(seatings, orders, strict=True):
                    for deal in field.game.deals(games, batch, self._seed):
                        numbers = blocks[order], played[order], deal.games / total
                        yield Block(next(places), name, (seating,), deal, *numbers)
                        blocks[order] += 1
                        played[order] += deal.games

    def size(self, block: Block) -> int:
        """In games, for the progress bar. An exact pairing counts as the games that it saves."""
        return block.deal.games if block.deal else self.games(block.game, block.labels)

    def total_size(self) -> int:
        return sum(self.games(game, up) for game in self.fields for up in self._line_ups(game))

    def _work(self, block: Block) -> float:
        if not block.deal:
            return 1
        quick = self._stationary(block.game, block.labels) and not self.logs.columns
        share = block.deal.games / self._batch(block.game, block.labels)
        return (share + _BLOCK_OVERHEAD) * (1 if quick else _SLOW_BLOCK)

    def tasks(self, blocks: Iterable[Block]) -> Iterator[Task]:
        group: list[Block] = []
        work = 0.0
        for block in blocks:
            if group and (work >= _TASK_WORK or block.game != group[0].game):
                yield self.task(group)
                group, work = [], 0.0
            group.append(block)
            work += self._work(block)
        if group:
            yield self.task(group)

    def task(self, blocks: Sequence[Block]) -> Task:
        field, options = self.fields[blocks[0].game], self.options
        labels = {label for block in blocks for label in block.labels}
        conditions = Conditions(field.max_rounds, options.max_rounds is None, options.per_game)
        members = {label: self._members[field.game.name][label] for label in labels}
        return Task(field.game, self._seed, conditions, self.logs, members, blocks)
