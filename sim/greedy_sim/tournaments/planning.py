"""From a loaded field and the run's options to a schedule."""

import copy
import hashlib
from collections import defaultdict
from collections.abc import Collection

from greedy_sim.core.match import Conditions
from greedy_sim.entries.entry import Entry
from greedy_sim.tournaments.blocks import Member
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.logs import Logs
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.versions import versions


def schedule_for(
    field: Field, options: Options, logs: Logs, failed: Collection[str] = ()
) -> Schedule:
    """The games to play among the entrants that loaded, less any that have since `failed`."""
    members = {
        label: Member(one.player, label, one.calls_a_game, _digest(one.digest, *one.used.items()))
        for label, one in field.everyone.items()
        if one.player and label not in failed
    }
    _match_twins(members)
    max_rounds = int(options.max_rounds or field.game.about.max_rounds)
    return Schedule(
        field.game,
        members,
        [one.label for one in field.entrants if one.label in members],
        field.opponent.label if field.opponent else None,
        options.seed or 0,
        Conditions(max_rounds, options.max_rounds is None, options.per_game),
        options.games,
        options.exact,
        logs,
        _setting(field),
        field.self_play,
    )


def _setting(field: Field) -> str:
    code, adapter, loading = field.game.about.code, field.loading.adapter, field.loading
    return _digest(
        *versions().items(),
        *([code.source.digest, *code.used.items()] if code else []),
        adapter and adapter.source.digest,
        loading.limits,
        loading.stationary,
    )


def table_key(field: Field, entry: Entry) -> str:
    """A digest of all that decides an entry's table, but for the files that it goes on to use."""
    game, loading = field.game, field.loading
    hides = sorted(entry.source.hides) if entry.source else []
    return _digest(
        (game.name, game.about.rules, game.ready().is_explored, loading.move_for_move),
        (entry.label, entry.digest, entry.selector, entry.renamed, bool(entry.file), hides),
        _setting(field),
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(sorted(map(ascii, parts))).encode()).hexdigest()


def _match_twins(members: dict[str, Member]) -> None:
    """Twins share a table and their seeds, so that they tie in simulated pairings too."""
    first: dict[str, Member] = {}
    for label, member in members.items():
        if member.player.table:
            behaviour = member.player.table.behaviour()
            player = copy.copy(first.setdefault(behaviour, member).player)
            player.label = label
            members[label] = member._replace(player=player, seed_name=behaviour)


def twins_in(schedule: Schedule) -> list[list[str]]:
    """The groups of labels that behave identically."""
    groups = defaultdict(list)
    for label, member in schedule.members.items():
        groups[member.seed_name].append(label)
    return [labels for labels in groups.values() if len(labels) > 1]
