"""Word guess with a person or the computer on either side, stepping the tournament's own engine."""

import unicodedata
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.errors import BadInput, plural
from greedy_sim.files.terminal import GOOD, say
from greedy_sim.games.word_guess.engine import Guessed
from greedy_sim.games.word_guess.letters import (
    ENGLISH,
    HIDDEN,
    alphabet_of,
    as_word,
    fold,
    in_words,
)
from greedy_sim.games.word_guess.rules import WordGuessRules, hide, spell
from greedy_sim.play import prompts
from greedy_sim.play.session import Computer, Session, events_of

UNLIMITED = len(ENGLISH)
"""No English word leaves this many letters to miss."""


def play(session: Session, setter: str | None, guesser: str | None, once: bool = False) -> None:
    if session.specs and guesser == "person":
        raise BadInput("--opponent is the computer's way of guessing; use --guesser computer.")
    rules = session.game.rules
    computer = session.computers(1)[0] if guesser == "computer" or session.specs else None
    limit = f" Miss number {rules.lives} loses." if _is_limited(rules) else ""
    letters = [f"The letters are {rules.alphabet}."] if rules.alphabet != ENGLISH else []
    wins: Counter[bool] = Counter()
    with prompts.explaining(
        [f"Find the word one letter at a time; {HIDDEN} is hidden.{limit}", *letters]
    ):
        prompts.introduce()
        while True:
            if setter == "computer":
                secret = rules.words[session.rng.integers(len(rules.words))]
            else:
                prompt = "Type the secret word (it stays hidden):"
                read = partial(_secret, rules, for_computer=bool(computer))
                secret = prompts.ask_until(prompt, read, secret=True)
            game = session.game if computer else _between_people(session.game, secret)
            wins[_play_for(secret, game, session.rng, computer)] += 1
            if once:
                return
            say(f"Words found: {wins[True]} of {wins.total()}.")
            if not prompts.again("Do you want to play another word?"):
                return


def _is_limited(rules: WordGuessRules) -> bool:
    return rules.lives < len(rules.alphabet)


def _between_people(game: Game, secret: str) -> Game:
    """A typed word brings its own alphabet, if the list's will not do."""
    rules = game.rules
    words = (fold(secret, rules.keep_accents),)
    alphabet = alphabet_of(words, rules.keep_accents)
    if words[0] in rules.words or set(alphabet) <= set(rules.alphabet):
        return game
    lives = min(rules.lives, len(alphabet)) if _is_limited(rules) else len(alphabet)
    return replace(game, rules=replace(rules, words=words, lives=lives))


def _play_for(secret: str, game: Game, rng: np.random.Generator, computer: Computer | None) -> bool:
    rules, guessed = game.rules, list[str]()
    word = fold(secret, rules.keep_accents)

    def show(pattern: str, lives: int) -> None:
        """The word as it was spelled, accents and all."""
        pairs = zip(secret, pattern, strict=True)
        parts = ["Word: " + "".join(HIDDEN if seen == HIDDEN else char for char, seen in pairs)]
        parts += [f"Guessed: {' '.join(guessed)}"] if guessed else []
        parts += [f"Lives: {lives}"] if _is_limited(rules) else []
        say("   ".join(parts))

    seats = [Seat(computer.rng if computer else rng)]
    match = game.start(Deal(1, (word,)), seats, rng, Conditions(narrated=True))
    show("".join(hide(spell([word], len(word)), rules.alphabet)[0]), rules.lives)
    computers = {0: computer} if computer else {}
    for guess in events_of(
        game, match, computers, lambda _: rules.alphabet.index(_ask(rules, guessed))
    ):
        assert isinstance(guess, Guessed)
        guessed.append(guess.letter)
        if computer:
            say(f"The computer guesses {guess.letter}.")
        if guess.missed:
            say(
                f"There is no {guess.letter}."
                + (" Try again." if guess.lives and not computer else "")
            )
        show(guess.pattern, guess.lives)
    if found := bool(match.board.tally.wins(0)):
        who = "The computer" if computer else "Congratulations, you"
        guesses = plural(len(guessed), "guess", "guesses")
        say(f"{who} found the word {secret} in {guesses}!", None if computer else GOOD)
    else:
        say(f"{'The computer is' if computer else 'You are'} out of lives. The word was {secret}.")
    return found


def _ask(rules: WordGuessRules, guessed: list[str]) -> str:
    def read(typed: str) -> str:
        letter = fold(typed, rules.keep_accents)
        if len(letter) != 1 or letter not in rules.alphabet:
            raise BadInput(f"Please type one letter {in_words(rules.alphabet)}.")
        if letter in guessed:
            raise BadInput(f"You have already guessed {letter}.")
        return letter

    return prompts.ask_until("Guess a letter:", read, leaving=["quit"])


def _secret(rules: WordGuessRules, typed: str, for_computer: bool) -> str:
    word = as_word(typed, rules.keep_accents)
    if for_computer and set(word).isdisjoint(rules.alphabet):
        raise BadInput(
            f"The computer needs at least one letter {in_words(rules.alphabet)}; "
            "--words gives it a list in another alphabet."
        )
    composed = unicodedata.normalize("NFKC", " ".join(typed.split()))
    return "".join(char.lower()[0] for char in composed).replace(HIDDEN, fold(HIDDEN))
