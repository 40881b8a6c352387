"""Word guess with a person or the computer on either side, on the tournament's own engine."""

import unicodedata
from contextlib import closing
from typing import Any

import numpy as np

from greedy_sim.cli import prompts
from greedy_sim.cli.opponent import Opponent
from greedy_sim.cli.printing import plural, say
from greedy_sim.errors import BadInput
from greedy_sim.games.arrays import Bools, Ints, Letters
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.strategy import Player
from greedy_sim.games.word_guess import engine
from greedy_sim.games.word_guess.rules import ALPHABET, HIDDEN, as_word, fold, hide, spell
from greedy_sim.games.word_guess.strategy import WordGuessStrategy, WordGuessView
from greedy_sim.rule_options import game_and_rules

UNLIMITED = len(ALPHABET)
"""No word leaves this many letters to miss."""


class Person(WordGuessStrategy):
    def guess(self, view: WordGuessView) -> str:
        def letter(typed: str) -> str:
            if len(fold(typed)) != 1 or fold(typed) not in ALPHABET:
                raise BadInput("Please type one letter from a to z.")
            if fold(typed) in view._guessed(0):
                raise BadInput(f"You have already guessed {fold(typed)}.")
            return fold(typed)

        return prompts.ask_until("Guess a letter:", letter)


class Narrator:
    """Shows the word as it was spelled, accents and all."""

    def __init__(self, secret: str, lives: int, persons: bool) -> None:
        self._secret, self._counts_lives, self._persons = secret, lives < UNLIMITED, persons
        self._guessed: list[str] = []
        self._show(hide(spell([fold(secret)], len(secret))), lives)

    def __call__(self, letter: Letters, missed: Bools, pattern: Letters, lives: Ints) -> None:
        self._guessed.append(str(letter[0]))
        if not self._persons:
            say(f"The computer guesses {letter[0]}.")
        if missed[0]:
            say(f"There is no {letter[0]}." + " Try again." * bool(self._persons and lives[0]))
        self._show(pattern, int(lives[0]))

    def _show(self, pattern: Letters, lives: int) -> None:
        pairs = zip(self._secret, pattern[0].tolist(), strict=True)
        parts = ["Word: " + "".join(HIDDEN if seen == HIDDEN else char for char, seen in pairs)]
        parts += [f"Guessed: {' '.join(self._guessed)}"] if self._guessed else []
        parts += [f"Lives: {lives}"] if self._counts_lives else []
        say("   ".join(parts))


def play_word_guess(
    options: dict[str, Any],
    rng: np.random.Generator,
    setter: str | None = None,
    guesser: str | None = None,
    spec: str | None = None,
) -> None:
    game, rules = game_and_rules("word-guess", options)
    if spec and guesser == "person":
        raise BadInput("--opponent is the computer's way of guessing; use --guesser computer.")
    persons = guesser != "computer" and not spec
    with closing(Opponent(game, spec or "candidates", rng)) as computer:
        player = Player("you", Person(), rng) if persons else computer.player(rules)
        if setter == "computer":
            secret = rules.words[rng.integers(len(rules.words))]
        else:
            secret = prompts.ask_until(
                "Type the secret word (it stays hidden):", _secret, secret=True
            )
        board = Scoreboard(1)
        player.start(rules, 1)
        narrator = Narrator(secret, rules.lives, persons)
        engine.play(rules, player, (fold(secret),), len(ALPHABET), board, narrator)
    guesses = plural(board.tally.rounds, "guess", "guesses")
    if board.tally.first_wins:
        who = "Congratulations, you" if persons else "The computer"
        say(f"{who} found the word {secret} in {guesses}!")
    else:
        say(f"{'You are' if persons else 'The computer is'} out of lives. The word was {secret}.")


def _secret(typed: str) -> str:
    as_word(typed)
    composed = unicodedata.normalize("NFKC", " ".join(typed.split()))
    return "".join(char.lower()[0] for char in composed).replace(HIDDEN, fold(HIDDEN))
