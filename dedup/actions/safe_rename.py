"""Renaming a file without replacing another, by the best means that the file system has.

No name is ever claimed with a file of our own: a share's write cache can upload that file over the document later.
"""

import ctypes
import errno
import filecmp
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

_CURRENT_FOLDER, _LINUX_NO_REPLACE, _MACOS_EXCLUSIVE = -100, 1, 4  # AT_FDCWD, RENAME_NOREPLACE and RENAME_EXCL
_UNKNOWN_FLAG = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)  # as on NFS and most FUSE mounts


def rename_new(origin: Path, target: Path, token: str) -> None:
    """Rename a file to a name that is free, or raise FileExistsError. Across file systems, the error is EXDEV."""
    if _renamed_exclusively(origin, target):
        return
    if _linked(origin, target):
        _remove_old_name(origin, target, token)
        return
    # A mount answers questions about names from its cache. Making a folder reaches the server, which refuses it
    # where a file has the name.
    target.mkdir(mode=0o700)
    target.rmdir()
    origin.rename(target)


def restore_name(file: Path, place: Path, token: str) -> None:
    """Give a file its name again, or a numbered one if someone has saved a file there in the meantime."""
    for name in numbered(place.stem, place.suffix):
        with suppress(FileExistsError):
            rename_new(file, place.with_name(name), token)
            break


def remove_probe(target: Path) -> None:
    """Remove the empty folder with which an interrupted `rename_new` tested whether the name was free."""
    with suppress(OSError):
        target.rmdir()


def temporary_path(beside: Path, token: str) -> Path:
    return beside.with_name(f".dedup-{token}.part")


def numbered(name: str, ending: str = "") -> Iterator[str]:
    yield name + ending
    yield from (f"{name} ({number}){ending}" for number in count(2))


def files_are_equal(one: Path, other: Path) -> bool:
    filecmp.clear_cache()
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def _renamed_exclusively(origin: Path, target: Path) -> bool:
    """Rename with a system call that refuses to replace. Return False where there is none."""
    if sys.platform == "win32":
        os.rename(origin, target)  # never replaces there
        return True
    system = ctypes.CDLL(None, use_errno=True)
    if hasattr(system, "renameat2"):
        failed = system.renameat2(_CURRENT_FOLDER, bytes(origin), _CURRENT_FOLDER, bytes(target), _LINUX_NO_REPLACE)
    elif hasattr(system, "renamex_np"):
        failed = system.renamex_np(bytes(origin), bytes(target), _MACOS_EXCLUSIVE)
    else:
        return False
    if failed and (code := ctypes.get_errno()) not in _UNKNOWN_FLAG:
        raise OSError(code, os.strerror(code), str(target))
    return not failed


def _linked(origin: Path, target: Path) -> bool:
    """Make a hard link, which never replaces a file. Return False where there are none, as on many shares."""
    try:
        os.link(origin, target)
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.EXDEV, errno.ENOENT):
            raise
        return False
    return True


def _remove_old_name(origin: Path, target: Path, token: str) -> None:
    """Remove a linked file's old name. Set it aside first, as someone may have just saved another file under it."""
    aside = temporary_path(origin, token)
    if aside == origin:  # a file of our own
        origin.unlink()
        return
    try:
        origin.rename(aside)
    except OSError:
        if files_are_equal(origin, target):
            target.unlink()
        raise
    if files_are_equal(aside, target):
        aside.unlink()
    else:
        restore_name(aside, origin, token)
