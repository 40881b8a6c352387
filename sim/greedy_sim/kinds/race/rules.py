"""A `RaceGame` under one set of options, spelled out as a `TurnGame`.

So `search`, `make_env` and a policy's rows need to know nothing of races.
"""

import copy
import math
from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.rules import head_start
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.sending import SentOnce
from greedy_sim.core.strategy import view_of
from greedy_sim.core.values import fields_of, identity
from greedy_sim.errors import BadInput, quote, whole_number
from greedy_sim.kinds.calls import Caller, guarded, slip
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.numbering import Numbering
from greedy_sim.kinds.options import fields
from greedy_sim.kinds.protocol import WIN, Chance, NextPlayer, TurnGame, Winners
from greedy_sim.kinds.race.exploring import RaceCaller, States
from greedy_sim.kinds.race.options import OPTIONS, opening_and_ending
from greedy_sim.kinds.race.view import RaceView
from greedy_sim.kinds.steadiness import Trust, Watch
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.solvers.graph import objects
from greedy_sim.solvers.race.course import Course
from greedy_sim.solvers.race.turn import BANK, BUST, WIPE

FACTS = ("score", "opponent", "opponents", "pot", "last_turn", "seat", "turn")
_HIGHEST_TARGET, MOST_STEPS = 10**9, 10_000


