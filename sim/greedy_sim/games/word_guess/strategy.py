"""What a word guess strategy sees, and what it must answer."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Bools, Ints, Letters
from greedy_sim.core.asking import (
    MOVE,
    Asking,
    BatchClass,
    Example,
    Fact,
    PlainFunction,
    as_array,
    constant,
    one_each,
    require,
)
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


def _checked(view: WordGuessView, answer: Array) -> Array:
    """A letter's place is that in the alphabet."""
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
    return number


def _patterns(view: WordGuessView) -> list[str]:
    return ["".join(row) for row in view.pattern.tolist()]


def _letters(view: WordGuessView, guessed: bool = True) -> list[str]:
    chosen = np.where(view.guessed == guessed, [*view.rules.alphabet], "")
    return ["".join(row) for row in chosen.tolist()]


def _position(view: WordGuessView, row: int) -> str:
    one = rows_of(view, slice(row, row + 1))
    return f"pattern={_patterns(one)[0]!r} guessed={_letters(one)[0]!r}"


_EXAMPLE = Example(
    "pattern, guessed, words, alphabet",
    "Return one letter that you have not guessed yet.",
    """for word in words:
    if len(word) == len(pattern):
        for letter in word:
            if letter in alphabet and letter not in guessed:
                return letter
return [letter for letter in alphabet if letter not in guessed][0]""",
)


def word_guess_asking(rules: WordGuessRules) -> Asking:
    facts = {
        "pattern": Fact(
            'the word so far, with "*" for each hidden letter, such as "c*t"', _patterns
        ),
        "guessed": Fact('the letters that you have tried, such as "cet"', _letters),
        "words": Fact("every word that the secret could be", attrgetter("rules.words")),
        "alphabet": constant(rules.alphabet, "every letter that may be guessed"),
        "moves": Fact(
            "the letters that are left", lambda view: [*map(tuple, _letters(view, False))]
        ),
    }
    guess = PlainFunction(
        "guess",
        "a `return` with a letter",
        lambda answers, view: _checked(view, as_array(answers)),
        (str,),
    )
    return Asking(
        facts,
        (guess, replace(guess, name=MOVE)),
        attrgetter("rules.alphabet"),
        _position,
        ("pattern", "guessed"),
        _EXAMPLE,
        BatchClass(WordGuessStrategy, lambda strategy, view: strategy.guess(view), _checked),
    )
