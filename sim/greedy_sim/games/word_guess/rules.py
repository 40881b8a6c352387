"""The rules of word guess, as pure functions on arrays."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from greedy_sim.core.arrays import Bools, Ints, Letters
from greedy_sim.core.rules import Option, rule, spell_rules
from greedy_sim.errors import BadInput, quote, whole_number
from greedy_sim.games.word_guess.letters import ENGLISH, HIDDEN, alphabet_of

MOST_WORDS = 1_000_000

_WORDS = Option(
    "a list with one word a line",
    str,
    metavar="FILE",
    reads_file=True,
    spelled=lambda rules: f"words={len(rules.words)} list={rules._digest}",
)


@dataclass(frozen=True)
class WordGuessRules:
    """The words that a secret can be, sorted, and the number of the miss that loses."""

    words: tuple[str, ...] = field(repr=False, metadata={"option": _WORDS})
    lives: int = rule(6, "the miss that loses")
    keep_accents: bool = rule(False, "an accent makes a different letter", bool, quiet=True)

    def __post_init__(self) -> None:
        words = tuple(islice(self.words, MOST_WORDS + 1))
        if not 1 <= len(words) <= MOST_WORDS:
            raise BadInput(f"A word list needs from 1 to {MOST_WORDS:,} words.")
        if not all(isinstance(word, str) for word in words):
            raise BadInput(f"A word list must hold text, unlike {quote(words)}.")
        if self.keep_accents not in (True, False):
            raise BadInput(f"keep_accents must be True or False, not {quote(self.keep_accents)}.")
        object.__setattr__(self, "words", tuple(sorted(set(map(str, words)))))
        object.__setattr__(self, "keep_accents", bool(self.keep_accents))
        most = max(len(ENGLISH), len(self.alphabet))
        object.__setattr__(self, "lives", whole_number("--lives", self.lives, 1, most))

    def __str__(self) -> str:
        return spell_rules(self)

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256("\n".join(self.words).encode()).hexdigest()[:8]

    @cached_property
    def alphabet(self) -> str:
        """The letters that can be guessed, sorted: a to z for an English list."""
        return alphabet_of(self.words, self.keep_accents)

    def of_length(self, length: int) -> Letters:
        """(word, place): the words of this length."""
        return spell([word for word in self.words if len(word) == length], length)


def spell(words: list[str] | tuple[str, ...], length: int) -> Letters:
    return np.array(words, f"U{length}").view("U1").reshape(len(words), length)


def letter_numbers(characters: Letters, alphabet: str) -> Ints:
    """Each character's place in the alphabet, or -1."""
    codes = [*map(ord, alphabet)]
    places = np.full(codes[-1] + 2, -1)
    places[codes] = range(len(codes))
    return places.take(characters.view(np.uint32), mode="clip")


def hide(secrets: Letters, alphabet: str) -> Letters:
    """The opening pattern. Whatever is not in the alphabet is shown from the start."""
    return np.where(letter_numbers(secrets, alphabet) >= 0, HIDDEN, secrets)


def reveal(secrets: Letters, pattern: Letters, letter: Letters) -> tuple[Letters, Bools, Bools]:
    """The pattern after a guess, whether the guess missed, and whether the word is complete."""
    # Characters compare several times faster as the numbers that they are stored as.
    found = secrets.view(np.uint32) == letter.view(np.uint32)[:, None]
    shown = np.where(found, secrets.view(np.uint32), pattern.view(np.uint32))
    return shown.view("U1"), ~found.any(axis=1), (shown != ord(HIDDEN)).all(axis=1)
