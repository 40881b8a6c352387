"""What `-s SPEC` names, and the label that it gets."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from greedy_sim.core import policies
from greedy_sim.core.code.notebooks import is_notebook
from greedy_sim.core.code.sources import MOST_SOURCE_MEGABYTES, Source, source_at
from greedy_sim.core.game import Game
from greedy_sim.core.parameters import in_full, parameters_of, settings, suffix
from greedy_sim.core.strategy import Strategy, Table
from greedy_sim.entries import catalogue
from greedy_sim.entries.entry import READ_AS_MISSING, Entry
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.strategy_names import lacks_extension
from greedy_sim.errors import BadInput, choices, listed, quote
from greedy_sim.files.archives import is_an_archive
from greedy_sim.files.text import decode, inert, read_bytes, read_text
from greedy_sim.games.registry import all_games, plain_functions
from greedy_sim.system import without_drive


class Frame(Protocol):
    """A DataFrame, named without the wait for pandas."""

    @property
    def to_csv(self) -> Any: ...


Spec: TypeAlias = str | os.PathLike[str] | Strategy | Callable[..., Any] | Frame
"""Text as `-s` takes it, a path, a strategy or its class, a plain function, or a policy."""
Specs: TypeAlias = Spec | Iterable[Spec] | Mapping[str, Spec]
Named: TypeAlias = tuple[str, Spec]


class WrongGame(BadInput):
    """The spec means nothing in this game, though it may in another."""


class Policy:
    """A policy DataFrame as CSV text. A DataFrame itself would pass for a list of specs."""

    def __init__(self, frame: Any) -> None:
        self.text = frame.to_csv(index=False, lineterminator="\n")


def plain_spec(spec: Any) -> Any:
    if isinstance(spec, os.PathLike):
        return os.fspath(spec)
    return Policy(spec) if hasattr(spec, "to_csv") and hasattr(spec, "columns") else spec


def named_specs(specs: Specs | None) -> list[Named]:
    """Each spec with the label that it was given in Python, or ""."""
    if isinstance(specs, Mapping):
        return [(str(name), plain_spec(spec)) for name, spec in specs.items()]
    many = isinstance(specs := plain_spec(specs), Iterable) and not isinstance(specs, str)
    listed: Any = specs if many else [] if specs is None else [specs]
    return [("", plain_spec(spec)) for spec in listed]


def entries(
    game: Game, named: Named, base: Path = Path(), folder_options: FolderOptions | None = None
) -> list[Entry]:
    """The entries that one spec names, with relative paths taken from `base`."""
    name, spec = named
    if isinstance(spec, str | os.PathLike):
        text = os.fspath(spec)
        if not name:
            name, text = _split_name(text, base)
        found, many = _from_text(game, text, base, folder_options or FolderOptions())
    else:
        found, many = [_from_object(game, plain_spec(spec))], False
    if name:
        prefix = name.removesuffix("/")
        labels = [f"{prefix}/{entry.label}" if many else name for entry in found]
        found = [
            replace(entry, label=label, identity=f"{label}={entry.identity}", renamed=True)
            for label, entry in zip(labels, found, strict=True)
        ]
    for entry in found:
        if READ_AS_MISSING.fullmatch(entry.label):
            raise BadInput(f"pandas would read the label {entry.label} as missing; choose another.")
    return [replace(entry, label=inert(entry.label)) for entry in found]


def _path(base: Path, text: str) -> Path:
    return base / os.path.expanduser(text)


def _exists(base: Path, text: str) -> bool:
    return bool(text) and os.path.exists(_path(base, text))


def _colons(text: str) -> list[int]:
    """Where they are, but for a drive's."""
    drive = len(text) - len(without_drive(text))
    return [colon.start() for colon in re.finditer(":", text) if colon.start() >= drive]


