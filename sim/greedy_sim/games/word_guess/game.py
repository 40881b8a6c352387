"""Word guess, as the rest of the package sees it."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Self

import numpy as np

from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import ListFile, Option
from greedy_sim.core.seeds import generator
from greedy_sim.errors import BadInput
from greedy_sim.games.word_guess.engine import WordGuessMatch
from greedy_sim.games.word_guess.letters import ENGLISH, HIDDEN
from greedy_sim.games.word_guess.probing import looks_for_underscores, played, usual_words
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
