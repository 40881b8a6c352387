"""The rules of word guess, as pure functions on arrays."""

import hashlib
import string
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from greedy_sim.core.arrays import Bools, Letters
from greedy_sim.core.rules import Option, rule, spell_rules
from greedy_sim.errors import BadInput, quote, whole_number

ALPHABET = string.ascii_lowercase
HIDDEN = "*"
LONGEST_WORD = 40
MOST_WORDS = 1_000_000
# Letters that Unicode does not split into a base and an accent, and the mark for a hidden letter.
_BASES = str.maketrans("ßæœøłđðþıħ*", "saoolddtih?")


def fold(text: str) -> str:
    """Lower case and without accents, with one character for each of the NFKC form."""
    if not text.isascii():
        text = "".join(
            base if (base := unicodedata.normalize("NFKD", char).lower()[0]).isascii() else char
            for char in unicodedata.normalize("NFKC", text)
        )
    return "".join(char.lower()[0] for char in text).translate(_BASES)


def as_word(text: str) -> str:
    """A word as the game plays it. Anything in it but a to z is shown from the start."""
    word = fold(" ".join(text.split()))
    if set(word).isdisjoint(ALPHABET) or not word.isprintable():
        raise BadInput("A word needs at least one letter from a to z, and no control characters.")
    if len(word) > LONGEST_WORD:
        raise BadInput(f"A word can have at most {LONGEST_WORD} characters.")
    return word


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

    def __post_init__(self) -> None:
        object.__setattr__(self, "lives", whole_number("--lives", self.lives, 1, len(ALPHABET)))
        if not 1 <= len(self.words) <= MOST_WORDS:
            raise BadInput(f"A word list needs from 1 to {MOST_WORDS:,} words.")
        if not all(isinstance(word, str) for word in self.words):
            raise BadInput(f"A word list must hold text, unlike {quote(self.words)}.")
        object.__setattr__(self, "words", tuple(sorted(set(self.words))))

    def __str__(self) -> str:
        return spell_rules(self)

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256("\n".join(self.words).encode()).hexdigest()[:8]

    def of_length(self, length: int) -> Letters:
        """(word, place): the words of this length."""
        return spell([word for word in self.words if len(word) == length], length)


def spell(words: list[str] | tuple[str, ...], length: int) -> Letters:
    return np.array(words, f"U{length}").view("U1").reshape(len(words), length)


def hide(secrets: Letters) -> Letters:
    """The opening pattern."""
    return np.where((secrets >= ALPHABET[0]) & (secrets <= ALPHABET[-1]), HIDDEN, secrets)


def reveal(secrets: Letters, pattern: Letters, letter: Letters) -> tuple[Letters, Bools, Bools]:
    """The pattern after a guess, whether the guess missed, and whether the word is complete."""
    # Characters compare several times faster as the numbers that they are stored as.
    found = secrets.view(np.uint32) == letter.view(np.uint32)[:, None]
    shown = np.where(found, secrets.view(np.uint32), pattern.view(np.uint32))
    return shown.view("U1"), ~found.any(axis=1), (shown != ord(HIDDEN)).all(axis=1)
