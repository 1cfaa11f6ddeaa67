"""All documents of one scan, from every type of source, each with its lasting id."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from dedup.files import printable
from dedup.index import Index, files, identities, scans, texts
from dedup.ingest.document_ids import assign_ids
from dedup.ingest.file_reader import FileReader
from dedup.ingest.inventory import Inventory, read_inventory, take_inventory
from dedup.model.documents import Document, Fault, possible_paths
from dedup.model.progress import Progress
from dedup.model.web import WebPage
from dedup.settings import Settings
from dedup.sources.areas import Area
from dedup.sources.containers.wiki_versions import current_documents
from dedup.sources.names import within
from dedup.sources.protocol import ScanRequest
from dedup.sources.table import SOURCE_TYPES
from dedup.text.dates import DAY
from dedup.workers import Runner

_VARIANT_SECONDS = 30 * DAY  # for which a trial with other patterns or another method is remembered


class Listed(NamedTuple):
    """The inventories of all types of source, before anything is read."""

    inventories: list[Inventory]

    @property
    def paths(self) -> Iterator[str]:
        return (entry.path for inventory in self.inventories for entry in inventory.entries)

    @property
    def faults(self) -> list[Fault]:
        return [fault for inventory in self.inventories for fault in inventory.listing.faults]

    @property
    def links(self) -> dict[str, str]:
        return {link: target for inventory in self.inventories for link, target in inventory.listing.links.items()}

    @property
    def repositories(self) -> list[str]:
        return [folder for inventory in self.inventories for folder in inventory.listing.repositories]

    @property
    def shortcuts(self) -> dict[str, list[str]]:
        return {path: to for inventory in self.inventories for path, to in inventory.listing.shortcuts.items()}


class IngestResult(Struct):
    documents: list[Document] = []  # by name
    faults: list[Fault] = []
    notices: list[str] = []
    extracted: int = 0
    unread: int = 0
    change_times: dict[str, int] = {}  # by path
    pages: dict[str, WebPage] = {}
    gone: list[str] = []  # paths that the index has, and the sources no longer


def list_sources(
    index: Index, settings: Settings, request: ScanRequest, skip: Sequence[str], progress: Progress
) -> Listed:
    progress.begin("Listing files")
    return Listed([take_inventory(index, source_type, settings, request, skip) for source_type in SOURCE_TYPES])


def read_sources(
    index: Index, runner: Runner, listed: Listed, settings: Settings, request: ScanRequest, progress: Progress
) -> IngestResult:
    """Read the entries that have changed, crawl the sources that have none, and give each document its id."""
    reader, found = FileReader(index, runner, settings.read, request.full), IngestResult(faults=listed.faults)
    for inventory in (it for it in listed.inventories if it.roots and not it.listing.crawl):
        progress.begin("Reading files", len(inventory.to_read))
        with ThreadPoolExecutor(1) as thread:
            if inventory.to_read:  # scikit-learn takes a second to import, and this process idles while workers read
                thread.submit(import_module, "sklearn.feature_extraction.text")
            documents, unread = read_inventory(index, inventory, reader, progress, request.deadline)
        found.documents += documents
        found.notices += inventory.listing.notices
        found.unread += unread
        found.change_times |= {entry.path: entry.changed_ns for entry in inventory.entries}
    found.documents, replaced = current_documents(found.documents, settings.wikis, settings.folders.whole_exports)
    if replaced:
        found.notices.append(f"{replaced:,} pages and attachments of older wiki exports were left out for newer ones.")
    for inventory in listed.inventories:
        if crawl := inventory.listing.crawl:
            crawled = crawl(index, partial(reader.read_downloads, inventory.source_type), request, progress)
            found.documents += crawled.documents
            found.faults += crawled.faults
            found.notices += crawled.notices
            found.unread += crawled.unread
            found.pages |= crawled.pages
    found.documents.sort(key=attrgetter("name"))
    found.extracted = reader.extracted
    found.gone = [path for inventory in listed.inventories for path in inventory.gone]
    assign_ids(index, found.documents, found.change_times, _was_looked_for(listed, request.deleted))
    return found


def _was_looked_for(listed: Listed, deleted: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether the scan would have found a name. Crawls do not count: they can miss a live page."""
    roots = [*deleted, *(root for it in listed.inventories if not it.listing.crawl for root in it.roots)]
    spared = {path for inventory in listed.inventories for path in inventory.spared}
    return lambda name: within(name, roots) and spared.isdisjoint(possible_paths(name))


def unknown_place_notices(index: Index, deleted: Sequence[str]) -> list[str]:
    """Return a notice for each deleted place that the index lacks, or a mistyped one would seem to be erased."""
    if not deleted:
        return []
    names = [identity.name for identity in identities.every(index)]
    names += [source for scan in scans.every(index) for source in scan.scope.sources]
    unknown = (place for place in deleted if not any(map(Area([place]).holds, names)))
    return [f"--confirm-deleted: the index holds nothing from {printable(it)}. Check its spelling." for it in unknown]


def purge(index: Index, gone: Sequence[str], deleted: Sequence[str], scope: scans.Scope) -> None:
    """Erase the texts of documents that are gone, and other scans that are outdated or whose sources were deleted."""
    with index.transaction():
        files.forget(index, gone)
        for other, started in scans.every(index):
            outdated = other.sources == scope.sources and time.time() - started > _VARIANT_SECONDS
            is_deleted = all(within(source, deleted) and not os.path.exists(source) for source in other.sources)
            if other != scope and (outdated or is_deleted):
                scans.remove(index, other)
        scans.remove_quotes_of(index, texts.purge(index))
