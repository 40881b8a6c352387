"""Writing a strategy out as a table, where that is safe.

It is asked about every combination of the facts that it names, so chance or memory in any position
has its moment to show. Then it is asked again in another order, for whatever left no trace.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from greedy_sim.core.arrays import Array
from greedy_sim.core.asking import Fact
from greedy_sim.core.game import Game
from greedy_sim.core.player import STATIONARY_RULE, Player
from greedy_sim.core.seeds import generator
from greedy_sim.core.strategy import Sweep, Table, View, rows_of
from greedy_sim.entries.answers import Answers
from greedy_sim.errors import NotStationary, OverBudget, StrategyError, Unshown, listed, quote
from greedy_sim.files import progress

_LEAST_DOUBTED_ANSWERS = 1_000
_OF_ANY_VIEW = "position", "moves", "menu"  # Whatever a game calls them.


def tabulate(
    game: Game, player: Player, move_for_move: bool = False, kept: Answers | None = None
) -> Table:
    """For a player that has been started. NotStationary, with the reason, if it has no table."""
    listed_facts, facts = game.asking.facts, player.named_facts()
    allowed = {
        name
        for name in (*listed_facts, *_OF_ANY_VIEW)
        if listed_facts.get(name, Fact()).in_position
    }
    if beyond := sorted(facts.difference(allowed)):
        raise NotStationary("it predicts" if beyond == ["rng"] else f"it asks for {beyond[0]}")
    sweep = partial(game.exact.sweep, facts, move_for_move)
    while True:  # A class shows what it needs by reading it.
        try:
            if player.declared_stationary:
                return _held_to_its_word(game, sweep(), player, facts, kept)
            return _swept(sweep(), player, facts, kept)
        except Unshown as fact:
            if player.declared_stationary and str(fact) in ("games", "rng"):
                raise StrategyError(f"reads view.{fact}, but {STATIONARY_RULE}") from None
            if str(fact) not in allowed:
                raise NotStationary(f"it reads view.{fact}") from None
            facts.add(str(fact))
        except StrategyError as error:
            if player.declared_stationary:
                raise
            # A strategy with memory or chance gets no table, so it is not blamed for failing in
            # a sweep, whose order of questions no game has, or for being slow at one.
            _require_none(player.sign_of_memory())
            if isinstance(error, OverBudget):
                _require_none(player.why_not_stationary() or _doubt_afresh(sweep(), player, facts))
            raise


def _doubt_afresh(sweep: Sweep, player: Player, facts: set[str]) -> str:
    """From one position, as a process that was stopped in its first part has told us nothing."""
    player.expect("tabulating it", 1)
    view = sweep.view(0)
    with suppress(StrategyError, Unshown):
        player.ask_about(rows_of(view, np.array([len(view) // 2])), facts)
        return player.why_not_stationary()
    return ""


def _swept(sweep: Sweep, player: Player, facts: set[str], kept: Answers | None) -> Table:
    player.expect("tabulating it", 2 * sweep.size)
    checksums: list[int] = []
    with progress.task("tabulating", 2 * sweep.parts) as task:

        def answers() -> Iterator[Array]:
            for answer in sweep.answers(lambda view: player.ask_about(view, facts)):
                _require_none(player.sign_of_memory())
                checksums.append(_checksum(answer))
                task.done, task.total = task.done + 1, 2 * sweep.parts
                yield answer

        table = kept.note(sweep, facts, answers()) if kept else sweep.table(answers())
        _require_none(player.why_not_stationary())
        for part, _, again in _asked_again(sweep, player, facts):
            if _checksum(again) != checksums[part]:
                raise NotStationary("it gives different answers in the same position")
            task.done += 1
    _require_none(player.why_not_stationary())
    return table


def _held_to_its_word(
    game: Game, sweep: Sweep, player: Player, facts: set[str], kept: Answers | None
) -> Table:
    """Only its answers count. Where it shows chance or memory, two of each are too few."""
    player.expect("tabulating it", 2 * sweep.size)
    with progress.task("tabulating"):
        first = list(sweep.answers(lambda view: player.ask_about(view, facts)))
        rounds = (
            -(-_LEAST_DOUBTED_ANSWERS // max(sweep.size, 1)) if player.why_not_stationary() else 1
        )
        for _ in range(rounds):
            for part, view, again in _asked_again(sweep, player, facts):
                for row, *_ in (
                    np.argwhere(again != first[part]) if again.ndim == first[part].ndim else [[0]]
                ):
                    answers = [_told(game, view, one, row) for one in (first[part], again)]
                    both = f"answered both {listed(answers)} at {game.asking.position(view, row)}"
                    raise StrategyError(f"{both}, but {STATIONARY_RULE}", player.label)
    return kept.note(sweep, facts, first) if kept else sweep.table(first)


def _told(game: Game, view: View, answer: Array, row: int) -> str:
    if answer.dtype.kind == "f":
        return quote(answer[row].tolist())
    return quote(game.asking.move_names(view, answer)[row])


def _asked_again(
    sweep: Sweep, player: Player, facts: set[str]
) -> Iterator[tuple[int, View, Array]]:
    """Each part with its view and its answers, which were asked for in another order."""
    shuffler = generator()
    for part in reversed(range(sweep.parts)):
        view = sweep.view(part)
        # A shuffle costs little beside a user's code, but more than an installed strategy.
        order = shuffler.permutation(len(view)) if player.hosted else slice(None, None, -1)
        shuffled = player.ask_about(rows_of(view, order), facts)
        (again := np.empty_like(shuffled))[order] = shuffled
        yield part, view, again


def _require_none(doubt: str) -> None:
    if doubt:
        raise NotStationary(doubt)


def _checksum(answer: Array) -> int:
    return zlib.crc32(np.ascontiguousarray(answer).data)
