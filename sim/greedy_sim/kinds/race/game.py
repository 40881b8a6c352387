"""A race as the rest of the package sees it, and the strategies that play any."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from greedy_sim.core.arrays import Floats
from greedy_sim.core.asking import Asking, Fact, drawn
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import ORDINALS, About, Exact, Game, Need, Remark, Roster, Setup
from greedy_sim.core.match import Conditions, Deal, Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.playing import first_move, first_question
from greedy_sim.core.strategy import Mover
from greedy_sim.core.values import fields_of
from greedy_sim.errors import NotStationary
from greedy_sim.kinds.files import GameFile
from greedy_sim.kinds.options import (
    about_author,
    converted,
    limit_among,
    made,
    options_in,
    values_in,
)
from greedy_sim.kinds.race.engine import RaceMatch
from greedy_sim.kinds.race.options import OPTIONS
from greedy_sim.kinds.race.rules import FACTS, MOST_STEPS, Race, SpelledOut
from greedy_sim.kinds.race.sweep import RaceSweep
from greedy_sim.kinds.race.table import RaceTable
from greedy_sim.kinds.race.view import RaceView, score_facts
from greedy_sim.kinds.turn.any_game import Always, Search, authors_roster
from greedy_sim.kinds.turn.view import (
    authors_asking,
    column,
    even_mixes,
    name_of_the_whole,
    parts_of,
)
from greedy_sim.solvers.graph import objects

if TYPE_CHECKING:
    from greedy_sim.core.policies import PolicyFormat
    from greedy_sim.kinds.race.positions import RacePositions
    from greedy_sim.kinds.race.solver import RaceSolver

_SLOW_TO_SOLVE = 1_000_000_000  # Pairs of scores, times pots, times a turn's outcomes.
KERNELS = ("greedy_sim.core.kernel", "greedy_sim.solvers.race.kernel")


class RaceRandom(Mover):
    """Makes any legal move, all alike."""

    def move(self, view: Any) -> Floats:
        return even_mixes(view)


class RaceAlways(Always):
    """Makes this move wherever it is legal, and elsewhere the first legal move."""

    def meet(self, explored: Any) -> None:
        self._require_among(explored.rules.track.states.moves)


class RaceOptimal(RaceTable):
    """Plays perfectly, by solving the game: nothing beats it over both seats."""

    def __init__(self) -> None:
        pass

    def meet(self, explored: SpelledOut) -> None:
        from greedy_sim.kinds.race.solver import RaceSolver

        vars(self).update(vars(RaceSolver(explored).solve().table))


STRATEGIES = {"random": RaceRandom, "always": RaceAlways, "optimal": RaceOptimal, "search": Search}


@dataclass(eq=False)
class Races(Game):
    """An author writes a `RaceGame`. A `Race` is that under one set of options, and this is how the
    commands see it. Its `rules` are the `Race`, unless a subclass makes one from rules of its own.
    """

    file: GameFile | None = None
    most_positions: int | None = None

    @cached_property
    def explored(self) -> SpelledOut:
        return SpelledOut(self.rules, self.most_positions)

    @property
    def race(self) -> Race:
        race: Race = self.explored.rules
        return race

    @property
    def seats(self) -> tuple[str, ...]:
        return ORDINALS[: self.rules.players]

    @cached_property
    def about(self) -> About:
        race, author = self.rules, self.rules.game
        ours = {name: replace(one, value=getattr(race, name)) for name, one in OPTIONS.items()}
        usual = [
            k for k, one in ours.items() if one.quiet and one.value == getattr(type(author), k)
        ]
        return about_author(
            author,
            {"target": ours["target"], **options_in(author), **ours},
            usual,
            round_name="turns",
            # Enough for a race in which every turn gains, however little.
            max_rounds=max(10_000, race.players * (min(race.target, MOST_STEPS) + 1)),
            code=self.file,
            kernels=KERNELS,
        )

    @cached_property
    def asking(self) -> Asking:
        race, turn = self.rules, self.rules.first_turn
        own = ["turn", *(name for name in parts_of(turn) if name not in FACTS)]
        facts = score_facts(race.players) | {k: Fact(read=partial(_of_the_turn, k)) for k in own}
        position = Fact(read=attrgetter("position"), in_position=race.players == 2)
        logged = "score", "opponent", "pot", *(fields_of(turn) or ["turn"])
        options = {name: getattr(race, name) for name in OPTIONS}
        whole = name_of_the_whole(turn), position
        return authors_asking(race.game, facts, whole, logged, options=options)

    @cached_property
    def strategies(self) -> Roster:
        def opponent() -> str:
            return "search" if self.rules.why_unsolvable else "optimal"

        def field() -> list[str]:
            course, specs = self.race.track.course, roster.field()
            work = course.target**2 * course.ceiling * len(course.turn.gains)
            if work > _SLOW_TO_SOLVE and roster.authors and "optimal" in specs:
                others = [spec for spec in specs if spec != "optimal"]
                warnings.warn(
                    "The usual field leaves out optimal, as these rules are slow to solve. To add "
                    f"it, name them all: -s {' -s '.join(specs)}",
                    stacklevel=1,
                )
                return others
            return specs

        roster = authors_roster(self.rules.game, self.asking, self.explored, STRATEGIES, opponent)
        return roster._replace(field=field)

    @cached_property
    def exact(self) -> Exact:
        return RaceExact(self)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        (given, most), author = limit_among(options, self.most_positions), self.rules.game
        race = Race(author, {k: given.get(k, getattr(self.rules, k)) for k in OPTIONS})
        ours = {name: getattr(race, name) for name in OPTIONS}
        changed = converted(author, {k: v for k, v in given.items() if k not in OPTIONS}) | ours
        own = {name: changed.get(name, value) for name, value in values_in(author).items()}
        rules = Race(made(type(author), own), ours, self.file)
        return replace(self, rules=rules, most_positions=most)

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        race = self.race
        _ = race.track.course.ceiling
        furthest = (race.track.course.target - 1) * race.track.unit
        leads = range(-furthest, furthest + 1, race.track.unit) if race.players == 2 else range(0)
        return Setup(100_000, 4_000, 200_000, head_starts=leads)

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> Match:
        return RaceMatch(self.rules, chance, deal, seats, conditions)

    def encoding(self) -> Encoding:
        """That of its positions, with room for the scores that end it."""
        from greedy_sim.kinds.turn.encoding import TurnEncoding

        encoding, race = TurnEncoding(self.explored), self.rules
        most = max(race.target, race.track.unit * race.track.course.ceiling)
        encoding.highest[: race.players] = np.maximum(encoding.highest[: race.players], most)
        return encoding

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        if question := first_question(self, rng):
            yield Remark(f"At a first choice {first_move(self.asking, player, question.view)}.")
        yield from self._unbanked_win(player, rng)

    def _unbanked_win(self, player: Player, rng: np.random.Generator) -> Iterator[Remark]:
        """Asks about pots that win, from the highest score below the target."""
        race, course = self.race, self.race.track.course
        if race.ending == "first" or not course.ceiling:
            return
        turn, score = course.turn, int(course.own_scores[-1])
        other = course.target * (race.ending != "bank")  # In the last turn of all.
        least = max(course.target - score, other + 1 - score, 0 if score else course.opening)
        others = np.array([[other]] + [[0]] * (race.players - 2))
        seat, game = np.array([(race.players - 1) * bool(other)]), np.zeros(1, np.int64)
        player.start(1, rng)
        for more, node in np.argwhere(course.reached[least:] & (turn.bank_places >= 0))[:3]:
            pot = game + least + more
            facts = {"flips": -(-pot // turn.gains.max()), "games": game, "rng": rng}
            view = race.view(game + score, others, pot, seat, game + 2 * node, **facts)
            if not turn.only_banks[turn.first_choice[node] + drawn(player.ask(view), rng)[0]]:
                where, ending = self.asking.position(view, 0), race.ending
                slip = f"It does not bank a winning pot, at {where}."
                yield Remark(f"{slip} With --ending {ending}, only banking wins.", True)
                return


def _of_the_turn(name: str, view: RaceView) -> Any:
    nodes, which = np.unique(view.node, return_inverse=True)
    turns = [view.race.track.states.turns[node] for node in nodes]
    return objects(turns if name == "turn" else column(turns, name))[which]


class RaceExact(Exact):
    game: Races

    def sweep(self, facts: Collection[str], move_for_move: bool = False) -> RaceSweep:
        if move_for_move and "flips" in facts and self._race.counts_flips:
            raise NotStationary("it asks for flips")
        return RaceSweep(self._race, facts)

    @property
    def _race(self) -> Race:
        return self.game.race

    def solver(self) -> RaceSolver:
        from greedy_sim.kinds.race.solver import RaceSolver

        return RaceSolver(self.game.explored)

    def positions(self) -> RacePositions:
        from greedy_sim.kinds.race.positions import RacePositions

        return RacePositions(self._race, self.game.asking)

    def policy_format(self) -> PolicyFormat | None:
        from greedy_sim.kinds.race import policy

        if self._race.why_unsolvable:
            return None
        if policy.has_a_row_for_each_position(self._race):
            return policy.PositionsPolicy(self.game.explored)
        return policy.ScoresPolicy(self._race)
