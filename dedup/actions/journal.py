"""A run's journal: each step is on disk before it is taken.

It lies in the archive, so that it outlasts the index, unless files there cannot be kept private. Then it lies beside
the index, and the archive gets a copy of the moves alone.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dedup.actions.file_moves import sync_folder, write_new
from dedup.actions.safe_rename import numbered
from dedup.errors import DedupError
from dedup.files import atomic_write, make_private_folder, printable
from dedup.model.decisions import Decision
from dedup.report.output import writing
from dedup.rights import OWNER_ONLY, supports_owner_only
from dedup.sources.clutter import IGNORE_MARKER

FORMAT = 2
RUNS = "dedup-runs"
_FILE = "journal.jsonl"
_LOST_INDEX = "lost"  # no index has this identity, and unlike a copy the journal can be added to


class StepKind(StrEnum):
    MOVE = "move"
    MERGE_DRAFT = "merge draft"
    SHORTCUT = "shortcut"
    FOLDER = "folder"
    MARKER = "marker"
    REHEARSAL = "rehearsal"  # never counts as taken; it is recorded so that its scratch files can be found


class Header(Struct, frozen=True, tag="run"):
    format: int
    started: float
    index: str  # the identity of the index whose decisions these are
    archive: str = ""  # set where the journal is kept beside the index


class Step(Struct, frozen=True, omit_defaults=True, tag="step"):
    kind: StepKind
    path: str  # what it makes, or where it moves a file to
    digest: str = ""
    origin: str = ""  # where it moves a file from
    source: str = ""  # the scanned folder that holds the origin
    decision: Decision | None = None
    undoes: int | None = None  # the number of an earlier step
    token: str = ""
    account: str = ""
    at: float = 0.0


class End(Struct, frozen=True, tag="end"):
    """The outcome of a step. It follows each step, unless the process died in it."""

    taken: bool


class Closed(Struct, frozen=True, tag="closed"):
    """A mark that the manifest and the index know of all steps above it."""


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.taken: list[Step] = []  # a step's number is its position here
        self.open_step: Step | None = None
        self.reported = 0  # how many of the steps the manifest and the index know of
        self.is_closed = False
        self._path = folder / _FILE
        content = self._path.read_bytes()
        self._length = content.rfind(b"\n") + 1  # a line that was cut off announced a step that never began
        try:
            lines = [json.loads(line) for line in content[: self._length].splitlines()]
            if lines[0]["format"] > FORMAT:
                raise DedupError(f"{printable(str(self._path))} was written by a newer dedup. Update dedup.")
            self.header = msgspec.convert(lines[0], Header)
            for entry in msgspec.convert(lines[1:], list[Step | End | Closed]):
                self._replay(entry)
        except (ValueError, LookupError, TypeError) as error:
            raise DedupError(
                f"The journal {printable(str(self._path))} is damaged ({error}). Restore it from a backup, or move "
                f"its folder out of {RUNS}; manifest.csv beside it lists the files."
            ) from error

    @classmethod
    def begin(cls, archive: Path, state: Path, index: str) -> Journal:
        with writing(archive):
            in_archive = _runs_folder(archive)
            is_private = supports_owner_only(in_archive)
            runs = in_archive if is_private else _runs_folder(state)
            names = numbered(time.strftime("%Y-%m-%d_%H%M%S"))
            name = next(name for name in names if not any((it / RUNS / name).exists() for it in (archive, state)))
        return cls._create(runs / name, _line(Header(FORMAT, time.time(), index, "" if is_private else str(archive))))

    @classmethod
    def _create(cls, folder: Path, content: bytes) -> Journal:
        with writing(folder), atomic_write(make_private_folder(folder) / _FILE) as temporary:
            temporary.write_bytes(content)
        for path in (folder, folder.parent, folder.parent.parent):
            sync_folder(path)
        return cls(folder)

    @property
    def archive(self) -> Path:
        return Path(self.header.archive) if self.header.archive else self.folder.parent.parent

    @property
    def is_copy(self) -> bool:
        """Tell whether this is only the archive's list of moves, whose journal is kept elsewhere."""
        return bool(self.header.archive) and not self.header.index

    @property
    def is_our_own(self) -> bool:
        """Tell whether this account or root wrote it. Undo moves what a journal names, so others are not trusted."""
        return not hasattr(os, "geteuid") or self._path.stat().st_uid in (0, os.geteuid())

    def restore_to(self, state: Path) -> Journal:
        """Turn the archive's copy into a journal beside the index, which can be added to."""
        header = replace(self.header, index=_LOST_INDEX)
        return self._create(_runs_folder(state) / self.folder.name, _line(header) + self._encoded_moves())

    def leave_copy(self) -> None:
        """Copy the moves into the archive, so that they can be undone from there. Its folders reveal as much."""
        if self.header.archive and not self.is_copy:
            copy = self.archive / RUNS / self.folder.name / _FILE
            with suppress(OSError):  # it matters only if the journal itself is lost
                copy.parent.mkdir(exist_ok=True)
                copy.unlink(missing_ok=True)
                write_new(copy, _line(replace(self.header, index="")) + self._encoded_moves(), OWNER_ONLY)

    def _encoded_moves(self) -> bytes:
        steps = (it for it in self.in_effect.values() if it.kind in (StepKind.MOVE, StepKind.FOLDER, StepKind.MARKER))
        lines = (_line(replace(step, decision=None)) + _line(End(True)) for step in steps)
        return b"".join(lines) + _line(Closed())

    @property
    def undone(self) -> dict[int, Step]:
        """Map the number of each step that was undone to the step that undid it."""
        return {step.undoes: step for step in self.taken if step.undoes is not None}

    @property
    def in_effect(self) -> dict[int, Step]:
        """Return the run's steps that have not been undone, by number."""
        undone = self.undone
        return {at: step for at, step in enumerate(self.taken) if step.undoes is None and at not in undone}

    def add(self, entry: Step | End | Closed) -> None:
        line = _line(entry)
        with writing(self._path), self._path.open("rb+") as file:
            file.truncate(self._length)
            file.seek(self._length)
            file.write(line)
            if not isinstance(entry, End):  # a lost End can be worked out again from the files
                file.flush()
                os.fsync(file.fileno())
        self._length += len(line)
        self._replay(entry)

    def _replay(self, entry: Step | End | Closed) -> None:
        if isinstance(entry, End) and entry.taken and self.open_step:
            self.taken.append(self.open_step)
        self.open_step = entry if isinstance(entry, Step) else None
        self.is_closed = isinstance(entry, Closed)
        if self.is_closed:
            self.reported = len(self.taken)


def journals_in(folder: Path) -> list[Journal]:
    """Load the journals in an archive or beside an index. Skip empty files: copies that a share never received."""
    return [Journal(path.parent) for path in (folder / RUNS).glob(f"*/{_FILE}") if path.stat().st_size]


def _runs_folder(parent: Path) -> Path:
    runs = make_private_folder(parent / RUNS)
    if not (runs / IGNORE_MARKER).exists():
        write_new(runs / IGNORE_MARKER, b"", OWNER_ONLY)
    return runs


def _line(entry: Header | Step | End | Closed) -> bytes:
    """Encode an entry. Only the standard library's JSON can escape a name that is not valid UTF-8."""
    return json.dumps(msgspec.to_builtins(entry)).encode() + b"\n"
