"""What the folders hold tonight, against what the index knows: what to read, what to keep, and what is gone."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from dedup.errors import UsageError
from dedup.files import printable, within
from dedup.index import Index, files, scans
from dedup.ingest.file_reader import Reader, cloud_document, denied_document, documents_of, failed_part, is_unchanged
from dedup.ingest.read_task import Denied
from dedup.model.documents import NOT_READ_YET, Document, Entry, Fault, Status
from dedup.model.progress import Progress
from dedup.report.folders import own_files
from dedup.settings import Settings
from dedup.sources.containers.wiki_versions import place
from dedup.sources.drive.walk import Listing, walk

_CONFIRM = "If its documents were really deleted, scan once with --confirm-deleted and this path"


class Inventory(NamedTuple):
    to_read: list[Entry]
    unchanged: list[tuple[Entry, int]]  # with their readings; files out of reach count as they last were
    unopened: list[Document]
    gone: list[str]
    spared: set[str]  # left out by this run's patterns, but in use by another scan
    faults: list[Fault]
    notices: list[str]
    links: dict[str, str]


def take_inventory(
    index: Index, roots: Sequence[str], scope: scans.Scope, settings: Settings, full: bool, deleted: Sequence[str]
) -> Inventory:
    known = files.known_under(index, roots)
    listing = walk(roots, settings.include, settings.exclude, own_files(index, settings))
    faults = _faults(index, listing, roots, known, [*deleted, *settings.folders.always_denied])
    unopened = [denied_document(entry, reason) for entry, reason in listing.unreadable]
    to_read, unchanged = [], []
    for entry in listing.entries:
        earlier = known.pop(entry.path, None)
        if entry.cloud_only:
            unopened.append(cloud_document(entry))
        elif earlier and not full and is_unchanged(entry, earlier, settings.read):
            unchanged.append((entry, earlier.reading))
        else:
            to_read.append(entry)
    for entry, _ in listing.unreadable:
        known.pop(entry.path, None)

    out_of_reach = [fault.place for fault in faults]
    kept = [known.pop(path) for path in list(known) if out_of_reach and within(path, out_of_reach)]
    unchanged += [(file.entry, file.reading) for file in kept]
    elsewhere = [source for scan in scans.every(index) if scan.scope != scope for source in scan.scope.sources]
    spared = {path for path in known if within(path, elsewhere) and os.path.isfile(path)}
    gone = [*(known.keys() - spared), *(path for path in files.known_under(index, deleted) if not os.path.exists(path))]
    notices, links = _notices(listing.entries, len(kept)), _links_within(index, out_of_reach) | listing.links
    return Inventory(to_read, unchanged, unopened, gone, spared, faults, notices, links)


def read_inventory(
    index: Index, inventory: Inventory, reader: Reader, progress: Progress, deadline: float | None
) -> tuple[list[Document], int]:
    """All documents in the folders, and how many files had to be left for the next scan."""
    outcomes = reader.read(inventory.to_read, progress, deadline)
    read: list[tuple[Entry, int | Denied]] = [
        (entry, outcomes[entry.path]) for entry in inventory.to_read if entry.path in outcomes
    ]
    unread = [
        place(entry, failed_part(entry, Status.TIMED_OUT, NOT_READ_YET))
        for entry in inventory.to_read
        if entry.path not in outcomes
    ]
    return [*documents_of(index, [*inventory.unchanged, *read]), *inventory.unopened, *unread], len(unread)


def missing_source(place: str, reason: str = "No such file or directory") -> UsageError:
    return UsageError(f"Cannot read {printable(place)}: {reason}. Check the path, and that its share is connected.")


def _faults(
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
        if not within(root, accepted) and not walk([root]).entries:
            faults.append(Fault(root, f"It is suddenly empty. {_CONFIRM}"))
    return faults


def _links_within(index: Index, places: Sequence[str]) -> dict[str, str]:
    """As earlier scans met them."""
    stored = (scans.scan_of(index, it.scope) for it in reversed(scans.every(index) if places else ()))
    return {link: real for scan in stored if scan for link, real in scan.links.items() if within(link, places)}


def _notices(entries: list[Entry], kept: int) -> list[str]:
    notices = [f"{kept:,} files out of reach are shown as the last scan saw them."] if kept else []
    if weak := sum(not entry.changed_ns and not entry.file_id and not entry.cloud_only for entry in entries):
        notices.append(
            f"{weak:,} files are on a share that gives no change time or file id. An edit that keeps both size and "
            "date is noticed there only by a scan with --full."
        )
    return notices
