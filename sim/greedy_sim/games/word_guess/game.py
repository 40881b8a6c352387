"""Word guess, as the rest of the package sees it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Game
from greedy_sim.core.match import Deal, Seat, Terms
from greedy_sim.core.player import Player
from greedy_sim.core.rules import Option
from greedy_sim.core.seeds import generator
from greedy_sim.games.word_guess.engine import WordGuessMatch
from greedy_sim.games.word_guess.rules import ALPHABET, HIDDEN, WordGuessRules
from greedy_sim.games.word_guess.strategy import WordGuessAsking
from greedy_sim.games.word_guess.word_list import BUILT_IN, read_words

_WHO = ("person", "computer")
_STARTER = '''\
def guess(pattern, guessed, words):
    """Return one letter that you have not guessed yet."""
    # Name the facts that you want between the brackets above, in any order:
    #   pattern  the word so far, with "*" for each hidden letter, such as "c*t"
    #   guessed  the letters that you have tried, such as "cet"
    #   words    every word that the secret could be
    for word in words:
        if len(word) == len(pattern):
            for letter in word:
                if letter.isalpha() and letter not in guessed:
                    return letter
    return "e"
'''


class WordGuess(Game):
    rules: WordGuessRules
    asking = WordGuessAsking()
    round_name = "guesses"
    default_games = fewer_games = 10**9  # Every word.
    batch_games = 20_000
    extra_columns = ("word", "misses")
    usual_opponent = "candidates"
    dialogue = "greedy_sim.games.word_guess.dialogue"
    play_options = {  # noqa: RUF012
        "setter": Option("who sets the word", str, choices=_WHO),
        "guesser": Option("who guesses it", str, choices=_WHO),
    }

    def fields_from(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**options, "words": read_words(options["words"])} if "words" in options else options

    @property
    def seats(self) -> tuple[str, ...]:
        return ("solo",)

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, terms: Terms
    ) -> WordGuessMatch:
        return WordGuessMatch(self.rules, deal, seats, terms)

    def default_field(self) -> list[str]:
        return ["random", "frequency", "candidates", "entropy", "lookahead"]

    def default_max_rounds(self) -> int:
        return len(ALPHABET)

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
        length = np.bincount([len(word) for word in self.rules.words]).argmax()
        word = next(word for word in self.rules.words if len(word) == length)
        match, letters = self.start(Deal(1, (word,)), [Seat(rng)], rng, Terms()), []
        player.start(1, rng)
        while match.question:
            match.step(letter := player.ask(match.question.view))
            letters.append(letter[0])
        return [f"For the word {word!r} it guesses {' '.join(letters)}."]

    def warnings(self, player: Player, rng: np.random.Generator, code: str) -> list[str]:
        marks = set(re.findall(r"""["']([_*])["']""", code))
        if marks and HIDDEN not in marks:
            return [f"It looks for '_', but a hidden letter in `pattern` is '{HIDDEN}'."]
        return []


WORD_GUESS = WordGuess(
    "word-guess", WordGuessRules(tuple(BUILT_IN)), "find a word, letter by letter"
)
