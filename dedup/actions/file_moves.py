"""Moving and creating single files so that, wherever the process dies, nothing is lost or overwritten.

A document is whole and under a proper name at every moment. `token` names an operation's temporary files, by which
`settle_move` finds them again.
"""

import errno
import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from glob import iglob
from pathlib import Path
from typing import BinaryIO

from dedup.actions.access import give_same_access
from dedup.actions.plan import RefusedError
from dedup.actions.safe_rename import files_are_equal, remove_probe, rename_new, restore_name, temporary_path
from dedup.rights import DECLARE_PRIVATE, OWNER_ONLY, make_owner_only
from dedup.sources.drive.disk import open_file, system_path


def on_disk(path: str) -> Path:
    return Path(system_path(path))


def exists(path: str) -> bool:
    return os.path.lexists(system_path(path))


def digest_of(path: str | Path) -> str:
    with open_file(str(path)) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def has_digest(path: Path, digest: str) -> bool:
    return path.is_file() and digest_of(path) == digest


def move(origin: Path, target: Path, digest: str, token: str, confirm: Callable[[], None]) -> None:
    """Move a file and verify it. `confirm` is called once the origin's name is gone, and may raise to roll back."""
    try:
        rename_new(origin, target, token)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _move_across(origin, target, digest, token, confirm)
        return
    try:
        _check_unchanged(target, digest)
        confirm()
    except (OSError, RefusedError):
        restore_name(target, origin, token)
        raise
    sync_folder(target.parent)


def settle_move(origin: Path, target: Path, digest: str, token: str) -> bool:
    """Clean up after an interrupted move. Return True if the file has moved, and False if it is where it was."""
    remove_probe(origin)
    remove_probe(target)
    temporary_path(target, token).unlink(missing_ok=True)
    if files_are_equal(aside := temporary_path(origin, token), origin):
        aside.unlink()
    elif aside.exists():
        restore_name(aside, origin, token)
    if not has_digest(origin, digest):  # whatever was saved there since, the target may be the only old copy
        return target.exists()
    if has_digest(target, digest):
        target.unlink()
    return False


def create(target: Path, content: bytes, mode: int, token: str, secret: bool = False) -> None:
    """Create a file, whole or not at all. A secret is written only into a file that has really become owner-only."""
    part = temporary_path(target, token)
    try:
        with _new_file(part, mode) as file:
            if secret and not make_owner_only(part):
                raise RefusedError(
                    f"A file in its folder cannot be made owner-only. Use a local folder or, {DECLARE_PRIVATE}."
                )
            file.write(content)
            _sync(file)
        rename_new(part, target, token)
    finally:
        part.unlink(missing_ok=True)


def settle_creation(target: Path, token: str) -> bool:
    """Clean up after an interrupted `create`, and tell whether the file was created."""
    if not (part := temporary_path(target, token)).exists():
        return target.exists()
    remove_probe(target)
    is_created = files_are_equal(part, target)
    part.unlink()
    return is_created


def write_new(path: Path, content: bytes, mode: int) -> None:
    with _new_file(path, mode) as file:
        file.write(content)


def scratch_files(start: Path, end: Path, token: str) -> tuple[Path, Path]:
    return start / f".dedup-{token}-from.part", end / f".dedup-{token}-to.part"


def clear_scratch(start: Path, end: Path, token: str) -> None:
    for file in scratch_files(start, end, token):
        remove_probe(file)
        for path in (file, temporary_path(file, token)):
            with suppress(OSError):
                path.unlink()


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some shares cannot sync a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def copy_new(origin: Path, target: Path, digest: str, token: str) -> None:
    """Copy a file with its rights, and verify the copy."""
    part = temporary_path(target, token)
    try:
        with origin.open("rb") as original, _new_file(part, OWNER_ONLY) as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            give_same_access(origin, part)
            _sync(copy)
        _check_unchanged(part, digest)
        rename_new(part, target, token)
    finally:
        part.unlink(missing_ok=True)
    sync_folder(target.parent)


def _move_across(origin: Path, target: Path, digest: str, token: str, confirm: Callable[[], None]) -> None:
    if origin.stat().st_nlink > 1:
        raise RefusedError("It has hard links, which cannot cross file systems. Use a folder on the file's own one.")
    copy_new(origin, target, digest, token)
    # Rename the original before checking it, so that nobody can save to it between the check and its removal.
    aside = temporary_path(origin, token)
    try:
        origin.rename(aside)
        if _is_open(aside):  # what that program writes next would vanish with the original
            raise RefusedError("A program has it open. Apply again when it is closed.")
        _check_unchanged(aside, digest)
        confirm()
        aside.unlink()
    except (OSError, RefusedError):
        if aside.exists():
            restore_name(aside, origin, token)
        if origin.exists():
            target.unlink()
        raise


def _is_open(path: Path) -> bool:
    """Tell whether a program has the file open. /proc is enough, as only Linux moves files across file systems."""
    real = os.path.realpath(path)
    for handle in iglob("/proc/[0-9]*/fd/*"):
        with suppress(OSError):
            if os.readlink(handle) == real:
                return True
    return False


def _check_unchanged(path: Path, digest: str) -> None:
    if digest_of(path) != digest:
        raise RefusedError("Its bytes changed while it was being moved. Scan, and review it again.")


def _new_file(path: Path, mode: int) -> BinaryIO:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
