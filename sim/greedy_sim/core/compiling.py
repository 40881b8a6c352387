"""Compiling loops with numba, which costs a process so much that only kernels' modules import it.

Nothing is compiled with fast-math, so a result is the same whatever the processor's vector width.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from greedy_sim.files import progress

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(*signatures: str) -> Callable[[Function], Function]:
    """At once, for just these types, so that importing a module is all the waiting there is."""

    def compile_(function: Function) -> Any:
        with progress.task("Compiling, which is needed only once"):
            import numba

            options = {"nogil": True, "error_model": "numpy"}
            try:
                return numba.njit(list(signatures), cache=True, **options)(function)
            except (RuntimeError, OSError):  # There is nowhere to write the cache.
                return numba.njit(list(signatures), **options)(function)

    return compile_


def compile_for_workers(module: str) -> None:
    """So that they all find it in the cache. If it is there already, this process is spared."""
    if module not in sys.modules and (spec := find_spec(module)):
        source = Path(spec.origin or "")
        cached = source.parent.glob(f"__pycache__/{source.stem}.*.nbi")
        if not any(path.stat().st_mtime >= source.stat().st_mtime for path in cached):
            import_module(module)
