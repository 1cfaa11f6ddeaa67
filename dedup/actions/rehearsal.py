"""Trying a move with scratch files, before the file systems are trusted with a document."""

import errno
import hashlib
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dedup.actions.file_moves import clear_scratch, exists, holds, move, on_disk, scratch_files, write_new
from dedup.actions.journal import End, Journal, Step, StepKind
from dedup.actions.plan import RefusedError
from dedup.actions.safe_rename import rename_new
from dedup.rights import OWNER_ONLY, takes_modes

_ELSEWHERE = "No document was moved that way. Use an archive on another file system, or run dedup on the server."


class Route(NamedTuple):
    """What the scratch files showed of the way from one folder to another."""

    crosses: bool  # from one file system to another, so a file has to be copied
    origin_keeps_rights: bool
    target_keeps_rights: bool

    @property
    def is_verifiable(self) -> bool:
        """A mount that makes up rights may also cache writes, so reading a copy back proves nothing of the server."""
        return self.target_keeps_rights or not self.crosses


class Routes:
    """Each pair of file systems is tried once in a run."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._tried: dict[tuple[int, int], Route | RefusedError] = {}

    def between(self, origin: str, target: str) -> Route:
        """The route for a file. Raises RefusedError if a scratch file came to harm on it."""
        start, end = _nearest_folder(origin), _nearest_folder(target)
        devices = on_disk(start).stat().st_dev, on_disk(end).stat().st_dev
        if devices not in self._tried:
            step = Step(StepKind.REHEARSAL, end, origin=start, token=secrets.token_hex(8))
            self._journal.add(step)
            try:
                self._tried[devices] = _rehearse(on_disk(start), on_disk(end), step.token)
            except RefusedError as error:
                self._tried[devices] = error
            finally:
                clear_scratch(on_disk(start), on_disk(end), step.token)
                self._journal.add(End(False))
        if isinstance(route := self._tried[devices], RefusedError):
            raise route
        return route


def _nearest_folder(path: str) -> str:
    return next(str(folder) for folder in Path(path).parents if exists(str(folder)))


def _rehearse(start: Path, end: Path, token: str) -> Route:
    here, there = scratch_files(start, end, token)
    ours, theirs = _write(here), _write(there)
    origin_keeps_rights, target_keeps_rights = takes_modes(here), takes_modes(there)
    with suppress(OSError):
        rename_new(here, there, token)
    if not (holds(here, ours) and holds(there, theirs)):
        raise RefusedError(f"In a trial, this file system let one scratch file replace another. {_ELSEWHERE}")
    there.unlink()
    try:
        rename_new(here, there, token)
        route = Route(False, origin_keeps_rights, target_keeps_rights)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        route = Route(True, origin_keeps_rights, target_keeps_rights)
        if not route.is_verifiable:
            return route
        move(here, there, ours, token, lambda: None)
    if here.exists() or not holds(there, ours):
        raise RefusedError(f"In a trial, this file system did not move a scratch file whole. {_ELSEWHERE}")
    return route


def _write(path: Path) -> str:
    content = secrets.token_bytes(64)
    write_new(path, content, OWNER_ONLY)
    return hashlib.sha256(content).hexdigest()
