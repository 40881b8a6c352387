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


class EndOfInput(BaseException):
    """Not an Exception, so that it is not taken for the fault of a strategy that prompts."""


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
        for line in [*_help[-1], "Type ? at any prompt to read this again.", ""]:
            say(line)


def ask(prompt: str, *, secret: bool = False) -> str:
    while (answer := _read(prompt, secret)) == "?" and _help:
        for line in _help[-1]:
            say(line)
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


def choose(prompt: str, answers: Mapping[str, Answer], hint: str = "") -> Answer:
    while (typed := ask(prompt).lower()) not in answers:
        if hint:
            say(hint)
    return answers[typed]


def ask_until(prompt: str, read: Callable[[str], Answer], *, secret: bool = False) -> Answer:
    """Ask until `read` accepts the answer, showing why it did not."""
    while True:
        try:
            return read(ask(prompt, secret=secret))
        except BadInput as error:
            say(str(error))


@contextmanager
def until_input_ends() -> Iterator[None]:
    try:
        yield
    except EndOfInput:
        say("Goodbye.")
