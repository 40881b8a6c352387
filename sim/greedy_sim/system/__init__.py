"""All that differs between Linux, macOS and Windows. It imports little, as entries use it.

Each platform gives the same functions, which posix.py, linux.py and conventions.py describe.
"""

import sys

if sys.platform == "win32":
    from greedy_sim.system.windows import activity as _activity
    from greedy_sim.system.windows import conventions as _conventions
    from greedy_sim.system.windows import processes as _processes
    from greedy_sim.system.windows import waiting as _waiting

    _confinement = _processes
else:
    from greedy_sim.system import conventions as _conventions
    from greedy_sim.system import posix as _processes

    if sys.platform == "linux":
        from greedy_sim.system import linux as _activity
    else:
        from greedy_sim.system import macos as _activity

    _confinement = _activity
    _waiting = _processes

# In the parent
start_process = _processes.start_process
start_remover = _processes.start_remover
kill_family = _processes.kill_family
how_it_ended = _processes.how_it_ended
ask_where_it_is = _processes.ask_where_it_is
interruptibly = _waiting.interruptibly
processor_seconds = _activity.processor_seconds
is_asleep = _activity.is_asleep

# In a helper process
tell_where_when_asked = _processes.tell_where_when_asked
die_with = _confinement.die_with
cap_memory = _confinement.cap_memory
memory_used = _confinement.memory_used

# Shells, streams and files
shell_command = _conventions.shell_command
stream_encoding = _conventions.stream_encoding
without_drive = _conventions.without_drive
can_name_a_file = _conventions.can_name_a_file
is_held_open = _conventions.is_held_open
