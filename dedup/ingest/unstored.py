"""Documents that a command names, read without being stored."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dedup.errors import UsageError
from dedup.extract import check_reading
from dedup.files import printable
from dedup.ingest.file_reader import denied_document, read_without_index
from dedup.ingest.inventory import missing_source
from dedup.ingest.read_task import Orders
from dedup.model.documents import Document, Entry, holders_of, is_url
from dedup.model.features import StoredText
from dedup.settings import Settings
from dedup.sources.drive.walk import walk
from dedup.text.packing import unpack
from dedup.workers import Runner


class Sample(NamedTuple):
    document: Document
    stored: StoredText | str

    @property
    def text(self) -> str:
        return self.stored if isinstance(self.stored, str) else unpack(self.stored.packed)


def read_samples(names: Sequence[str], settings: Settings, runner: Runner, features: bool = True) -> Iterator[Sample]:
    """Names are absolute paths of files or folders, or `PATH!/MEMBER`."""
    check_reading(settings.read)
    if url := next(filter(is_url, names), None):
        raise UsageError(
            f"{url.rpartition('@')[2]} is a URL, and only `dedup scan` fetches those. Save the page first."
        )
    paths = {name: _file_of(name) for name in names}
    listing = walk(list(paths.values()), settings.include, settings.exclude)
    for fault in listing.faults:
        if fault.place in paths.values():
            raise missing_source(fault.place, fault.reason)
        yield Sample(denied_document(Entry(fault.place, fault.place), fault.reason), "")
    yield from (Sample(denied_document(entry, reason), "") for entry, reason in listing.unreadable)
    members = {name for name, path in paths.items() if name != path}
    only_in_part = {paths[name] for name in members} - set(names)
    for document, stored in read_without_index(listing.entries, runner, Orders(settings.read, features=features)):
        if document.name in members or document.path not in only_in_part:
            members.discard(document.name)
            yield Sample(document, stored)
    if members:
        raise UsageError(f"There is no document {printable(min(members))}. `dedup extract` lists what a file holds.")


def _file_of(name: str) -> str:
    return name if os.path.lexists(name) else next(filter(os.path.isfile, holders_of(name)), name)
