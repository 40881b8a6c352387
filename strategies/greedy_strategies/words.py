"""Strategies for word guess."""

from abc import abstractmethod
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greedy_sim import (
    Bools,
    Floats,
    Ints,
    Letters,
    WordGuessRules,
    WordGuessStrategy,
    WordGuessView,
)
from greedy_strategies.limits import within
from greedy_strategies.word_groups import PLACE_BITS, Dictionary, Groups, places

_ENGLISH = "etaoinshrdlucmfwypvbgkjqxz"
_WORDS_AT_ONCE = 60_000
_WIDTHS = (12, 7, 4, 3)  # The letters that `lookahead` tries at each depth.


def _alphabet(rules: WordGuessRules) -> Letters:
    return np.array([*rules.alphabet])


@lru_cache(maxsize=1)
def _commonest_in_list(rules: WordGuessRules) -> str:
    counts = Counter("".join(rules.words))
    return "".join(sorted(rules.alphabet, key=lambda letter: -counts[letter]))


def _commonest(rules: WordGuessRules, guessed: Bools) -> Ints:
    """The commonest letter left: in English text, or for another alphabet in the list."""
    ranked = _ENGLISH if set(rules.alphabet) == set(_ENGLISH) else _commonest_in_list(rules)
    order = _alphabet(rules).searchsorted([*ranked])
    return np.asarray(order[guessed[:, order].argmin(axis=1)])


class RandomLetter(WordGuessStrategy):
    """Guesses any letter that it has not tried."""

    name = "random"

    def guess(self, view: WordGuessView) -> Letters:
        letter: Ints = (view.rng.random(view.guessed.shape) + view.guessed).argmin(axis=1)
        return _alphabet(view.rules)[letter]


class LetterFrequency(WordGuessStrategy):
    """Guesses in one fixed order, e t a o i n and so on, as letters rank in English text.

    In another alphabet it ranks the letters by the word list.
    """

    name = "frequency"

    def guess(self, view: WordGuessView) -> Letters:
        return _alphabet(view.rules)[_commonest(view.rules, view.guessed)]


class Narrowing(WordGuessStrategy):
    """Keeps the words that still fit each game. Games with the same answers share one group."""

    @abstractmethod
    def choose(self, groups: Groups) -> Ints:
        """A letter for each group, as its place in the alphabet."""

    def start(self, rules: WordGuessRules, games: int) -> None:
        self.group = np.zeros(games, np.int64)  # -1 where no word of the list fits.
        self.last = np.zeros(games, np.int64)
        self.groups: Groups | None = None
        self.chosen: Ints = np.zeros(0, np.int64)  # By each group.

    def guess(self, view: WordGuessView) -> Letters:
        alphabet = _alphabet(view.rules)
        if self.groups is None or not view.guessed.any():
            groups, keys, wanted = self._first_groups(view)
        else:
            groups, keys = self.groups.split(self.chosen)
            answers = places(view.pattern, alphabet[self.last[view.games]])
            wanted = self.group[view.games] << PLACE_BITS | answers
        found = keys.searchsorted(wanted)
        fits = np.append(keys, -2)[found] == wanted
        needed, group = np.unique(found[fits], return_inverse=True)
        self.groups = groups.pick(needed)
        self.chosen = self.choose(self.groups)
        letter = np.empty(len(view), np.int64)
        letter[fits], letter[~fits] = (
            self.chosen[group],
            _commonest(view.rules, view.guessed[~fits]),
        )
        self.group[view.games[~fits]], self.group[view.games[fits]] = -1, group
        self.last[view.games] = letter
        return alphabet[letter]

    def _first_groups(self, view: WordGuessView) -> tuple[Groups, Ints, Ints]:
        """A group for each opening pattern, which differ where words have spaces or hyphens."""
        length = view.pattern.shape[1]
        words, alphabet = view.rules.of_length(length), _alphabet(view.rules)
        opening = np.where(np.isin(words.view(np.uint32), alphabet.view(np.uint32)), "*", words)
        both = np.concatenate([opening, view.pattern]).view(f"U{length}")[:, 0]
        kind = np.unique(both, return_inverse=True)[1]
        keys, sizes = np.unique(kind[: len(words)], return_counts=True)
        lives = np.full(len(keys), view.rules.lives)
        guessed = np.zeros((len(keys), len(alphabet)), bool)
        order = kind[: len(words)].argsort(kind="stable")
        groups = Groups(Dictionary.of(words, alphabet), order, sizes, lives, guessed)
        return groups, keys, kind[len(words) :]


