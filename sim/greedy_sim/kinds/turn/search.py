"""Monte Carlo tree search with chance nodes: a strong player that needs no exploring.

Each rollout goes down the tree by the UCT rule (Kocsis and Szepesvari, 2006), adds one position,
and plays on at random. A branch whose every end is in the tree gets its exact value instead.
"""

import math
import random
from bisect import bisect
from itertools import accumulate
from typing import Any

from greedy_sim.core.code.running import running
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.values import as_floats
from greedy_sim.errors import whole_number
from greedy_sim.kinds.calls import Caller, Step, in_order, place_of
from greedy_sim.kinds.protocol import NextPlayer, Points, Winners

MOST_ROLLOUTS = 10_000_000
_MOVES_A_CHOICE, _FEWEST_ROLLOUTS, _USUAL_MOST = 12_000, 30, 1_500
_MOVES_A_PAIRING, _FEWEST_GAMES, _MOST_GAMES = 2_000_000, 10, 500
_CURIOSITY = 0.7

Payoffs = list[float]
"""By seat, counting from the one that is searching."""


def checked_rollouts(rollouts: int | None) -> int | None:
    return None if rollouts is None else whole_number("ROLLOUTS", rollouts, 1, MOST_ROLLOUTS)


class _Node:
    """A position. Its `value`, like a move's, is None until it is known exactly."""

    __slots__ = ("moves", "position", "seat", "untried", "value", "visits")

    def __init__(self, position: Any, seat: int, value: Payoffs | None = None) -> None:
        self.position, self.seat, self.value, self.visits = position, seat, value, 0
        self.moves: list[_Move] = []
        self.untried: list[tuple[int, Any]] | None = None


class _Move:
    __slots__ = ("after", "ends", "place", "steps", "total", "value", "visits", "weights")

    def __init__(self, place: int, weights: list[float], steps: list[Step]) -> None:
        self.place, self.weights, self.steps = place, weights, steps
        self.ends = list(accumulate(weights))
        self.after: dict[int, _Node] = {}
        self.visits, self.total = 0, 0.0
        self.value: Payoffs | None = None


