"""A `HiddenGame` solved: its mixes, their summary, and where another strategy falls short."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.arrays import Floats, Ints
from greedy_sim.core.solver import Columns, Solver, in_each_seat, mistakes_among
from greedy_sim.errors import BadInput, Unbounded, plural, quote
from greedy_sim.files import progress
from greedy_sim.kinds.calls import guarded, slip
from greedy_sim.kinds.hidden.explored import HiddenExplored
from greedy_sim.kinds.hidden.policy import seated_menus
from greedy_sim.kinds.protocol import spell_position
from greedy_sim.kinds.turn.cells import Cells
from greedy_sim.kinds.turn.explored import Explored
from greedy_sim.kinds.turn.solved import OWN_POINTS, SolvedGraph, uncertified
from greedy_sim.kinds.turn.solver import UNBOUNDED, TurnSolver, require_bounded
from greedy_sim.kinds.turn.table import TurnTable
from greedy_sim.solvers.graph import objects, spans
from greedy_sim.solvers.hidden import sequences, stages
from greedy_sim.solvers.hidden.sequences import MOST_OPTIONS, Forgets, Tree
from greedy_sim.solvers.hidden.sights import Reply, Sights
from greedy_sim.solvers.matrix_games import CERTIFIED

_STILL = "It can still be played, and its tournaments can be --exact"
_STEPS_SHOWN = 12
_SIGHTS_SHOWN, _ROWS_AT_ONCE = 24, 20_000
_TIE = 1e-9


class Replies:
    """BadInput at once, if some seat has no best response that can be found."""

    def __init__(self, explored: HiddenExplored) -> None:
        self._explored, self._layers, self._sights = explored, explored.layers, explored.menus
        self._is_open = all(map(self._sights.shows_the_position, range(self._sights.seats)))
        if not self._is_open and self._layers.has_circles():
            raise BadInput(
                "This game has no equilibrium or best response that we can find, as it hides part "
                f"of the position and can go on for ever; give it a limit. {_STILL}."
            )
        self._trees = [] if self._is_open else list(map(self._tree, range(self._sights.seats)))

    def _tree(self, seat: int) -> Tree:
        try:
            return Tree(self._layers, self._sights, seat)
        except Forgets as forgets:
            sight = spell_position(self._sights.positions[forgets.sight], "sight")[:300]
            first, second = map(self._told, forgets.histories)
        raise slip(
            self._explored.rules,
            "sees",
            f"lets seat {seat} forget what it saw or did, so no equilibrium or best response can "
            f"be found; it sees {sight} both after [{first}] and after [{second}]. Keep all that "
            f"a player has seen and done in its sight. {_STILL}",
        )

    def _told(self, history: list[int]) -> str:
        graph, steps = self._explored.graph, []
        for choice in history[:-1]:
            position = graph.positions[at := self._layers.position_of[choice]]
            moves = graph.moves_at(at)[choice - graph.first_choice[at]]
            made = zip(self._explored.caller.movers(position), moves, strict=True)
            plays = " and ".join(f"seat {seat} plays {quote(move)}" for seat, move in made)
            steps.append(f"at {spell_position(position)[:200]}, {plays}")
        steps = steps if len(steps) <= _STEPS_SHOWN else [*steps[:6], "...", *steps[-6:]]
        return "; ".join([*steps, f"now at {spell_position(graph.positions[history[-1]])[:200]}"])

    def reply(self, seat: int, seating: Sequence[Floats], aim: Floats) -> Reply:
        """`seating` has each seat's chances, and `aim` counts each seat's payoff."""
        if self._is_open:
            return stages.reply(self._layers, self._sights, seat, seating, aim)
        return self._trees[seat].reply(seating, aim)

    @property
    def has_an_equilibrium(self) -> bool:
        is_small = self._sights.choices <= MOST_OPTIONS and not self._explored.both_can_gain
        return self._is_open or self._sights.seats == 1 or is_small

    def certified(self, chances: Floats) -> tuple[Floats, float]:
        """These chances of each option, and the most that either seat's best response gains."""
        layers, gains = self._layers, []
        picks = [layers.picks(self._sights.joint([chances] * 2))]
        for seat, aim in enumerate(layers.sign * np.eye(2)):
            if (best := self.reply(seat, [chances] * 2, aim).worth) == np.inf:
                raise Unbounded(UNBOUNDED)
            drift, later = (layers.deal.after(0, one[None])[0] for one in layers.totals(picks, aim))
            gains.append(np.inf if drift else best - later - layers.deal.rewards(0, aim)[0])
        if not (gain := max(gains)) <= CERTIFIED * max(1.0, abs(layers.choices.pays).max()):
            raise uncertified(f"a best response gains {gain:.1g}")
        return chances, max(float(gain), 0.0)

    def equilibrium(self) -> tuple[Floats, float]:
        if self._explored.both_can_gain:
            if not self._is_open:
                raise uncertified("it hides more than the moves that are made at once")
            return self.certified(stages.equilibrium_for_both(self._layers, self._sights))
        aim = self._layers.sign * np.array([0.5, -0.5])  # What one gains, the other loses.
        if self._is_open:
            return stages.equilibrium(self._layers, self._sights, aim)
        require_few_options(self._sights.choices)
        with progress.task("Solving"):
            chances, gap = sequences.equilibrium(self._layers, self._sights, self._trees, aim)
        if gap > CERTIFIED * max(1.0, float(abs(self._layers.choices.pays).max())):
            raise BadInput(f"No equilibrium could be certified: a best response gains {gap:.1g}.")
        return chances, gap


