"""Starting and stopping processes on Linux and macOS."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from subprocess import Popen

assert sys.platform != "win32"

Result = TypeVar("Result")


def start_process(command: Sequence[str], **options: Any) -> "Popen[bytes]":
    """Apart from the terminal, because Ctrl-C is for the parent to handle."""
    import subprocess

    return subprocess.Popen(command, start_new_session=True, **options)


def start_remover(folder: str, **options: Any) -> "Popen[bytes]":
    """It removes the folder once its input ends, as it does however its parent dies."""
    script = 'read -r line; rm -rf "$0" || { sleep 1; rm -rf "$0"; }'
    return start_process(["/bin/sh", "-c", script, folder], **options)


def kill_family(process: "Popen[bytes]") -> None:
    """End a process from `start_process`, and anything that it started."""
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)


def how_it_ended(status: int) -> str:
    return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"


def interruptibly(wait: Callable[[], Result]) -> Result:
    """The result of a call that blocks, which Ctrl-C can cut short."""
    return wait()


def ask_where_it_is(process: "Popen[bytes]") -> None:
    """Make a process that has called `tell_where_when_asked` write out its stack. It may end."""
    process.send_signal(signal.SIGUSR1)


def tell_where_when_asked(trace: int) -> None:
    """Also on a crash. faulthandler needs no GIL, so it works wherever the process is stuck."""
    import faulthandler

    faulthandler.enable(trace, all_threads=False)
    faulthandler.register(signal.SIGUSR1, trace, all_threads=False)
