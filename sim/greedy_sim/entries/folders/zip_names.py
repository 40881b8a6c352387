"""The names in a zip, which Windows writes in its own code page without saying which."""

import re
from collections.abc import Sequence
from contextlib import suppress

from greedy_sim.errors import BadInput, listed, quote

_PAGES = ("cp850", "cp852", "cp866", "cp932", "cp949", "gbk", "cp950")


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

    def of(self, members: Sequence[str | bytes]) -> list[str]:
        own = {raw: _guess(raw) for raw in members if isinstance(raw, bytes)}
        usual = _usual(own)
        names = {raw: self._name(raw, page, usual) for raw, page in own.items()}
        return [names[one] if isinstance(one, bytes) else one for one in members]

    def _name(self, raw: bytes, page: str, usual: str | None) -> str:
        guess = raw.decode(page)
        expected = self._encoding or usual or page
        name = _decoded(raw, expected)
        # macOS writes UTF-8 without saying so. By chance, so can characters of two bytes.
        if page == "utf-8":
            return name if len(name) == len(guess) else guess
        # The second byte of a Japanese character can be a backslash, and must not make a folder.
        if not name or name.count("\\") > guess.count("\\"):
            expected, name = page, guess
        if expected != self._encoding:
            self.guesses.setdefault(expected, name)
        return name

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


def _usual(guesses: dict[bytes, str]) -> str | None:
    """One machine wrote most zips, so a page that suits half of the names is taken for all."""
    suited = {
        page: sum(_decoded(raw, page) == raw.decode(own) for raw, own in guesses.items())
        for page in _PAGES
    }
    best = max(suited, key=suited.__getitem__)
    return best if 2 * suited[best] >= len(guesses) else None


def _guess(raw: bytes) -> str:
    import chardet

    # English such as "assignsubmission" would drown the rest. No second byte is below 0x40.
    words = re.findall(rb"[A-Za-z]*[\x80-\xff][\x40-\xff]*", raw)
    sample = b"".join(word + b"\n" for word in words) * 2  # chardet passes over a lone character.
    pages = ("utf-8", *_PAGES)
    found = chardet.detect(sample, include_encodings=pages, no_match_encoding="cp850")
    name = _decoded(raw, found["encoding"] or "cp850")
    # chardet has other names for some pages, and several may read a name alike.
    page = next((page for page in pages if name and _decoded(raw, page) == name), "cp850")
    return "cp932" if _breaks_japanese(raw, page) else page


def _breaks_japanese(raw: bytes, page: str) -> bool:
    """One character is too little for chardet. A folder's backslash would lie between words."""
    name, japanese = raw.decode(page), _decoded(raw, "cp932")
    has_folder = re.search(r"[^\W\d]{2}\\[^\W\d]", name)
    return bool(japanese) and japanese.count("\\") < name.count("\\") and not has_folder
