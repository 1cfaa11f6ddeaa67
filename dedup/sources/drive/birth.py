"""When a file was created, which tells a renamed file from a new copy that has been given the same id."""

import ctypes
import os
import struct
import sys

from dedup.sources.drive.disk import system_path

# From statx(2), whose structure is the same on every architecture.
_CURRENT_FOLDER, _WANT_BIRTH_TIME = -100, 0x800
_STATX_BYTES, _BIRTH_TIME_AT = 256, 80
_SECOND = 1_000_000_000


def birth_time(path: str) -> int:
    """Return when the file was created, in nanoseconds, or 0 where the file system does not say."""
    if sys.platform == "linux":
        return _from_statx(path)
    try:
        status = os.stat(system_path(path))
    except OSError:
        return 0
    return status.st_ctime_ns if sys.platform == "win32" else int(getattr(status, "st_birthtime", 0) * _SECOND)


def _from_statx(path: str) -> int:
    """Ask statx(2) for the birth time, which Python's own stat lacks on Linux."""
    statx, answer = getattr(ctypes.CDLL(None), "statx", None), ctypes.create_string_buffer(_STATX_BYTES)
    if statx is None or statx(_CURRENT_FOLDER, os.fsencode(path), 0, _WANT_BIRTH_TIME, answer):
        return 0
    (known,) = struct.unpack_from("I", answer)
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BIRTH_TIME_AT)
    return seconds * _SECOND + nanoseconds if known & _WANT_BIRTH_TIME else 0
