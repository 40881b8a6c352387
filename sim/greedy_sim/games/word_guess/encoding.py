"""Word guess as numbers. A place is 0 past the word, 1 if hidden, and 2 on for the letters."""

import numpy as np

from greedy_sim.core.arrays import Array, Bools
from greedy_sim.core.encoding import Encoding
from greedy_sim.games.word_guess.letters import HIDDEN
from greedy_sim.games.word_guess.rules import WordGuessRules
from greedy_sim.games.word_guess.strategy import WordGuessView


class WordGuessEncoding(Encoding):
    def __init__(self, rules: WordGuessRules) -> None:
        self.actions, self._length = list(rules.alphabet), max(map(len, rules.words))
        self._codes = {letter: code for code, letter in enumerate([HIDDEN, *self.actions], 1)}
        places = {f"place_{n + 1}": (0, len(self._codes) + 1) for n in range(self._length)}
        guessed = {f"guessed_{letter}": (0, 1) for letter in self.actions}
        self.limit(**places, **guessed, lives=(0, rules.lives))

    def observe(self, view: WordGuessView) -> Array:
        places = [
            self._codes.get(shown, len(self._codes) + 1) for shown in view.pattern[0].tolist()
        ]
        padded = np.pad(places, (0, self._length - len(places)))
        return np.concatenate([padded, view.guessed[0], view.lives])

    def legal(self, view: WordGuessView) -> Bools:
        return np.asarray(~view.guessed[0])
