"""Word guess, as the rest of the package sees it."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np

from greedy_sim.core.arrays import Bools
from greedy_sim.core.asking import Asking, drawn
from greedy_sim.core.encoding import Encoding
from greedy_sim.core.game import About, Game, Need, Remark, Roster, Setup
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.player import Player
from greedy_sim.core.rules import ListFile, Option, options_of
from greedy_sim.core.seeds import generator
from greedy_sim.errors import BadInput, StrategyError
from greedy_sim.games.word_guess.engine import WordGuessMatch
from greedy_sim.games.word_guess.letters import ENGLISH, HIDDEN
from greedy_sim.games.word_guess.rules import WordGuessRules
from greedy_sim.games.word_guess.strategy import WordGuessView, word_guess_asking
from greedy_sim.games.word_guess.word_list import BUILT_IN, read_words

_WORDS_TRIED = 12
_NAMES_UNDERSCORE = re.compile(r"""["'][^"'\w\n]*_+[^"'\w\n]*["']""")
_NAMES_STAR = re.compile(r"""["'][^"'\w\n]*\*[^"'\w\n]*["']""")


@dataclass(eq=False)
class WordGuess(Game):
    rules: WordGuessRules
    list_note: str = ""
    """On how its list of words was read."""

    @property
    def seats(self) -> tuple[str, ...]:
        return ("solo",)

    @cached_property
    def about(self) -> About:
        encoding = Option("the code page of --words, such as cp1252", str, "NAME", is_a_rule=False)
        return About(
            "find a word, letter by letter",
            str(self.rules),
            options_of(self.rules) | {"encoding": encoding},
            "guesses",
            len(self.rules.alphabet),
            extra_columns=("word", "misses"),
        )

    @cached_property
    def asking(self) -> Asking:
        return word_guess_asking(self.rules)

    @cached_property
    def strategies(self) -> Roster:
        field = ["random", "frequency", "candidates", "entropy", "lookahead"]
        return Roster(field.copy, lambda: "candidates")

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
        if note:  # Here, so that every command and function that reads a list says it.
            warnings.warn(note, stacklevel=1)
        return replace(game, list_note=note)

    def ready(self, need: Need = Need()) -> Setup:  # noqa: B008
        letters, words = self.rules.alphabet, len(self.rules.words)
        notes = [self.list_note] if self.list_note else []
        if letters != ENGLISH:
            notes.append(
                f"{self.name} is played in an alphabet of {len(letters)} letters: {letters}."
            )
        return Setup(words, words, 20_000, most_games=words, notes=tuple(notes))

    def start(
        self, deal: Deal, seats: Sequence[Seat], chance: np.random.Generator, conditions: Conditions
    ) -> WordGuessMatch:
        return WordGuessMatch(self.rules, deal, seats, conditions)

    def deals(self, games: int, batch: int, seed: int) -> Iterator[Deal]:
        """The same sample for every strategy. Words of one length go together, to share work."""
        words = self.rules.words
        sample = np.sort(generator(seed, self.name).permutation(len(words))[:games])
        for _, alike in groupby(sorted((words[i] for i in sample.tolist()), key=len), len):
            secrets = tuple(alike)
            yield from Deal(len(secrets), secrets).split(batch)

    def encoding(self) -> Encoding:
        return _WordGuessEncoding(self.rules)

    def review(self, player: Player, rng: np.random.Generator, code: str) -> Iterator[Remark]:
        word = usual_words(self.rules)[0]
        letters = played(self.rules, player, word, rng).letters
        yield Remark(f"For the word {word!r} it guesses {' '.join(letters)}.")
        if looks_for_underscores(self.rules, player, code):
            yield Remark(f"It looks for '_', but a hidden letter in `pattern` is '{HIDDEN}'.", True)


WORD_GUESS = WordGuess("word-guess", WordGuessRules(tuple(BUILT_IN)))


class _WordGuessEncoding(Encoding):
    """A place in the word is 0 past its end, 1 if hidden, and 2 on for the letters."""

    def __init__(self, rules: WordGuessRules) -> None:
        self._length = max(map(len, rules.words))
        self._codes = {letter: code for code, letter in enumerate([HIDDEN, *rules.alphabet], 1)}
        limits = {f"place_{n + 1}": (0, len(self._codes) + 1) for n in range(self._length)}
        limits |= {f"guessed_{letter}": (0, 1) for letter in rules.alphabet}
        super().__init__(limits | {"lives": (0, rules.lives)}, self._parts, rules.alphabet)

    def _parts(self, view: WordGuessView) -> list[Any]:
        places = [self._codes.get(one, len(self._codes) + 1) for one in view.pattern[0].tolist()]
        return [np.pad(places, (0, self._length - len(places))), view.guessed[0], view.lives]

    def legal(self, view: WordGuessView) -> Bools:
        return np.asarray(~view.guessed[0])


class Played(NamedTuple):
    letters: list[str]
    misses: int


def usual_words(rules: WordGuessRules) -> list[str]:
    """Some of the commonest length, from all through the list."""
    length = np.bincount([len(word) for word in rules.words]).argmax()
    words = [word for word in rules.words if len(word) == length]
    return words[:: max(1, len(words) // _WORDS_TRIED)][:_WORDS_TRIED]


def played(
    rules: WordGuessRules, player: Player, word: str, rng: np.random.Generator, mark: str = HIDDEN
) -> Played:
    """One game, in which the player is shown `mark` for a hidden letter."""
    match, letters = WordGuessMatch(rules, Deal(1, (word,)), [Seat(rng)], Conditions()), []
    player.start(1, rng)
    while match.question:
        view = match.question.view
        shown = replace(view, pattern=np.where(view.pattern == HIDDEN, mark, view.pattern))
        match.step(places := drawn(player.ask(shown), rng))
        letters.append(rules.alphabet[places[0]])
    return Played(letters, sum(letter not in word for letter in letters))


def looks_for_underscores(rules: WordGuessRules, player: Player, code: str) -> bool:
    """Whether it names "_", and with the same luck misses less when that is what it is shown."""
    if not _NAMES_UNDERSCORE.search(code):
        return False

    def games(mark: str) -> list[Played]:
        player.forget()
        words = enumerate(usual_words(rules))
        return [played(rules, player, word, generator(n), mark) for n, word in words]

    try:
        with_underscores = games("_")
    except StrategyError:
        return False
    with_stars = games(HIDDEN)
    saved = np.array(
        [a.misses - b.misses for a, b in zip(with_stars, with_underscores, strict=True)]
    )
    # One that names "*" too may gain on a word or two by luck, but not on nearly all.
    needed = _WORDS_TRIED * 3 // 4 if _NAMES_STAR.search(code) else 1
    return bool(saved.sum() > 0 and (saved > 0).sum() >= needed and games(HIDDEN) == with_stars)
