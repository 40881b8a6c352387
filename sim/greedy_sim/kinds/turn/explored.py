"""A game's positions under one set of rules. A run makes one of these, and passes it on."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.sending import SentOnce
from greedy_sim.core.strategy import view_of
from greedy_sim.core.values import fields_of
from greedy_sim.errors import BadInput, quote
from greedy_sim.kinds.calls import Caller, guarded, scoring_of, slip
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.options import MOST_POSITIONS
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.steadiness import Watch
from greedy_sim.kinds.turn.exploring import Walk
from greedy_sim.kinds.turn.sampling import Sampled, random_games, surely_has_more
from greedy_sim.kinds.turn.view import TurnView, name_of_the_whole, parts_of
from greedy_sim.solvers.graph import Graph, Menus, objects

if TYPE_CHECKING:
    from greedy_sim.solvers.layers import Layers

OUTCOMES_A_POSITION = 20
"""Times the limit on positions, or the usual limit if that is more, gives the limit on outcomes."""
_BEFORE_SAMPLING = 300_000  # Outcomes. A smaller game is explored sooner than it is sized up.
_SAMPLED_GAMES, _SAMPLED_MOVES = 2, 2_000
_TRIAL_GAMES, _TRIAL_MOVES = 20, 10_000
_LOCAL = ("watch", "layers", "numbering", "_walk", "replies")


class Explored(SentOnce):
    """Nothing is explored until it is needed, and then no further than it is needed."""

    caller_class, walk_class = Caller, Walk
    kernels: tuple[str, ...] = ("greedy_sim.core.kernel",)
    whole = "position"
    """What its author calls the thing that a mover sees."""
    ours: tuple[str, ...] = ()
    """The facts that a view has besides."""
    still_works = (
        "Plain tournaments, `play` and the strategy `search` work at any size, and `tournament "
        "--exact` needs only the positions that its strategies reach."
    )

    def __init__(
        self,
        rules: Any,
        most_positions: int | None = None,
        afresh: Callable[[], TurnGame] | None = None,
    ) -> None:
        super().__init__()
        self.rules, self.caller, self._afresh = rules, self.caller_class(rules), afresh
        self.most_positions = most_positions or MOST_POSITIONS
        self.most_outcomes = OUTCOMES_A_POSITION * max(self.most_positions, MOST_POSITIONS)
        self.known: Graph | None = None
        """The graph, if exploring has come to its end."""
        self.optimal: Any = None
        """Its solution, once there is one."""
        self._most_expected, self._limit_reached = 0.0, ""

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: value for name, value in vars(self).items() if name not in _LOCAL}
        return kept | {"optimal": None, "_afresh": None}

    @cached_property
    def watch(self) -> Watch:
        return Watch(self.caller, self._afresh)

    @cached_property
    def sample(self) -> list[Sampled]:
        watch = self.watch
        watch.check(self.caller.first_position())
        games = list(islice(random_games(self.caller, _SAMPLED_MOVES), _SAMPLED_GAMES))
        watch.review([position for game in games for position in game.positions])
        return games

    @cached_property
    def scoring(self) -> Scoring:
        if self.caller.pays_points is None and not self._ends_in_play():
            self.found()
        return scoring_of(self.rules) if self.caller.pays_points else Scoring.WINS

    @property
    def if_endless(self) -> float:
        """What a game that never ends pays at its end."""
        is_shared = self.rules.players > 1 and not self.scoring.in_points
        return 1 / self.rules.players if is_shared else 0.0

    @cached_property
    def _walk(self) -> Walk:
        return self.walk_class(self.caller, self.watch)

    def _explore(self, until: Callable[[Walk], bool], positions: int) -> None:
        """Also no further than the limits, nor if it surely has more than so many positions."""
        self._limit_reached = self._limit_reached or self._limit_passed(*self.least_size[:2])
        if self.known or self._limit_reached:
            return
        walk = self._walk
        walk.limits = self.most_positions, self.most_outcomes
        walk.go_on(
            lambda: until(walk) or self._note_limit(walk) or walk.outcomes > _BEFORE_SAMPLING
        )
        if walk.waiting and not until(walk) and not self._limit_reached:
            if not surely_has_more(self.caller, min(positions, self.most_positions)):
                walk.go_on(lambda: until(walk) or self._note_limit(walk))
            elif positions >= self.most_positions:
                self._limit_reached = f"{self.most_positions:,} positions"
        if self._note_limit(walk) or not walk.waiting:
            if not walk.endings and not (walk.waiting and self._ends_in_play()):
                found = "that was tried" if walk.waiting else "that can be reached"
                problem = f"never ends the game in any position {found}; give WIN, LOSS, DRAW, "
                raise slip(self.rules, "outcomes", problem + "Winners or Points")
            if not self._limit_reached:
                self._keep(walk)
            self._most_expected = walk.most_expected
            del self._walk
            self.changed()

    def _keep(self, walk: Walk) -> None:
        self.known = walk.graph()

    def _note_limit(self, walk: Walk) -> bool:
        self._limit_reached = self._limit_reached or self.limit_passed_by(walk)
        return bool(self._limit_reached)

    def limit_passed_by(self, walk: Walk) -> str:
        return self._limit_passed(len(walk.positions), walk.outcomes)

    def _limit_passed(self, positions: float, outcomes: float) -> str:
        if positions > self.most_positions:
            return f"{self.most_positions:,} positions"
        return f"{self.most_outcomes:,} outcomes" if outcomes > self.most_outcomes else ""

    @cached_property
    def least_size(self) -> tuple[float, ...]:
        """In positions, outcomes, and perhaps the moves of all its sights."""
        size = guarded(self.rules.least_size) if hasattr(self.rules, "least_size") else (0, 0)
        try:
            positions, outcomes, *more = map(float, size)
        except (TypeError, ValueError, OverflowError):
            problem = f"returned {quote(size)}; give two numbers, of positions and of outcomes"
            raise slip(self.rules, "least_size", problem) from None
        return positions, outcomes, *more

    def _ends_in_play(self) -> bool:
        games = islice(random_games(self.caller, _TRIAL_MOVES), _TRIAL_GAMES)
        self.watch.check(self.caller.first_position())
        return any(game.ended for game in games)

    def is_cheap(self, outcomes: float) -> bool:
        """Whether it can be explored in about so many outcomes, whatever was explored before."""
        if self.least_size[1] > outcomes:
            return False
        self._explore(lambda walk: walk.most_expected > outcomes, self.most_positions)
        return bool(self.known) and self._most_expected <= outcomes

    def has_at_most(self, positions: int, outcomes: int) -> bool:
        self._explore(lambda w: len(w.positions) > positions or w.outcomes > outcomes, positions)
        graph = self.known
        return bool(graph and len(graph) <= positions and graph.first_outcome[-2] <= outcomes)

    def found(self) -> Graph | None:
        """None if the game is past the limits."""
        self._explore(lambda walk: False, self.most_positions)
        return self.known

    @property
    def graph(self) -> Graph:
        if not (graph := self.found()):
            raise self.too_large(f"this game, as it has more than {self._limit_reached}")
        return graph

    def too_large(self, what: str) -> BadInput:
        return BadInput(
            f"Exact answers are not available for {what}. Raise --max-positions, or try smaller "
            f"rules. {self.still_works}"
        )

    # Where strategies choose

    @property
    def menus(self) -> Menus:
        return self.graph

    def view_at(self, at: Ints, **more: Any) -> TurnView:
        position, moves = self.menus.positions[at], self.menus.moves_at(at)
        return view_of(TurnView, rules=self.rules, position=position, moves=moves, at=at, **more)

    def view_of(self, sights: Array, moves: Array, seat: int, /, **more: Any) -> TurnView:
        """Nothing need be explored for it."""
        return view_of(TurnView, rules=self.rules, position=sights, moves=moves, **more)

    def first_view(self, **more: Any) -> TurnView:
        seat = self.caller.movers(start := self.caller.first_position(), 0)[0]
        sight = self.caller.sees(start, seat)
        return self.view_of(objects([sight]), objects([self.caller.moves(sight)]), seat, **more)

    def to_move(self, seat: int, at: Ints, mover: Ints) -> tuple[Ints, Ints, Ints | int]:
        """The rows in which the seat moves, where it chooses in each, and how many of the graph's
        choices lie between two of its moves."""
        (rows,) = (mover == seat).nonzero()
        return rows, at.take(rows), 1

    @property
    def has_turns(self) -> bool:
        """Otherwise the length of a game is counted in moves."""
        return bool(self.rules.players > 1)

    def facts_that_differ(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those that tell positions apart, and then all those that follow from a position."""
        start = self.first_view().position[0]
        own = fields_of(start) or (name_of_the_whole(start, self.whole),)
        return (*own, *self.ours), (*own, *self.ours, *parts_of(start))

    def keys_of(self, view: TurnView) -> list[Any]:
        """What tells its rows apart."""
        return list(view.position.tolist())

    @cached_property
    def numbering(self) -> Numbering:
        numbering = Numbering()
        numbering.add(self.keys_of(self.view_at(np.arange(len(self.menus)))))
        return numbering

    def numbers_of(self, view: TurnView) -> Ints:
        at = vars(view).get("at")
        return np.array(self.numbering.find(self.keys_of(view))) if at is None else np.asarray(at)

    def picks(self, tables: Sequence[Any]) -> list[Any]:
        """For each layer, from a table for each seat. None may make any move."""
        return [table.picks() if table else self.layers.any_choice() for table in tables]

    def tally(self, tables: Sequence[Any]) -> Tally:
        """Of a game between these, exactly."""
        return self.layers.tally(self.picks(tables))

    @property
    def is_zero_sum(self) -> bool:
        """Whether each move's points add up to nothing. A game for wins counts as such."""
        points = self.graph.payments
        return points is None or abs(points.sum(axis=1)).max() <= 1e-12 * abs(points).max()

    @cached_property
    def both_can_gain(self) -> bool:
        """In a game for two: whether the way that they play can change their points together."""
        from greedy_sim.solvers.turn_play import BestPlay

        if self.rules.players != 2 or self.is_zero_sum:
            return False
        layers = self.layers
        most, less = (BestPlay(layers, np.full(2, n), [1] * layers.players) for n in (1.0, -1.0))
        totals = [float(one.worths_of(layers.deal, 0)[0]) for one in (most, less)]
        return not abs(sum(totals)) <= 1_000 * most.tie

    def met_by(self, chances: Floats) -> Bools:
        """Where one who makes each choice with these chances can come to move, against anyone."""
        return self.layers.positions_met(self.layers.picks(chances))

    @property
    def must_end(self) -> bool:
        """Whether it has been explored, and no position can come round again."""
        return bool(self.known) and not self._has_circles

    @cached_property
    def _has_circles(self) -> bool:
        return self.layers.has_circles()

    @cached_property
    def layers(self) -> "Layers":
        return self.layers_of(self.graph)

    def layers_of(self, graph: Graph) -> "Layers":
        from greedy_sim.solvers.layers import Layers

        return Layers(graph, self.rules.players, self.if_endless, self.scoring.sign)
