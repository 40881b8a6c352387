"""The functions and structures of Windows that Python does not wrap.

All are looked up now, as a look-up while an entry plays would be taken for the entry's doing.
"""

import ctypes
import sys
from ctypes import c_int64, c_size_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPCWSTR
from typing import Any

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_native = ctypes.WinDLL("ntdll")
UNDER_WINE = hasattr(_native, "wine_get_version")


def _declare(function: Any, result: Any, *arguments: Any) -> Any:
    function.restype, function.argtypes = result, arguments
    return function


close_handle = _declare(_kernel.CloseHandle, BOOL, HANDLE)
this_process = _declare(_kernel.GetCurrentProcess, HANDLE)
open_process = _declare(_kernel.OpenProcess, HANDLE, DWORD, BOOL, DWORD)
create_job = _declare(_kernel.CreateJobObjectW, HANDLE, c_void_p, LPCWSTR)
limit_job = _declare(_kernel.SetInformationJobObject, BOOL, HANDLE, DWORD, c_void_p, DWORD)
join_job = _declare(_kernel.AssignProcessToJobObject, BOOL, HANDLE, HANDLE)
end_job = _declare(_kernel.TerminateJobObject, BOOL, HANDLE, DWORD)
create_event = _declare(_kernel.CreateEventW, HANDLE, c_void_p, BOOL, BOOL, LPCWSTR)
set_event = _declare(_kernel.SetEvent, BOOL, HANDLE)
call_on_event = _declare(
    _kernel.RegisterWaitForSingleObject, BOOL, c_void_p, HANDLE, c_void_p, c_void_p, DWORD, DWORD
)
create_file = _declare(
    _kernel.CreateFileW, HANDLE, LPCWSTR, DWORD, DWORD, c_void_p, DWORD, DWORD, HANDLE
)
read_memory = _declare(_kernel.K32GetProcessMemoryInfo, BOOL, HANDLE, c_void_p, DWORD)
read_system = _declare(_native.NtQuerySystemInformation, DWORD, DWORD, c_void_p, DWORD, c_void_p)
raise_signal = ctypes.CDLL("ucrtbase")["raise"]
Callback = ctypes.WINFUNCTYPE(None, c_void_p, ctypes.c_ubyte)


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", c_int64 * 2),
        ("flags", DWORD),
        ("working_set", c_size_t * 2),
        ("most_processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
    )


class JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("basic", _BasicLimits),
        ("io_counters", c_int64 * 6),
        ("process_memory", c_size_t),
        ("job_memory", c_size_t),
        ("peaks", c_size_t * 2),
    )


class Memory(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS"""

    _fields_ = (
        ("size_and_faults", DWORD * 2),
        ("working_set_and_pools", c_size_t * 6),
        ("committed", c_size_t),
        ("peak_committed", c_size_t),
    )


class Process(ctypes.Structure):
    """SYSTEM_PROCESS_INFORMATION, which its threads follow."""

    _fields_ = (
        ("to_next", DWORD),
        ("threads", DWORD),
        ("reserved_and_created", c_int64 * 4),
        ("user_and_kernel_time", c_int64 * 2),
        ("name", c_size_t * 2),
        ("priority", LONG),
        ("pid", c_size_t),
        ("parent", c_size_t),
        ("handles_and_session", DWORD * 2),
        ("memory", c_size_t * 13),
        ("io_counters", c_int64 * 6),
    )


class Thread(ctypes.Structure):
    """SYSTEM_THREAD_INFORMATION"""

    _fields_ = (
        ("times", c_int64 * 3),
        ("wait_time", DWORD),
        ("start_address", c_size_t),
        ("pid", c_size_t),
        ("id", c_size_t),
        ("priorities", LONG * 2),
        ("switches", DWORD),
        ("state", DWORD),
        ("wait_reason", DWORD),
    )
