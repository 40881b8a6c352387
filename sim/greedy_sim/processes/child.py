"""A helper process's own side. It imports little, because a contest starts hundreds."""

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

_PR_SET_PDEATHSIG = 1


def serve(answer: Callable[[Any], Any]) -> None:
    """Answer the parent's requests until it hangs up."""
    _die_with(int(sys.argv[1]))
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The pipes have moved, so that a stray print or input() cannot touch them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    try:
        while True:
            replies.write(pickle.dumps(answer(pickle.load(requests)), pickle.HIGHEST_PROTOCOL))
            replies.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)


def _die_with(parent: int) -> None:
    if sys.platform == "linux":
        import ctypes

        # The kernel does it, so it works even if this process never lets go of the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        if os.getppid() != parent:
            os._exit(1)
    elif os.name == "posix":
        import threading

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(0.5)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
