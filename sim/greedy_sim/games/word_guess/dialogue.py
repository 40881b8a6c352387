"""Word guess with a person or the computer on either side, stepping the tournament's own engine."""

import unicodedata
from collections import Counter

import numpy as np

from greedy_sim.core.match import Deal, Seat, Terms
from greedy_sim.entrants.sitting import Computer, Sitting
from greedy_sim.errors import BadInput
from greedy_sim.games.word_guess.engine import Guessed
from greedy_sim.games.word_guess.rules import ALPHABET, HIDDEN, as_word, fold, hide, spell
from greedy_sim.terminal import prompts
from greedy_sim.terminal.printing import GOOD, plural, say

UNLIMITED = len(ALPHABET)
"""No word leaves this many letters to miss."""


def play(sitting: Sitting, setter: str | None, guesser: str | None, once: bool = False) -> None:
    if sitting.specs and guesser == "person":
        raise BadInput("--opponent is the computer's way of guessing; use --guesser computer.")
    rules = sitting.game.rules
    computer = sitting.computers(1)[0] if guesser == "computer" or sitting.specs else None
    limit = f" Miss number {rules.lives} loses." * (rules.lives < UNLIMITED)
    wins: Counter[bool] = Counter()
    with prompts.explaining([f"Find the word one letter at a time; {HIDDEN} is hidden.{limit}"]):
        prompts.introduce()
        while True:
            if setter == "computer":
                secret = rules.words[sitting.rng.integers(len(rules.words))]
            else:
                prompt = "Type the secret word (it stays hidden):"
                secret = prompts.ask_until(prompt, _secret, secret=True)
            wins[_play_for(secret, sitting, computer)] += 1
            if once:
                return
            say(f"Words found: {wins[True]} of {wins.total()}.")
            if not prompts.again("Do you want to play another word?"):
                return


def _play_for(secret: str, sitting: Sitting, computer: Computer | None) -> bool:
    game, guessed = sitting.game, list[str]()

    def show(pattern: str, lives: int) -> None:
        """The word as it was spelled, accents and all."""
        pairs = zip(secret, pattern, strict=True)
        parts = ["Word: " + "".join(HIDDEN if seen == HIDDEN else char for char, seen in pairs)]
        parts += [f"Guessed: {' '.join(guessed)}"] if guessed else []
        parts += [f"Lives: {lives}"] if game.rules.lives < UNLIMITED else []
        say("   ".join(parts))

    if computer:
        computer.new_game()
    seats = [Seat(computer.rng if computer else sitting.rng)]
    match = game.start(Deal(1, (fold(secret),)), seats, sitting.rng, Terms(narrated=True))
    show("".join(hide(spell([fold(secret)], len(secret)))[0]), game.rules.lives)
    while question := match.question:
        match.step(computer.move(game, question) if computer else np.array([_ask(guessed)]))
        [guess] = match.news()
        assert isinstance(guess, Guessed)
        guessed.append(guess.letter)
        if computer:
            say(f"The computer guesses {guess.letter}.")
        if guess.missed:
            say(f"There is no {guess.letter}." + " Try again." * bool(guess.lives and not computer))
        show(guess.pattern, guess.lives)
    if found := bool(match.board.tally.wins(0)):
        who = "The computer" if computer else "Congratulations, you"
        guesses = plural(len(guessed), "guess", "guesses")
        say(f"{who} found the word {secret} in {guesses}!", None if computer else GOOD)
    else:
        say(f"{'The computer is' if computer else 'You are'} out of lives. The word was {secret}.")
    return found


def _ask(guessed: list[str]) -> str:
    def letter(typed: str) -> str:
        if len(fold(typed)) != 1 or fold(typed) not in ALPHABET:
            raise BadInput("Please type one letter from a to z.")
        if fold(typed) in guessed:
            raise BadInput(f"You have already guessed {fold(typed)}.")
        return fold(typed)

    return prompts.ask_until("Guess a letter:", letter)


def _secret(typed: str) -> str:
    as_word(typed)
    composed = unicodedata.normalize("NFKC", " ".join(typed.split()))
    return "".join(char.lower()[0] for char in composed).replace(HIDDEN, fold(HIDDEN))
