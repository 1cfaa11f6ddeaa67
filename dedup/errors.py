"""Errors that name their cause and a remedy, and the exit codes that they lead to."""

from enum import IntEnum

from dedup.files import printable
from dedup.model.documents import Status


class ExitCode(IntEnum):
    FINISHED = 0
    FAILED = 1
    USAGE = 2
    UNREACHABLE = 3
    BUSY = 4
    MATCH_FOUND = 5
    INTERRUPTED = 130


class DedupError(Exception):
    """An error that ends a command with one line and no traceback."""

    exit_code = ExitCode.FAILED


class UsageError(DedupError):
    """A wrong argument or setting."""

    exit_code = ExitCode.USAGE


class IndexBusyError(DedupError):
    exit_code = ExitCode.BUSY


class DamagedIndexError(DedupError):
    def __init__(self) -> None:
        super().__init__("The index is damaged. Run `dedup scan`, which repairs it and keeps the decisions.")


class UnreadableError(Exception):
    """A failure to get one document's text. It becomes a row of the report, and never ends a run."""

    def __init__(self, status: Status, detail: str, format: str = "", references: bytes = b"") -> None:
        super().__init__(status, detail, format, references)
        self.status = status
        self.detail = detail
        self.format = format
        self.references = references  # a document without text can still point to others

    def __str__(self) -> str:
        return self.detail


def missing_extra(extra: str, needed_for: str) -> UsageError:
    return UsageError(f"{needed_for} needs the '{extra}' extra. In dedup's folder, run: pip install \".[{extra}]\"")


def missing_source(place: str, reason: str = "No such file or directory") -> UsageError:
    return UsageError(f"Cannot read {printable(place)}: {reason}. Check the path, and that its share is connected.")
