"""Sets of words that a guesser cannot yet tell apart, many sets at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from greedy_sim import Bools, Ints, Letters

PLACE_BITS = 40  # The longest word.


def places(words: Letters, letters: Letters) -> Ints:
    """Where each word has its letter, as a bit for each place."""
    found = words.view(np.uint32) == letters.view(np.uint32)[:, None]
    return np.asarray(found @ (1 << np.arange(words.shape[1])))


@dataclass(frozen=True)
class Dictionary:
    """Both are (word, letter)."""

    places: Ints
    has: Bools

    @classmethod
    def of(cls, words: Letters, alphabet: Letters) -> "Dictionary":
        letters, characters = alphabet.view(np.uint32), words.view(np.uint32)
        # Whatever is not a letter goes to a spare last column.
        codes = np.where(np.isin(characters, letters), letters.searchsorted(characters), -1)
        table = np.zeros((len(words), len(alphabet) + 1), np.int64)
        for place, letter in enumerate(codes.T):
            table[np.arange(len(words)), letter] |= 1 << place
        return cls(table[:, :-1].copy(), table[:, :-1] != 0)


@dataclass(frozen=True)
class Groups:
    """Each group's words lie together in `words`, and no group is empty."""

    dictionary: Dictionary
    words: Ints
    sizes: Ints
    lives: Ints
    guessed: Bools
    """(group, letter)"""

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def group_of(self) -> Ints:
        return np.arange(len(self)).repeat(self.sizes)

    @cached_property
    def counts(self) -> Ints:
        """(group, letter): the words that have the letter, or -1 if it has been guessed."""
        running = np.zeros((len(self.words) + 1, self.guessed.shape[1]), np.int32)
        self.dictionary.has.take(self.words, axis=0).cumsum(axis=0, out=running[1:])
        counts = running.take(self.starts + self.sizes, axis=0) - running.take(self.starts, axis=0)
        counts[self.guessed] = -1
        return counts

    def pick(self, groups: Ints) -> "Groups":
        """These groups, which may repeat."""
        sizes = self.sizes[groups]
        shift = (self.starts[groups] - (np.cumsum(sizes) - sizes)).repeat(sizes)
        words = self.words.take(np.arange(len(shift)) + shift)
        return Groups(self.dictionary, words, sizes, self.lives[groups], self.guessed[groups])

    def split(self, letters: Ints) -> tuple["Groups", Ints]:
        """The groups after each guesses its letter, with a sorted key of parent and answer."""
        answers = self.dictionary.places[self.words, letters.repeat(self.sizes)]
        keys = self.group_of << PLACE_BITS | answers
        order = keys.argsort(kind="stable")
        keys = keys.take(order)
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        sizes, keys = np.diff(starts, append=len(keys)), keys.take(starts)
        parent = keys >> PLACE_BITS
        guessed = self.guessed.take(parent, axis=0)
        guessed[np.arange(len(keys)), letters[parent]] = True
        lives = self.lives[parent] - (keys == parent << PLACE_BITS)
        return Groups(self.dictionary, self.words.take(order), sizes, lives, guessed), keys
