"""Users' names where they must fit: in a narrow column, or as the name of a file."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, takewhile

WIDEST_NAME = 36
_LONGEST_FILE_NAME = 50  # At four bytes a character, this fits every file system.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def width(text: str) -> int:
    """In the columns of a terminal, where a Chinese character takes two."""
    visible = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)


def short_names(names: Iterable[str], room: int = WIDEST_NAME) -> dict[str, str]:
    """Each name within `room`, and no two alike.

    Both ends are kept, as a student may be named at either. Names that agree at both ends show
    where they differ instead.
    """
    short = {name: _both_ends(name, room) for name in sorted(names)}
    while alike := _alike(short):
        apart = {name: _from_difference(name, group, room) for group in alike for name in group}
        if len({*(short | apart).values()}) <= len({*short.values()}):
            break
        short |= apart
    for number, name in enumerate((name for group in _alike(short) for name in group), 1):
        short[name] = f"{_start(short[name], room - 6)}…#{number}"
    return short


def _alike(short: dict[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for name, shown in short.items():
        groups[shown].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _start(text: str, room: int) -> str:
    return text[: sum(used <= room for used in accumulate(map(width, text)))]


def _both_ends(name: str, room: int) -> str:
    if width(name) <= room:
        return name
    return f"{_start(name, room // 2)}…{_start(name[::-1], (room - 1) // 2)[::-1]}"


def _from_difference(name: str, group: list[str], room: int) -> str:
    common = len(common_start(group))
    head, start = _start(name, room // 6), max(0, common - room // 4)
    shown = f"{head}…{name[start:]}" if start > len(head) else name
    return shown if width(shown) <= room else _start(shown, room - 1) + "…"


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, a stem that is safe on every system, even one that ignores case."""
    stems = {name: _stem(name) for name in names}
    uses = Counter(stem.upper().casefold() for stem in stems.values())
    for name, stem in stems.items():
        if not stem or _DEVICE.fullmatch(stem) or uses[stem.upper().casefold()] > 1:
            # No plain stem has two dashes together, so this cannot be another's.
            stems[name] = f"{stem or 'entrant'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return stems


def _stem(name: str) -> str:
    text = unicodedata.normalize("NFKC", name.removesuffix(".py").removesuffix(".ipynb"))
    words = "".join(c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return "-".join(words[:_LONGEST_FILE_NAME].split())


def common_start(texts: Iterable[str]) -> str:
    """What they all begin with. Python is dropping `os.path.commonprefix`."""
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)
