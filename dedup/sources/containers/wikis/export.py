"""The records that the readers of all wiki exports share."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import IO, NamedTuple

from dedup.errors import UnreadableError
from dedup.extract.extras import Extras

_PROBE_BYTES = 4_000_000


class ExportFolder(ABC):
    """A folder that may be the top of an export, on a drive or in an archive. Paths in it are joined by slashes."""

    def __init__(self, path: str, files: Collection[str], folders: Collection[str]) -> None:
        self.path = path
        self.files = files
        self.folders = folders

    @abstractmethod
    def names(self, path: str) -> list[str]:
        """List a subfolder, sorted; empty if there is no such folder."""

    @abstractmethod
    def open(self, path: str) -> AbstractContextManager[IO[bytes]]:
        """Open a file inside it. Opening and reading raise only OSError or UnreadableError."""

    def read(self, path: str) -> bytes:
        """Return the start of a file. An unreadable one counts as empty here, and is reported in its own turn."""
        try:
            with self.open(path) as file:
                return file.read(_PROBE_BYTES)
        except (OSError, UnreadableError):
            return b""


class ExportRole(NamedTuple):
    """What a file is in its export, as far as its name and neighbours tell. It is stored as the entry's `read_as`."""

    wiki: str = ""
    space: str = ""
    id: str = ""
    markup: str = ""  # how a page is written; empty for an attachment
    title: str = ""  # an attachment's file name, or a page's title in case the page gives none
    author: str = ""
    dated: float | None = None

    def encoded(self) -> str:
        return json.dumps(self)

    @classmethod
    def decoded(cls, read_as: str) -> ExportRole | None:
        return cls(*json.loads(read_as)) if read_as.startswith("[") else None


ORDINARY = ExportRole()  # a file that merely lies in an export's folder
WHOLE_DUMP = ExportRole(space="*")  # a dump whose export says that it holds every page of every space


class Export(NamedTuple):
    """An export that was recognised in a folder."""

    role: Callable[[str], ExportRole | None]  # of the file at this path; None for history, assets and navigation
    folders: Collection[str] = ()  # those at its top whose files belong to it
    left_out: Collection[str] = ()  # paths of folders and files


class PageContent(NamedTuple):
    """What a page says, and what it says about itself."""

    text: str
    title: str = ""
    author: str = ""
    dated: float | None = None
    exported: float | None = None
    extras: Extras | None = None  # what it holds beside its text and the placeholders in it


class DumpedPage(NamedTuple):
    """One of the pages in a file that holds a whole wiki."""

    member: str
    role: ExportRole
    source: str  # in the role's markup
    exported: float | None = None
