"""Which files of a folder are entries, and a row for each student who has none."""

import hashlib
import posixpath
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from greedy_sim.core.code.copying import OWN
from greedy_sim.core.code.folders import Folder
from greedy_sim.core.code.notebooks import is_notebook
from greedy_sim.core.code.sources import (
    MOST_SOURCE_MEGABYTES,
    WELL_KNOWN,
    Source,
    read_source,
    source_in,
)
from greedy_sim.core.code.syntax import imported_names, mentioned_names
from greedy_sim.core.game import Game
from greedy_sim.core.policies import MOST_POLICY_MEGABYTES, looks_like_policy, read_policy
from greedy_sim.entries.entry import Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.folders.listing import Files
from greedy_sim.entries.strategy_names import (
    commonest_function,
    has_a_subclass,
    has_code_extension,
    is_test,
    lacks_extension,
    only_imports,
)
from greedy_sim.errors import BadInput
from greedy_sim.files.archives import is_an_archive
from greedy_sim.files.text import decode

_NOT_WORK = re.compile(r"(readme|licen[cs]e|requirements)\b", re.IGNORECASE)
_CODE = re.compile(r"\.(py\.\w+|py[cw]|java|c|cpp|js|r|m|rar|7z|t?gz)$", re.IGNORECASE)
_DOCUMENT = re.compile(r"\.(docx?|odt|pages|pdf|rtf|png|jpe?g)$", re.IGNORECASE)