class Candidates(Narrowing):
    """Guesses the letter that is in most of the words that still fit; ties go alphabetically."""

    name = "candidates"

    def choose(self, groups: Groups) -> Ints:
        return np.asarray(groups.counts.argmax(axis=1))


class Entropy(Narrowing):
    """Guesses the letter whose answer says most about the word, however likely it is to miss."""

    name = "entropy"

    def choose(self, groups: Groups) -> Ints:
        left: Floats = np.zeros(groups.counts.shape)  # The doubt that each letter would leave.
        for letter in range(left.shape[1]):
            parts, keys = groups.split(np.full(len(groups), letter))
            left[:, letter] = np.bincount(keys >> PLACE_BITS, parts.sizes * np.log(parts.sizes))
        left[groups.counts <= 0] = np.inf
        best = left <= left.min(axis=1, keepdims=True) + 1e-9
        return np.asarray(np.where(best, groups.counts, -1).argmax(axis=1))


@dataclass
class Lookahead(Narrowing):
    """Searches DEPTH guesses ahead, plays on as `candidates`, and takes the letter that wins most.

    A rollout policy, so on a whole list it never wins fewer words than `candidates`.
    """

    name = "lookahead"
    depth: int = 4

    def __post_init__(self) -> None:
        within("DEPTH", self.depth, 1, len(_WIDTHS))

    @staticmethod
    def ranges_to_tune(rules: WordGuessRules) -> dict[str, str]:
        return {"depth": f"1..{len(_WIDTHS)}"}

    def choose(self, groups: Groups) -> Ints:
        letters = groups.counts.argmax(axis=1)
        (unsure,) = (groups.sizes > groups.lives).nonzero()
        letters[unsure] = _search(groups.pick(unsure), _WIDTHS[: self.depth])[0]
        return np.asarray(letters)


def _search(groups: Groups, widths: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Each group's best letter among its commonest, and the words won with it."""
    width = widths[0] if widths else 1
    counts = groups.counts
    ranked = (
        (-counts).argsort(axis=1, kind="stable")[:, :width]
        if widths
        else counts.argmax(axis=1)[:, None]
    )
    tried = np.take_along_axis(counts, ranked, axis=1)
    # A letter that every word has costs nothing, so no other need be tried beside it.
    free = tried[:, 0] == groups.sizes
    worth_trying = tried > 0
    worth_trying[free, 1:] = False
    group, rank = worth_trying.nonzero()
    parts, keys = (groups.pick(group) if widths else groups).split(ranked[group, rank])
    # Each miss rules out a word, so a group with a life for each word is won.
    wins = np.where(parts.sizes <= parts.lives, parts.sizes, 0)
    (unsure,) = ((parts.sizes > parts.lives) & (parts.lives > 0)).nonzero()
    costless = free[group][keys[unsure] >> PLACE_BITS] & bool(widths)
    for some, deeper in (unsure[costless], widths), (unsure[~costless], widths[1:]):
        # A share at a time, which bounds memory and stays in cache.
        share = parts.sizes[some].cumsum() * (deeper[0] if deeper else 1) // _WORDS_AT_ONCE
        for few in np.split(some, np.flatnonzero(np.diff(share)) + 1):
            if len(few):
                wins[few] = _search(parts.pick(few), deeper)[1]
    totals = np.full(ranked.shape, -1)
    totals[group, rank] = np.bincount(keys >> PLACE_BITS, wins, len(group))
    return ranked[np.arange(len(groups)), totals.argmax(axis=1)], totals.max(axis=1)
