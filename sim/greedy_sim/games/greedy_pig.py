"""Pig as classrooms play it, in the form that any user's game of moves made at once takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from greedy_sim import Chance, HiddenGame, Winners

FACES = range(2, 7)
Seats = tuple[int, ...]
Scores = tuple[int, ...]


class Position(NamedTuple):
    scores: Scores
    pot: int
    staying: Seats


class Sight(NamedTuple):
    """The whole position, from one player's side."""

    score: int
    opponents: Scores
    """From the next seat on."""
    pot: int
    still_in: tuple[bool, ...]
    """For each of the opponents."""

    @property
    def opponent(self) -> int:
        """The highest of their scores."""
        return max(self.opponents, default=0)

    @property
    def others_in(self) -> int:
        return sum(self.still_in)


def hold_at(pot: int, limit: int = 20) -> str:
    """Banks once the pot is LIMIT or more."""
    return "bank" if pot >= limit else "stay"


def keep_pace(score: int, opponent: int, pot: int, target: int, limit: int = 20) -> str:
    """Banks at LIMIT, or later when behind, and stays in once anyone else is at the target."""
    return "bank" if opponent < target and pot >= limit + (opponent - score) / 4 else "stay"


def outlast(pot: int, others_in: int, limit: int = 15) -> str:
    """Stays in for as long as anybody else does, and until the pot is LIMIT or more."""
    return "bank" if pot >= limit and not others_in else "stay"


@lru_cache(maxsize=2_000)
def next_round(scores: Scores, target: int) -> list[tuple[int, Any]]:
    """The weights add up to 5. A 1 on the first throw would only begin the round again."""
    if (best := max(scores)) >= target:
        return [(5, Winners(*(seat for seat, score in enumerate(scores) if score == best)))]
    everyone = tuple(range(len(scores)))
    return [(1, after_throw(scores, face, everyone, target)[0][1]) for face in FACES]


def after_throw(scores: Scores, pot: int, staying: Seats, target: int) -> list[tuple[int, Any]]:
    """Whoever can reach the target banks without being asked."""
    if max(scores) + pot >= target:
        scores, staying = banked(scores, pot, staying, [scores[n] + pot >= target for n in staying])
    return [(5, Position(scores, pot, staying))] if staying else next_round(scores, target)


def banked(scores: Scores, pot: int, staying: Seats, banks: list[bool]) -> tuple[Scores, Seats]:
    after, left = list(scores), []
    for seat, does in zip(staying, banks, strict=True):
        if does:
            after[seat] += pot
        else:
            left.append(seat)
    return tuple(after), tuple(left)


@dataclass(frozen=True)
class GreedyPig(HiddenGame):
    """One die is thrown for all who are still in the round, who then all choose to bank or stay.

    A 1 ends the round, and they get nothing. Any other face goes into the pot. If your score plus
    the pot reaches the target, you bank. When a round ends with someone there, the highest wins.
    """

    players: int = 2  # The number of seats, up to 8.
    target: int = 100  # The score that ends the game.

    strategies = {"hold-at": hold_at, "keep-pace": keep_pace, "outlast": outlast}  # noqa: RUF012

    def __post_init__(self) -> None:
        if self.target < 3:
            raise ValueError("the target must be 3 or more")

    def least_size(self) -> tuple[float, float]:
        """Counting any scores and pot with everyone still in, or with only one."""
        players = self.players
        shares = 1 / (players + 1) + (players > 1) * players / 2
        positions = shares * max(min(self.target, 10**6) - 9, 0) ** (players + 1)
        return positions, 5 * positions

    def ranges_to_tune(self) -> dict[str, str]:
        return {"limit": "2..40"}

    def start(self) -> Chance:
        return Chance(next_round((0,) * self.players, self.target))

    def movers(self, position: Position) -> Seats:
        return position.staying

    def sees(self, position: Position, seat: int) -> Sight:
        scores, pot, staying = position
        still_in = tuple(
            [n % self.players in staying for n in range(seat + 1, seat + self.players)]
        )
        return Sight(scores[seat], scores[seat + 1 :] + scores[:seat], pot, still_in)

    def moves(self, sight: Sight) -> list[str]:
        return ["stay", "bank"]

    def outcomes(self, position: Position, *moves: str) -> Iterator[tuple[int, Any]]:
        scores, pot, staying = position
        if "bank" in moves:
            scores, staying = banked(scores, pot, staying, [move == "bank" for move in moves])
        yield from next_round(scores, self.target)  # After a 1, or as everybody has banked.
        for face in FACES if staying else ():
            yield from after_throw(scores, pot + face, staying, self.target)

    def describe(self, sight: Sight) -> str:
        pairs = zip(sight.opponents, sight.still_in, strict=True)
        others = ", ".join(f"{score} ({'in' if is_in else 'out'})" for score, is_in in pairs)
        against = f" against {others}" if others else ""
        return f"{sight.score}{against}, with a pot of {sight.pot}"

    def announce(self, position: Position, *moves: str) -> str:
        banking = moves.count("bank")
        return (
            f"The pot is banked by {banking} of the {len(moves)} in the round." if banking else ""
        )
