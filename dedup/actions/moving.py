"""Moving and creating single files so that, wherever the process dies, nothing is lost or overwritten.

A document is whole and under a proper name at every moment. `token` names an operation's temporary files, by which
`settle_move` finds them again.
"""

from __future__ import annotations

import ctypes
import errno
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from dedup.actions.access import give_same_access
from dedup.actions.plan import RefusedError
from dedup.sources.disk import open_file, system_path

_CURRENT_FOLDER, _NO_REPLACE = -100, 1  # AT_FDCWD and RENAME_NOREPLACE
_renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None) if sys.platform == "linux" else None


def on_disk(path: str) -> Path:
    return Path(system_path(path))


def exists(path: str) -> bool:
    return os.path.lexists(system_path(path))


def digest_of(path: str | Path) -> str:
    with open_file(str(path)) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def holds(path: Path, digest: str) -> bool:
    return path.is_file() and digest_of(path) == digest


def numbered(name: str, ending: str = "") -> Iterator[str]:
    yield name + ending
    yield from (f"{name} ({number}){ending}" for number in count(2))


def move(origin: Path, target: Path, digest: str, token: str, confirm: Callable[[], None]) -> None:
    """`confirm` is called once the origin's name is gone, and can still call the move off by raising."""
    try:
        rename_new(origin, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _move_across(origin, target, digest, token, confirm)
        return
    try:
        _check_unchanged(target, digest)
        confirm()
    except (OSError, RefusedError):
        _put_back(target, origin)
        raise
    sync_folder(target.parent)


def settle_move(origin: Path, target: Path, digest: str, token: str) -> bool:
    """Clear up after a move that was cut short. True if the file has moved, and False if it is where it was."""
    temporary(target, token).unlink(missing_ok=True)
    if (aside := temporary(origin, token)).exists():
        _drop_claim(origin)
        _put_back(aside, origin)
    if not os.path.lexists(origin):
        return target.exists()
    _drop_claim(target)
    if not holds(origin, digest):  # whatever was saved there since, the target may be all there is of the old bytes
        return target.exists()
    if holds(target, digest):
        target.unlink()
    return False


def create(target: Path, content: bytes, mode: int, token: str) -> None:
    part = temporary(target, token)
    try:
        with _new_file(part, mode) as file:
            file.write(content)
            _sync(file)
        rename_new(part, target)
    finally:
        part.unlink(missing_ok=True)


def settle_creation(target: Path, token: str) -> bool:
    if (part := temporary(target, token)).exists():
        _drop_claim(target)
        part.unlink()
        return False
    return target.exists()


def rename_new(origin: Path, target: Path) -> None:
    """Rename, or raise FileExistsError. It needs no hard links, which many shares lack."""
    if sys.platform == "win32":
        os.rename(origin, target)  # never replaces there
        return
    if _renameat2:
        if not _renameat2(_CURRENT_FOLDER, bytes(origin), _CURRENT_FOLDER, bytes(target), _NO_REPLACE):
            return
        if (code := ctypes.get_errno()) not in (errno.EINVAL, errno.ENOSYS):  # NFS does not know the flag
            raise OSError(code, os.strerror(code), str(target))
    target.touch(mode=0, exist_ok=False)  # only one claim to a name can succeed
    try:
        origin.replace(target)
    except OSError:
        _drop_claim(target)
        raise


def temporary(beside: Path, token: str) -> Path:
    return beside.with_name(f".dedup-{token}.part")


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some shares cannot
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _move_across(origin: Path, target: Path, digest: str, token: str, confirm: Callable[[], None]) -> None:
    if origin.stat().st_nlink > 1:
        raise RefusedError("It has hard links, which cannot cross file systems. Use a folder on the file's own one.")
    _copy(origin, target, digest, token)
    # Under another name it is out of reach of whoever saves to the old one, so what is removed is what was checked.
    aside = temporary(origin, token)
    try:
        origin.rename(aside)
        _check_unchanged(aside, digest)
        confirm()
        aside.unlink()
    except (OSError, RefusedError):
        if aside.exists():
            _put_back(aside, origin)
        if origin.exists():
            target.unlink()
        raise


def _copy(origin: Path, target: Path, digest: str, token: str) -> None:
    part = temporary(target, token)
    try:
        with origin.open("rb") as original, _new_file(part, 0o600) as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            give_same_access(origin, part)
            _sync(copy)
        _check_unchanged(part, digest)
        rename_new(part, target)
    finally:
        part.unlink(missing_ok=True)
    sync_folder(target.parent)


def _check_unchanged(path: Path, digest: str) -> None:
    if digest_of(path) != digest:
        raise RefusedError("It changed while it was being moved, so it was left in its place.")


def _put_back(file: Path, place: Path) -> None:
    """Beside its place, if someone has saved a file there in the meantime."""
    for name in numbered(place.stem, place.suffix):
        with suppress(FileExistsError):
            rename_new(file, place.with_name(name))
            break


def _drop_claim(path: Path) -> None:
    if path.is_file() and not path.is_symlink() and not path.stat().st_size:
        path.unlink()


def _new_file(path: Path, mode: int) -> BinaryIO:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
