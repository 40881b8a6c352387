"""Zombie Dice, by Steve Jackson Games, in the form that any user's race takes. A tie is shared."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import comb, prod
from operator import add, sub
from typing import Any, NamedTuple

from greedy_sim import BANK, BUST, Gain, RaceGame

Dice = tuple[int, ...]
"""How many are green, yellow and red."""
ALL, NONE = (6, 4, 3), (0, 0, 0)
SIDES = (3, 2, 1), (2, 2, 2), (1, 2, 3)
"""For each colour: its brains, footprints and shotguns."""


class Turn(NamedTuple):
    cup: Dice = ALL
    footprints: Dice = NONE
    shot: Dice = NONE
    """The dice that show shotguns. All the rest have shown brains."""

    @property
    def shotguns(self) -> int:
        return sum(self.shot)


@cache
def rolls(hand: Dice) -> Counter[tuple[Dice, Dice]]:
    """How many rolls of these dice give each pair of footprints and shotguns."""
    colours = [colour for colour, count in enumerate(hand) for _ in range(count)]
    ways: Counter[tuple[Dice, Dice]] = Counter()
    for sides in product(range(3), repeat=3):
        shown = list(zip(colours, sides, strict=True))
        feet, shot = (tuple(shown.count((colour, side)) for colour in range(3)) for side in (1, 2))
        ways[feet, shot] += prod(SIDES[colour][side] for colour, side in shown)
    return ways


def until_shot(shotguns: int, moves: Any, limit: int = 2) -> Any:
    """Stops once it has LIMIT shotguns."""
    return moves[-1] if shotguns >= limit else "roll"


def stop_at(pot: int, moves: Any, brains: int = 3) -> Any:
    """Stops once it has BRAINS in the pot."""
    return moves[-1] if pot >= brains else "roll"


def weigh_up(
    score: int, opponent: int, pot: int, shotguns: int, last_turn: bool, moves: Any
) -> Any:
    """Risks less with more shotguns, and in the last turn goes on until it leads."""
    is_enough = score + pot > opponent if last_turn else pot >= (9, 4, 1)[shotguns]
    return moves[-1] if is_enough else "roll"


class ZombieDice(RaceGame):
    """Roll three dice for brains, and stop before a third shotgun loses them.

    Footprints are rolled again, with more dice drawn blind from the cup. Green dice have the most
    brains, and red the most shotguns. If the cup runs short, the brain dice go back in.
    """

    target = 13
    ending = "round"
    strategies = {"until-shot": until_shot, "stop-at": stop_at, "weigh-up": weigh_up}  # noqa: RUF012

    def ranges_to_tune(self) -> dict[str, str]:
        return {"limit": "1..2", "brains": "1..8"}

    def start(self) -> Turn:
        return Turn()

    def moves(self, turn: Turn) -> list[str]:
        return ["roll", "stop"]

    def outcomes(self, turn: Turn, move: str) -> Iterator[tuple[int, Any]]:
        if move == "stop":
            yield 1, BANK
            return
        cup, wanted = turn.cup, 3 - sum(turn.footprints)
        if sum(cup) < wanted:
            cup = tuple(map(sub, ALL, map(add, turn.footprints, turn.shot)))
        for drawn in product(range(wanted + 1), repeat=3):
            if sum(drawn) != wanted or not (draws := prod(map(comb, cup, drawn))):
                continue
            left, busts = tuple(map(sub, cup, drawn)), 0
            for (feet, shot), ways in rolls(tuple(map(add, turn.footprints, drawn))).items():
                if turn.shotguns + sum(shot) >= 3:
                    busts += ways
                else:
                    then = Turn(left, feet, tuple(map(add, turn.shot, shot)))
                    yield draws * ways, Gain(3 - sum(feet) - sum(shot), then)
            yield draws * busts, BUST

    def describe(self, turn: Turn) -> str:
        cup, feet = ("/".join(map(str, dice)) for dice in turn[:2])
        return f"shotguns {turn.shotguns}, footprints {feet}, cup {cup} (green/yellow/red)"
