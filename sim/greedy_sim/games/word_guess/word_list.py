"""Word lists: the built-in one, and the text of a user's."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from greedy_sim.core.rules import ListFile, as_lines
from greedy_sim.errors import BadInput, quote
from greedy_sim.files.text import decode, detected
from greedy_sim.games.word_guess.columns import Lines, under_heading, without_other_columns
from greedy_sim.games.word_guess.letters import ENGLISH, LONGEST_WORD, as_word, has_letter
from greedy_sim.games.word_guess.rules import MOST_WORDS

BUILT_IN = """
    ant bat bee box cat cow cup day dog egg elf fan fig fox gem hat hen ink jam jar key kid leg map
    mud net oak owl pen pig rug sky sun toy van web yak zip
    barn bell bird boat book cake camp card coin corn dice door duck farm fern fish frog game gate
    hill horn jazz king kite lake lamp leaf lion luck milk moon nest park pond quiz rain ring road
    rope sail salt sand ship snow star tent tide tree wave wind wolf yarn
    apple badge beach bread brick brush chair chalk chess clock cloud crane crown dream eagle fable
    field flame fuzzy glass globe grape heart honey horse house jelly knife lemon light maple match
    money mouse night ocean olive onion otter paper peach pearl piano plant queen quilt river robin
    score sheep shell snail spoon stone storm sugar table tiger torch train tulip wagon whale zebra
    anchor autumn badger basket bridge bucket button candle carpet carrot castle chance cherry
    circle copper dragon engine falcon forest garden ginger guitar hammer island jacket jigsaw
    jungle kettle ladder letter lizard marble market meadow mirror needle orange oxygen parrot
    pencil pepper pillow planet pocket puzzle rabbit rhythm ribbon rocket saddle shadow silver
    spider spring summer ticket tunnel turtle valley violin walnut window winter wizard
    balloon biscuit blanket cabbage captain chimney compass cricket crystal diamond dolphin feather
    fortune giraffe harvest jackpot kitchen lantern library lobster mustard octopus orchard penguin
    picture pumpkin pyramid rainbow sparrow station thunder trumpet village volcano weather whistle
    airplane alphabet blizzard calendar champion dinosaur elephant festival flamingo hedgehog
    kangaroo keyboard mountain mushroom necklace notebook sandwich scissors squirrel strategy
    treasure triangle umbrella
    adventure blueberry butterfly chocolate crocodile hurricane orchestra pineapple saxophone
    telescope waterfall xylophone
    basketball dictionary lighthouse strawberry tournament watermelon
