"""Word guess, as the rest of the package sees it."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import ListFile, Option
from greedy_sim.core.seeds import generator
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.games.word_guess.engine import WordGuessMatch
from greedy_sim.games.word_guess.letters import ENGLISH, HIDDEN
from greedy_sim.games.word_guess.rules import WordGuessRules
from greedy_sim.games.word_guess.strategy import WordGuessAsking
from greedy_sim.games.word_guess.word_list import BUILT_IN, read_words

_STARTER = '''\
def guess(pattern, guessed, words, alphabet):
    """Return one letter that you have not guessed yet."""
    # Name the facts that you want between the brackets above, in any order:
    #   pattern   the word so far, with "*" for each hidden letter, such as "c*t"
    #   guessed   the letters that you have tried, such as "cet"
    #   words     every word that the secret could be
    #   alphabet  every letter that may be guessed
    for word in words:
        if len(word) == len(pattern):
            for letter in word:
                if letter in alphabet and letter not in guessed:
                    return letter
    return [letter for letter in alphabet if letter not in guessed][0]
'''
_WORDS_TRIED = 12
_NAMES_UNDERSCORE = re.compile(r"""["'][^"'\w\n]*_+[^"'\w\n]*["']""")
_NAMES_STAR = re.compile(r"""["'][^"'\w\n]*\*[^"'\w\n]*["']""")


class WordGuess(Game):
    rules: WordGuessRules
    asking = WordGuessAsking()
    round_name = "guesses"
    default_games = fewer_games = 10**9  # Every word.
    batch_games = 20_000
    extra_columns = ("word", "misses")
    usual_opponent = "candidates"
    _list_note = ""

    @property
    def options(self) -> dict[str, Option]:
        encoding = Option("the code page of --words, such as cp1252", str, "NAME", is_a_rule=False)
        return super().options | {"encoding": encoding}

    def with_options(self, options: Mapping[str, Any]) -> Self:
        options = dict(options)
        encoding = options.pop("encoding", None)
        if encoding is not None and not isinstance(options.get("words"), ListFile):
            raise BadInput("--encoding is for the file of a word list, so it needs --words.")
        if "words" not in options:
            return super().with_options(options)
        keep_accents = bool(options.get("keep_accents", self.rules.keep_accents))
        words, note = read_words(options["words"], keep_accents, encoding)
        game = super().with_options({**options, "words": words})
        game._list_note = note
        if note:  # Here, so that every command and function that reads a list says it.
            warnings.warn(note, stacklevel=1)
        return game

    def notes(self, exact: bool) -> list[str]:
        letters = self.rules.alphabet
        alphabet = f"{self.name} is played in an alphabet of {len(letters)} letters: {letters}."
        return [*filter(None, [self._list_note, alphabet * (letters != ENGLISH)])]

    @property
    def seats(self) -> tuple[str, ...]:
        return ("solo",)

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> WordGuessMatch:
        return WordGuessMatch(self.rules, deal, seats, conditions)

    def default_field(self) -> list[str]:
        return ["random", "frequency", "candidates", "entropy", "lookahead"]

    def default_max_rounds(self) -> int:
        return len(self.rules.alphabet)

    def games_to_play(self, asked: int | None, hosted: bool = False) -> int:
        return min(super().games_to_play(asked), len(self.rules.words))

    def deals(self, games: int, batch: int, seed: int) -> Iterator[Deal]:
        """The same sample for every strategy. Words of one length go together, to share work."""
        words = self.rules.words
        sample = np.sort(generator(seed, self.name).permutation(len(words))[:games])
        for _, alike in groupby(sorted((words[i] for i in sample.tolist()), key=len), len):
            secrets = tuple(alike)
            yield from Deal(len(secrets), secrets).split(batch)

    def encoding(self) -> Encoding:
        from greedy_sim.games.word_guess.encoding import WordGuessEncoding

        return WordGuessEncoding(self.rules)

    def starter(self) -> str:
        return _STARTER

    def opening(self, player: Player, rng: np.random.Generator) -> list[str]:
        word = usual_words(self.rules)[0]
        letters = played(self.rules, player, word, rng).letters
        return [f"For the word {word!r} it guesses {' '.join(letters)}."]

    def warnings(self, player: Player, rng: np.random.Generator, code: str) -> list[str]:
        if looks_for_underscores(self.rules, player, code):
            return [f"It looks for '_', but a hidden letter in `pattern` is '{HIDDEN}'."]
        return []


WORD_GUESS = WordGuess(
    "word-guess", WordGuessRules(tuple(BUILT_IN)), "find a word, letter by letter"
)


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
