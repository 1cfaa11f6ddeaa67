"""What a type of source must be able to do. A module implements it, and a row in `table.py` names that module."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import BinaryIO, NamedTuple, Protocol, cast

from dedup.index import Index
from dedup.model.documents import Document, Entry, Fault
from dedup.model.progress import Progress
from dedup.model.web import WebPage
from dedup.settings import Settings
from dedup.sources.names import escaped_url
from dedup.sources.table import SOURCE_TYPES, UNKNOWN, SourceType, source_type_of

ReadEntries = Callable[[list[Entry]], list[list[Document]]]


class ScanRequest(NamedTuple):
    """The options that hold for one scan only, and so are not settings."""

    full: bool = False
    deleted: Sequence[str] = ()  # places whose documents the user confirms are gone
    deadline: float | None = None


class Crawled(NamedTuple):
    documents: list[Document]
    faults: list[Fault]
    notices: list[str]
    unread: int  # left for the next scan
    pages: dict[str, WebPage]  # by URL


class Listing(NamedTuple):
    """What a source holds now. A scan reads the entries whose token has changed."""

    entries: list[Entry]
    faults: list[Fault] = []
    unreadable: list[tuple[Entry, str]] = []  # each with the reason
    links: dict[str, str] = {}  # each symbolic link that was met, with its real path
    notices: list[str] = []
    repositories: list[str] = []  # the folders that are under version control
    shortcuts: dict[str, list[str]] = {}  # each with the ways in which it names its target
    # In place of entries, where documents are only found by reading others. It runs after all entries are read.
    crawl: Callable[[Index, ReadEntries, ScanRequest, Progress], Crawled] | None = None


class Source(Protocol):
    """What a source's module provides. `roots` are the sources of this type that the user named; there may be none."""

    def check(self, roots: Sequence[str], settings: Settings) -> None:
        """Raise UsageError for what can be refused before a scan does any work."""

    def list_entries(self, roots: Sequence[str], settings: Settings, skip: Sequence[str] = ()) -> Listing:
        """List what the settings' patterns let through, except the paths in `skip`."""

    def open_entry(self, entry: Entry) -> BinaryIO:
        """Open an entry, in a worker process. Raises OSError."""

    def restat(self, entry: Entry) -> Entry:
        """Return the entry with its current token. Raises OSError if it is gone."""

    def link(self, name: str, links: Mapping[str, str]) -> str:
        """Return the URL at which readers open a document or folder, given the setting `links`."""

    def forget(self, index: Index, places: Sequence[str]) -> None:
        """Take out of the index what the user confirms is gone. The places may be of any type."""


@cache
def load_source(source_type: SourceType) -> Source:
    return cast(Source, import_module(source_type.module))


def roots_by_type(names: Sequence[str]) -> dict[SourceType, list[str]]:
    """Group the names by type of source. Every type is a key, even one without names."""
    return {row: [name for name in names if source_type_of(name) is row] for row in SOURCE_TYPES}


def link_to(name: str, links: Mapping[str, str]) -> str:
    source_type = source_type_of(name)
    # A wiki's address may be any program's, such as notion://.
    return escaped_url(name) if source_type is UNKNOWN else load_source(source_type).link(name, links)