def _split_name(text: str, base: Path) -> tuple[str, str]:
    cuts = [cut.start() for cut in re.finditer("=", text.partition(":")[0])]
    if not cuts or _split_file(text, base):
        return "", text
    cut = next((cut for cut in cuts if cut and _split_file(text[cut + 1 :], base)), cuts[-1])
    if not text[:cut].strip():
        raise BadInput(f"{quote(text)} has no name before its =; write NAME=SPEC.")
    return text[:cut].strip(), text[cut + 1 :].strip()


def _split_file(text: str, base: Path) -> tuple[str, str] | None:
    """The existing path that `text` begins with, and what follows its colon."""
    for cut in [len(text), *_colons(text)]:
        if _exists(base, text[:cut]):
            return text[:cut], text[cut + 1 :]
    return None


def _from_text(
    game: Game, text: str, base: Path, folder_options: FolderOptions
) -> tuple[list[Entry], bool]:
    """The entries, and whether a NAME is a prefix for them rather than a label."""
    cut = min(_colons(text), default=len(text))
    name, arguments = text[:cut].strip(), text[cut + 1 :].strip()
    listing, split = catalogue.find(game, name), _split_file(text, base)
    if listing:
        found = _from_listing(game, listing, arguments)
        return found, len(found) > 1
    if split:
        path = _path(base, split[0])
        if path.is_dir() or is_an_archive(path.name):
            return _from_folder(game, path, *split, folder_options), True
        return [_from_file(game, path, *split, folder_options)], False
    if re.search(r"[/\\]|\.(py|ipynb|csv|zip|tar|tgz)\b", name, re.IGNORECASE):
        raise BadInput(f"There is no file or folder {name}; check its name and where it is.")
    for file in name + ".py", name + ".ipynb":
        if _exists(base, file):
            raise BadInput(f"There is no strategy called {quote(name)}; did you mean {file}?")
    if why := game.strategies.refused.get(name.lower()):
        raise WrongGame(f"{name} cannot play {game.name}, as {why}.")
    if homes := [other.name for other in all_games() if catalogue.find(other, name)]:
        raise WrongGame(f"{name} is a strategy for {' and '.join(homes)}, not for {game.name}.")
    if why := catalogue.why_not(game, name):
        raise WrongGame(f"The plug-in {name} cannot play {game.name}, as {why}.")
    known = [listing.name for listing in catalogue.listings(game)]
    raise WrongGame(f"{game.name} has no strategy called {quote(name)}; {choices(name, known)}")


def _from_listing(game: Game, listing: catalogue.Listing, arguments: str) -> list[Entry]:
    found = []
    for setting in settings(listing.name, listing.parameters, arguments):
        selector = suffix(listing.parameters, setting)
        label = listing.name + selector
        identity = f"{listing.name}:{in_full(listing.parameters, setting)}"
        entry = Entry(label, identity, digest=listing.digest, installed=True)
        if listing.is_trusted:
            try:
                found.append(replace(entry, strategy=listing.maker(**setting)))
            except ValueError as error:
                raise BadInput(f"{label}: {error}") from None
        else:
            source = _function_source(game, listing.maker)
            found.append(replace(entry, source=source, selector=selector[1:], renamed=True))
    return found


def _from_folder(
    game: Game, path: Path, typed: str, selector: str, folder_options: FolderOptions
) -> list[Entry]:
    from greedy_sim.entries.folders.students import class_entries

    if selector:
        raise BadInput(f"{typed} is a folder of entries and takes nothing after a colon.")
    return class_entries(path, typed, game, folder_options)


def _policy(game: Game, name: str, text: str) -> Table:
    try:
        return policies.read_policy(name, text, game.exact.policy_format(), game.about.rules)
    except policies.OtherRules as error:
        raise WrongGame(str(error)) from None


