"""Word guess, as tournaments and entrants see it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from greedy_sim.games.game import Deal, Game, PlainFunction
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.seeds import generator
from greedy_sim.games.strategy import Player
from greedy_sim.games.word_guess import engine
from greedy_sim.games.word_guess.rules import ALPHABET, WordGuessRules
from greedy_sim.games.word_guess.strategy import WordGuessStrategy, WordGuessView
from greedy_sim.games.word_guess.word_list import BUILT_IN, read_words


class WordGuess(Game[WordGuessRules]):
    seats = ("solo",)
    round_name = "guesses"
    options = ("words", "lives")
    file_options = ("words",)
    rules_class = WordGuessRules
    strategy_class = WordGuessStrategy
    functions = (
        PlainFunction("guess", ("pattern", "guessed", "words"), (str,), "a `return` with a letter"),
    )
    default_games = 10**9  # Every word.
    batch_games = 20_000
    extra_columns = ("word", "misses")

    def rules(self, options: Mapping[str, Any]) -> WordGuessRules:
        return WordGuessRules(**{**options, "words": read_words(options.get("words", BUILT_IN))})

    def default_field(self, rules: WordGuessRules) -> list[str]:
        return ["random", "frequency", "candidates", "entropy", "lookahead"]

    def default_max_rounds(self, rules: WordGuessRules) -> int:
        return len(ALPHABET)

    def games_to_play(self, rules: WordGuessRules, asked: int | None) -> int:
        return min(super().games_to_play(rules, asked), len(rules.words))

    def deals(self, rules: WordGuessRules, games: int, batch: int, seed: int) -> Iterator[Deal]:
        """The same sample for every strategy. Words of one length go together, to share work."""
        sample = np.sort(generator(seed, self.name).permutation(len(rules.words))[:games])
        for _, alike in groupby(sorted((rules.words[i] for i in sample.tolist()), key=len), len):
            words = tuple(alike)
            for start in range(0, len(words), batch):
                secrets = words[start : start + batch]
                yield Deal(len(secrets), secrets)

    def play(
        self,
        rules: WordGuessRules,
        players: Sequence[Player],
        deal: Deal,
        chance: np.random.Generator,
        max_rounds: int,
        board: Scoreboard,
    ) -> None:
        engine.play(rules, players[0], deal.secrets, max_rounds, board)

    def facts(self, view: WordGuessView, names: Sequence[str]) -> list[Any]:
        known = {
            "pattern": ["".join(row) for row in view.pattern.tolist()],
            "guessed": ["".join(row) for row in np.where(view.guessed, [*ALPHABET], "").tolist()],
            "words": view.rules.words,
        }
        return [known[name] for name in names]

    def opening(self, rules: WordGuessRules, player: Player) -> list[str]:
        length = np.bincount([len(word) for word in rules.words]).argmax()
        word = next(word for word in rules.words if len(word) == length)
        letters: list[str] = []
        player.start(rules, 1)
        engine.play(
            rules, player, (word,), len(ALPHABET), Scoreboard(1), lambda a, *_: letters.append(a[0])
        )
        return [f"For the word {word!r} it guesses {' '.join(letters)}."]
