"""The versions that a run's bytes depend on."""

from functools import cache
from importlib.metadata import version


@cache
def versions() -> dict[str, str]:
    return {package: version(package) for package in ("greedy-sim", "numpy", "scipy")}


def mismatch(theirs: dict[str, str]) -> str:
    """Such as "numpy 2.1.0 (here 2.2.0)", or "" if all agree."""
    different = [name for name, mine in versions().items() if theirs.get(name) != mine]
    return ", ".join(f"{name} {theirs.get(name)} (here {versions()[name]})" for name in different)