""".split()  # noqa: SIM905
# On samples of eight western dictionaries, chardet misread some lists of 10 words and none of 30.
_ENOUGH_WORDS = 30
_SURE = 0.2  # chardet's own threshold.
_ONE_A_LINE = "Spaces do not separate words; put one on each line, or commas between them."


class WordList(NamedTuple):
    words: tuple[str, ...]
    note: str
    """What was left out of it, if anything."""


def read_words(
    source: ListFile | Iterable[object], keep_accents: bool = False, encoding: str | None = None
) -> WordList:
    """A word a line, or several between commas, semicolons or tabs. Letter case is ignored."""
    announcement = ""
    if isinstance(source, ListFile):
        decoded, announcement = _decoded(source, encoding)
        name, text = source.name, _lines_of(source.name, decoded)
        _check_not_hunspell(name, text)
    elif isinstance(source, Iterable):
        name, text = "words", as_lines(source)
    else:
        raise BadInput(f"words takes a file's name or a collection of words, not {quote(source)}.")
    stripped = enumerate(map(_tidy, text), 1)
    given = {n: line for n, line in stripped if line.strip(",;") and not _is_comment(line)}
    # A line's leading tabs say which column its first cell is in.
    headed = under_heading(name, {number: text[number - 1] for number in given})
    lines, note = headed or without_other_columns(name, given)
    if headed:
        lines = {number: _tidy(line) for number, line in lines.items()}
    if lines is not given:  # A count of tokens also counts numbers and punctuation.
        if bare := [number for number, line in lines.items() if not has_letter(line)]:
            note += f" Lines with no letter were skipped: {len(bare):,}, from line {bare[0]}."
        lines = {number: line for number, line in lines.items() if has_letter(line)}
    words = _words(name, lines, keep_accents)
    if not keep_accents and (strays := _strays(words)):
        words = tuple(word for word in words if word not in strays)
        note += (
            f" In {name}, the few words with no letter from a to z were skipped: "
            f"{len(strays):,}, such as {quote(min(strays))}."
        )
    if isinstance(source, ListFile) and len(words) == 1 and re.search(r" \D", words[0]):
        note += f" {name} is read as one phrase. {_ONE_A_LINE}"
    return WordList(words, f"{announcement} {note.strip()}".strip())


def _decoded(file: ListFile, encoding: str | None) -> tuple[str, str]:
    """Its text, and a sentence on its code page if that had to be guessed."""
    if encoding is not None:
        try:
            file.data.decode(encoding)
        except (LookupError, TypeError):
            raise BadInput(
                f"--encoding takes a name such as cp1252, not {quote(encoding)}."
            ) from None
        except UnicodeError:
            raise BadInput(f"{file.name} is not in {encoding}; try another --encoding.") from None
        return decode(file.name, file.data, encoding), ""
    guess = detected(file.name, file.data)
    text = decode(file.name, file.data, guess.encoding)
    if guess.is_unicode:
        return text, ""
    words = re.findall(r"[^\s,;]+", text)
    example = quote(next((word for word in words if not word.isascii()), words[0]))
    if len(words) < _ENOUGH_WORDS and guess.confidence < _SURE:
        raise BadInput(
            f"{file.name} is not Unicode, and has too few words to tell its code page. It may be "
            f"{guess.encoding}, which gives {example}. Save it as UTF-8, or name its code page, as "
            f"in --encoding {guess.encoding.lower()}."
        )
    return text, (
        f"{file.name} is not Unicode, and is read as {guess.encoding}, which gives {example}. "
        "If that is wrong, name its code page with --encoding."
    )


def _lines_of(name: str, whole: str) -> list[str]:
    text = whole.strip()
    if not (text.startswith(("[", "{")) and text.endswith(("]", "}"))):
        return whole.split("\n")
    with suppress(ValueError, RecursionError):
        found = json.loads(text)
        counts = found.values() if isinstance(found, dict) else []
        if all(type(word) is str for word in found) and all(
            type(n) in (int, float) for n in counts
        ):
            return list(found)
    raise BadInput(
        f'{name} looks like JSON, but is neither ["bat", "cat"] nor {{"bat": 9, "cat": 8}}; '
        "save it so, or with a word on each line."
    )


def _check_not_hunspell(name: str, lines: list[str]) -> None:
    """A slash alone shows nothing, since a plain list may have "and/or"."""
    start = [line.strip() for line in lines[:1000] if line.strip()]
    flagged = [line for line in start if re.match(r"[^\s/]+/\S*[A-Z\d]", line)]
    if flagged and (name.endswith(".dic") or start[0].isdecimal() or len(flagged) * 2 > len(start)):
        raise BadInput(
            f"{name} looks like a Hunspell dictionary, with flags as in {quote(flagged[0])}; "
            "keep only what comes before each slash, and remove any count from the first line."
        )


def _strays(words: tuple[str, ...]) -> set[str]:
    """A list gathered from the web has a few foreign words, which must not change its alphabet."""
    foreign = set(filter(frozenset(ENGLISH).isdisjoint, words))
    return foreign if len(foreign) * 100 <= len(words) else set()


def _tidy(line: str) -> str:
    return unicodedata.normalize("NFKC", line).replace("\u200b", "").strip()


def _is_comment(line: str) -> bool:
    return line.startswith(("#", "sep="))


def _words(name: str, lines: Lines, keep_accents: bool) -> tuple[str, ...]:
    found = []
    for number, line in lines.items():
        if line.isascii() and line.isalpha() and line.islower() and len(line) < 20:
            found.append(line)  # Nearly every line of a dictionary, so worth a short cut.
        else:
            # A comma between digits is within a word, such as 1,000th.
            cells = (cell.strip().strip('"') for cell in re.split(r"[;\t]|(?<!\d),|,(?!\d)", line))
            try:
                found += [as_word(cell, keep_accents) for cell in cells if cell.strip()]
            except BadInput as error:
                advice = f" {_ONE_A_LINE}" if len(line) > LONGEST_WORD and " " in line else ""
                raise BadInput(f"{name} line {number}: {error}{advice}") from None
        if len(found) > MOST_WORDS:
            raise BadInput(f"{name} has more than the limit of {MOST_WORDS:,} words.")
    if not found:
        raise BadInput(f"{name} has no words; put one on each line.")
    return tuple(found)
