"""Asking a person, again if need be."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from greedy_sim.errors import BadInput
from greedy_sim.files.terminal import say
from greedy_sim.files.text import printable

Answer = TypeVar("Answer")

YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}
LEAVING = "q", "quit"


class EndOfInput(BaseException):
    """The person has left. It is no Exception, or a strategy that prompts would be blamed."""


_help: list[Sequence[str]] = []


@contextmanager
def explaining(lines: Sequence[str]) -> Iterator[None]:
    """Within this, ? at any prompt gives the lines."""
    _help.append(lines)
    try:
        yield
    finally:
        _help.pop()


def introduce() -> None:
    """Give those lines unasked, but only on a terminal: a script expects the game's own."""
    if sys.stdout.isatty():
        for line in [*_help[-1], "Type ? at any prompt to read this again, or q to leave.", ""]:
            say(line)


def ask(prompt: str) -> str:
    """Any answer will do."""
    return _unless_leaving(_answer(prompt))


def _answer(prompt: str, secret: bool = False) -> str:
    while (answer := _read(prompt, secret)) == "?" and _help:
        for line in _help[-1]:
            say(line)
    return answer


def _unless_leaving(answer: str, words: Sequence[str] = LEAVING) -> str:
    if answer.lower() in words:
        raise EndOfInput
    return answer


def again(question: str) -> bool:
    """The end of input is a no, since the game is over."""
    try:
        return choose(f"{question} (YES/Y/NO/N)", YES_OR_NO)
    except EndOfInput:
        say("Goodbye.")
        return False


def _read(prompt: str, secret: bool) -> str:
    prompt = printable(prompt) + " "
    try:
        if secret and sys.stdin.isatty():
            import getpass

            return getpass.getpass(prompt).strip()
        print(prompt, end="", flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
    except EOFError:
        line = ""
    if not line:
        say()
        raise EndOfInput
    answer = line.lstrip("\ufeff").strip()
    if not sys.stdin.isatty():  # Nothing echoed it, and a transcript should read like a screen.
        say("" if secret else answer)
    return answer


def choose(
    prompt: str, answers: Mapping[str, Answer], hint: str = "Please type yes or no."
) -> Answer:
    def read(typed: str) -> Answer:
        if typed.lower() not in answers:
            raise BadInput(hint)
        return answers[typed.lower()]

    return ask_until(prompt, read)


def ask_until(
    prompt: str,
    read: Callable[[str], Answer],
    *,
    secret: bool = False,
    leaving: Sequence[str] = LEAVING,
) -> Answer:
    """Ask until `read` accepts the answer, showing why it did not. A move called q is a move."""
    while True:
        try:
            return read(typed := _answer(prompt, secret))
        except BadInput as error:
            _unless_leaving(typed, leaving)
            say(f"{error} To leave, type {leaving[0]}.")


@contextmanager
def until_input_ends() -> Iterator[None]:
    try:
        yield
    except EndOfInput:
        say("Goodbye.")
