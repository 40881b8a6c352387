"""Loading entries: finding their strategies, and making each a table or trying it out."""

import copy
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property

from greedy_sim.core.asking import MOVE
from greedy_sim.core.code.sources import ENTRY, used_by
from greedy_sim.core.game import Game, games_to_play
from greedy_sim.core.player import Player, until_settled
from greedy_sim.core.seeds import generator, seed_from
from greedy_sim.core.strategy import Mover, Strategy
from greedy_sim.entries.adapters import Adapter
from greedy_sim.entries.answers import Answers, Tabled
from greedy_sim.entries.entry import Entrant, Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.rehearsal import TRIAL_GAMES, Rehearsal, require_luck_for_each_game
from greedy_sim.entries.selection import (
    definitions_in,
    require_one_reading,
    selected,
    unused_defaults,
    why_none,
)
from greedy_sim.entries.specs import Spec, entries
from greedy_sim.entries.tabulating import tabulate
from greedy_sim.errors import (
    BadInput,
    GreedySimError,
    NotStationary,
    StrategyError,
    TooManyPositions,
    TooSlow,
    Unbounded,
    beside,
    explain,
    listed,
)
from greedy_sim.files import progress
from greedy_sim.files.text import inert
from greedy_sim.hosting.connection import Connection
from greedy_sim.hosting.hosted import Hosted, HostedClass, HostedFunction
from greedy_sim.hosting.limits import Limits
from greedy_sim.hosting.local import Local

_TRIAL_SHARE = 10  # The games in a pairing, for each trial game.
_DIFFERS = "it differs between two runs with the same seed"


