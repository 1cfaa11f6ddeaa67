"""Trying a move with scratch files, before the file systems are trusted with a document."""

import errno
import hashlib
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dedup.actions.file_moves import clear_scratch, exists, has_digest, move, on_disk, scratch_files, write_new
from dedup.actions.journal import End, Journal, Step, StepKind
from dedup.actions.plan import RefusedError
from dedup.actions.safe_rename import rename_new
from dedup.rights import OWNER_ONLY, make_owner_only

_REMEDY = "No document was moved that way. Use an archive on another file system, or run dedup on the server."


class Route(NamedTuple):
    """What a trial with scratch files showed about moving from one folder to another."""

    crosses: bool  # from one file system to another, so a file has to be copied
    origin_keeps_rights: bool
    target_keeps_rights: bool

    @property
    def is_verifiable(self) -> bool:
        """Tell whether a move can be verified. A mount that fakes rights may cache writes, so a copy there cannot."""
        return self.target_keeps_rights or not self.crosses


class Routes:
    """The routes of one run. Each pair of file systems is tried once."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._tried: dict[tuple[int, int], Route | RefusedError] = {}

    def between(self, origin: str, target: str) -> Route:
        """Return the route for a file. Raise RefusedError if a scratch file was harmed on it."""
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
    ours, theirs = _write_random(here), _write_random(there)
    origin_keeps_rights, target_keeps_rights = make_owner_only(here), make_owner_only(there)
    with suppress(OSError):
        rename_new(here, there, token)
    if not (has_digest(here, ours) and has_digest(there, theirs)):
        raise RefusedError(f"In a trial, this file system let one scratch file replace another. {_REMEDY}")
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
    if here.exists() or not has_digest(there, ours):
        raise RefusedError(f"In a trial, this file system did not move a scratch file whole. {_REMEDY}")
    return route


def _write_random(path: Path) -> str:
    content = secrets.token_bytes(64)
    write_new(path, content, OWNER_ONLY)
    return hashlib.sha256(content).hexdigest()
