"""Any of OpenSpiel's RoShamBo bots, as a plain class."""

import pyspiel

_GAME = pyspiel.load_game("repeated_game(stage_game=matrix_rps(),num_repetitions=1000)")


class Bot:
    def __init__(self, name: str = "randbot") -> None:
        self._bot, self._state = pyspiel.make_roshambo_bot(0, name), _GAME.new_initial_state()

    def move(self, my_place: int, their_place: int, history: list[object], moves: list[str]) -> str:
        """It asks for `history` so that nobody tries it out of turn, as for a table."""
        if history:
            self._state.apply_actions([my_place, their_place])
        return moves[int(self._bot.step(self._state))]
