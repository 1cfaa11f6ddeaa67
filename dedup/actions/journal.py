"""A run's journal: each step is on disk before it is taken. It lies in the archive, so it outlasts the index."""

from __future__ import annotations

import json
import os
import time
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from dedup.actions.moving import numbered, sync_folder
from dedup.errors import DedupError
from dedup.files import printable, private_folder, written_whole
from dedup.model.decisions import Decision
from dedup.report.output import writing
from dedup.sources.clutter import IGNORE_MARKER

FORMAT = 1
RUNS = "dedup-runs"
_FILE = "journal.jsonl"


class Kind(StrEnum):
    MOVE = "move"
    MERGE_DRAFT = "merge draft"
    SHORTCUT = "shortcut"
    FOLDER = "folder"
    MARKER = "marker"


class Header(Struct, frozen=True, tag="run"):
    format: int
    started: float
    index: str  # the identity of the index whose decisions these are


class Step(Struct, frozen=True, omit_defaults=True, tag="step"):
    kind: Kind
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
    """Follows each step, unless the process died in it."""

    taken: bool


class Closed(Struct, frozen=True, tag="closed"):
    """The manifest and the index know of all steps above."""


Entry = Header | Step | End | Closed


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
            if lines[0]["format"] != FORMAT:
                raise DedupError(f"{printable(str(self._path))} was written by a newer dedup. Update dedup.")
            self.header = msgspec.convert(lines[0], Header)
            for entry in msgspec.convert(lines[1:], list[Step | End | Closed]):
                self._note(entry)
        except (ValueError, LookupError, TypeError) as error:
            raise DedupError(
                f"The journal {printable(str(self._path))} is damaged ({error}). Restore it from a backup, or move "
                f"its folder out of {RUNS}; manifest.csv beside it lists the files."
            ) from error

    @classmethod
    def begin(cls, archive: Path, index: str) -> Journal:
        with writing(archive):
            runs = private_folder(archive / RUNS)
            (runs / IGNORE_MARKER).touch()
            name = next(name for name in numbered(time.strftime("%Y-%m-%d_%H%M%S")) if not (runs / name).exists())
            with written_whole(private_folder(runs / name) / _FILE) as temporary:
                temporary.write_bytes(_line(Header(FORMAT, time.time(), index)))
        for folder in (runs / name, runs, archive):
            sync_folder(folder)
        return cls(runs / name)

    @property
    def archive(self) -> Path:
        return self.folder.parent.parent

    @property
    def undone(self) -> dict[int, Step]:
        """By a step's number, the step that undid it."""
        return {step.undoes: step for step in self.taken if step.undoes is not None}

    @property
    def standing(self) -> dict[int, Step]:
        """The run's steps that have not been undone, by number."""
        undone = self.undone
        return {at: step for at, step in enumerate(self.taken) if step.undoes is None and at not in undone}

    def add(self, entry: Step | End | Closed) -> None:
        line = _line(entry)
        with writing(self._path), self._path.open("rb+") as file:
            file.truncate(self._length)
            file.seek(self._length)
            file.write(line)
            if not isinstance(entry, End):  # that can be worked out again from the files
                file.flush()
                os.fsync(file.fileno())
        self._length += len(line)
        self._note(entry)

    def _note(self, entry: Step | End | Closed) -> None:
        if isinstance(entry, End) and entry.taken and self.open_step:
            self.taken.append(self.open_step)
        self.open_step = entry if isinstance(entry, Step) else None
        self.is_closed = isinstance(entry, Closed)
        if self.is_closed:
            self.reported = len(self.taken)


def journals_in(archive: Path) -> list[Journal]:
    return [Journal(path.parent) for path in (archive / RUNS).glob(f"*/{_FILE}")]


def _line(entry: Entry) -> bytes:
    """Only the standard library's JSON can escape a name that is not valid UTF-8."""
    return json.dumps(msgspec.to_builtins(entry)).encode() + b"\n"
