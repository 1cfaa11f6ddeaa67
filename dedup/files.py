"""Printing file names, and writing files safely."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FileStamp = tuple[int, int]


def printable(name: str) -> str:
    """Spell out the bytes of a file name that are not valid UTF-8, as in `caf\\xe9.txt`."""
    if name.isascii():
        return name
    try:
        return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:  # Windows allows half of a surrogate pair in a name
        return name.encode("utf-8", "backslashreplace").decode()


def make_private_folder(folder: Path) -> Path:
    """Make a folder that only its owner can enter. On Windows, Python 3.11.10 and later set the ACL for that mode."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def atomic_write(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """Yield a temporary file beside the target, which replaces the target only once it is complete and on disk."""
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=".dedup-", suffix=".part")
    os.close(handle)
    temporary = Path(name)
    try:
        yield temporary
        with temporary.open("rb+" if os.name == "nt" else "rb") as file:  # Windows syncs only writable files
            os.fsync(file.fileno())
        with suppress(PermissionError):  # some shares have no modes; `rights.py` decides what may be written there
            temporary.chmod(mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def file_stamp(path: Path) -> FileStamp | None:
    """Return a file's size and modification time, or None if it is missing. Renaming leaves the stamp alone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
