"""The field of each game in a run: who was named, who loaded, and who may play."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from greedy_sim.core.compiling import compile_for_workers
from greedy_sim.core.game import Game, Need, checked_games, games_to_play
from greedy_sim.core.match import MOST_ROUNDS
from greedy_sim.entries.course_functions import course_function
from greedy_sim.entries.entry import Entrant, Entry, distinct, read_alike, told_apart
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.loading import Loading, without_parts
from greedy_sim.entries.specs import Named, WrongGame, entries
from greedy_sim.errors import BadInput, listed, quote, whole_number
from greedy_sim.games.registry import DEFAULT_GAMES, find_game, set_rules
from greedy_sim.hosting.limits import checked_limits
from greedy_sim.tournaments.line_ups import MEETINGS
from greedy_sim.tournaments.options import Options

BETWEEN = " | "
"""Joins the opponents of a line-up."""
RANKINGS = ("score", "pairings")
_REASONS_SHOWN = 5
_USUAL_FIELD = 6

Loader = Callable[["Field", Sequence[Entry]], Iterable[list[Entrant]]]


@dataclass(frozen=True)
class Field:
    """One game's part of a run. It has `entries` at first, and `entrants` once they are loaded."""

    game: Game
    loading: Loading
    entries: Sequence[Entry] = ()
    opponent_entry: Entry | None = None
    entrants: Sequence[Entrant] = ()
    """In label order. The one opponent of `--against` is here only if it was also entered."""
    opponent: Entrant | None = None
    folder_options: FolderOptions = FolderOptions()  # noqa: RUF009
    self_play: bool = False

    @property
    def named(self) -> list[Entry]:
        return [*self.entries, *filter(None, [self.opponent_entry])]

    @cached_property
    def everyone(self) -> dict[str, Entrant]:
        extra = [self.opponent] if self.opponent else []
        return {entrant.label: entrant for entrant in [*self.entrants, *extra]}

    @property
    def fewest_entrants(self) -> int:
        return 1 if self.opponent or self.opponent_entry or self.self_play else len(self.game.seats)

    def shortage(self, late: dict[str, str] | None = None) -> str:
        """Why no games can be played, if so. `late` holds the reasons that play has added."""
        out = {label: one.reason for label, one in self.everyone.items() if one.reason}
        out |= late or {}
        if self.opponent and self.opponent.label in out:
            return f"The opponent {self.opponent.label} cannot play: {out[self.opponent.label]}."
        needed = self.fewest_entrants
        usable = sum(entrant.label not in out for entrant in self.entrants)
        if usable >= needed:
            return ""
        start = f"Too few usable entrants for {self.game.name}: {usable}, and it needs {needed}"
        reasons = [f"; {label} is out: {out[label]}" for label in sorted(out)]
        more = len(reasons) - _REASONS_SHOWN
        ending = f"; and {more} more" if more > 0 else "" if reasons else "; add one with -s"
        return start + "".join(reasons[:_REASONS_SHOWN]) + ending + "."


def prepare_fields(options: Options, base: Path, glance: bool = False) -> list[Field]:
    """Check the options, read the specs, and only then let each game set itself up.

    This runs no entry's code, unless `glance` is set. A game that is slow to set up then loads a
    few entries first, so that a run with too few good ones fails early.
    """
    return [_set_up(field, options, glance) for field in _named(options, base)]


def _set_up(field: Field, options: Options, glance: bool) -> Field:
    game, count = field.game, len(field.entries) or _USUAL_FIELD
    line_ups = (
        count if options.against else min(math.comb(count, len(game.seats)), count * MEETINGS)
    )
    trusted = [entry.strategy for entry in field.named if entry.strategy]
    first = partial(_glance_at, field) if glance and options.strategies else None
    games = options.games and options.games * max(line_ups, 1)
    if options.exact:
        game.exact.require_pairings()
    game.ready(Need(games, options.exact, trusted, first))
    if not options.strategies:
        field = replace(field, entries=_default_entries(field))
    for module in game.about.kernels:
        compile_for_workers(module)
    scale = max(1, games_to_play(game, options.games) / games_to_play(game, None))
    limits = checked_limits(options.time_limit, options.time_budget, scale)
    return replace(field, loading=replace(field.loading, limits=limits))


def _glance_at(field: Field) -> None:
    """Loads no more entries than it takes to see that there will be a game."""
    field = replace(field, loading=replace(field.loading, at_a_glance=True))
    load, wanted = field.loading.load, field.fewest_entrants
    for entry in field.entries:
        if wanted > 0 or entry.selector:
            wanted -= sum(not one.reason for one in load(entry))
    if wanted > 0 or (field.opponent_entry and load(field.opponent_entry)[0].reason):
        load_fields([field], lambda _, entries: map(load, entries))