def require_few_options(options: float) -> None:
    if options > MOST_OPTIONS:
        raise BadInput(
            f"The game is too large to solve, as its sights have {options:,.0f} moves in all, and "
            f"the limit is {MOST_OPTIONS:,}; try smaller rules. {_STILL}."
        )


def replies_of(explored: Explored) -> Replies:
    assert isinstance(explored, HiddenExplored)
    explored.replies = replies = explored.replies or Replies(explored)
    return replies


class SolvedHidden(SolvedGraph):
    _menus: Sights
    _tie = 1e-7

    def __init__(self, explored: Explored, against: TurnTable | None) -> None:
        super().__init__(explored, against)
        self._replies, sights, self._gap = replies_of(explored), self._menus, None
        if against or sights.seats == 1:
            others = against.all_chances() if against else sights.evenly()
            places, self._choice_worths = self._best_against(others)
            self.table = TurnTable(explored, places)
        else:
            chances, self._gap = self._equilibrium()
            self.table = TurnTable(explored, chances)
        self._against = against or self.table
        seatings = in_each_seat(self.table, self._against, sights.seats)[: None if against else 1]
        tallies = [explored.tally(one) for one in seatings] * sights.seats
        require_bounded(tallies[0], self.scoring.sign)
        self.scores = tuple(tallies[seat].score(seat) for seat in range(sights.seats))
        self.wins = tuple(tallies[seat].wins(seat) for seat in range(sights.seats))

    def _equilibrium(self) -> tuple[Floats, float]:
        return self._replies.equilibrium()

    @cached_property
    def _choice_worths(self) -> Floats:  # type: ignore[override]
        """Against the equilibrium's mixes, not against whichever move they come to."""
        return self._best_against(self._against.all_chances())[1]

    def _best_against(self, others: Floats) -> tuple[Ints, Floats]:
        sights = self._menus
        places, worths = np.zeros(len(sights), np.int32), np.zeros(sights.choices)
        for seat in range(sights.seats):
            reply = self._replies.reply(seat, [others] * sights.seats, np.roll(self._aim, seat))
            if reply.worth == np.inf:
                raise Unbounded(UNBOUNDED)
            own = sights.seat_of == seat
            places[own], worths[own[sights.owners]] = (
                reply.places[own],
                reply.worths[own[sights.owners]],
            )
        return places, worths

    def _arises(self, table: TurnTable, opponent: TurnTable) -> Floats:
        sights, arises = self._menus, np.zeros(len(self._menus) + 1)  # The last is for no sight.
        for seat, seating in enumerate(in_each_seat(table, opponent, sights.seats)):
            if table is not opponent or not seat:
                visits = self._layers.visits(self._explored.picks(seating), [0])[0][0]
            np.add.at(arises, sights.sight_of[seat], visits / sights.seats)
        return arises[:-1]

    def _mix(self, at: int) -> str:
        sights, rules = self._menus, self._explored.rules
        chances = self._chances[sights.first_choice[at] : sights.first_choice[at + 1]]
        pairs = sorted(
            zip(chances.tolist(), sights.moves_at(at), strict=True), key=lambda pair: -pair[0]
        )
        return ", ".join(
            (f"{share:.1%} " if share < 1 - _TIE else "")
            + str(guarded(rules.describe_move, sights.positions[at], move))
            for share, move in pairs
            if share > _TIE
        )

    @cached_property
    def _chances(self) -> Floats:
        return np.asarray(self.table.all_chances())

    def summary(self) -> list[str]:
        sights, rules = self._menus, self._explored.rules
        # An equilibrium must also say what to do where only another opponent would lead it.
        others = self._explored.met_by(self._chances) * (self._gap is not None) * _TIE
        arises = (self._arises(self.table, self._against) + others) * (sights.move_counts > 1)
        met = int(np.count_nonzero(arises > 1e-12))
        shown = np.sort(np.argsort(-arises, kind="stable")[: min(met, _SIGHTS_SHOWN)])
        some = f"the {len(shown)} commonest of the " if len(shown) < met else ""
        lines = [f"How to play {some}{plural(met, 'sight')} with a choice that it can meet:"]
        for seat in range(sights.seats):
            own = shown[sights.seat_of[shown] == seat].tolist()
            if sights.seats > 1 and own:
                lines.append(f"  Seat {seat}")
            for at in own:
                sight = " / ".join(str(guarded(rules.describe, sights.positions[at])).splitlines())
                lines.append(f"    {sight}: {self._mix(at)}")
        return lines + self._certificate()

    def _certificate(self) -> list[str]:
        if self._gap is None:
            return []
        certified = f"Certified: no best response gains more than {max(self._gap, 1e-12):.0e}."
        return ["", certified, *OWN_POINTS * self._is_one_of_many]

    def move_values(self, **position: Any) -> dict[Any, float]:
        example, seat = self._menus.positions[0], position.get("seat", 0)
        if not hasattr(example, "seat") or "sight" in position:
            position.pop("seat", None)
        return self._values_by_move((seat, self._given(position, example, "sight")))

    @cached_property
    def _cells(self) -> Cells:
        return Cells(seated_menus(self._menus), self.scoring.in_points)

    def policy(self) -> Iterator[Columns]:
        sights = self._menus
        order = np.argsort(sights.seat_of, kind="stable")
        for some in np.split(order, range(_ROWS_AT_ONCE, len(order), _ROWS_AT_ONCE)):
            whose, options = spans(sights.first_choice[some], sights.move_counts[some])
            at, values = some[whose], self._values(self._choice_worths[options]).round(12)
            yield self._cells.at(at) | {
                "move": self._cells.moves(at, options - sights.first_choice[at]),
                "probability": self._chances[options],
                self._value_name: np.where(sights.move_counts[at] > 1, values, np.nan),
            }

    def never_best(self) -> list[Any]:
        """A move has a value only at a sight that the others' play can lead to."""
        anyone = TurnTable(self._explored, self._menus.evenly())
        return self._never_best(self._arises(anyone, self._against) > 0)

    def mistakes(self, table: TurnTable, opponent: TurnTable) -> Columns:
        sights, worths = self._menus, self._choice_worths
        arises, firsts = self._arises(table, opponent), sights.first_choice[:-1]
        with np.errstate(invalid="ignore"):  # Where every move is endlessly costly.
            short = np.maximum.reduceat(worths, firsts)[sights.owners] - worths
            cost = np.add.reduceat(
                np.nan_to_num(short * table.all_chances(), posinf=np.inf), firsts
            )
        (at,) = ((cost > _TIE) & (arises > 0)).nonzero()
        best = zip(
            sights.moves_at(at), sights.by_place(worths, at, -np.inf).argmax(axis=1), strict=True
        )
        better = objects([str(moves[place]) for moves, place in best])
        return mistakes_among(
            self._cells.at(at) | {"better": better}, cost[at], arises[at], at >= 0
        )


class HiddenSolver(TurnSolver):
    solved_class = SolvedHidden

    def worst_case(self, table: TurnTable, seats: int) -> list[float]:
        """For two, the other plays only to hold it down."""
        if seats != 2:
            return Solver.worst_case(self, table, seats)
        sign, seating = self._explored.scoring.sign, [table.all_chances()] * 2
        replies = replies_of(self._explored)
        return [
            self._explored.if_endless - sign * replies.reply(1 - seat, seating, -sign * aim).worth
            for seat, aim in enumerate(np.eye(2))
        ]
