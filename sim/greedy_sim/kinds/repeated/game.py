"""A `RepeatedGame` as the rest of the package sees it, with its facts and two of its strategies."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from greedy_sim.core.arrays import Array, Bools, Floats, Ints
from greedy_sim.core.asking import (
    Asking,
    BatchClass,
    Example,
    Fact,
    checked_mixes,
    drawn,
    history,
    one_each,
    require,
)
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import ORDINALS, About, Exact, Game, Need, Remark, Roster, Setup
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.playing import first_move, first_question
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import NotStationary, listed, plural, quote
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.hidden.game import HiddenExact
from greedy_sim.kinds.options import (
    about_author,
    converted,
    limit_among,
    made,
    options_in,
    values_in,
)
from greedy_sim.kinds.repeated.engine import RepeatedMatch
from greedy_sim.kinds.repeated.explored import RepeatedExplored, RepeatedSweep
from greedy_sim.kinds.repeated.rules import OPTIONS, RepeatedRules
from greedy_sim.kinds.repeated.view import RepeatedStrategy, RepeatedView
from greedy_sim.kinds.turn.any_game import Always, always_specs, authors_roster, place_of
from greedy_sim.kinds.turn.view import authors_asking

if TYPE_CHECKING:
    from greedy_sim.kinds.repeated.solver import RepeatedSolver

_USUAL_OUTCOMES = 2_000_000  # For tables, unless exact answers are wanted.
_ROUNDS_A_PAIRING, _MOST_ALWAYS = 2_000_000, 3
_ROUNDS_REVIEWED = 1_000
_EXAMPLE = Example(
    "their_last, moves",
    "Return one of the moves.",
    "return their_last if their_last in moves else moves[0]  # Copy them. You can do better!",
)


class RepeatedAlways(Always):
    """Makes this move in every round."""

    explored_class: Any = RepeatedExplored

    def meet(self, explored: Any) -> None:
        self._require_among(explored.rules.moves)

    def move(self, view: Any) -> Ints:
        return np.full(len(view), place_of(self._wanted, view.moves))


class RepeatedOptimal(RepeatedStrategy):
    """Plays an equilibrium of one round, in every round, whatever its opponent does."""

    def move(self, view: RepeatedView) -> Floats:
        return np.tile(view.rules.equilibrium[view.seat], (len(view), 1))


@dataclass(eq=False)
class Repeated(Game):
    rules: RepeatedRules
    file: GameFile | None = None
    most_positions: int | None = None
    seats = ORDINALS[:2]

    def __post_init__(self) -> None:
        self.explored = RepeatedExplored(self.rules, self.most_positions)
        self._setup: Setup | None = None

    @property
    def scoring(self) -> Scoring:
        return self.rules.scoring

    @cached_property
    def about(self) -> About:
        rules, author = self.rules, self.rules.game
        ours = {name: replace(one, value=getattr(rules, name)) for name, one in OPTIONS.items()}
        return about_author(
            author,
            {"rounds": ours["rounds"], **options_in(author), **ours},
            [name for name, one in ours.items() if one.quiet and not one.value],
            round_name="rounds",
            max_rounds=rules.rounds,
            code=self.file,
            counted_moves=tuple(tuple(map(str, moves)) for moves in rules.moves),
        )

    @cached_property
    def asking(self) -> Asking:
        facts = {
            "my_last": Fact("your last move as it came out, or None in round 1"),
            "their_last": Fact("your opponent's, likewise"),
            "round": Fact("the number of this round, from 1"),
            "score": Fact("your points so far", in_position=False),
            "opponent": Fact("your opponent's points so far", in_position=False),
            "seat": Fact("0 for the first seat, and 1 for the second"),
            "my_place": Fact("the index of `my_last` in `moves`, or -1"),
            "their_place": Fact("the index of `their_last` in your opponent's moves, or -1"),
        }
        whole = (
            "history",
            history("this game's rounds so far, each as (yours, theirs)", _last_round),
        )
        options = {name: getattr(self.rules, name) for name in OPTIONS}
        logged = "my_last", "their_last", "score", "opponent"
        return replace(
            authors_asking(self.rules.game, facts, whole, logged, _position, options),
            example=_EXAMPLE,
            batch=BatchClass(RepeatedStrategy, _places, _checked),
            chance_given=lambda chances, places: chances[np.arange(len(places)), places],
        )

    @cached_property
    def strategies(self) -> Roster:
        def opponent() -> str:
            return roster.authors[0] if roster.authors else "mind-reader"

        def field() -> list[str]:
            always = always_specs(self.rules.moves, _MOST_ALWAYS)
            learners = (
                [] if self.explored.both_can_gain else ["frequency", "markov:2", "mind-reader"]
            )
            return ["random", *roster.authors, *always, *learners, "optimal"]

        own = {"always": RepeatedAlways, "optimal": RepeatedOptimal}
        roster = authors_roster(self.rules.game, self.asking, self.explored, own, opponent)
        return roster._replace(field=field)

    @cached_property
    def exact(self) -> Exact:
        return RepeatedExact(self)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        given, most = limit_among(options, self.most_positions)
        author, ours = self.rules.game, {k: given.get(k, getattr(self.rules, k)) for k in OPTIONS}
        if own := {name: value for name, value in given.items() if name in values_in(author)}:
            author = made(type(author), values_in(author) | converted(author, own))
        return replace(
            self, rules=RepeatedRules(author, ours) if given else self.rules, most_positions=most
        )

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        if not self._setup:
            rules = self.rules
            has_tables = self.explored.is_cheap(math.inf if need.exact else _USUAL_OUTCOMES)
            length = min(rules.rounds, 1 / (rules.stop_chance or 1e-9))
            games = int(np.clip(float(f"{_ROUNDS_A_PAIRING / length:.0e}"), 100, 100_000))
            swing = float(np.ptp(rules.payoffs) or abs(rules.payoffs).max())
            self._setup = Setup(
                games, min(games // 10, 4_000), 10_000, is_explored=has_tables, largest_swing=swing
            )
        return self._setup

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> RepeatedMatch:
        return RepeatedMatch(self.rules, chance, deal, seats, conditions)

    def encoding(self) -> Encoding:
        return _Moves(self.rules)

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        if question := first_question(self, rng):
            yield Remark(f"At the start {first_move(self.asking, player, question.view)}.")
        # The trial games were against chance, which never keeps to one move as entries often do.
        plain = RepeatedRules(
            self.rules.game, {"rounds": self.rules.rounds, "noise": 0, "stop_chance": 0}
        )
        made = {move: _replies(plain, player, move, rng) for move in plain.moves[1][:_MOST_ALWAYS]}
        for move, replies in made.items():
            counts = listed(
                f"{reply} in {plural(count, 'round')}" for reply, count in replies.most_common(3)
            )
            yield Remark(f"Against always:{move} it plays {counts}.")
        (only, _), *others = sum(made.values(), Counter()).most_common()
        if code and not others and min(self.rules.rounds, *map(len, self.rules.moves)) > 1:
            yield Remark(
                f"It played {only!r} whatever its opponent did. If that is a slip, see what you "
                f"compare: `history` holds pairs, and the moves are {quote(self.rules.moves[1])}.",
                True,
            )


def _replies(
    rules: RepeatedRules, player: Player, move: Any, rng: np.random.Generator
) -> Counter[Any]:
    """Its moves in one game against an opponent who keeps to that move."""
    made, steady = Counter[Any](), np.array([rules.moves[1].index(move)])
    match = RepeatedMatch(rules, rng, Deal(1), [Seat(rng)] * 2, Conditions(_ROUNDS_REVIEWED))
    player.start(1, rng)
    while question := match.question:
        match.step(places := drawn(player.ask(question.view), rng))
        match.step(steady)
        made[rules.moves[0][places[0]]] += 1
    return made


def _last_round(view: RepeatedView) -> Any:
    return (view.my_last.tolist(), view.their_last.tolist()) if view.round[0] > 1 else None


def _position(view: RepeatedView, row: int) -> str:
    last = f" my_last={quote(view.my_last[row])} their_last={quote(view.their_last[row])}"
    return f"seat={view.seat} round={view.round[row]}" + last * bool(view.round[row] > 1)


def _places(strategy: RepeatedStrategy, view: RepeatedView) -> Any:
    """A batch class's answer, with any moves in it turned into their places."""
    answer = strategy.move(view)
    if answer is None or strategy.by_place or np.ndim(answer) > 1:
        return answer
    moves = one_each(
        view, np.asarray(answer), "biufUO", rule := f"its moves are {quote(view.moves)}"
    )
    is_it = np.array([moves == move for move in view.moves])
    require(np.asarray(is_it.any(axis=0)), moves, rule)
    return is_it.argmax(axis=0)


