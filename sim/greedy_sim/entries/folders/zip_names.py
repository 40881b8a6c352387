"""The names in a zip, which Windows writes in its own code page without saying which.

Detectors of encodings need sentences, and a name has a few bytes. So the guess is the code page in
which the bytes look most like a name.
"""

import re
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress

from greedy_sim.errors import BadInput, listed, quote

_SAYS_UTF_8 = 0x800
_KOREAN_NAME = re.compile(
    "(?<![가-힣])[김이박최정강조윤장임한오서신권황안송류전홍][가-힣]{1,3}(?![가-힣])"
)


def _spelled(is_word: Callable[[str], object]) -> Callable[[str, str], bool]:
    """For an alphabet: whatever is not ASCII lies in words, with capitals in the usual places."""

    def fits(name: str, _: str) -> bool:
        runs = [run for run in re.findall(r"[A-Za-z\x80-\uffff]+", name) if not run.isascii()]
        words = [word for run in runs for word in re.findall(r"\w+|\W", run)]
        return all(word.isalpha() and is_word(word) and _is_cased(word) for word in words)

    return fits


def _is_cased(word: str) -> bool:
    shape = "".join("A" if letter.isupper() else "a" for letter in word)
    return bool(re.fullmatch("A+|a+|(Aa+)+", shape))


def _everyday(*ranges: tuple[int, int]) -> Callable[[str, str], bool]:
    """For a code page of two bytes a character, which keeps its common ones in these ranges."""

    def fits(name: str, page: str) -> bool:
        codes = [int.from_bytes(char.encode(page)) for char in name if not char.isascii()]
        return all(
            any(a <= code <= b and code & 0xFF >= a & 0xFF for a, b in ranges) for code in codes
        )

    return fits


_LATIN = _spelled(lambda word: 2 * sum(map(str.isascii, word)) > len(word))
_HANGUL = _everyday((0xB0A1, 0xC8FE))
# Where several fit, the first is taken. Korean bytes are nearly always good Chinese too.
_PAGES: dict[str, Callable[[str, str], bool]] = {
    "cp850": _LATIN,
    "cp852": _LATIN,
    "cp866": _spelled(lambda word: len(word) > 1 and re.fullmatch("[\u0400-\u04ff]+", word)),
    "cp932": _everyday((0x8140, 0x815B), (0x8240, 0x8396), (0x8840, 0x9872)),
    "cp949": lambda name, page: _HANGUL(name, page) and bool(_KOREAN_NAME.search(name)),
    "gbk": _everyday((0xA1A1, 0xA3FE), (0xB0A1, 0xF7FE)),
    "cp950": _everyday((0xA440, 0xC67E)),
}


def check_encoding(encoding: str) -> None:
    with suppress(LookupError, ValueError, TypeError):
        if b"a/b.py".decode(encoding) == "a/b.py":
            return
    raise BadInput(
        f"--zip-encoding takes a code page such as {listed(_PAGES, 'or')}, not {quote(encoding)}."
    )


class ZipNames:
    """Reads the names in any number of zips, and remembers what it had to guess."""

    def __init__(self, encoding: str | None = None) -> None:
        self._encoding = encoding
        self.guesses: dict[str, str] = {}
        """For each code page, a name that was read in it."""

    def of(self, members: Sequence[zipfile.ZipInfo]) -> list[str]:
        # `filename` will not do: on Windows, each byte that could be a backslash is changed in it.
        unmarked = {
            member: member.orig_filename.encode("cp437")
            for member in members
            if not member.flag_bits & _SAYS_UTF_8 and not member.orig_filename.isascii()
        }
        fitting = {raw: _fitting(raw) for raw in unmarked.values()}
        # One machine wrote most zips, so a page that fits every name is likelier than any other.
        usual = next((p for p in _PAGES if all(p in some for some in fitting.values() if some)), "")
        names = {raw: self._name(raw, pages, usual) for raw, pages in fitting.items()}
        return [names[unmarked[one]] if one in unmarked else one.filename for one in members]

    def _name(self, raw: bytes, pages: list[str], usual: str) -> str:
        page = usual if usual in pages else next(iter(pages), "")
        given = self._encoding and _decoded(raw, self._encoding)
        # macOS writes UTF-8 without saying so. Now and then, so does a name in the page given.
        if (name := _decoded(raw, "utf-8")) and not (given and self._encoding in pages):
            return name
        if not page:
            page = next(one for one in ["cp932"] * (b"\\" in raw) + ["cp437"] if _decoded(raw, one))
        guess = raw.decode(page)
        # The second byte of a Japanese character can be a backslash, and must not make a folder.
        if given and given.count("\\") <= guess.count("\\"):
            return given
        self.guesses.setdefault(page, guess)
        return guess

    def announcement(self, owner: str) -> str:
        read = listed(f"{page} ({name})" for page, name in self.guesses.items())
        return (
            f"Some zipped names in {owner} do not say how they are encoded, so the guess is "
            f"{read}. If they look wrong, name their code page with --zip-encoding."
        )


def _decoded(raw: bytes, encoding: str) -> str:
    with suppress(UnicodeError):
        return raw.decode(encoding)
    return ""


def _fitting(raw: bytes) -> list[str]:
    return [p for p, fits in _PAGES.items() if (name := _decoded(raw, p)) and fits(name, p)]