class Track(SentOnce):
    """What exploring the turn finds."""

    def __init__(self, race: "Race") -> None:
        super().__init__()
        game: Any = race.game
        self.states = States(game, race.watch_over)
        self.unit = unit = math.gcd(self.states.common_gain(), *race.head_start) or 1
        target, opening = -(-race.target // unit), -(-race.opening // unit)
        if target > MOST_STEPS:
            raise BadInput(
                f"With gains in steps of {unit:,}, --target goes up to {unit * MOST_STEPS:,}."
            )
        starts = tuple(score // unit for score in race.starting_scores)
        self.course = Course(self.states.turn(unit), target, opening, race.ending, starts)
        if not self.course.can_score():
            least = f"the opening of {race.opening:,}" if opening else "any points"
            raise slip(
                game,
                "outcomes",
                f"can never score, as no turn can bank {least}; give a Gain and then BANK",
            )
        self.optimal: Any = None
        """Its solution, once there is one."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"optimal": None}


class Race(TurnGame):
    view_class = RaceView
    counts_flips = False
    """Whether `flips` is one of its facts. Every move that goes on must then gain something."""

    def __init__(
        self, game: Any, options: Mapping[str, Any] | None = None, file: GameFile | None = None
    ) -> None:
        given = {name: getattr(game, name) for name in OPTIONS} | dict(options or {})
        self.target = whole_number("--target", given["target"], 1, _HIGHEST_TARGET)
        self.players = whole_number("--players", given["players"], 2, 8)
        self.head_start = head_start(given["head_start"], self.players, self.target)
        self.opening, self.ending = opening_and_ending(
            given["opening"], given["ending"], self.target
        )
        self.game, self._file = self.given_to(copy.copy(game)), file
        self._head = (
            "score",
            "opponent" + ("s" if self.players > 2 else ""),
            "pot",
            *(["seat"] if self.ending == "round" else []),
        )
        self.first_turn = RaceCaller(self.game).first_position()
        for name in set(fields_of(self.first_turn)).intersection(FACTS):
            raise slip(
                game,
                "start",
                f"gave a turn with a field called {name}; "
                f"rename it or leave it out, as {name} is kept for you",
            )

    def given_to(self, game: Any) -> Any:
        """The game, whose own methods can then read the options."""
        own = {field.name for field in fields(type(game))}
        vars(game).update({name: getattr(self, name) for name in OPTIONS.keys() - own})
        return game

    def __getstate__(self) -> dict[str, Any]:
        return {k: value for k, value in vars(self).items() if k != "move_lists"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.given_to(self.game)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @cached_property
    def track(self) -> Track:
        return Track(self)

    def watch_over(self, caller: Caller) -> Watch:
        file = self._file
        return Watch(caller, (lambda: self.given_to(file.afresh(self.game))) if file else None)

    @property
    def starting_scores(self) -> tuple[int, ...]:
        return self.head_start or (0,) * self.players

    @property
    def rules(self) -> Any:
        """As strategies are given them."""
        return self

    @property
    def why_unsolvable(self) -> str:
        return self.track.course.why_unsolvable

    def ranges_to_tune(self) -> Any:
        return self.game.ranges_to_tune() if hasattr(self.game, "ranges_to_tune") else {}

    # Positions

    def position(self, score: int, others: tuple[int, ...], pot: int, seat: int, node: int) -> Any:
        values = score, others if self.players > 2 else others[0], pot, seat
        return position(self._head, values[: len(self._head)], self.track.states.turns[node])

    def parts(self, whole: Any) -> tuple[int, tuple[int, ...], int, int, int]:
        """The arguments of `position`. The seat is 0 unless the ending needs it."""
        if (node := self.track.states.number(whole._turn)) is None:
            raise BadInput(f"No turn reaches {quote(whole._turn)}.")
        others = whole[1] if self.players > 2 else (whole[1],)
        return whole[0], others, whole[2], whole[3] if self.ending == "round" else 0, node

    def is_barren(self, score: Any, pot: Any) -> Any:
        """Whether the pot would score nothing. Numbers or arrays."""
        return (pot == 0) | ((score == 0) & (pot < self.opening))

    def view(
        self, score: Ints, others: Ints, pot: Ints, seat: Ints, menu: Ints, **more: Any
    ) -> RaceView:
        """From scores and pots in steps. `others` is (opponent, game)."""
        if (unit := self.track.unit) > 1:
            score, others, pot = unit * score, unit * others, unit * pot
        leader = others[0] if len(others) == 1 else others.max(axis=0)
        scores = {"score": score, "opponent": leader, "opponents": others.T, "pot": pot}
        rest = {"seat": seat, "last_turn": leader >= self.target, "menu": menu}
        return view_of(self.view_class, rules=self.rules, **scores, **rest, **more)

    def view_for_two(
        self, seat: Ints, own: Ints, other: Ints, pot: Ints, node: Ints, **more: Any
    ) -> RaceView:
        """From the solver's steps. Any further opponent has the same score."""
        menu = 2 * node + self.track.course.is_barren(own, pot)
        return self.view(own, np.tile(other, (self.players - 1, 1)), pot, seat, menu, **more)

    def view_at(self, positions: Sequence[Any] | Array) -> RaceView:
        score, others, pot, seat, node = map(
            np.array, zip(*map(self.parts, positions), strict=True)
        )
        menu, unit = 2 * node + self.is_barren(score, pot), self.track.unit
        return self.view(score // unit, others.T // unit, pot // unit, seat, menu)

    def in_steps(self, view: RaceView, by_seat: bool = True) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        """The seat, own score, leader's score, pot and node, as plans take them."""
        points, unit = (view.score, view.opponent, view.pot), self.track.unit
        own, other, pot = (one // unit for one in points) if unit > 1 else points
        return view.seat if by_seat else 0 * own, own, other, pot, view.node

    @cached_property
    def move_lists(self) -> Array:
        """(node, whether the pot is barren): the moves on offer. Equal lists are one object."""
        pairs, lists = (
            zip(self.track.states.moves, self.track.course.turn.places.tolist(), strict=True),
            Numbering(),
        )
        numbers = lists.add(
            [tuple(moves[n] for n in one if n >= 0) for moves, both in pairs for one in both]
        )
        return objects(lists.values)[numbers].reshape(-1, 2)

    # As a TurnGame

    def start_position(self) -> Any:
        return next(self._begun(self.starting_scores, 0))[1]

    def start(self) -> Any:
        begun = list(self._begun(self.starting_scores, 0))
        return Chance(begun) if begun[1:] else begun[0][1]

    def moves(self, position: Any) -> list[Any]:
        score, _, pot, _, node = self.parts(position)
        return list(self.move_lists[node, int(self.is_barren(score, pot))])

    def outcomes(self, position: Any, move: Any) -> Iterator[tuple[float, Any]]:
        (score, others, pot, seat, node), track = self.parts(position), self.track
        moves, ceiling = track.states.moves[node], track.course.ceiling * track.unit or math.inf
        place = (
            moves.index(move)
            if moves.count(move) == 1
            else [*map(identity, moves)].index(identity(move))
        )
        for weight, gain, then in track.states.edges[node][place]:
            if then >= 0 and score + pot + gain < ceiling:
                yield weight, self.position(score, others, pot + gain, seat, then)
                continue
            then = then if then < 0 else BANK if self.ending == "first" else BUST
            banks = then == BANK and not self.is_barren(score, pot + gain)
            total = int(min(score + pot + gain, ceiling)) if banks else score * (then != WIPE)
            for share, outcome in self._passed((total, *others), seat):
                yield weight * share, outcome

    def _begun(self, scores: tuple[int, ...], seat: int) -> Iterator[tuple[float, Any]]:
        starts = self.track.states.starts
        total = sum(weight for weight, _, _ in starts)
        return (
            (weight / total, self.position(scores[0], scores[1:], 0, seat, n))
            for weight, _, n in starts
        )

    def _passed(self, scores: tuple[int, ...], seat: int) -> list[tuple[float, Any]]:
        """`scores` begin with that of the player whose turn is over."""
        best = max(scores)
        from_first = (*scores[-seat:], *scores[:-seat]) if seat else scores
        if best < self.target or not self.track.course.is_over(
            [score // self.track.unit for score in from_first], seat
        ):
            begun = self._begun((*scores[1:], scores[0]), (seat + 1) % self.players)
            return [(share, NextPlayer(one)) for share, one in begun]
        winners = [n for n, score in enumerate(scores) if score == best]
        return [(1.0, WIN if winners == [0] else Winners(*winners))]

    def describe(self, position: Any) -> str:
        score, others, pot, _, node = self.parts(position)
        last = " in the last turn" if max(others) >= self.target else ""
        scores = f"{score} against {', '.join(map(str, others))}{last}, with a pot of {pot}"
        return "; ".join(filter(None, [scores, self.describe_turn(node)]))

    def describe_turn(self, node: int) -> str:
        return str(guarded(self.game.describe, self.track.states.turns[node]))

    def describe_move(self, position: Any, move: Any) -> str:
        return str(guarded(self.game.describe_move, position._turn, move))


class SpelledOut(Explored):
    """Every position of a race, for whatever needs them one by one."""

    watch = Trust()  # The turn was watched as it was explored, and the rest is our own code.
    scoring = Scoring.WINS
    rules: Race

    def has_at_most(self, positions: int, outcomes: int) -> bool:
        is_near = self.rules.track.course.positions < 2 * positions
        return is_near and super().has_at_most(positions, outcomes)


def position(head: tuple[str, ...], values: tuple[Any, ...], turn: Any) -> Any:
    """`values` are for the names in `head`. Only a NamedTuple is spread out."""
    fields = getattr(turn, "_fields", None)
    turn_kind: Any = type(turn) if fields else None
    kind = _kind(head, turn_kind)
    return tuple.__new__(kind, (*values, *turn) if fields else (*values, turn))


@cache
def _kind(head: tuple[str, ...], turn_kind: Any) -> type[tuple[Any, ...]]:
    size = len(head)
    fields = [*head, *(turn_kind._fields if turn_kind else ["turn"])]
    make: Any = namedtuple
    base: Any = make("Position", fields, rename=True)

    class Position(base):  # type: ignore[misc]
        __slots__ = ()

        @property
        def _turn(self) -> Any:
            return tuple.__new__(turn_kind, self[size:]) if turn_kind else self[size]

        def __reduce__(self) -> tuple[Any, ...]:
            return position, (head, self[:size], self._turn)

    # Positions are told apart by the names of their types.
    Position.__qualname__ = f"Position.{turn_kind.__qualname__}" if turn_kind else "Position"
    return Position
