"""What the names in a Canvas export say: NAME_LATE_USER_UPLOAD_FILE, with LATE only if it is."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_AFTER_THE_NAME = (
    r"(?P<late>LATE_|late_)?(?P<key>(?<=_)[1-9]\d*|anon_[^_]+)_"
    r"(?:(?P<number>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
UPLOAD = re.compile(r"(?:(?P<name>.+?)_)??" + _AFTER_THE_NAME)
# Canvas takes any _1_ out of a name, so a number can only end it, as in the team red_1.
_NUMBERED = re.compile(r"(?P<name>(?:(?!_\d+_).)+_\d+)_" + _AFTER_THE_NAME)
# A name that the student has used before gains -1 to -7, and after that a UUID.
_REPEAT = re.compile(
    r"(?<=.)-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z]\w*)*(\.\w+)?$)"
)
_MOST_TEAMS = 99


class Upload(NamedTuple):
    item: str
    """Its whole name in the export."""
    name: str
    key: str
    late: bool
    number: int
    file: str
    """Empty for what was typed into a form."""

    @property
    def user_id(self) -> str | None:
        return self.key if self.key.isdigit() else None

    @property
    def is_a_teams(self) -> bool:
        """A team's name stands where a person's would, and only a number gives it away."""
        return bool(re.search(r"_\d+$", self.name))

    @property
    def names(self) -> list[str]:
        """Those that the student may have given it, longest first. Data may really be t-1.txt."""
        names = [self.file] if self.file else []
        while names and (shorter := _REPEAT.sub("", names[-1], count=1)) != names[-1]:
            names.append(shorter)
        return names


def uploads_by_user(items: Sequence[str]) -> dict[str, list[Upload]]:
    """Each user's newest first."""
    users = defaultdict(list)
    for upload in sorted(_read(items), key=lambda upload: -upload.number):
        users[upload.key].append(upload)
    return users


def own_names(uploads: Sequence[Upload]) -> dict[Upload, str]:
    """For each file of one user, the shortest name that could be no other's."""
    uses = Counter(name for upload in uploads for name in upload.names)
    names: dict[Upload, str] = {}
    for upload in filter(lambda upload: upload.file, uploads):
        name = min((n for n in upload.names if uses[n] == 1), key=len, default=upload.file)
        names[upload] = f"{upload.number}_{name}" if name in names.values() else name
    return names


def possible_names(uploads: Sequence[Upload]) -> dict[str, Upload]:
    """For each name that code may open, the file that is nearest to it, and then newest."""
    possible: dict[str, Upload] = {}
    pairs = [(depth, name, one) for one in uploads for depth, name in enumerate(one.names)]
    for _, name, upload in sorted(pairs, key=lambda pair: pair[0]):
        possible.setdefault(name, upload)
    return possible


def _upload(match: re.Match[str]) -> Upload:
    name, number, file = match["name"] or "", int(match["number"] or 0), match["file"] or ""
    return Upload(match[0], name, match["key"], bool(match["late"]), number, file)


def _read(items: Sequence[str]) -> list[Upload]:
    """In red_1_101_9001_a.py, either the team is red_1 or the file is 9001_a.py."""
    sure, pairs = [], []
    for item in items:
        plain, numbered = UPLOAD.fullmatch(item), _NUMBERED.fullmatch(item)
        assert plain
        if not numbered or not plain["key"].isdigit() or numbered["name"] == plain["name"]:
            sure.append(_upload(plain))
        elif numbered["typed"]:
            sure.append(_upload(numbered if int(plain["key"]) <= _MOST_TEAMS else plain))
        else:
            pairs.append((_upload(plain), _upload(numbered)))
    if known := [upload.number for upload in sure if upload.number]:
        # Uploads are numbered in one sequence, so those of an assignment lie close together.
        def distance(upload: Upload) -> int:
            return min(abs(upload.number - number) for number in known)

        return sure + [min(pair, key=distance) for pair in pairs]
    return _likelier(sure + [pair[0] for pair in pairs], sure + [pair[1] for pair in pairs])


def _likelier(plain: list[Upload], numbered: list[Upload]) -> list[Upload]:
    if plain == numbered or not _is_possible(numbered):
        return plain
    if not _is_possible(plain):
        return numbered
    pairs = [pair for pair in zip(plain, numbered, strict=True) if pair[0] != pair[1]]
    are_teams = all(
        int(one.key) <= _MOST_TEAMS and one.number < other.number for one, other in pairs
    )
    shown = pairs[0][are_teams]
    warnings.warn(
        f"The numbers in {shown.item} can be read in two ways. It is taken for the file "
        f"{shown.file} of {shown.name}, whose ID is {shown.key}; check that before you use grades.",
        stacklevel=1,
    )
    return numbered if are_teams else plain


def _is_possible(uploads: list[Upload]) -> bool:
    """No user has two names, and no two uploads have one number."""
    numbers = [upload.number for upload in uploads if upload.number]
    users = {(upload.key, upload.name) for upload in uploads}
    return len(set(numbers)) == len(numbers) and len(users) == len(dict(users))
