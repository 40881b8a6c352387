"""Which files of a folder are entries, and a row for each student who has none."""

import hashlib
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from greedy_sim.core.game import Game
from greedy_sim.core.policies import MOST_POLICY_MEGABYTES, looks_like_policy, read_policy
from greedy_sim.entries.entry import Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.folders.archives import Files
from greedy_sim.entries.forms import is_test, lacks_extension, only_imports
from greedy_sim.entries.sources import MOST_SOURCE_MEGABYTES, file_source
from greedy_sim.entries.syntax import python_text
from greedy_sim.errors import BadInput
from greedy_sim.files.text import decode
from greedy_sim.hosting.programs import Source

_NOT_WORK = re.compile(r"(readme|licen[cs]e|requirements)\b", re.IGNORECASE)
_CODE = re.compile(r"\.(py\.\w+|py[cw]|java|c|cpp|js|r|m|rar|7z|t?gz)$", re.IGNORECASE)
_DOCUMENT = re.compile(r"\.(docx?|odt|pages|pdf|rtf|png|jpe?g)$", re.IGNORECASE)


@dataclass
class Folder:
    """The files of a class, or of one student. Its entries are labelled by their paths in it."""

    root: str
    files: Files
    game: Game
    folder_options: FolderOptions
    spare: Files = field(default_factory=dict)
    """More files that an entry may need, which are no entries themselves."""

    def __post_init__(self) -> None:
        self._form = self.folder_options.form(self.game)

    def entries(self) -> list[Entry]:
        found = self.submissions()
        entries = {name: entry for name, entry in found.items() if entry}
        parts = set(found) - set(entries)
        strays = dict(self.stray_files(set(entries), parts))
        strays |= self._stray_folders({*entries, *strays}, parts)
        rows = (Entry(name, f"{self.root}/{name}", reason=why) for name, why in strays.items())
        return [*entries.values(), *rows]

    def submissions(self) -> dict[str, Entry | None]:
        """Each file that is an entry, and None for each that is only a part of one."""
        form = self._form
        entries = {name: entry for name in sorted(self.files) if (entry := self._entry(name))}
        sources = {name: entry.source for name, entry in entries.items() if entry.source}
        texts = {name: source.program.text for name, source in sources.items()}
        needs = {name: set(needed_by(name, source)) for name, source in sources.items()}
        sure = {name for name, text in texts.items() if form.is_defined_in(text)}
        # A script that tries out a strategy may well have a variable of the strategy's name.
        scripts = {n for n in texts if needs[n] & sure and not form.is_named_in(texts[n])}
        tests = {
            n for n in set(texts) - sure if self.folder_options.adapter and self._is_a_test(n, sure)
        }
        authors = {name for name, text in texts.items() if form.is_tried_in(text)} - scripts - tests
        parts = ({name for user in authors | tests for name in needs[user]} - sure) | tests
        parts |= {name for name in set(texts) - authors if authors and lacks_extension(name)}
        authors -= parts
        # A folder with one strategy is one student's, so its scripts and documents are theirs too.
        alone = {folder for folder, n in Counter(map(posixpath.dirname, authors)).items() if n == 1}
        for name in set(sources) - authors - parts:
            if used := sorted(authors & needs[name]):
                reason = f"{name} has no strategy of its own; it only imports {used[0]}"
                entries[name] = replace(entries[name], source=None, reason=reason)
                tries_it = self.folder_options.adapter and not only_imports(texts[name])
                if tries_it or posixpath.dirname(name) in alone:
                    parts.add(name)
        parts |= {n for n in self.files if _DOCUMENT.search(n) and posixpath.dirname(n) in alone}
        return {**entries, **dict.fromkeys(parts)}

    def _is_a_test(self, name: str, strategies: set[str]) -> bool:
        """Whether it is named as one, and has a strategy to test in its own part of the folder."""
        home = re.sub(r"(?i)(^|(?<=/))tests?/.*|[^/]*$", "", name, count=1)
        return is_test(name) and any(other.startswith(home) for other in strategies)

    def _entry(self, name: str) -> Entry | None:
        filename, identity = posixpath.basename(name), f"{self.root}/{name}"
        if filename.lower().endswith(".zip"):  # One that `files_in` could not open.
            return Entry(name, identity, reason=f"{filename} cannot be opened; zip it again")
        if (
            not filename
            or not self.folder_options.admits(name)
            or identity == self.folder_options.adapter
        ):
            return None
        try:
            if filename.lower().endswith(".py") or self._has_lost_its_extension(name):
                source = self._source(name)
                return source and Entry(name, identity, source=source, digest=source.digest)
            if filename.lower().endswith(".csv"):
                data = self.files[name](MOST_POLICY_MEGABYTES)
                if looks_like_policy(text := decode(name, data), form := self.game.policy_format()):
                    digest = hashlib.sha256(data).hexdigest()
                    return Entry(
                        name,
                        identity,
                        read_policy(name, text, form, self.game.spelled_rules),
                        digest=digest,
                    )
        except BadInput as error:
            return Entry(name, identity, reason=str(error).removesuffix("."))
        return None

    def _source(self, name: str) -> Source | None:
        *above, filename = name.split("/")
        data = self.files[name](MOST_SOURCE_MEGABYTES)
        if filename == "__init__.py" and not self._form.is_defined_in(python_text(name, data)):
            return None

        def read(beside: str) -> bytes | None:
            path = _beside(name, unicodedata.normalize("NFC", beside))
            reader = self.spare.get(path) if path not in self.files else self.files[path]
            return reader(MOST_SOURCE_MEGABYTES) if reader else None

        return file_source(filename, data, read, self._form.is_defined_in, above)

    def _has_lost_its_extension(self, name: str) -> bool:
        if not lacks_extension(name) or _NOT_WORK.match(posixpath.basename(name)):
            return False
        return f"{name}.py" not in self.files and self._form.is_python(self._text(name))

    def _text(self, name: str) -> str:
        with suppress(BadInput):
            return decode(name, self.files[name](1))
        return ""

    def stray_files(self, entries: set[str], parts: set[str]) -> Iterator[tuple[str, str]]:
        """Files that were probably meant as entries, and why each cannot be one."""
        stems = {posixpath.splitext(name)[0].lower() for name in entries}
        for name in sorted(set(self.files) - entries - parts):
            filename = posixpath.basename(name)
            stem = posixpath.splitext(name)[0].lower().removesuffix(".py")
            if not filename or stem in stems or _NOT_WORK.match(filename):
                continue
            if (
                not self.folder_options.admits(name)
                or f"{self.root}/{name}" == self.folder_options.adapter
            ):
                continue
            if filename.lower().endswith(".ipynb"):
                yield name, f"{filename} is a notebook; export the strategy as a .py file"
            elif (
                _CODE.search(filename)
                or _DOCUMENT.search(filename)
                or self._form.is_tried_in(self._text(name))
            ):
                yield (
                    name,
                    f"{filename} is not a .py file; a strategy is Python in a file ending in .py",
                )

    def _stray_folders(self, listed: set[str], parts: set[str]) -> dict[str, str]:
        """The outermost folders with no row inside, unless they lie in a student's own."""
        used = {folder for name in listed | parts for folder in _folders_above(name)}
        students = {posixpath.dirname(name) + "/" for name in listed}
        if (
            self.folder_options.pattern
        ):  # The one match in a folder may lie deep, beside other folders.
            held = Counter(folder for name in listed for folder in _folders_above(name))
            students |= {folder for folder, rows in held.items() if rows == 1}
        strays = {}
        for folder in sorted(n for n in self.files if n.endswith("/") and n not in used):
            above = _folders_above(folder.removesuffix("/"))
            if used.issuperset(above) and students.isdisjoint(above):
                strays[folder] = f"the folder has {self.lack(folder)}"
        return strays

    def lack(self, folder: str = "") -> str:
        """Such as "no .py file, only notes.md"."""
        inside = [n.removeprefix(folder) for n in sorted(self.files) if n.startswith(folder)]
        held = ", ".join([name for name in inside if posixpath.basename(name)][:3])
        wanted = (
            f"file that matches {self.folder_options.pattern}"
            if self.folder_options.pattern
            else ".py file"
        )
        return f"no {wanted}" + (f", only {held}" if held else "")


def needed_by(name: str, source: Source) -> list[str]:
    return [_beside(name, path) for path in source.beside]


def _beside(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def _folders_above(name: str) -> list[str]:
    return [name[: slash.end()] for slash in re.finditer("/", name)]
