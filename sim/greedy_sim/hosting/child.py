"""A helper process's own side. It imports little, because a contest starts hundreds."""

import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

from greedy_sim import system


def serve(answer: Callable[[Any], Any], dumps: Callable[[Any, int], bytes] = pickle.dumps) -> None:
    """Answer the parent's requests until it hangs up."""
    system.die_with(int(sys.argv[1]))
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The pipes have moved, so that a stray print or input() cannot touch them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    try:
        while True:
            replies.write(dumps(answer(pickle.load(requests)), pickle.HIGHEST_PROTOCOL))
            replies.flush()
    except (EOFError, OSError):  # A broken pipe, which on Windows is a plain OSError.
        os._exit(0)
