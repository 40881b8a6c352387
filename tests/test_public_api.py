"""public_api.txt is what the manual names. A line goes only with a step in CHANGELOG.md."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import greedy_sim
from greedy_sim.cli.main import cli as group
from greedy_sim.entries.listing import listed
from support import ROOT

PINNED = Path(__file__).with_name("public_api.txt")
FOR_DEVELOPERS = {"architecture.md", "performance.md"}


def commands(command=group, path="greedy-sim"):
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def words_of_the_manual():
    """Those that stand in its code, in a block or between backquotes."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages if page.name not in FOR_DEVELOPERS)
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]*`", text))
    return {*re.findall(r"\w+", code), *re.findall(r"[\w-]+", code)}


def signature(function, named):
    """Defaults may change, and keywords be added, without breaking a program."""
    shown = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is not parameter.KEYWORD_ONLY:
            shown.append(
                str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
            )
        elif name in named or "--" + name.replace("_", "-") in named:
            shown.append(f"{name}=")
    return f"({', '.join(shown)})"


def surface():
    named = words_of_the_manual()

    def spelled(name, thing):
        return name + signature(thing, named) if inspect.isfunction(thing) else name

    for name in filter(named.__contains__, greedy_sim.__all__):
        yield spelled(name, thing := getattr(greedy_sim, name))
        if isinstance(thing, type) and not issubclass(thing, Exception):
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            members = {*(field.name for field in fields), *dir(thing)} - {*dir(())}
            for member in sorted(members & named):
                if not member.startswith("_"):
                    yield spelled(f"{name}.{member}", getattr(thing, member, None))
    for path, command in commands():
        context = command.make_context(path, [], resilient_parsing=True)
        spellings = (one.opts + one.secondary_opts for one in command.get_params(context))
        options = {option for some in spellings for option in some if option.startswith("-")}
        yield " ".join([path, *sorted(options & named - {"--help"})])
    for row in listed(None):
        yield f"strategy {row['game']} {row['spec']}"


def test_the_public_surface_is_as_pinned():
    assert sorted(surface()) == sorted(PINNED.read_text().splitlines())


@pytest.mark.parametrize("path", [path for path, _ in commands()])
def test_every_help_has_an_example(cli, path):
    ran = cli(path.removeprefix("greedy-sim"), "--help")
    assert ran.status == 0 and path in ran.out.partition("Example")[2]


if __name__ == "__main__":  # Writes the list again. Check that the diff only adds.
    PINNED.write_text("\n".join([*dict.fromkeys(surface()), ""]))
