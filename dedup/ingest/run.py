"""All documents of one scan, from folders and from the web, each with its lasting id."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dedup.files import printable, within
from dedup.index import Index, files, identities, scans, texts
from dedup.index.scopes import scope_of
from dedup.ingest.document_ids import assign_ids
from dedup.ingest.file_reader import Reader
from dedup.ingest.inventory import read_inventory, take_inventory
from dedup.model.documents import MEMBER_SEPARATOR, Document, holders_of, is_url
from dedup.model.findings import Scan
from dedup.model.progress import Progress
from dedup.protection import check_folders
from dedup.settings import Settings
from dedup.sources.areas import Area
from dedup.sources.containers.wiki_versions import current_documents
from dedup.workers import Runner

if TYPE_CHECKING:
    from dedup.sources.web.pages import Gathered


_VARIANT_SECONDS = 30 * 86_400  # for which a trial with other patterns or another method is remembered


class Request(NamedTuple):
    """What holds for one run only, and so is no setting."""

    full: bool = False
    deleted: Sequence[str] = ()  # places whose documents the user confirms are gone
    deadline: float | None = None


class Collection(NamedTuple):
    documents: list[Document]
    gone: list[str]
    notices: list[str]
    extracted: int
    unread: int
    changed: dict[str, int]  # each file's change time
    web: Gathered | None


def web_seeds(settings: Settings) -> list[str]:
    seeds = [source for source in settings.sources if is_url(source)]
    if seeds or settings.urls:
        from dedup.sources.web.seeds import check_seed, read_url_file

        seeds += read_url_file(Path(settings.urls)) if settings.urls else []
        for seed in seeds:
            check_seed(seed)
    return seeds


def gather(
    index: Index, runner: Runner, settings: Settings, run: Scan, request: Request, progress: Progress
) -> Collection:
    """It notes in `run` the links that it met and the places that it could not reach."""
    roots = [source for source in settings.sources if not is_url(source)]
    progress.begin("Listing files")
    inventory = take_inventory(index, roots, scope_of(settings), settings, request.full, request.deleted)
    entries = [*inventory.to_read, *(entry for entry, _ in inventory.unchanged)]
    run.links, run.faults = inventory.links, inventory.faults
    # Before hours of reading. Folders inside an archive, and addresses, can only be checked afterwards.
    paths = (entry.path for entry in entries)
    check_folders(index, settings, run, paths, lambda folder: not is_url(folder) and MEMBER_SEPARATOR not in folder)
    progress.begin("Reading files", len(inventory.to_read))
    reader = Reader(index, runner, settings.read, request.full)
    with _importing_meanwhile("sklearn.feature_extraction.text", bool(inventory.to_read)):
        documents, unread = read_inventory(index, inventory, reader, progress, request.deadline)
    documents, replaced = current_documents(documents, settings.wikis, settings.folders.whole_exports)
    notices, web = inventory.notices, None
    if replaced:
        notices.append(f"{replaced:,} pages and attachments of older wiki exports were left out for newer ones.")
    if request.deleted:  # first, or the pages of a site that is down would stand as they last were
        from dedup.sources.web.stored_visits import forget_deleted

        forget_deleted(index, request.deleted)
    if seeds := web_seeds(settings):
        from dedup.sources.web.pages import gather_pages

        progress.begin("Fetching pages")
        web = gather_pages(index, seeds, settings, reader.documents, request.full, progress.reach, request.deadline)
        unread += web.unread
        documents, run.faults, notices = documents + web.documents, run.faults + web.faults, notices + web.notices
    documents.sort(key=attrgetter("name"))

    def was_looked_for(name: str) -> bool:
        return within(name, [*roots, *request.deleted]) and inventory.spared.isdisjoint(holders_of(name))

    changed = {entry.path: entry.changed_ns for entry in entries}
    assign_ids(index, documents, changed, was_looked_for)
    return Collection(documents, inventory.gone, notices, reader.extracted, unread, changed, web)


def unknown_places(index: Index, deleted: Sequence[str]) -> list[str]:
    """Notices for the owner, who would otherwise believe that a mistyped place has been erased."""
    if not deleted:
        return []
    names = [
        *(it.name for it in identities.every(index)),
        *(it for scan in scans.every(index) for it in scan.scope.sources),
    ]
    unknown = (place for place in deleted if not any(map(Area([place]).holds, names)))
    return [f"--confirm-deleted: the index holds nothing from {printable(it)}. Check its spelling." for it in unknown]


def purge(index: Index, gone: Sequence[str], deleted: Sequence[str], scope: scans.Scope) -> None:
    """Erase the texts of documents that are gone, and other scans that are outdated or whose sources were deleted."""
    with index.transaction():
        files.forget(index, gone)
        for other, started in scans.every(index):
            outdated = other.sources == scope.sources and time.time() - started > _VARIANT_SECONDS
            void = all(within(source, deleted) and not os.path.exists(source) for source in other.sources)
            if other != scope and (outdated or void):
                scans.remove(index, other)
        scans.unquote(index, texts.purge(index))


@contextmanager
def _importing_meanwhile(module: str, waiting: bool) -> Iterator[None]:
    """scikit-learn takes a second to import, and this process has little to do while the workers start and read."""
    with ThreadPoolExecutor(1) as thread:
        if waiting:
            thread.submit(import_module, module)
        yield
