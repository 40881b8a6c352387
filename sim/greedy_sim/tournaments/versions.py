"""The versions that a run's bytes depend on."""

import sys
from functools import cache
from importlib.metadata import version


@cache
def versions() -> dict[str, str]:
    """Python's counts too: its generators can change, and another cannot run a pickled function."""
    packages = {package: version(package) for package in ("greedy-sim", "numpy", "scipy")}
    return packages | {"Python": "{}.{}".format(*sys.version_info)}


def mismatch(theirs: dict[str, str]) -> str:
    """Such as "numpy 2.1.0 (here 2.2.0)", or "" if all agree."""
    different = [name for name, mine in versions().items() if theirs.get(name) != mine]
    return ", ".join(f"{name} {theirs.get(name)} (here {versions()[name]})" for name in different)
