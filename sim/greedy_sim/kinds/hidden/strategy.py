"""What a strategy for a `HiddenGame` sees."""

from typing import Any

from greedy_sim.kinds.hidden.explored import spell_sight
from greedy_sim.kinds.turn.strategy import TurnAsking


class HiddenAsking(TurnAsking):
    whole, ours = "sight", ("seat",)

    def position(self, view: Any, row: int) -> str:
        return spell_sight(view.seat[row], view.position[row])[:300]
