"""Writing a strategy out as a table, where that is safe.

It is asked about every combination of the facts that it names, so chance or memory in any position
has its moment to show. Then it is asked again in another order, for whatever left no trace.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.game import Game
from greedy_sim.core.player import Player
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import Table, rows_of
from greedy_sim.core.sweep import Sweep
from greedy_sim.errors import NotStationary, OverBudget, StrategyError, Unshown
from greedy_sim.files import progress


def tabulate(game: Game, player: Player, move_for_move: bool = False) -> Table:
    """For a player that has been started. NotStationary, with the reason, if it has no table."""
    facts, allowed = player.named_facts(), game.position_facts(move_for_move)
    if beyond := sorted(facts.difference(allowed)):
        raise NotStationary("it predicts" if beyond == ["rng"] else f"it asks for {beyond[0]}")
    while True:  # A class shows what it needs by reading it.
        try:
            return _swept(game.sweep(facts), player, facts)
        except Unshown as fact:
            if str(fact) not in allowed:
                raise NotStationary(f"it reads view.{fact}") from None
            facts.add(str(fact))
        except StrategyError as error:
            # Memory that a sweep leaves behind is like no game's, so it cannot be blamed. Nor
            # can the time for a table that there will not be.
            _require_none(player.memory())
            if isinstance(error, OverBudget):
                _require_none(player.doubt() or _doubt_afresh(game.sweep(facts), player, facts))
            raise


def _doubt_afresh(sweep: Sweep, player: Player, facts: set[str]) -> str:
    """From one position, as a process that was stopped in its first part has told us nothing."""
    player.expect("tabulating it", 1)
    view = sweep.view(0)
    with suppress(StrategyError, Unshown):
        player.ask_about(rows_of(view, np.array([len(view) // 2])), facts)
        return player.doubt()
    return ""


def _swept(sweep: Sweep, player: Player, facts: set[str]) -> Table:
    player.expect("tabulating it", 2 * sweep.size)
    checksums: list[int] = []
    with progress.task("tabulating", 2 * sweep.parts) as task:

        def answers() -> Iterator[Array]:
            for part in range(sweep.parts):
                answer = player.ask_about(sweep.view(part), facts)
                _require_none(player.memory())
                checksums.append(_checksum(answer))
                task.done += 1
                yield answer

        table = sweep.table(answers())
        _require_none(player.doubt())
        shuffler = generator()
        for part in reversed(range(sweep.parts)):
            view = sweep.view(part)
            # A shuffle costs little beside a user's code, but more than an installed strategy.
            order = shuffler.permutation(len(view)) if player.hosted else slice(None, None, -1)
            shuffled = player.ask_about(rows_of(view, order), facts)
            (again := np.empty_like(shuffled))[order] = shuffled
            if _checksum(again) != checksums[part]:
                raise NotStationary("it gives different answers in the same position")
            task.done += 1
    _require_none(player.doubt())
    return table


def _require_none(doubt: str) -> None:
    if doubt:
        raise NotStationary(doubt)


def _checksum(answer: Array) -> int:
    return zlib.crc32(np.ascontiguousarray(answer).data)
