"""The blocks of a run in their one fixed order, and the tasks that carry them to workers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count

from greedy_sim.games.game import Table
from greedy_sim.games.strategy import Strategy
from greedy_sim.tournaments.blocks import Block, Task
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.options import Options

# A task's work, in full blocks between tables: enough to hide the cost of sending it.
_TASK_WORK = 24
_SLOW_BLOCK = 20
_BLOCK_OVERHEAD = 0.3


class Schedule:
    def __init__(self, fields: Sequence[Field], options: Options) -> None:
        self.fields = {field.game.name: field for field in fields}
        self.options = options
        self._strategies = {
            name: {label: one.strategy for label, one in field.everyone.items() if one.strategy}
            for name, field in self.fields.items()
        }
        self._seed_names = {name: {k: k for k in self._strategies[name]} for name in self.fields}
        self.twins: dict[str, list[list[str]]] = {}
        """For each game of an exact run, the groups of labels that behave identically."""
        if options.exact:
            for name in self.fields:
                self._match_twins(name)

    def _match_twins(self, game: str) -> None:
        """Twins share a table and their seeds, so that they tie in simulated pairings too."""
        strategies, groups = self._strategies[game], defaultdict(list)
        for label, strategy in strategies.items():
            if isinstance(strategy, Table):
                self._seed_names[game][label] = behaviour = strategy.behaviour()
                groups[behaviour].append(label)
                strategies[label] = strategies[groups[behaviour][0]]
        self.twins[game] = [labels for labels in groups.values() if len(labels) > 1]

    def _pairings(self, field: Field) -> Iterator[tuple[str, ...]]:
        labels = [entrant.label for entrant in field.entrants if entrant.strategy]
        if field.opponent:
            return (tuple(sorted([label, field.opponent.label])) for label in labels)
        return combinations(labels, len(field.game.seats))

    def _seatings(self, field: Field, labels: tuple[str, ...]) -> dict[tuple[str, ...], int]:
        """The games in each. An entrant that meets itself has one seating, seen from both sides."""
        if len(labels) == 1:
            return {labels: field.games}
        return {labels: field.games - field.games // 2} | {labels[::-1]: field.games // 2}

    def _players(self, game: str, labels: Sequence[str]) -> list[Strategy]:
        return [self._strategies[game][label] for label in labels]

    def _stationary(self, game: str, labels: Sequence[str]) -> bool:
        return all(isinstance(player, Table) for player in self._players(game, labels))

    def blocks(self) -> Iterator[Block]:
        places = count()
        for name, field in self.fields.items():
            for pairing in self._pairings(field):
                if self.options.exact and self._stationary(name, pairing):
                    yield Block(next(places), name, pairing, None)
                    continue
                limits = [player._batch_limit for player in self._players(name, pairing)]
                batch = min([field.game.batch_games, *filter(None, limits)])
                for labels, games in self._seatings(field, pairing).items():
                    deals = field.game.deals(field.rules, games, batch, self.options.seed or 0)
                    first_game = 0
                    for number, deal in enumerate(deals):
                        yield Block(next(places), name, labels, deal, number, first_game)
                        first_game += deal.games

    def size(self, block: Block) -> int:
        """In games, for the progress bar. An exact pairing counts as the games that it saves."""
        return block.deal.games if block.deal else self.fields[block.game].games

    def total_size(self) -> int:
        return sum(
            sum(self._seatings(field, pairing).values())
            for field in self.fields.values()
            for pairing in self._pairings(field)
        )

    def _work(self, block: Block) -> float:
        if not block.deal:
            return 1
        quick = self._stationary(block.game, block.labels) and not self.options.per_game
        share = block.deal.games / self.fields[block.game].game.batch_games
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
        name = blocks[0].game
        field, labels = self.fields[name], {label for block in blocks for label in block.labels}
        return Task(
            field.game,
            field.rules,
            self.options.seed or 0,
            field.max_rounds,
            self.options.per_game,
            {label: self._strategies[name][label] for label in labels},
            {label: self._seed_names[name][label] for label in labels},
            blocks,
        )