class TreeSearch:
    def __init__(
        self, caller: Caller, scoring: Scoring, length: float, rollouts: int | None
    ) -> None:
        """`length` is the moves in a game at random. It sets the usual budget, which is a count."""
        self._caller, self._scoring, self._seats = caller, scoring, caller.rules.players
        usual = min(max(round(_MOVES_A_CHOICE / max(length, 1)), _FEWEST_ROLLOUTS), _USUAL_MOST)
        self.rollouts, self._longest = rollouts or usual, round(10 * length) + 100
        moves_a_game = self.rollouts * max(length, 1) ** 2 / self._seats / 2
        games = min(max(round(_MOVES_A_PAIRING / moves_a_game), _FEWEST_GAMES), _MOST_GAMES)
        self.usual_games = -(-games // self._seats) * self._seats

    def best_place(self, position: Any, seed: int) -> int:
        """Of the move that it makes, among the legal ones."""
        if len(self._caller.moves(position)) == 1:
            return 0
        self._rng, root = random.Random(seed), _Node(position, 0)
        self._lowest: float = math.inf if self._scoring.in_points else 0
        self._highest: float = -math.inf if self._scoring.in_points else 1
        with running(self._caller.rules):
            for _ in range(self.rollouts):
                self._roll_out(root)
                if root.value:
                    break
        # A move that has had few visits may owe its mean to luck.
        caution = (self._highest - self._lowest) * _CURIOSITY / 2
        return max(root.moves, key=lambda move: self._promise(move, 0, -caution)).place

    def _worth(self, payoffs: Payoffs, seat: int) -> float:
        return self._scoring.sign * payoffs[seat]

    def _promise(self, move: _Move, seat: int, doubt: float) -> float:
        if move.value:
            return self._worth(move.value, seat)
        return move.total / move.visits + doubt / math.sqrt(move.visits)

    def _roll_out(self, node: _Node) -> None:
        path: list[tuple[_Node, _Move, Step]] = []
        while not node.value and (node.visits or not path):
            move = self._choose(node)
            drawn = bisect(move.ends, self._rng.random() * move.ends[-1], hi=len(move.ends) - 1)
            path.append((node, move, move.steps[drawn]))
            node = move.after.get(drawn) or self._add(node, move, drawn)
        payoffs = node.value or self._play_on(node.position, node.seat)
        node.visits += 1
        is_known = bool(node.value)
        for node, move, step in reversed(path):
            payoffs = self._paid(payoffs, step.points, node.seat) if step.points else payoffs
            worth = self._worth(payoffs, node.seat)
            self._lowest, self._highest = min(self._lowest, worth), max(self._highest, worth)
            node.visits, move.visits, move.total = (
                node.visits + 1,
                move.visits + 1,
                move.total + worth,
            )
            is_known = is_known and self._settle(node, move)

    def _choose(self, node: _Node) -> _Move:
        if node.untried is None:
            node.untried = list(enumerate(self._caller.moves(node.position)))
            self._rng.shuffle(node.untried)
        if node.untried:
            place, move = node.untried.pop()
            node.moves.append(_Move(place, *self._caller.outcomes(node.position, move)))
            return node.moves[-1]
        spread = max(self._highest - self._lowest, 1e-9)
        doubt, seat = _CURIOSITY * spread * math.sqrt(math.log(node.visits + 1)), node.seat
        return max(node.moves, key=lambda move: self._promise(move, seat, doubt))

    def _add(self, node: _Node, move: _Move, drawn: int) -> _Node:
        step = move.steps[drawn]
        value = None if step.position is not None else self._at_the_end(step.winners, node.seat)
        move.after[drawn] = _Node(step.position, (node.seat + step.passes) % self._seats, value)
        return move.after[drawn]

    def _settle(self, node: _Node, move: _Move) -> bool:
        """Whether the node's value is now known, given that one outcome of the move's is."""
        values = [move.after[n].value if n in move.after else None for n in range(len(move.steps))]
        if not move.value and all(values):
            move.value = [0.0] * self._seats
            for weight, step, value in zip(move.weights, move.steps, values, strict=True):
                paid = self._paid(value or [], step.points, node.seat)
                move.value = [
                    a + weight / move.ends[-1] * b for a, b in zip(move.value, paid, strict=True)
                ]
        if move.value and not self._scoring.in_points and move.value[node.seat] > 1 - 1e-12:
            node.value = move.value
        elif move.value and not node.untried and all(one.value for one in node.moves):
            node.value = max(node.moves, key=lambda one: self._promise(one, node.seat, 0)).value
        return bool(node.value)

    def _paid(self, payoffs: Payoffs, points: tuple[float, ...], mover: int) -> Payoffs:
        paid = list(payoffs)
        for seat, gain in enumerate(points, mover):
            paid[seat % self._seats] += float(gain)
        return paid

    def _at_the_end(self, winners: int, mover: int) -> Payoffs:
        seats = range(self._seats)
        if self._scoring.in_points:
            return [0.0 for _ in seats]
        return [
            (winners >> (seat - mover) % self._seats & 1) / winners.bit_count() for seat in seats
        ]

    def _play_on(self, position: Any, seat: int) -> Payoffs:
        """Most of the time goes here, so the game is called directly, and with care on a fault."""
        moves_at, outcomes_of = self._caller.rules.moves, self._caller.rules.outcomes
        draw, payoffs, move = self._rng.random, [0.0] * self._seats, None
        try:
            for _ in range(self._longest):
                moves = moves_at(position)
                moves = moves if type(moves) is list else in_order(moves)
                found = outcomes_of(position, move := moves[int(draw() * len(moves))])
                pairs = found if type(found) is list else in_order(found)
                outcome = pairs[0][1] if len(pairs) == 1 else _drawn(pairs, draw())
                if type(outcome) is Points:
                    payoffs = self._paid(payoffs, outcome.points, seat)
                    if (outcome := outcome.then) is None:
                        return payoffs
                if type(outcome) is NextPlayer:
                    position, seat = outcome.position, (seat + 1) % self._seats
                elif isinstance(outcome, Winners):
                    return self._at_the_end(
                        self._caller.step("outcomes", outcome, position, move).winners, seat
                    )
                else:
                    position = outcome
        except (Exception, SystemExit):
            for move in self._caller.moves(position):
                self._caller.outcomes(position, move)
            raise
        endless = self._seats > 1 and not self._scoring.in_points
        return [1 / self._seats] * self._seats if endless else payoffs


def _drawn(pairs: Any, ticket: float) -> Any:
    weights = [weight for weight, _ in pairs]
    try:
        return pairs[place_of(ticket, weights)][1]
    except (OverflowError, TypeError):  # Weights that floats cannot hold or be multiplied by.
        possible = [pair for pair in pairs if pair[0]]
        weights = as_floats([weight for weight, _ in possible])
        return _drawn(
            [(w, outcome) for w, (_, outcome) in zip(weights, possible, strict=True)], ticket
        )
