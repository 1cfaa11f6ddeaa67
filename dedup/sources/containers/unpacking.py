"""Keeping compressed input within the limits, and turning its damage into a status."""

import errno
import lzma
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

from dedup.errors import UnreadableError
from dedup.model.documents import Status
from dedup.settings import MEGABYTE, ReadSettings

BOMB_RATIO = 200  # text packs to about a fifth, and repetitive XML to a fiftieth

_DAMAGE = (BadZipFile, EOFError, OSError, OverflowError, ValueError, lzma.LZMAError, struct.error, zlib.error)


def too_large(what: str, setting: str, limit: float, format: str = "") -> UnreadableError:
    detail = f"{what}. The limit is {limit:,.10g}; to read it, raise read.{setting}."
    return UnreadableError(Status.TOO_LARGE, detail, format)


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.1f} MB"


class UnpackBudget:
    """What one file may still unpack to. Nested archives share it, so nesting multiplies nothing."""

    def __init__(self, size: int, settings: ReadSettings) -> None:
        self._settings = settings
        self._plausible = max(settings.unpacked_mb * MEGABYTE, size * BOMB_RATIO)
        self._bytes = 0
        self._members = 0

    def check(self, size: int) -> None:
        settings, total = self._settings, self._bytes + size
        if total > min(settings.export_mb * MEGABYTE, self._plausible):
            setting = "unpacked_mb" if total > self._plausible else "export_mb"
            raise too_large(f"The archive unpacks to {megabytes(total)} or more", setting, getattr(settings, setting))

    def take(self, size: int) -> None:
        self.check(size)
        self._bytes += size

    def take_members(self, count: int) -> None:
        if (total := self._members + count) > self._settings.members:
            raise too_large(f"The archive holds {total:,} files", "members", self._settings.members, "zip")
        self._members = total


@contextmanager
def reporting_damage() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        detail = "It is packed by a method that cannot be read. Unpack it, or zip it again with standard compression."
        raise UnreadableError(Status.UNSUPPORTED, detail) from error
    except _DAMAGE as error:
        # A failing disk or share says nothing about the file. EINVAL is a seek to a damaged offset.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        detail = "The archive is damaged or incomplete. Copy or export it again."
        raise UnreadableError(Status.CORRUPT, detail) from error
