"""The file in which Gradescope says whose each submission is."""

import base64
from typing import Any

from greedy_sim.core.code.folders import Files
from greedy_sim.errors import BadInput, listed
from greedy_sim.files.text import decode

METADATA = "submission_metadata.yml"
_MOST_MEGABYTES = 500  # It holds all that the autograder printed, for every attempt.


def submitters(files: Files) -> dict[str, tuple[str, str]]:
    """By folder: the student's name, or a group's names, and a number or address for them."""
    if METADATA not in files:
        return {}
    import yaml

    # The base loader makes only text, lists and dicts, so a number keeps its leading zeros.
    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    for tag in "!binary", "tag:yaml.org,2002:binary":  # Ruby's way with some names.
        loader.add_constructor(tag, _binary)
    text = decode(METADATA, files[METADATA](_MOST_MEGABYTES))
    try:
        return {folder: _who(_keys(about)) for folder, about in yaml.load(text, loader).items()}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise BadInput(f"{METADATA} does not list the submitters; export it again.") from None


def _binary(_: object, node: Any) -> str:
    return base64.b64decode(node.value).decode(errors="replace")


def _keys(record: dict[str, Any]) -> dict[str, Any]:
    """Ruby writes a colon before each."""
    return {key.removeprefix(":"): value for key, value in record.items()}


def _who(submission: dict[str, Any]) -> tuple[str, str]:
    people = [_keys(person) for person in submission["submitters"]]
    keys = [person.get("sid", "").strip() or person.get("email", "").strip() for person in people]
    names = [one.get("name", "").strip() or key for one, key in zip(people, keys, strict=True)]
    return (listed(filter(None, names)), keys[0]) if any(names) else ("", "")
