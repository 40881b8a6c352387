"""The file in which Gradescope says whose each submission is."""

import base64
import re
from typing import Any, NamedTuple

from greedy_sim.entries.folders.listing import Files
from greedy_sim.errors import BadInput, listed
from greedy_sim.files.text import decode

METADATA = "submission_metadata.yml"
_MOST_MEGABYTES = 500  # It holds all that the autograder printed, for every attempt.


class Submitters(NamedTuple):
    names: str = ""
    key: str = ""
    """The first one's number or address."""
    sid: str | None = None
    """Of the first who has one."""
    team: bool = False


def submitters(files: Files) -> dict[str, Submitters]:
    """By folder."""
    if METADATA not in files:
        return {}
    import yaml

    # The base loader makes only text, lists and dicts, so a number keeps its leading zeros.
    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    for tag in "!binary", "tag:yaml.org,2002:binary":  # Ruby's way with some names.
        loader.add_constructor(tag, _binary)
    text = decode(METADATA, files[METADATA](_MOST_MEGABYTES))
    # Each record is written as a document of its own, so its end mark may lie between two.
    text = re.sub(r"(?m)^\.\.\.[ \t]*$", "", text)
    try:
        return {folder: _who(_keys(about)) for folder, about in yaml.load(text, loader).items()}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise BadInput(f"{METADATA} does not list the submitters; export it again.") from None


def _binary(_: object, node: Any) -> str:
    return base64.b64decode(node.value).decode(errors="replace")


def _keys(record: dict[str, Any]) -> dict[str, Any]:
    """Ruby writes a colon before each."""
    return {key.removeprefix(":"): value for key, value in record.items()}


def _who(submission: dict[str, Any]) -> Submitters:
    people = [_keys(person) for person in submission["submitters"]]
    keys = [person.get("sid", "").strip() or person.get("email", "").strip() for person in people]
    names = [one.get("name", "").strip() or key for one, key in zip(people, keys, strict=True)]
    if not any(names):
        return Submitters()
    sid = next(filter(None, (person.get("sid", "").strip() for person in people)), None)
    return Submitters(listed(filter(None, names)), keys[0], sid, len(people) > 1)