@dataclass
class Sorter:
    """The files of a class, or of one student. Its entries are labelled by their paths in it."""

    root: str
    files: Files
    game: Game
    folder_options: FolderOptions
    name: str
    """For messages."""
    hidden: Files = field(default_factory=dict)
    """These are no entries, but an entry may read one."""
    spare: Files = field(default_factory=dict)
    """Other names that the files may have had before they were exported."""
    on_disk: Folder | None = None
    """Where they lie under these very names, if they do."""
    is_one_students: bool = False

    def __post_init__(self) -> None:
        self.names = self.folder_options.strategy_names(self.game)
        self._texts: dict[str, str] = {}
        for name in sorted(filter(self._is_python, self.files)):
            with suppress(BadInput):  # Its row will say why.
                self._texts[name] = read_source(name, self.files[name](MOST_SOURCE_MEGABYTES)).text
        self._by_module = defaultdict(list)
        for name in self._texts:
            module = posixpath.basename(name.removesuffix("/__init__.py")).removesuffix(".py")
            self._by_module[module].append(name)
        self._strategies = {n for n, text in self._texts.items() if self.names.is_named_in(text)}
        self._strategies_in = _count_by_folder(self._strategies)
        self._builders, self._frameworks = self._built_on_a_framework()
        self._strategies = (self._strategies | self._builders) - self._frameworks
        self._strategies_in = _count_by_folder(self._strategies)

    def _built_on_a_framework(self) -> tuple[set[str], set[str]]:
        """The files that import what the adapter calls, and the course's files that define it.

        A subclass shows such a file. Among classmates, so does any function of its own: a script
        that is taken for an entry can be seen, but a student who is taken for a script cannot.
        """
        builders, frameworks, users = set[str](), set[str](), Counter[str]()
        for name, text in self._texts.items() if self.folder_options.adapter else ():
            bases = self.imported_by(name) & self._strategies
            if not bases or name in self._strategies or is_test(name):
                continue
            is_among_classmates = not self.is_one_students and (
                "/" not in name or self._is_shared(name)
            )
            if has_a_subclass(text):
                builders.add(name)
                frameworks |= bases
            elif is_among_classmates and commonest_function([text]):
                builders.add(name)
                users.update(bases)
        shared = {name for name, count in users.items() if count > 1}
        frameworks |= {
            n for n in shared if not commonest_function([self._texts[n]], self.names.adapted)
        }
        return builders, frameworks

    def holds_a_strategy(self, entry: Entry) -> bool:
        return bool(entry.strategy or (entry.source and entry.path in self._strategies))

    def entries(self) -> list[Entry]:
        found = self.submissions()
        entries = {name: entry for name, entry in found.items() if entry}
        for notebook in self._notebooks_beside_scripts(entries):
            del entries[notebook]
        parts = set(found) - set(entries)
        strays = dict(self.stray_files(set(entries), parts))
        strays |= self._stray_folders({*entries, *strays}, parts)
        rows = (Entry(n, f"{self.root}/{n}", reason=why, path=n) for n, why in strays.items())
        return [*entries.values(), *rows]

    def _notebooks_beside_scripts(self, entries: dict[str, Entry]) -> list[str]:
        """Those with the name of a .py strategy, or with the only one in a student's folder."""
        scripts = [n for n in entries if n in self._strategies and not is_notebook(n)]
        stems, beside = {posixpath.splitext(name)[0].lower() for name in scripts}, []
        for name in filter(is_notebook, entries):
            folder = posixpath.dirname(name)
            near = [script for script in scripts if posixpath.dirname(script) == folder]
            if posixpath.splitext(name)[0].lower() in stems:
                beside.append(name)
            elif folder and len(near) == 1:
                beside.append(name)
                if name in self._strategies:  # It could be a classmate's.
                    warnings.warn(f"{near[0]} plays, and not {name} beside it.", stacklevel=1)
        return beside

    def submissions(self) -> dict[str, Entry | None]:
        """Each file that is an entry, and None for each that is only a part of one."""
        names = self.names
        entries = {name: entry for name in sorted(self.files) if (entry := self._entry(name))}
        texts = {name: entry.source.text for name, entry in entries.items() if entry.source}
        imports = {name: self.imported_by(name) for name in texts}
        sure = {name for name, text in texts.items() if names.is_defined_in(text)}
        sure = (sure | self._builders & set(texts)) - self._frameworks
        # A script that tries out a strategy may well have a variable of the strategy's name.
        scripts = {n for n in texts if imports[n] & sure and n not in self._strategies}
        scripts |= {name for name in texts if is_notebook(name) and name not in self._strategies}
        adapted = self.folder_options.adapter
        tests = {name for name in set(texts) - sure if adapted and self._is_a_test(name, sure)}
        authors = {name for name, text in texts.items() if names.is_tried_in(text)}
        authors = (authors | self._builders & set(texts)) - scripts - tests
        importers = authors | tests if authors else set(texts)
        parts = ({name for user in importers for name in imports[user]} - sure) | tests
        parts |= {name for name in set(texts) - authors if authors and lacks_extension(name)}
        authors -= parts
        # A folder with one strategy is one student's, so its scripts and documents are theirs too.
        alone = {folder for folder, n in _count_by_folder(authors).items() if n == 1}
        for name in set(texts) - authors - parts:
            if used := sorted(authors & imports[name]):
                reason = f"{name} has no strategy of its own; it only imports {used[0]}"
                entries[name] = replace(entries[name], source=None, reason=reason)
                if (adapted and not only_imports(texts[name])) or posixpath.dirname(name) in alone:
                    parts.add(name)
        parts |= {n for n in self.files if _DOCUMENT.search(n) and posixpath.dirname(n) in alone}
        return {**entries, **dict.fromkeys(parts)}

    def imported_by(self, name: str) -> set[str]:
        """The files near it that its import lines name, and theirs. This only decides on rows."""
        found = [name]
        for user in found:
            for module in imported_names(self._texts.get(user, "")):
                named = [one for one in self._by_module.get(module, ()) if one not in found]
                if module not in WELL_KNOWN or not self._is_shared(user):
                    found += _nearest(user, named)
        return set(found[1:])

    def _is_shared(self, name: str) -> bool:
        """Whether its folder has several strategies, so that a neighbour may be a classmate's."""
        return self._strategies_in[posixpath.dirname(name)] > 1

    def _is_a_test(self, name: str, strategies: set[str]) -> bool:
        """Whether it is named as one, and has a strategy to test in its own part of the folder."""
        home = re.sub(r"(?i)(^|(?<=/))tests?/.*|[^/]*$", "", name, count=1)
        return is_test(name) and any(other.startswith(home) for other in strategies)

    def _is_python(self, name: str) -> bool:
        return has_code_extension(name) or self._has_lost_its_extension(name)

    def _entry(self, name: str) -> Entry | None:
        filename, entry = posixpath.basename(name), Entry(name, f"{self.root}/{name}", path=name)
        if is_an_archive(filename):  # One that `files_in` could not open.
            return replace(entry, reason=f"{filename} cannot be opened; zip it again")
        is_the_adapter = entry.identity == self.folder_options.adapter
        if not filename or not self.folder_options.admits(name) or is_the_adapter:
            return None
        try:
            if self._is_python(name):
                source = self._source(name)
                if filename != "__init__.py" or self.names.is_defined_in(source.text):
                    return replace(entry, source=source, digest=source.digest)
            elif filename.lower().endswith(".csv"):
                data, form = (
                    self.files[name](MOST_POLICY_MEGABYTES),
                    self.game.exact.policy_format(),
                )
                if looks_like_policy(text := decode(name, data), form):
                    table = read_policy(name, text, form, self.game.about.rules)
                    return replace(entry, strategy=table, digest=hashlib.sha256(data).hexdigest())
        except BadInput as error:
            return replace(entry, reason=str(error).removesuffix("."))
        return None

    def _source(self, name: str) -> Source:
        data, within = self.files[name](MOST_SOURCE_MEGABYTES), posixpath.dirname(name)
        folder = self.on_disk if self.on_disk and self.on_disk.is_file(name) else self._gathered
        folder.strategies, is_shared = self._strategies, self._is_shared(name)
        source = source_in(folder, name, data, None if is_shared else self.names.is_absent_from)
        if self.is_one_students:
            return source._replace(own="")
        return source._replace(own=within if within and not is_shared else None)

    @cached_property
    def _gathered(self) -> Folder:
        """A real folder of the files, for those that came in an archive or under other names."""
        mentioned = set[str]().union(*map(mentioned_names, self._texts.values()))
        spare = {name: read for name, read in self.spare.items() if name in mentioned}
        # An archive that holds no code is data, which an entry expects to find still packed.
        with_code = {folder for name in self._texts for folder in _folders_above(name)}
        files = spare | self.hidden | self.files
        packed = {n for n in files if n.endswith("/") and is_an_archive(n[:-1])} - with_code

        def contents() -> Iterator[tuple[str, bytes | None]]:
            for name, read in files.items():
                if packed.isdisjoint(_folders_above(name.removesuffix("/"))):
                    with suppress(BadInput):  # The entry will find that it cannot open it.
                        is_a_folder = name.endswith("/") and name not in packed
                        yield name.removesuffix("/"), None if is_a_folder else read(OWN.megabytes)

        return Folder.made_of(contents(), self.name)

    def _has_lost_its_extension(self, name: str) -> bool:
        if (
            name.endswith("/")
            or not lacks_extension(name)
            or _NOT_WORK.match(posixpath.basename(name))
        ):
            return False
        return f"{name}.py" not in self.files and self.names.is_python(self._text(name))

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
            if (
                _CODE.search(filename)
                or _DOCUMENT.search(filename)
                or self.names.is_tried_in(self._text(name))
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


def _count_by_folder(strategies: Collection[str]) -> Counter[str]:
    """Notebooks count only where there is no script, as they are often a script's draft."""
    scripts = Counter(posixpath.dirname(name) for name in strategies if not is_notebook(name))
    return scripts + Counter(f for f in map(posixpath.dirname, strategies) if f not in scripts)


def _nearest(user: str, files: list[str]) -> list[str]:
    """Of files with one name, those that share the most folders with the user of the name."""
    above = set(_folders_above(user))
    shared = {name: len(above.intersection(_folders_above(name))) for name in files}
    in_reach = [name for name in files if shared[name] or not above or "/" not in name]
    beside = [name for name in in_reach if posixpath.dirname(name) == posixpath.dirname(user)]
    return beside or [name for name in in_reach if shared[name] == max(shared.values())]


def _folders_above(name: str) -> list[str]:
    return [name[: slash.end()] for slash in re.finditer("/", name)]
