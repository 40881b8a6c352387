"""`greedy_sim.make_env`, which needs Gymnasium only once it is called."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from greedy_sim.entries.loading import Loading
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput, choices, quote, whole_number
from greedy_sim.games.registry import open_game

if TYPE_CHECKING:
    from greedy_sim.analysis.environment import Environment


def make_env(
    game: Any,
    opponent: Spec | None = None,
    seat: int | str | None = None,
    *,
    stationary: bool | None = None,
    **rules: Any,
) -> Environment:
    """A Gymnasium environment: one seat of a game, with `opponent` in all the others.

    `seat` is a seat's name, or its number from 0. Without it, each game draws one.
    """
    if not find_spec("gymnasium"):
        raise BadInput(
            "make_env needs Gymnasium; install the extra `gym`, as in pip install '.[gym]'."
        )
    from greedy_sim.analysis.environment import Environment

    opened = open_game(game, rules)
    if isinstance(seat, str):
        if seat not in opened.seats:
            raise BadInput(f"There is no seat {quote(seat)}; {choices(seat, opened.seats)}")
        seat = opened.seats.index(seat)
    elif seat is not None:
        seat = whole_number("seat", seat, 0, len(opened.seats) - 1)
    if len(opened.seats) == 1:
        return Environment(opened, None, seat)
    if opponent is None:
        raise BadInput(f"{opened.name} needs an opponent, such as 'random'.")
    return Environment(opened, Loading(opened, stationary=bool(stationary)).player(opponent), seat)
