"""The word guess game loop."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greedy_sim.core.match import Conditions, Deal, Match, Question, Seat, Steps
from greedy_sim.core.scoreboard import HOUSE, UNFINISHED, won_by
from greedy_sim.games.word_guess.letters import HIDDEN
from greedy_sim.games.word_guess.rules import WordGuessRules, hide, reveal, spell
from greedy_sim.games.word_guess.strategy import WordGuessView


class Guessed(NamedTuple):
    letter: str
    missed: bool
    pattern: str
    lives: int

    def told(self, names: Sequence[str]) -> str:
        miss = f" (a miss; lives left: {self.lives})" if self.missed else ""
        return f"{names[0]} guesses {self.letter}: {self.pattern}{miss}"


class WordGuessMatch(Match):
    """For words of one length. A game's totals are the characters shown and those still hidden."""

    def __init__(
        self, rules: WordGuessRules, deal: Deal, seats: Sequence[Seat], conditions: Conditions
    ) -> None:
        self.rules = rules
        super().__init__(deal, seats, conditions)

    def last_view(self, seat: int) -> WordGuessView:
        games, pattern, before, letter, lives = self._latest
        guessed = before | (letter[:, None] == np.array(list(self.rules.alphabet)))
        return WordGuessView(games, self.seats[0].rng, self.rules, pattern, guessed, lives)

    def steps(self) -> Steps:
        rules, board, words = self.rules, self.board, self.deal.secrets
        games, secrets = np.arange(len(words)), spell(words, len(words[0]))
        pattern = hide(secrets, rules.alphabet)
        guessed = np.zeros((len(words), len(rules.alphabet)), bool)
        misses = np.zeros(len(words), np.int64)  # Of every game, finished or not.
        board.extra = {"word": np.array(words), "misses": misses}
        for guesses in range(1, self.conditions.max_rounds + 1):
            lives = rules.lives - misses[games]
            view = WordGuessView(games, self.seats[0].rng, rules, pattern, guessed, lives)
            places = yield Question(0, view, guesses)
            letter = np.array([*rules.alphabet]).take(places)
            pattern, missed, won = reveal(secrets, pattern, letter)
            misses[games] += missed
            if self.conditions.narrated:
                left = int(lives[0] - missed[0])
                self.events.append(
                    Guessed(str(letter[0]), bool(missed[0]), "".join(pattern[0]), left)
                )
            lost = misses[games] == rules.lives
            hidden = (pattern.view(np.uint32) == ord(HIDDEN)).sum(axis=1)
            totals = secrets.shape[1] - hidden, hidden
            board.record(won_by(0), guesses, won, games, totals)
            board.record(won_by(HOUSE), guesses, lost, games, totals)
            playing = ~(won | lost)
            if guesses == self.conditions.max_rounds or not playing.any():
                board.record(UNFINISHED, guesses, playing, games, totals)
                self._latest = games, pattern, guessed, letter, lives - missed
                return
            games, secrets, pattern, guessed = (
                a[playing] for a in (games, secrets, pattern, guessed)
            )
            guessed[np.arange(len(games)), places[playing]] = True
