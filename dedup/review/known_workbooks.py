"""The workbooks that dedup knows of, and whether anyone has saved them since they were written or read."""

import time
from glob import glob
from hashlib import sha256
from itertools import count
from pathlib import Path

from msgspec import Struct

from dedup.files import FileStamp, file_stamp
from dedup.index import Index, records
from dedup.settings import Settings

REPORT = "report.xlsx"
FOR_TEAM = "duplicates"  # this and the next are prefixes of dated names
SET_ASIDE = "set-aside"
SAVED = "saved-reports"  # the folder for reports as people saved them
WORKBOOKS = "workbooks"  # this and the next two are topics of the index's records
ROWS_TAKEN = "rows taken in"
_SEEN = "workbooks seen"  # by the digest of their bytes


class KnownWorkbook(Struct, frozen=True):
    """A workbook as it was last written or read."""

    stamp: FileStamp
    digests: tuple[str, ...]  # of every state that it has been seen in, oldest first
    saved: float = 0.0
    replaceable: bool = False  # dedup will write over it, once its edits are safe
    spare: bool = False  # a dated sibling that nobody has saved, which a later report makes needless
    trouble: str = ""  # a notice that is repeated until the file is mended
    is_unread: bool = False  # some of its edits could not be imported


def as_written(path: Path, replaceable: bool) -> KnownWorkbook:
    digest = sha256(path.read_bytes()).hexdigest()
    return KnownWorkbook(file_stamp(path) or (0, 0), (digest,), replaceable=replaceable)


def remember(index: Index, path: Path, known: KnownWorkbook) -> None:
    with index.transaction():
        forget(index, path)
        records.put(index, WORKBOOKS, str(path), known)
        note_seen(index, known.digests[-1])


def note_seen(index: Index, digest: str) -> None:
    records.put(index, _SEEN, digest, True)


def was_seen(index: Index, digest: str) -> bool:
    """Tell whether these very bytes were written or read before, under any name."""
    return bool(records.get(index, _SEEN, digest, bool))


def forget(index: Index, path: Path) -> None:
    for topic in (WORKBOOKS, ROWS_TAKEN):
        records.remove(index, topic, [str(path)])


def recall(index: Index, path: Path) -> KnownWorkbook | None:
    return records.get(index, WORKBOOKS, str(path), KnownWorkbook)


def siblings(out: Path) -> list[Path]:
    """List the dated reports, which are written beside report.xlsx while that is in use."""
    return _glob(out, "report-????-??-??*.xlsx")


def watched_paths(index: Index, settings: Settings) -> set[Path]:
    """Return the workbooks to check for edits. Their names also find sync clients' copies, and a lost index's."""
    out = Path(settings.out).absolute()
    paths = {out / REPORT, *siblings(out), *map(Path, records.every(index, WORKBOOKS, KnownWorkbook))}
    for folder in filter(None, (settings.out, settings.publish)):
        paths.update(_glob(Path(folder).absolute(), f"{FOR_TEAM}-*.xlsx"))
    return paths


def _glob(folder: Path, pattern: str) -> list[Path]:
    """List the files that match. Unlike Path.glob, this finds nothing rather than failing when a share is down."""
    return [folder / name for name in sorted(glob(pattern, root_dir=folder))]


def is_open(path: Path) -> bool:
    """Tell whether Excel or LibreOffice is editing a workbook, by the lock file that each keeps beside it."""
    return any(path.with_name(name).exists() for name in (f"~${path.name}", f".~lock.{path.name}#"))


def dated_path(folder: Path, prefix: str) -> Path:
    """Return a path with today's date that no file has yet."""
    stem = f"{prefix}-{time.strftime('%Y-%m-%d')}"
    paths = (folder / (f"{stem}.xlsx" if number == 1 else f"{stem}_{number}.xlsx") for number in count(1))
    return next(path for path in paths if not path.exists())
