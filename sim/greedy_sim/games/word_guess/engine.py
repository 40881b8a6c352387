"""The word guess game loop."""

from collections.abc import Callable

import numpy as np

from greedy_sim.games.arrays import Bools, Ints, Letters
from greedy_sim.games.scoreboard import FIRST, SECOND, UNFINISHED, Scoreboard
from greedy_sim.games.strategy import Player
from greedy_sim.games.word_guess.rules import ALPHABET, HIDDEN, WordGuessRules, hide, reveal, spell
from greedy_sim.games.word_guess.strategy import WordGuessView


def play(
    rules: WordGuessRules,
    player: Player,
    words: tuple[str, ...],
    max_guesses: int,
    board: Scoreboard,
    observer: Callable[[Letters, Bools, Letters, Ints], None] | None = None,
) -> None:
    """Play for words of one length. `observer` gets each guess, its miss, the pattern and lives.

    A game's totals are the characters shown and those still hidden.
    """
    games, secrets = np.arange(len(words)), spell(words, len(words[0]))
    pattern, guessed = hide(secrets), np.zeros((len(words), len(ALPHABET)), bool)
    misses = np.zeros(len(words), np.int64)  # Of every game, finished or not.
    board.extra = {"word": np.array(words), "misses": misses}
    for guesses in range(1, max_guesses + 1):
        lives = rules.lives - misses[games]
        letter = player.ask(WordGuessView(games, player.rng, rules, pattern, guessed, lives))
        pattern, missed, won = reveal(secrets, pattern, letter)
        misses[games] += missed
        if observer:
            observer(letter, missed, pattern, lives - missed)
        lost = misses[games] == rules.lives
        hidden = (pattern.view(np.uint32) == ord(HIDDEN)).sum(axis=1)
        totals = secrets.shape[1] - hidden, hidden
        board.record(FIRST, guesses, won, games, *totals)
        board.record(SECOND, guesses, lost, games, *totals)
        playing = ~(won | lost)
        if guesses == max_guesses or not playing.any():
            board.record(UNFINISHED, guesses, playing, games, *totals)
            return
        games, secrets, pattern, guessed = (a[playing] for a in (games, secrets, pattern, guessed))
        guessed[np.arange(len(games)), letter[playing].view(np.uint32) - ord("a")] = True