def _from_file(
    game: Game, path: Path, typed: str, selector: str, folder_options: FolderOptions
) -> Entry:
    label, identity = Path(os.path.normpath(typed)).as_posix(), os.path.realpath(path)
    if path.suffix.lower() in (".csv", ".tsv"):
        if selector:
            raise BadInput(f"{typed} is a policy and takes nothing after a colon.")
        data = read_bytes(path, policies.MOST_POLICY_MEGABYTES)
        table = _policy(game, typed, decode(typed, data))
        return Entry(label, identity, table, digest=hashlib.sha256(data).hexdigest())
    names = folder_options.strategy_names(game)
    is_python = path.suffix.lower() == ".py" or (
        lacks_extension(path.name) and names.is_python(read_text(path, MOST_SOURCE_MEGABYTES))
    )
    if not (is_python or is_notebook(path.name)):
        raise BadInput(
            f"{typed} is not a .py file, a notebook, a policy.csv, a folder or a zip; rename it."
        )

    try:
        source = source_at(path, names.is_absent_from)
    except BadInput as error:
        return Entry(label, identity, reason=str(error).removesuffix("."))
    entry = Entry(label, identity, source=source, selector=selector, digest=source.digest)
    return replace(entry, file=label) if folder_options.one_student else entry


def _from_object(game: Game, thing: Any) -> Entry:
    if isinstance(thing, Policy):
        table = _policy(game, "The DataFrame, as CSV,", thing.text)
        return Entry("policy", f"policy@{hash(thing.text)}", table)
    cls = thing if isinstance(thing, type) else type(thing)
    label = getattr(thing, "__name__", cls.__name__)
    identity = f"{label}@{id(thing)}"
    if issubclass(cls, Strategy):
        if isinstance(thing, Table):
            if type(thing.rules) is not type(game.rules):
                raise WrongGame(f"The solution is for another game than this {game.name}.")
            theirs, ours = replace(game, rules=thing.rules).about.rules, game.about.rules
            if theirs != ours:
                raise WrongGame(f"A solution for the rules '{theirs}' cannot play '{ours}'.")
            return Entry("solution", identity, thing)
        if not (game.asking.batch and issubclass(cls, game.asking.batch.base)):
            raise WrongGame(f"{label} is not a strategy for {game.name}.")
        listing = next((one for one in catalogue.listings(game) if one.maker is cls), None)
        if listing and thing is cls:
            return _from_listing(game, listing, "")[0]
        if listing:
            given = {p.name: getattr(thing, p.name, "?") for p in listing.parameters}
            return Entry(listing.name + suffix(listing.parameters, given), identity, thing)
    names = [function.name for function in game.asking.functions]
    if issubclass(cls, Strategy) or any(callable(getattr(cls, name, None)) for name in names):
        parameters = [] if thing is cls else parameters_of(cls)
        given = {p.name: getattr(thing, p.name) for p in parameters if hasattr(thing, p.name)}
        source, fuller = object_source(label, thing), inert(label + suffix(parameters, given))
        return Entry(label, identity, source=source, fuller_label=fuller)
    if thing is cls or any(hasattr(cls, name) for name in plain_functions()):
        raise WrongGame(f"{label} has no method for {game.name}; it needs {listed(names, 'or')}.")
    if not callable(thing):
        raise BadInput(f"{quote(thing)} is not a spec, a strategy or a function.")
    if label not in names and label in plain_functions():
        raise WrongGame(f"{label}() is not a strategy for {game.name}.")
    return Entry(label, identity, source=_function_source(game, thing))


def _function_source(game: Game, function: Callable[..., Any]) -> Source:
    """Under any name but one of the game's, it is the first of the game's functions."""
    name, roles = getattr(function, "__name__", ""), [role.name for role in game.asking.functions]
    is_named = name in roles or isinstance(function, type)
    return object_source(name if is_named else roles[0], function)


def object_source(name: str, thing: Any) -> Source:
    """A function, class or instance from a running program, copied with the globals it uses."""
    import cloudpickle

    module = sys.modules.get(thing.__module__)
    as_usual = sys.stdlib_module_names | cloudpickle.list_registry_pickle_by_value()
    by_value = module and module.__name__ not in as_usual
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        pickled = cloudpickle.dumps(thing)
    except Exception as error:
        raise BadInput(
            f"{name} cannot be copied to a process ({error}); put it in a file."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return Source(name, pickled=pickled)
