"""Which characters are one letter, and which alphabet a word list is played in."""

import string
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from greedy_sim.errors import BadInput

ENGLISH = string.ascii_lowercase
HIDDEN = "*"
LONGEST_WORD = 40
MOST_LETTERS = 200


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# Greek and Hebrew write some letters another way at the end of a word.
_SAME = str.maketrans("ςךםןףץ" + HIDDEN, "σכמנפצ?")
# Letters that Unicode does not split into a base and an accent.
_BASES = str.maketrans("ßæœøłđðþıħ", "saoolddtih")
_GREEK = _span("α", "ω")
# A short list lacks some of its language's letters, and guessing one of those is only a miss.
_ALPHABETS = [
    frozenset(letters.translate(_SAME))
    for letters in (ENGLISH, _GREEK, _span("а", "я") + "ё", _span("א", "ת"))
]


def fold(text: str, keep_accents: bool = False) -> str:
    """Lower case, with one character for each of the NFKC form."""
    return "".join(_folded(char, keep_accents) for char in unicodedata.normalize("NFKC", text))


@lru_cache(maxsize=4096)
def _folded(char: str, keep_accents: bool) -> str:
    char = char.lower()[0].translate(_SAME)
    if keep_accents:
        return char
    # Elsewhere a mark makes another letter, as in the Russian й.
    base = unicodedata.normalize("NFKD", char)[0]
    return (base if base.isascii() or base in _GREEK else char).translate(_BASES)


def as_word(text: str, keep_accents: bool = False) -> str:
    """A word as the game plays it."""
    word = fold(" ".join(text.split()), keep_accents)
    # Persian and Hindi spell with these joiners.
    if not has_letter(word) or not word.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise BadInput("A word needs at least one letter, and no control characters.")
    if len(word) > LONGEST_WORD:
        raise BadInput(f"A word can have at most {LONGEST_WORD} characters.")
    return word


def has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def alphabet_of(words: Collection[str], keep_accents: bool) -> str:
    """The letters to guess, in Unicode's order. A stray π leaves a list English."""
    if (text := "".join(words)).isascii():
        return ENGLISH
    if not keep_accents and not any(map(frozenset(ENGLISH).isdisjoint, words)):
        return ENGLISH
    used = {char for char in fold("".join(set(text)), keep_accents=True) if char.isalpha()}
    letters = used.union(*(known for known in _ALPHABETS if known & used))
    if len(letters) > MOST_LETTERS:
        raise BadInput(
            f"A word list's alphabet can have at most {MOST_LETTERS} letters, not {len(letters):,}."
        )
    return "".join(sorted(letters)) or ENGLISH


def in_words(alphabet: str) -> str:
    """Follows "one letter"."""
    return "from a to z" if alphabet == ENGLISH else f"of the alphabet {alphabet}"
