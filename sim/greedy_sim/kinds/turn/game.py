"""A `TurnGame`, as the rest of the package sees it. Its rules are the author's own object."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from statistics import fmean
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.facts import Facts
from greedy_sim.core.game import ORDINALS, Game
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.parameters import parameters_of, show
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option
from greedy_sim.core.scoreboard import Tally
from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import TooManyPositions, quote, whole_number
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.options import converted, made, turn_options
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.any_game import STRATEGIES, loosely
from greedy_sim.kinds.turn.engine import DirectMatch, GraphMatch
from greedy_sim.kinds.turn.explored import MOST_POSITIONS, Explored
from greedy_sim.kinds.turn.facts import TurnFacts
from greedy_sim.kinds.turn.strategy import TurnAsking
from greedy_sim.kinds.turn.table import TurnSweep
from greedy_sim.kinds.turn.view import TurnView

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.turn.solver import TurnSolver

_MOST_ALWAYS, _FEW_ALWAYS = 10, 3  # In a default field.
_FEWEST_OUTCOMES = 5_000  # What is explored for a run of very few games.
_OUTCOMES_A_STEP = 200  # What each step of a batch costs without tables, however few its games.
_LIMIT = "max_positions"
_HIGHEST_LIMIT = 100_000_000


class Turns(Game):
    rules: TurnGame
    asking: TurnAsking
    batch_games = 50_000
    usual_outcomes = 10_000_000
    """What is explored for a run that names no number of games."""
    explored_class, asking_class = Explored, TurnAsking
    any_game: Mapping[str, Callable[..., Any]] = STRATEGIES
    """The strategies that play any game of the kind."""
    kernels: tuple[str, ...] = ("greedy_sim.core.kernel",)

    def __init__(
        self,
        name: str,
        rules: TurnGame,
        file: GameFile | None = None,
        most_positions: int | None = None,
        is_ours: bool = True,
    ) -> None:
        """The rules are `ours` if we made them from their class, and so can make them again."""
        self._begin(name, rules, file, most_positions)
        self._fields, self._is_ours = turn_options(rules), is_ours
        afresh = (
            partial(file.afresh, rules) if file else partial(made, type(rules), self._set(rules))
        )
        self.explored = self.explored_class(rules, most_positions, afresh if is_ours else None)
        self.asking = self.asking_class(rules, self._first_view().position[0])

    def _begin(
        self, name: str, rules: TurnGame, file: GameFile | None, most_positions: int | None
    ) -> None:
        super().__init__(name, rules, "")
        about = self.about.partition("\n")[0].removesuffix(".")
        self.summary = about[:1].lower() + about[1:]
        self._file, self._most_positions = file, most_positions
        self.round_name = "turns" if rules.players > 1 else "moves"
        self._games_expected: float | None = None

    @property
    def author(self) -> Any:
        """The object of the class that the user wrote."""
        return self.rules

    @property
    def about(self) -> str:
        """Its docstring, unless that is only the one that a dataclass makes up."""
        text = inspect.cleandoc(type(self.author).__doc__ or "")
        return "" if text.startswith(f"{type(self.author).__name__}(") else text

    # Rules

    @property
    def options(self) -> dict[str, Option]:
        return self._fields | {_LIMIT: Option("the most positions to explore", is_a_rule=False)}

    def usual_value(self, option: str) -> str:
        if option == _LIMIT:
            return f"{MOST_POSITIONS:,}"
        return str(self.options[option].typed(self._set(self.rules)[option]))

    def _set(self, rules: TurnGame) -> dict[str, Any]:
        return {name: getattr(rules, name) for name in self._fields}

    def options_for(self, rules: TurnGame) -> dict[str, Any]:
        return self._set(rules)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        given, most = dict(options), self._most_positions
        if _LIMIT in given:
            most = whole_number("--max-positions", given.pop(_LIMIT), 1, _HIGHEST_LIMIT)
        return self._with(given, most) if options else self

    def _with(self, given: Mapping[str, Any], most_positions: int | None) -> Self:
        if not given:
            return type(self)(self.name, self.rules, self._file, most_positions, self._is_ours)
        rules = made(type(self.rules), self._set(self.rules) | converted(self.rules, given))
        return type(self)(self.name, rules, self._file, most_positions)

    def with_rules(self, rules: TurnGame) -> Self:
        is_ours = self._is_ours and rules is self.rules
        return type(self)(self.name, rules, self._file, self._most_positions, is_ours)

    @cached_property
    def spelled_rules(self) -> str:
        values = self._set(self.rules)
        words = [f"{k}={show(self.options[k].typed(value))}" for k, value in values.items()]
        return " ".join(words) or "standard"

    @property
    def code(self) -> GameFile | None:
        return self._file

    @property
    def seats(self) -> tuple[str, ...]:
        return ORDINALS[: self.rules.players] if self.rules.players > 1 else ("solo",)

    @property
    def scoring(self) -> Scoring:
        return self.explored.scoring

    @property
    def has_totals(self) -> bool:  # type: ignore[override]
        return self.scoring.in_points

    @cached_property
    def largest_swing(self) -> float:
        assert self.explored.known or self.explored.sample  # Its caller has then met some.
        return self.explored.caller.largest_swing

    @property
    def unfinished_score(self) -> float:
        return 1 / self.rules.players if self.rules.players > 1 else 0.0

    # How much to explore

    def expect(self, games: float | None, exact: bool = False) -> None:
        self._games_expected = None if exact and games != math.inf else games

    @cached_property
    def is_explored(self) -> bool:
        """Whether it is explored for play: only as far as the games would call it anyway."""
        if self._games_expected is None:
            return self.explored.is_cheap(self.usual_outcomes)
        outcomes = max(1.0, fmean(game.outcomes for game in self.explored.sample))
        overhead = _OUTCOMES_A_STEP * fmean(len(game.positions) for game in self.explored.sample)
        cost = self._games_expected * outcomes + overhead
        return self.explored.is_cheap(max(cost, _FEWEST_OUTCOMES))

    @property
    def is_slow_to_set_up(self) -> bool:
        return not self.explored.is_cheap(_FEWEST_OUTCOMES)

    def set_up(self, strategies: Iterable[Any]) -> None:
        if self.rules.players < 3 and any(one.needs_every_position for one in strategies):
            self.explored.found()
        _ = self.scoring, self.is_explored, self.largest_swing

    @property
    def default_games(self) -> int:  # type: ignore[override]
        return 100_000 if self.is_explored else 500

    @property
    def fewer_games(self) -> int:  # type: ignore[override]
        return min(self.default_games, 4_000)

    @property
    def usual_opponent(self) -> str:  # type: ignore[override]
        is_in_reach = self.rules.players < 3 and self.explored.is_cheap(self.usual_outcomes)
        return "optimal" if is_in_reach else "search"

    # Play

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        engine = DirectMatch if conditions.narrated or not self.is_explored else GraphMatch
        return engine(self.explored, chance, deal, seats, conditions)

    def prepare(self, strategy: Any) -> None:
        strategy.meet(self.explored)

    def own_strategies(self) -> dict[str, Callable[..., Any]]:
        return {**self.any_game, **self.author.strategies}

    def named_strategies(self) -> list[str]:
        facts = self.asking.functions[0].facts
        return [
            name
            for name, function in self.author.strategies.items()
            if all(p.default is not None or p.name in facts for p in parameters_of(function))
        ]

    def default_field(self) -> list[str]:
        moves = self._moves_for_always()
        always = [f"always:({loosely(m)})" if "," in str(m) else f"always:{m}" for m in moves]
        always = [
            spec for spec in always if spec.isprintable() and "=" not in spec and ".." not in spec
        ]
        return list(
            dict.fromkeys(["random", *self.named_strategies(), *always, self._strong_entrant()])
        )

    def _strong_entrant(self) -> str:
        """Even for a few games, exploring costs far less than `search` would."""
        return self.usual_opponent

    def _moves_for_always(self) -> list[Any]:
        is_small = self.is_explored
        lists = self.explored.menus.move_lists if is_small else self._first_view().moves
        moves = list(dict.fromkeys(move for moves in lists if len(moves) > 1 for move in moves))
        return moves[:: -(-len(moves) // (_MOST_ALWAYS if is_small else _FEW_ALWAYS)) or 1]

    def default_max_rounds(self) -> int:
        return 10_000

    def notes(self, exact: bool) -> list[str]:
        if self.is_explored:
            return []
        if exact:
            return [f"{self.name} is large, so each exact pairing followed only its own positions."]
        return [f"{self.name} is played move by move, as these games would not repay exploring it."]

    def encoding(self) -> Encoding:
        encoding = self._encoding()
        vars(self).setdefault("is_explored", bool(self.explored.known))
        return encoding

    def _encoding(self) -> Encoding:
        from greedy_sim.kinds.turn.encoding import TurnEncoding

        return TurnEncoding(self.explored)

    def _first_view(self, **more: Any) -> TurnView:
        return self.explored.first_view(**more)

    def starter(self) -> str:
        asking = self.asking
        facts = [name for name in asking.functions[0].facts if name != "game"]
        width = max(map(len, facts))
        examples = zip(facts, asking.facts(self._first_view(), facts), strict=True)
        return "\n".join(
            [
                f"def move({', '.join([*asking.fields[:4], asking.legal])}):",
                '    """Return one of the legal moves."""',
                "    # Name the facts that you want between the brackets above, in any order.",
                "    # Here they all are, with their values at the start of a game:",
                *(f"    #   {name:<{width}}  {quote(value)[:70]}" for name, [value] in examples),
                f"    return {asking.legal}[0]  # The first legal move. You can do better!\n",
            ]
        )

    def opening(self, player: Player, rng: np.random.Generator) -> list[str]:
        player.start(1, rng)
        view = self._first_view(games=np.zeros(1, np.int64), rng=rng)
        [answer], moves = player.ask(view).tolist(), view.moves[0]
        if isinstance(answer, list) and max(answer) == 1:
            answer = answer.index(1)
        if isinstance(answer, list):
            chances = zip(answer, moves, strict=False)
            does = "it mixes " + ", ".join(f"{one:.0%} {move!r}" for one, move in chances if one)
        else:
            does = f"its move is {moves[answer]!r}"
        return [f"At the start ({self.asking.position(view, 0)}) {does}."]

    # Exact answers

    def position_facts(self, move_for_move: bool) -> Collection[str]:
        if not self.is_explored:
            raise TooManyPositions(f"{self.name} has too many positions for a table")
        return [*self.asking.functions[0].facts, "position", "moves"]

    def sweep(self, facts: Collection[str]) -> TurnSweep:
        return TurnSweep(self.explored, self.asking, facts)

    def solver(self) -> TurnSolver:
        from greedy_sim.kinds.turn.solver import TurnSolver

        _ = self.explored.graph
        return TurnSolver(self.explored)

    def facts(self) -> Facts:
        return TurnFacts(self.explored, self.asking)

    def evaluate(self, seatings: Sequence[Sequence[Player]]) -> list[Tally]:
        from greedy_sim.kinds.turn.following import followed
        from greedy_sim.kinds.turn.solver import require_bounded

        if self.is_explored:
            return super().evaluate(seatings)
        return [
            require_bounded(followed(self.explored, one), self.scoring.sign) for one in seatings
        ]

    def policy_format(self) -> PolicyFormat | None:
        from greedy_sim.kinds.turn.policy import TurnPolicy

        return TurnPolicy(self.explored)
