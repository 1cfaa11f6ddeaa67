"""Comparing a source's listing with the index: what to read, what to keep, and what is gone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dedup.errors import missing_source
from dedup.index import Index, files, scans
from dedup.index.scopes import scope_of
from dedup.ingest.file_reader import FileReader, cloud_document, denied_document, documents_of, failed_document
from dedup.model.documents import NOT_READ_YET, Document, Entry, Fault, Status
from dedup.model.progress import Progress
from dedup.settings import ReadSettings, Settings
from dedup.sources.names import within
from dedup.sources.protocol import Listing, ScanRequest, Source, load_source, roots_by_type
from dedup.sources.signatures import reader_signature
from dedup.sources.table import SourceType, source_type_of

_CONFIRM = "If its documents were really deleted, scan once with --confirm-deleted and this path"


class Inventory(NamedTuple):
    source_type: SourceType
    roots: Sequence[str]
    listing: Listing  # with the faults that count, and the links and notices that the index adds
    to_read: list[Entry]
    unchanged: list[tuple[Entry, int]]  # with their extractions; files out of reach count as they last were
    outdated: dict[str, int]  # by path, the extractions of those to read that have not changed themselves
    unopened: list[Document]
    gone: list[str]
    spared: set[str]  # left out by this run's patterns, but in use by another scan

    @property
    def entries(self) -> list[Entry]:
        return [*self.to_read, *(entry for entry, _ in self.unchanged)]


def take_inventory(
    index: Index, source_type: SourceType, settings: Settings, request: ScanRequest, skip: Sequence[str]
) -> Inventory:
    source, roots = load_source(source_type), roots_by_type(settings.sources)[source_type]
    if request.deleted:  # first, or what is out of reach would stand as it last was
        source.forget(index, request.deleted)
    known, listing = files.known_under(index, roots), source.list_entries(roots, settings, skip)
    faults = _faults_to_report(index, listing, roots, known, [*request.deleted, *settings.folders.always_denied])
    unopened = [denied_document(entry, reason) for entry, reason in listing.unreadable]
    to_read, unchanged, outdated = [], [], {}
    for entry in listing.entries:
        earlier = known.pop(entry.path, None)
        if entry.cloud_only:
            unopened.append(cloud_document(entry))
        elif earlier and not request.full and _is_unchanged(entry, earlier, settings.read):
            unchanged.append((entry, earlier.extraction))
        else:
            to_read.append(entry)
            if earlier and entry.token == earlier.entry.token:
                outdated[entry.path] = earlier.extraction
    for entry, _ in listing.unreadable:
        known.pop(entry.path, None)

    out_of_reach = [fault.place for fault in faults]
    kept = [known.pop(path) for path in list(known) if out_of_reach and within(path, out_of_reach)]
    unchanged += [(file.entry, file.extraction) for file in kept]
    notices = [f"{len(kept):,} files out of reach are shown as the last scan saw them."] if kept else []
    listing = _with_earlier_links(index, listing, out_of_reach)
    listing = listing._replace(faults=faults, notices=notices + listing.notices)

    scope = scope_of(settings)
    elsewhere = [root for scan in scans.every(index) if scan.scope != scope for root in scan.scope.sources]
    spared = {path for path, file in known.items() if within(path, elsewhere) and _exists(source, file.entry)}
    gone = [*known.keys() - spared]
    return Inventory(source_type, roots, listing, to_read, unchanged, outdated, unopened, gone, spared)


def read_inventory(
    index: Index, inventory: Inventory, reader: FileReader, progress: Progress, deadline: float | None
) -> tuple[list[Document], int]:
    """Read what has changed. Return all the documents, and how many files were left for the next scan."""
    outcomes = reader.read(inventory.source_type, inventory.to_read, progress, deadline)
    read = [(entry, outcomes[entry.path]) for entry in inventory.to_read if entry.path in outcomes]
    left = [entry for entry in inventory.to_read if entry.path not in outcomes]
    unread = _unread_documents(index, left, inventory.outdated)
    return [*documents_of(index, [*inventory.unchanged, *read]), *inventory.unopened, *unread], len(left)


def _unread_documents(index: Index, entries: Sequence[Entry], outdated: Mapping[str, int]) -> list[Document]:
    """List files as not read yet. An unchanged archive or export keeps its documents, or they would seem to be gone."""
    known = documents_of(index, [(entry, outdated[entry.path]) for entry in entries if entry.path in outdated])
    for document in known:
        document.status, document.detail = Status.TIMED_OUT, NOT_READ_YET
        document.drop_text()
    return known + [failed_document(it, Status.TIMED_OUT, NOT_READ_YET) for it in entries if it.path not in outdated]


def _is_unchanged(entry: Entry, known: files.KnownFile, settings: ReadSettings) -> bool:
    return (
        known.settled
        and entry.token == known.entry.token
        and (entry.file_id, entry.read_as) == (known.entry.file_id, known.entry.read_as)
        and known.signature == reader_signature(settings, known.dependencies)
    )


def _faults_to_report(
    index: Index, listing: Listing, roots: Sequence[str], known: dict[str, files.KnownFile], accepted: Sequence[str]
) -> list[Fault]:
    faults = []
    scanned_before = [source for scan in scans.every(index) for source in scan.scope.sources]
    for fault in listing.faults:
        if within(fault.place, accepted):
            continue
        if fault.place not in roots:
            remedy = "If it is always denied, name it under always_denied in the settings"
        elif fault.place in scanned_before or any(within(path, [fault.place]) for path in known):
            remedy = _CONFIRM
        else:
            raise missing_source(fault.place, fault.reason)
        faults.append(Fault(fault.place, f"{fault.reason}. {remedy}"))
    # The mount point of a share that is not mounted is an empty folder.
    emptied = {file.entry.source for file in known.values()} - {entry.source for entry in listing.entries}
    for root in sorted(emptied - {fault.place for fault in listing.faults}):
        source = load_source(source_type_of(root))
        if not within(root, accepted) and not source.list_entries([root], Settings()).entries:
            faults.append(Fault(root, f"It is suddenly empty. {_CONFIRM}"))
    return faults


def _with_earlier_links(index: Index, listing: Listing, places: Sequence[str]) -> Listing:
    """Add the symbolic links and shortcuts that earlier scans met inside these places."""
    stored = [scans.scan_of(index, earlier.scope) for earlier in reversed(scans.every(index) if places else ())]
    links = {link: real for scan in stored if scan for link, real in scan.links.items() if within(link, places)}
    shortcuts = {path: to for scan in stored if scan for path, to in scan.shortcuts.items() if within(path, places)}
    return listing._replace(links=links | listing.links, shortcuts=shortcuts | listing.shortcuts)


def _exists(source: Source, entry: Entry) -> bool:
    try:
        source.restat(entry)
    except OSError:
        return False
    return True
