"""The progress bar, as a terminal sees it."""

import os
import subprocess
from contextlib import suppress

from support import COMMAND, needs_posix

SLOW_TO_LOAD = "import time\ntime.sleep(2)\ndef hold(pot):\n    return pot >= 9\n"


@needs_posix("a pseudo-terminal")
def test_the_bar_moves_and_names_the_entry_that_is_loading(write):
    import pty

    write("slow.py", SLOW_TO_LOAD)
    ours, theirs = pty.openpty()
    command = [*COMMAND, "check", "coins", "slow.py"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        screen = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while more := os.read(ours, 1000):
                screen += more
    os.close(ours)
    assert process.returncode == 0
    assert len({line for line in screen.split(b"\r") if b"slow.py" in line}) >= 2


def test_there_is_no_bar_in_a_pipe(cli, write):
    write("slow.py", SLOW_TO_LOAD)
    assert cli("check coins slow.py").err == ""
