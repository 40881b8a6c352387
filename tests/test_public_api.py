"""public_api.txt is a promise: lines may be added and signatures extended, never taken away."""

import dataclasses
import inspect
from pathlib import Path

import pytest

import greedy_sim
from greedy_sim.cli.main import cli as group
from greedy_sim.entries.catalogue import listed

PINNED = Path(__file__).with_name("public_api.txt")


def commands(command=group, path="greedy-sim"):
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def signature(function):
    full = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in full.parameters.values()]
    return full.replace(parameters=bare, return_annotation=full.empty)


def surface():
    for name in greedy_sim.__all__:
        thing = getattr(greedy_sim, name)
        yield f"{name}{signature(thing)}" if inspect.isfunction(thing) else name
        if (
            isinstance(thing, type)
            and not issubclass(thing, Exception)
            and "numpy" not in repr(thing)
        ):
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            for member in dict.fromkeys([*(field.name for field in fields), *dir(thing)]):
                value = getattr(thing, member, None)
                if not member.startswith("_"):
                    yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"
    for path, command in commands():
        context = command.make_context(path, [], resilient_parsing=True)
        for parameter in command.get_params(context):
            if "--help" in parameter.opts:
                continue
            yield f"{path} {' '.join(parameter.opts)}"
    for row in listed(None):
        yield f"strategy {row['game']} {row['spec']}"


def test_the_public_surface_is_as_pinned():
    assert sorted(surface()) == sorted(PINNED.read_text().splitlines())


@pytest.mark.parametrize("path", [path for path, _ in commands()])
def test_every_help_has_an_example(cli, path):
    ran = cli(path.removeprefix("greedy-sim"), "--help")
    assert ran.status == 0 and path in ran.out.partition("Example")[2]


if __name__ == "__main__":  # Adds new names to the pinned list. Check that the diff only adds.
    PINNED.write_text("\n".join([*dict.fromkeys(surface()), ""]))
