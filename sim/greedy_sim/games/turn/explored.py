"""Keeping a game's graph, so that it is explored once in a run and only if it is needed."""

import hashlib
import pickle
import threading
from typing import Any

from greedy_sim.games.turn.exploring import explore
from greedy_sim.games.turn.graph import Graph
from greedy_sim.games.turn.options import fields
from greedy_sim.games.turn.protocol import TurnGame

_KEPT = 2
_graphs: dict[object, "Explored"] = {}
_lock = threading.RLock()


class Explored:
    def __init__(self, graph: Graph | None, packed: bytes = b"") -> None:
        self.graph, self._packed = graph, packed
        self.extras: dict[str, Any] = {}
        """What else is worth keeping for as long as the graph, such as its solution."""

    def packed(self) -> bytes:
        """Made once, as it travels with every task. A worker that has the graph ignores it."""
        import cloudpickle

        with _lock:
            self._packed = self._packed or cloudpickle.dumps(self.graph)
        return self._packed


def key_of(rules: TurnGame) -> object:
    """Rules need not be hashable. Without fields, equal ones may still differ in attributes."""
    settings = {field.name: getattr(rules, field.name) for field in fields(type(rules))}
    return type(rules), hashlib.sha256(repr(settings or vars(rules)).encode()).digest()


def known(rules: TurnGame) -> Explored | None:
    return _graphs.get(key_of(rules))


def explored(rules: TurnGame, packed: bytes = b"") -> Explored:
    """`packed` is the graph from a process that has explored these rules already."""
    with _lock:
        if not (found := _graphs.pop(key := key_of(rules), None)):
            while len(_graphs) >= _KEPT:
                del _graphs[next(iter(_graphs))]
            found = Explored(pickle.loads(packed) if packed else explore(rules), packed)
        _graphs[key] = found
    return found


def forget() -> None:
    _graphs.clear()


def graph_of(rules: TurnGame) -> Graph:
    """For callers that know the game to be within the limits."""
    graph = explored(rules).graph
    assert graph
    return graph