def _checked(view: RepeatedView, answer: Array) -> Array:
    if answer.shape == (len(view), moves := len(view.moves)) and answer.dtype.kind in "biuf":
        return checked_mixes(answer)
    rule = f"a place among its moves is from 0 to {moves - 1}"
    places = one_each(view, answer, "biu", rule).astype(np.intp, copy=False)
    require(places.view(np.uintp) < moves, places, rule)
    return places


class _Moves(Encoding):
    """The actions are the moves of both seats."""

    def __init__(self, rules: RepeatedRules) -> None:
        last = -1, max(map(len, rules.moves)) - 1
        limits = {"round": (1, rules.rounds), "my_place": last, "their_place": last, "seat": (0, 1)}
        actions = list(dict.fromkeys(rules.moves[0] + rules.moves[1]))
        super().__init__(limits, lambda v: [v.round, v.my_place, v.their_place, [v.seat]], actions)

    def legal(self, view: RepeatedView) -> Bools:
        return np.array([move in view.moves for move in self.actions])

    def place(self, view: RepeatedView, action: int) -> Ints:
        return np.array([view.moves.index(self.actions[action])])


class RepeatedExact(HiddenExact):
    game: Any

    def sweep(self, facts: Collection[str], move_for_move: bool = False) -> Any:
        if not self.game.ready().is_explored:
            raise NotStationary(f"{self.game.name} has too many rounds and moves for a table")
        return RepeatedSweep(self.game.explored, facts)

    def solver(self) -> RepeatedSolver:
        from greedy_sim.kinds.repeated.solver import RepeatedSolver

        _ = self.game.explored.graph
        return RepeatedSolver(self.game.explored)