def _named(options: Options, base: Path) -> list[Field]:
    """A field for each game, with the entries that the specs name."""
    if options.rank_by not in RANKINGS:
        raise BadInput(f"--rank-by takes score or pairings, not {quote(options.rank_by)}.")
    if options.adapter and not options.game:
        raise BadInput("--adapter is for one game; name it.")
    games = [find_game(name, base) for name in ([options.game] if options.game else DEFAULT_GAMES)]
    fields = []
    functions = tuple(function for game in games for function in game.asking.functions)
    folder_options = options.folder_options(also=functions)
    for game in set_rules(games, options.rules, base):
        if options.against and len(game.seats) == 1:
            raise BadInput(f"{game.name} is played alone, so it takes no --against.")
        if options.self_play and (options.against or len(game.seats) == 1):
            raise BadInput("--self-play is for a round robin, in which entrants meet each other.")
        max_rounds = game.about.max_rounds
        if options.max_rounds is not None:
            max_rounds = whole_number("--max-rounds", options.max_rounds, 1, MOST_ROUNDS)
        if options.games is not None:
            checked_games(game, options.games)
        contest = options.games, max_rounds
        loading = options.loading(game, base, move_for_move=options.per_move, contest=contest)
        own = loading.folder_options(folder_options)
        fields.append(Field(game, loading, folder_options=own, self_play=options.self_play))
    if options.against:
        found = _in_each(fields, ("", options.against), base)
        if any(len(some) > 1 for some in found):
            raise BadInput(f"--against takes one strategy, but {options.against} is several.")
        pairs = zip(fields, found, strict=True)
        fields = [replace(field, opponent_entry=some[0]) for field, some in pairs if some]
    if not options.strategies:
        return fields
    by_field = zip(*(_in_each(fields, named, base) for named in options.strategies), strict=True)
    return [
        _with_entries(field, [entry for some in found for entry in some])
        for field, found in zip(fields, by_field, strict=True)
    ]


def _with_entries(field: Field, named: list[Entry]) -> Field:
    everyone = told_apart([*named, *filter(None, [field.opponent_entry])])
    opponent = everyone.pop() if field.opponent_entry else None
    return replace(field, entries=distinct(everyone), opponent_entry=opponent)


def _in_each(fields: Sequence[Field], named: Named, base: Path) -> list[list[Entry]]:
    """A spec's entries in each game. It must mean something in at least one."""
    found, errors = [], []
    for field in fields:
        try:
            found.append(entries(field.game, named, base, field.folder_options))
        except WrongGame as error:
            found.append([])
            errors.append(error)
    if len(errors) == len(fields):
        raise max(errors, key=lambda error: "did you mean" in str(error))
    return found


def _default_entries(field: Field) -> list[Entry]:
    specs = field.game.strategies.field()
    found = (entry for spec in specs for entry in entries(field.game, ("", spec)))
    taken = field.opponent_entry and field.opponent_entry.identity
    return [replace(entry, optional=True) for entry in found if entry.identity != taken]


def load_fields(fields: Sequence[Field], load: Loader) -> tuple[list[Field], list[str]]:
    """The fields that can be played, and notes on anything left out of them."""
    loaded, notes = [], []
    for field in fields:
        loading, opponent = field.loading, None
        if field.opponent_entry:
            opponent, *others = loading.of_opponents.load(field.opponent_entry)
            if others:
                raise BadInput(f"--against takes one strategy; name one, such as {opponent.label}.")
        entrants = []
        for entry, some in zip(field.entries, load(field, field.entries), strict=True):
            entrants += some
            if not some:
                notes.append(
                    f"{entry.label} is left out of {field.game.name}: it cannot play these rules."
                )
        entrants = distinct(without_parts(field.entries, entrants))
        if loading.adapter:
            loading.adapter.require_working(entrants)
        if opponent:
            distinct([*entrants, opponent])  # Its label must not be another entrant's.
        loaded.append(field := replace(field, entrants=entrants, opponent=opponent))
        if len(field.game.seats) > 2 and (joined := [k for k in field.everyone if BETWEEN in k]):
            raise BadInput(f"{quote(BETWEEN)} joins the names in a line-up; rename {joined[0]}.")
    playable = [field for field in loaded if not field.shortage()]
    _advise(playable or loaded, can_play=bool(playable))
    if not playable:
        raise BadInput(max(loaded, key=lambda field: len(_meant_for(field))).shortage())
    notes += [field.shortage() for field in loaded if field.shortage() and _meant_for(field)]
    placed = {label for field in playable for label in _meant_for(field)}
    playing = {one.entry_label for field in playable for one in field.entrants if one.player}
    return [_without_strays(field, placed, playing) for field in playable], notes


def _advise(fields: Sequence[Field], can_play: bool) -> None:
    """On what is wrong with a class as a whole."""
    if alike := read_alike(label for field in fields for label in field.everyone):
        warnings.warn(
            f"pandas and spreadsheets may read the labels {listed(alike)} as one value; rename "
            'them, or use greedy_sim.read_results, or read_csv with dtype={"strategy": str}.',
            stacklevel=1,
        )
    field, entrants = fields[0], [one for field in fields for one in field.entrants]
    if not field.loading.adapter and (own := course_function(field.game, field.entries, entrants)):
        if not can_play:
            raise own.error()
        warnings.warn(own.hint, stacklevel=1)


def _meant_for(field: Field) -> set[str]:
    """The entries that were written for its game, and not for another in the run."""
    return {one.entry_label for one in field.entrants if not one.for_another_game}


def _without_strays(field: Field, placed: set[str], playing: set[str]) -> Field:
    """With no GAME, a file needs a strategy for only one of the games."""
    stay = [e for e in field.entrants if not (e.for_another_game and e.entry_label in placed)]
    stay = [one for one in stay if not (one.may_be_elsewhere and one.entry_label in playing)]
    return replace(field, entrants=stay)
