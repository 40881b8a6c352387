"""The strategies that play any `TurnGame`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.asking import Asking
from greedy_sim.core.game import Roster
from greedy_sim.core.parameters import parameters_of
from greedy_sim.core.strategy import Mover
from greedy_sim.errors import BadInput, choices
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.search import TreeSearch, checked_rollouts
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.kinds.turn.view import TurnView, even_mixes

_MOVES_LISTED = 30


class TurnRandom(TurnTable):
    """Makes any legal move, all alike."""

    needs_every_position = False

    def __init__(self) -> None:
        pass

    def meet(self, explored: Explored) -> None:
        self.explored, self.rules = explored, explored.rules

    def move(self, view: TurnView) -> Ints:
        return view.rng.integers([len(moves) for moves in view.moves])

    def mixes(self, view: TurnView) -> Floats:
        return even_mixes(view)

    def places_at(self, at: Ints, rng: np.random.Generator, draw: Any = None) -> Array:
        return np.asarray(rng.random(len(at)) * self.explored.menus.move_counts.take(at), np.int32)

    def all_chances(self) -> Floats:
        counts = self.explored.menus.move_counts
        return np.asarray(1 / counts.repeat(counts))

    def picks(self) -> Any:
        return self.explored.layers.any_choice()

    def behaviour(self) -> str:
        return "random"


class Always(Mover):
    """Makes this move wherever it is legal, and elsewhere the first legal move."""

    explored_class = Explored

    def __init__(self, move: Any) -> None:
        self._wanted = str(move)

    @classmethod
    def ranges_to_tune(cls, rules: TurnGame) -> dict[str, list[Any]]:
        """The opening moves that a spec can spell as they are."""
        moves = cls.explored_class(rules).first_view().moves[0]
        plain = [move for move in moves if re.fullmatch(r"[\w -]+", str(move))]
        return {"move": [*map(str, plain)]} if plain else {}

    def meet(self, explored: Explored) -> None:
        if explored.known:
            self._require_among(explored.menus.move_lists)

    def _require_among(self, lists: Iterable[Iterable[Any]]) -> None:
        names = {str(move): loosely(move) for moves in lists for move in moves}
        if loosely(self._wanted) not in names.values():
            offered = choices(self._wanted, list(names)[:_MOVES_LISTED])
            raise BadInput(f"that is never a legal move; {offered}")

    def move(self, view: TurnView) -> Ints:
        lists = {id(moves): moves for moves in view.moves}
        places = {key: place_of(self._wanted, moves) for key, moves in lists.items()}
        return np.array([places[id(moves)] for moves in view.moves])


@lru_cache(maxsize=4096)
def _loosely(text: str) -> str:
    return re.sub(r"""[\s'"()\[\]]|,(?=\))|(?<=\d)\.0\b""", "", text).casefold()


def loosely(move: Any) -> str:
    """A move as a person might type it: without case, spaces, quotes or brackets."""
    return _loosely(str(move))


def place_of(wanted: str, moves: tuple[Any, ...]) -> int:
    exact = [place for place, move in enumerate(moves) if str(move) == wanted]
    close = [place for place, move in enumerate(moves) if loosely(move) == loosely(wanted)]
    return [*exact, *close, 0][0]


class TurnOptimal(Mover):
    """Plays perfectly, by solving the game."""

    needs_every_position = True

    def meet(self, explored: Explored) -> None:
        from greedy_sim.kinds.turn.solver import TurnSolver

        self.table = TurnSolver(explored).solve().table

    def move(self, view: TurnView) -> Ints:
        return np.asarray(self.table.move(view))


class Search(Mover):
    """Looks ahead by playing ROLLOUTS random games for each move that it makes."""

    def __init__(self, rollouts: int | None = None) -> None:
        self.rollouts = checked_rollouts(rollouts)

    def meet(self, explored: Explored) -> None:
        length = fmean(len(game.positions) for game in explored.sample)
        self._tree = TreeSearch(explored.caller, explored.scoring, length, self.rollouts)
        self.usual_games = self._tree.usual_games

    def move(self, view: TurnView) -> Ints:
        seeds = view.rng.integers(2**62, size=len(view)).tolist()
        return np.array(list(map(self._tree.best_place, view.position, seeds)))


STRATEGIES = {"random": TurnRandom, "always": Always, "optimal": TurnOptimal, "search": Search}


def authors_roster(
    author: Any,
    asking: Asking,
    explored: Any,
    any_game: Mapping[str, Callable[..., Any]],
    opponent: Callable[[], str],
) -> Roster:
    """With the strategies that play any game of its kind, and those that its author wrote."""
    ready = [
        name
        for name, maker in author.strategies.items()
        if all(p.default is not None or p.name in asking.facts for p in parameters_of(maker))
    ]

    def field() -> list[str]:
        return list(dict.fromkeys(["random", *ready, opponent()]))

    return Roster(field, opponent, {**any_game, **author.strategies}, ready, explored=explored)


def always_specs(move_lists: Iterable[Sequence[Any]], most: int) -> list[str]:
    """`always` with some of the moves, from all through those that a spec can spell."""
    moves = list(dict.fromkeys(move for moves in move_lists if len(moves) > 1 for move in moves))
    specs = [
        f"always:({loosely(move)})" if "," in str(move) else f"always:{move}"
        for move in moves[:: -(-len(moves) // most) or 1]
    ]
    return [spec for spec in specs if spec.isprintable() and "=" not in spec and ".." not in spec]
