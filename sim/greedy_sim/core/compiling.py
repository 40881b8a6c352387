"""Compiling loops with numba, which costs a process so much that only kernels' modules import it.

Nothing is compiled with fast-math, so a result is the same whatever the processor's vector width.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from greedy_sim.files import progress

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(*signatures: str) -> Callable[[Function], Function]:
    """At once, for just these types, so that importing a module is all the waiting there is.

    Meanwhile the user is told the module's `WHAT`.
    """

    def compile_(function: Function) -> Any:
        # numba names a cache after its function, and checks only that function's own file.
        function.__qualname__ += f"_{_fingerprint(function.__module__)}"
        what = getattr(sys.modules[function.__module__], "WHAT", "a loop")
        with progress.task(f"Compiling {what}, on the first run only"):
            import numba

            options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
            try:
                return numba.njit(list(signatures), cache=True, **options)(function)
            except (RuntimeError, OSError):  # There is nowhere to write the cache.
                return numba.njit(list(signatures), **options)(function)

    return compile_


def compile_for_workers(module: str) -> None:
    """So that they all find it in the cache. If it is there already, this process is spared."""
    kept = _source(module).parent / "__pycache__"
    if module not in sys.modules and not any(kept.glob(f"*_{_fingerprint(module)}-*.nbi")):
        import_module(module)


def _source(module: str) -> Path:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin)


@cache
def _fingerprint(module: str) -> str:
    """Of its source, and of all of ours that it imports, whose code may be compiled into it."""
    code = _source(module).read_bytes()
    imported = re.findall(rb"^from (greedy_sim[\w.]*) import", code, re.MULTILINE)
    others = "".join(_fingerprint(name.decode()) for name in imported)
    return hashlib.sha256(code + others.encode()).hexdigest()[:12]
