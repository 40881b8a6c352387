"""The head start that levels a game for two."""

from collections.abc import Callable
from typing import Any

from greedy_sim.core.game import Game


def fairest_head_start(game: Game, first_seat: Callable[[Game], float]) -> dict[str, Any] | None:
    """The `options` that bring the `first_seat_score` nearest to a half, if the game has any.

    Each score may take a solution. They fall almost in a line, so the secant method needs few.
    """
    choices, scores = game.head_starts(), dict[int, float]()
    ahead, behind = -1, len(choices)  # The last place known to favour the first seat, and the next.
    place = len(choices) // 2
    while behind - ahead > 1:
        place = min(max(place, ahead + 1), behind - 1)
        scores[place] = score = first_seat(game.with_options(choices[place]))
        ahead, behind = (place, behind) if score >= 0.5 else (ahead, place)
        if len(scores) > 1:
            before = list(scores)[-2]
            slope = (score - scores[before]) / (place - before)
            level = place + (0.5 - score) / slope if slope < 0 else behind
            place = round(level) if ahead <= level < behind else (ahead + behind) // 2
    if not scores:
        return None
    best = min(scores, key=lambda place: abs(scores[place] - 0.5))
    return {"options": choices[best], "first_seat_score": scores[best]}
