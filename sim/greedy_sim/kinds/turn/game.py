"""A `TurnGame`, as the rest of the package sees it. Its rules are the author's own object."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import ORDINALS, Game
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.parameters import parameters_of, show
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option
from greedy_sim.core.strategy import view_of
from greedy_sim.errors import NotStationary, quote
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.options import converted, made, turn_options
from greedy_sim.kinds.protocol import TurnGame, spell_position
from greedy_sim.kinds.turn import steps
from greedy_sim.kinds.turn.any_game import Always, OptimalMove, RandomMove, loosely
from greedy_sim.kinds.turn.engine import DirectMatch, GraphMatch
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.exploring import TOO_LARGE
from greedy_sim.kinds.turn.strategy import TurnAsking, TurnView
from greedy_sim.kinds.turn.table import TurnSweep
from greedy_sim.solvers.graph import objects

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.turn.solver import TurnSolver

_MOST_ALWAYS = 10  # In a default field.


class Turns(Game):
    rules: TurnGame
    asking: TurnAsking
    batch_games = 50_000
    has_totals = False
    usual_opponent = "random"

    def __init__(self, name: str, rules: TurnGame, file: GameFile | None = None) -> None:
        about = inspect.cleandoc(type(rules).__doc__ or "").partition("\n")[0].removesuffix(".")
        self._file, self.explored = file, Explored(rules)
        super().__init__(name, rules, about[:1].lower() + about[1:])
        self.asking, self._options = TurnAsking(rules), turn_options(rules)
        self.round_name = "turns" if rules.players > 1 else "moves"

    @property
    def options(self) -> dict[str, Option]:
        return self._options

    def usual_value(self, option: str) -> str:
        return str(self.options[option].typed(getattr(self.rules, option)))

    def options_for(self, rules: TurnGame) -> dict[str, Any]:
        return {name: getattr(rules, name) for name in self.options}

    def with_options(self, options: Mapping[str, Any]) -> Self:
        given = self.options_for(self.rules) | converted(self.rules, options)
        return self.with_rules(made(type(self.rules), given)) if options else self

    def with_rules(self, rules: TurnGame) -> Self:
        return type(self)(self.name, rules, self._file)

    @cached_property
    def spelled_rules(self) -> str:
        values = self.options_for(self.rules)
        words = [f"{k}={show(self.options[k].typed(value))}" for k, value in values.items()]
        return " ".join(words) or "standard"

    @property
    def code(self) -> GameFile | None:
        return self._file

    @property
    def seats(self) -> tuple[str, ...]:
        return ORDINALS[: self.rules.players] if self.rules.players > 1 else ("solo",)

    @property
    def unfinished_score(self) -> float:
        return steps.unfinished_score(self.rules)

    @property
    def default_games(self) -> int:  # type: ignore[override]
        return 100_000 if self.explored.found else 500

    @property
    def fewer_games(self) -> int:  # type: ignore[override]
        return min(self.default_games, 4_000)

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        arguments = self.rules, chance, deal, seats, conditions
        if conditions.narrated or not self.explored.found:
            return DirectMatch(*arguments)
        return GraphMatch(self.explored, *arguments)

    def prepare(self, strategy: Any) -> None:
        strategy.meet(self.explored)

    def own_strategies(self) -> dict[str, Callable[..., Any]]:
        return {
            "random": RandomMove,
            "always": Always,
            "optimal": OptimalMove,
            **self.rules.strategies,
        }

    def default_field(self) -> list[str]:
        facts, graph = self.asking.functions[0].facts, self.explored.found
        named = [
            name
            for name, function in self.rules.strategies.items()
            if all(p.default is not None or p.name in facts for p in parameters_of(function))
        ]
        lists = (
            graph.move_lists
            if graph
            else [steps.legal_moves(self.rules, steps.first_position(self.rules))]
        )
        moves = list(dict.fromkeys(move for moves in lists if len(moves) > 1 for move in moves))
        moves = moves[:: -(-len(moves) // _MOST_ALWAYS) or 1]
        always = [f"always:({loosely(m)})" if "," in str(m) else f"always:{m}" for m in moves]
        always = [spec for spec in always if "=" not in spec and ".." not in spec]
        return list(dict.fromkeys(["random", *named, *always, "optimal"]))

    def default_max_rounds(self) -> int:
        return 10_000

    def notes(self) -> list[str]:
        if self.explored.found:
            return []
        return [
            f"{self.name} is played move by move, and exact answers are not available, "
            f"as {TOO_LARGE}."
        ]

    def encoding(self) -> Encoding:
        from greedy_sim.kinds.turn.encoding import TurnEncoding

        return TurnEncoding(self.explored)

    def starter(self) -> str:
        start, facts = steps.first_position(self.rules), self.asking.functions[0].facts
        moves = steps.legal_moves(self.rules, start)
        view = view_of(TurnView, position=objects([start]), moves=objects([moves]))
        width = max(map(len, facts))
        examples = zip(facts, self.asking.facts(view, facts), strict=True)
        return "\n".join(
            [
                f"def move({', '.join(dict.fromkeys([*self.asking.fields[:4], 'moves']))}):",
                '    """Return one of the legal moves."""',
                "    # Name the facts that you want between the brackets above, in any order.",
                "    # Here they all are, with their values at the start of a game:",
                *(f"    #   {name:<{width}}  {quote(value)[:70]}" for name, [value] in examples),
                "    return moves[0]  # The first legal move. You can do better!\n",
            ]
        )

    def opening(self, player: Player, rng: np.random.Generator) -> list[str]:
        start = steps.first_position(self.rules)
        moves = steps.legal_moves(self.rules, start)
        player.start(1, rng)
        view = TurnView(np.zeros(1, np.int64), rng, self.rules, objects([start]), objects([moves]))
        return [
            f"At the start ({spell_position(start)}) its move is {moves[player.ask(view)[0]]!r}."
        ]

    def position_facts(self, move_for_move: bool) -> Collection[str]:
        if not self.explored.found:
            raise NotStationary(f"{self.name} has too many positions for a table")
        return self.asking.functions[0].facts

    def sweep(self, facts: Collection[str]) -> TurnSweep:
        return TurnSweep(self.explored, self.asking, facts)

    def solver(self) -> TurnSolver:
        from greedy_sim.kinds.turn.solver import TurnSolver

        return TurnSolver(self.explored)

    def policy_format(self) -> PolicyFormat:
        from greedy_sim.kinds.turn.policy import TurnPolicy

        return TurnPolicy(self.explored)
