"""What a word guess strategy sees, and what it must answer."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.games.arrays import Array, Bools, Ints, Letters
from greedy_sim.games.strategy import Strategy, View
from greedy_sim.games.word_guess.rules import ALPHABET, WordGuessRules


@dataclass(frozen=True, eq=False)
class WordGuessView(View):
    """Games that wait for a letter. All the words of a batch have the same length."""

    rules: WordGuessRules
    pattern: Letters
    """(game, place), with * for a hidden letter."""
    guessed: Bools
    """(game, 26), from a to z."""
    lives: Ints
    """The misses left; the last of them loses."""

    def _guessed(self, row: int) -> str:
        return "".join(ALPHABET[letter] for letter in np.flatnonzero(self.guessed[row]))

    def _position(self, row: int) -> str:
        return f"pattern={''.join(self.pattern[row])!r} guessed={self._guessed(row)!r}"

    def _checked(self, answer: Array) -> Array:
        rule = "a guess must be one letter from a to z"
        answer = self._one_each(answer, "U", rule)
        code = answer.astype("U1").view(np.uint32) | 0x20  # This bit makes a letter lower case.
        single = np.strings.str_len(answer) == 1
        self._require(single & (code >= ord("a")) & (code <= ord("z")), answer, rule)
        fresh = ~self.guessed[np.arange(len(code)), code - ord("a")]
        self._require(fresh, answer, "that letter has been guessed already")
        return code.view("U1")


class WordGuessStrategy(Strategy):
    """The base class of strategies for word guess."""

    @abstractmethod
    def guess(self, view: WordGuessView) -> ArrayLike:
        """For each game, a letter that has not been guessed in it."""

    def _answer(self, view: WordGuessView) -> ArrayLike:
        return self.guess(view)