@dataclass(frozen=True)
class Loading:
    """How a run loads its entries, on any worker."""

    game: Game
    limits: Limits = Limits()  # noqa: RUF009
    adapter: Adapter | None = None
    tabulate: bool = True
    move_for_move: bool = False
    """Whether a table must make its strategy's very moves, as for a log of them."""
    contest: tuple[int | None, int] | None = None
    """The games asked for and the most rounds, if users' code is to have trial games."""
    listening: bool = False
    """Whether to keep what users' code prints."""
    stationary: bool = False
    """Whether the contest's rule is that users' choices depend on the facts alone."""
    at_a_glance: bool = False
    """Whether to stop at finding the strategies, before any work on the game."""
    is_for_opponents: bool = False

    @property
    def of_opponents(self) -> "Loading":
        """For what `--against` names."""
        return replace(self, is_for_opponents=True)

    def load(self, entry: Entry) -> list[Entrant]:
        """An entrant for each strategy in it."""
        entrant = Entrant(entry.label, entry.identity, entry.label, entry.digest)
        entrant = replace(entrant, reason=inert(entry.reason), installed=entry.installed)
        with progress.task("Loading") as task:
            task.on = entry.label
            if entry.tabled:
                return [self._load_tabled(entrant, entry.tabled)]
            if entry.source:
                return self._load_source(entry, entrant)
            if not entry.strategy or self.at_a_glance:
                return [entrant]
            try:
                return [self._load_trusted(entrant, entry.strategy)]
            except BadInput as error:
                if entry.optional:
                    return []
                kind = Unbounded if isinstance(error, Unbounded) else BadInput
                raise kind(f"{entry.label}: {error}") from None

    def folder_options(self, folder_options: FolderOptions | None = None) -> FolderOptions:
        """How to read the folders whose entries this will load."""
        folder_options = folder_options or FolderOptions()
        return self.adapter.added_to(folder_options) if self.adapter else folder_options

    def one(self, spec: Spec) -> Entrant:
        """The entrant of a spec that must name exactly one working strategy."""
        named = entries(self.game, ("", spec), folder_options=self.folder_options())
        found = without_parts(named, [one for entry in named for one in self.load(entry)])
        if len(found) != 1:
            raise BadInput(
                f"{spec} is {len(found)} strategies; name one, such as {found[0].label}."
            )
        if found[0].reason:
            label = found[0].label
            raise BadInput(f"{label} cannot play: {beside(label, found[0].reason)}.")
        return found[0]

    def player(self, spec: Spec) -> Player:
        """Ready for its first batch."""
        player = self.one(spec).player
        assert player
        player.forget()
        return player

    def _load_trusted(self, entrant: Entrant, strategy: Strategy) -> Entrant:
        strategy = copy.deepcopy(strategy, {id(self.game.rules): self.game.rules})
        try:
            if isinstance(strategy, Mover):
                strategy.meet(self.game.strategies.explored)
            else:
                strategy.prepare(self.game.rules)
        except GreedySimError:
            raise
        except Exception as error:
            return replace(entrant, reason=inert(explain(error)))
        return self._ready(entrant, Local(entrant.label, self.game, strategy))

    def _load_tabled(self, entrant: Entrant, tabled: Tabled) -> Entrant:
        label, adapted, used, answers, _ = tabled
        (table := answers.table(self.game)).prepare(self.game.rules)
        player = Local(label, self.game, table)
        return replace(
            entrant, label=label, player=player, adapted=adapted, used=used, answers=answers
        )

    def _load_source(self, entry: Entry, entrant: Entrant) -> list[Entrant]:
        assert entry.source
        adapter = None if entry.source.pickled else self.adapter
        source = entry.source
        wanted, seed = entry.selector.partition(":")[0], seed_from(entry.digest)
        link = Connection(
            source,
            self.limits,
            self.game.about.code,
            self.listening,
            adapter.source if adapter else None,
        )
        with closing(link):
            try:
                found = definitions_in(self.game, link, wanted, seed)
            except StrategyError as error:
                return [_out(replace(entrant, printed=link.take_printed(), used=link.used), error)]
            entrant = replace(entrant, used=link.used)
            loaded: list[Entrant] = []
            adapting = adapter.adapting(entry) if adapter else None
            if adapting and self.is_for_opponents:
                require_one_reading(self.game, entry, found, adapting)
            chosen = list(selected(self.game, entry, found, adapting))
            if entry.file and len(chosen) > 1:  # A student has one row.
                names = listed(one.definition.name for one in chosen)
                reason = f"{source.filename} has more than one strategy, {names}; keep one"
                return [replace(entrant, reason=inert(reason))]
            for one in chosen:
                named = replace(entrant, label=inert(one.label), identity=one.identity)
                defaults = unused_defaults(self.game, one.definition)
                named = replace(
                    named, adapted=bool(one.definition.adapter), unused_defaults=defaults
                )
                kind = HostedFunction if one.definition.role else HostedClass
                # The first has the process that has run the file already.
                own = copy.copy(link) if loaded else link
                player = kind(
                    named.label, self.game, own, one.definition, one.setting, self.stationary
                )
                # Every game takes a `move`, so one that asks for other facts may be another's.
                is_a_visitor = one.definition.role == MOVE and len(chosen) == 1
                problem = replace(named, reason=inert(one.problem), may_be_elsewhere=is_a_visitor)
                loaded.append(problem if one.problem else self._ready(named, player))
        reason = inert(why_none(self.game, source))
        return loaded or [replace(entrant, reason=reason, for_another_game=True)]

    def _ready(self, entrant: Entrant, player: Player) -> Entrant:
        entrant = replace(entrant, player=player)
        with closing(player):
            if self.at_a_glance:
                return entrant
            try:
                if (self.tabulate or player.declared_stationary) and not player.table:
                    entrant = until_settled(lambda: self._tabulated(entrant, player))
                elif self.tabulate and player.table:
                    player.table.prepare(self.game.rules)
                if self.tabulate and not entrant.table:
                    require_luck_for_each_game(self.game, player, self._sparring_partner)
                if self.contest and isinstance(player, Hosted) and not entrant.table:
                    entrant = self._tried(entrant, player, *self.contest)
            except StrategyError as error:
                entrant = _out(entrant, error)
            return replace(entrant, printed=player.printed(), used=player.used())

    def _tabulated(self, entrant: Entrant, player: Player) -> Entrant:
        """From here on its table plays for it, as a `Local`, and it needs no process."""
        if not player.hosted:
            player.forget()
        player.start(1, generator(entrant.digest))
        try:
            if not player.declared_stationary and (why := player.draws_as_it_loads()):
                raise NotStationary(why)
            kept = Answers() if player.hosted and self.contest else None
            table = tabulate(self.game, player, self.move_for_move, kept)
        except NotStationary as why:
            player.may_be_stationary = isinstance(why, TooManyPositions)
            return replace(entrant, move_by_move=str(why), unrepeatable=player.unrepeatable())
        table.prepare(self.game.rules)
        return replace(entrant, player=Local(entrant.label, self.game, table), answers=kept)

    def _tried(
        self, entrant: Entrant, player: Hosted, asked: int | None, max_rounds: int
    ) -> Entrant:
        games = games_to_play(self.game, asked, hosted=True)
        trial_games = TRIAL_GAMES if asked is None else min(TRIAL_GAMES, asked // _TRIAL_SHARE)
        if trial_games < len(self.game.seats):  # The contest itself is as quick a trial.
            return entrant
        rehearsal = Rehearsal(self.game, games, trial_games, max_rounds, self._sparring_partner)
        calls = rehearsal.calls_a_game()
        repeats = rehearsal.run(player, calls)
        unrepeatable = player.unrepeatable() or ("" if repeats else _DIFFERS)
        seconds = player.budget.projected
        return replace(
            entrant, unrepeatable=unrepeatable, calls_a_game=calls, pairing_seconds=seconds
        )

    def _sparring_partner(self) -> Player:
        return copy.copy(self._sparring)

    @cached_property
    def _sparring(self) -> Player:
        return Loading(self.game, tabulate=False).player("random")


def without_parts(entries: Sequence[Entry], entrants: Sequence[Entrant]) -> list[Entrant]:
    """A file or folder with no strategy needs no row, once an entry has been seen to use it."""
    entry_of = {entry.label: entry for entry in entries}
    users = defaultdict(set)  # By the path of each file that was used, and each folder above it.
    for one in entrants:
        if (entry := entry_of[one.entry_label]).source and entry.path:
            for path in map(entry.source.in_folder, used_by(one.used, ENTRY)):
                for end in re.finditer("/|$", path):
                    users[path[: end.start()]].add(entry.label)

    def is_a_part(one: Entrant) -> bool:
        entry = entry_of[one.entry_label]
        has_no_strategy = one.for_another_game or not entry.digest
        return bool(
            has_no_strategy and entry.path and users[entry.path.removesuffix("/")] - {entry.label}
        )

    return [one for one in entrants if not is_a_part(one)]


def _out(entrant: Entrant, error: StrategyError) -> Entrant:
    out = replace(entrant, player=None, reason=inert(error.reason), details=error.details)
    return replace(out, too_slow=isinstance(error, TooSlow))
