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
from greedy_sim.games.word_guess.letters import fold, in_words
from greedy_sim.games.word_guess.rules import WordGuessRules, letter_numbers


@dataclass(frozen=True, eq=False)
class WordGuessView(View):
    """Games that wait for a letter. All the words of a batch have the same length."""

    rules: WordGuessRules
    pattern: Letters
    """(game, place), with * for a hidden letter."""
    guessed: Bools
    """(game, letter), in the order of `rules.alphabet`: a to z for an English list."""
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
        PlainFunction(
            "guess",
            ("pattern", "guessed", "words", "alphabet"),
            (str,),
            "a `return` with a letter",
        ),
    )
    logged_facts = ("pattern", "guessed")

    def put(self, strategy: WordGuessStrategy, view: WordGuessView) -> ArrayLike:
        return strategy.guess(view)

    def checked(self, view: WordGuessView, answer: Array) -> Array:
        alphabet = view.rules.alphabet
        rule = f"a guess must be one letter {in_words(alphabet)}"
        answer = one_each(view, answer, "U", rule)
        require(np.strings.str_len(answer) == 1, answer, rule)
        number = letter_numbers(answer.astype("U1"), alphabet)
        if number.min() < 0:  # Capitals are as good.
            lower = np.array([fold(letter, keep_accents=True) for letter in answer.tolist()])
            number = letter_numbers(lower.astype("U1"), alphabet)
            require((number >= 0) & (np.strings.str_len(lower) == 1), answer, rule)
        fresh = ~view.guessed[np.arange(len(number)), number]
        require(fresh, answer, "that letter has been guessed already")
        return np.array([*alphabet]).take(number)

    def position(self, view: WordGuessView, row: int) -> str:
        [pattern], [guessed] = self.facts(
            rows_of(view, slice(row, row + 1)), ["pattern", "guessed"]
        )
        return f"pattern={pattern!r} guessed={guessed!r}"

    def facts(self, view: WordGuessView, names: Sequence[str]) -> list[Any]:
        guessed = np.where(view.guessed, [*view.rules.alphabet], "")
        known = {
            "pattern": ["".join(row) for row in view.pattern.tolist()],
            "guessed": ["".join(row) for row in guessed.tolist()],
            "words": view.rules.words,
            "alphabet": view.rules.alphabet,
        }
        return [known[name] for name in names]
