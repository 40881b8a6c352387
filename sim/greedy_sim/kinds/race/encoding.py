"""A race as numbers: those of its positions, with room for the scores that end it."""

import numpy as np

from greedy_sim.kinds.turn.encoding import TurnEncoding
from greedy_sim.kinds.turn.explored import Explored


class RaceEncoding(TurnEncoding):
    def __init__(self, explored: Explored) -> None:
        super().__init__(explored)
        race = explored.rules
        most = max(race.target, race.track.unit * (race.track.course.ceiling or 0))
        scores = self.highest[: race.players]
        np.maximum(scores, most, out=scores)
