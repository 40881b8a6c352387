"""What a strategy for a game in one file is shown."""

from dataclasses import dataclass
from typing import Any

from greedy_sim.core.arrays import Array
from greedy_sim.core.strategy import View


@dataclass(frozen=True, eq=False)
class TurnView(View):
    rules: Any
    position: Array
    """Or as much of it as the seat can see."""
    moves: Array
    """Each row's legal moves, as a tuple."""
