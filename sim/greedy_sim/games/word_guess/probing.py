"""Trying a guesser on a few words, for `check`."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.seeds import generator
from greedy_sim.errors import StrategyError
from greedy_sim.games.word_guess.engine import WordGuessMatch
from greedy_sim.games.word_guess.letters import HIDDEN
from greedy_sim.games.word_guess.rules import WordGuessRules

_WORDS_TRIED = 12
_NAMES_UNDERSCORE = re.compile(r"""["'][^"'\w\n]*_+[^"'\w\n]*["']""")
_NAMES_STAR = re.compile(r"""["'][^"'\w\n]*\*[^"'\w\n]*["']""")


class Played(NamedTuple):
    letters: list[str]
    misses: int


def usual_words(rules: WordGuessRules) -> list[str]:
    """Some of the commonest length, from all through the list."""
    length = np.bincount([len(word) for word in rules.words]).argmax()
    words = [word for word in rules.words if len(word) == length]
    return words[:: max(1, len(words) // _WORDS_TRIED)][:_WORDS_TRIED]


def played(
    rules: WordGuessRules, player: Player, word: str, rng: np.random.Generator, mark: str = HIDDEN
) -> Played:
    """One game, in which the player is shown `mark` for a hidden letter."""
    match, letters = WordGuessMatch(rules, Deal(1, (word,)), [Seat(rng)], Conditions()), []
    player.start(1, rng)
    while match.question:
        view = match.question.view
        shown = replace(view, pattern=np.where(view.pattern == HIDDEN, mark, view.pattern))
        match.step(letter := player.ask(shown))
        letters.append(str(letter[0]))
    return Played(letters, sum(letter not in word for letter in letters))


def looks_for_underscores(rules: WordGuessRules, player: Player, code: str) -> bool:
    """Whether it names "_", and with the same luck misses less when that is what it is shown."""
    if not _NAMES_UNDERSCORE.search(code):
        return False

    def games(mark: str) -> list[Played]:
        player.forget()
        words = enumerate(usual_words(rules))
        return [played(rules, player, word, generator(n), mark) for n, word in words]

    try:
        with_underscores = games("_")
    except StrategyError:
        return False
    with_stars = games(HIDDEN)
    saved = np.array(
        [a.misses - b.misses for a, b in zip(with_stars, with_underscores, strict=True)]
    )
    # One that names "*" too may gain on a word or two by luck, but not on nearly all.
    needed = _WORDS_TRIED * 3 // 4 if _NAMES_STAR.search(code) else 1
    return bool(saved.sum() > 0 and (saved > 0).sum() >= needed and games(HIDDEN) == with_stars)
