"""What a word guess strategy sees, and what it must answer."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Bools, Ints, Letters
from greedy_sim.core.asking import Asking, PlainFunction, one_each, require
from greedy_sim.core.strategy import Strategy, View, rows_of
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


class WordGuessStrategy(Strategy):
    """The base class of strategies for word guess."""

    @abstractmethod
    def guess(self, view: WordGuessView) -> ArrayLike:
        """For each game, a letter that has not been guessed in it."""


class WordGuessAsking(Asking):
    strategy_class = WordGuessStrategy
    functions = (
        PlainFunction("guess", ("pattern", "guessed", "words"), (str,), "a `return` with a letter"),
    )
    logged_facts = ("pattern", "guessed")

    def put(self, strategy: WordGuessStrategy, view: WordGuessView) -> ArrayLike:
        return strategy.guess(view)

    def checked(self, view: WordGuessView, answer: Array) -> Array:
        rule = "a guess must be one letter from a to z"
        answer = one_each(view, answer, "U", rule)
        code = answer.astype("U1").view(np.uint32) | 0x20  # This bit makes a letter lower case.
        single = np.strings.str_len(answer) == 1
        require(single & (code >= ord("a")) & (code <= ord("z")), answer, rule)
        fresh = ~view.guessed[np.arange(len(code)), code - ord("a")]
        require(fresh, answer, "that letter has been guessed already")
        return code.view("U1")

    def position(self, view: WordGuessView, row: int) -> str:
        [pattern], [guessed] = self.facts(
            rows_of(view, slice(row, row + 1)), ["pattern", "guessed"]
        )
        return f"pattern={pattern!r} guessed={guessed!r}"

    def facts(self, view: WordGuessView, names: Sequence[str]) -> list[Any]:
        known = {
            "pattern": ["".join(row) for row in view.pattern.tolist()],
            "guessed": ["".join(row) for row in np.where(view.guessed, [*ALPHABET], "").tolist()],
            "words": view.rules.words,
        }
        return [known[name] for name in names]
