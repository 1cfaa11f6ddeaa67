"""A type of source that dedup does not have: `store://NAME/FILE`, served from the folder NAME in the current one."""

from pathlib import Path

from dedup.index import files
from dedup.model.documents import Entry, Fault
from dedup.sources.protocol import Listing
from dedup.sources.table import SourceType

ROW = SourceType(__name__, ("store",))


def _path(name):
    return Path(name.removeprefix("store://"))


def check(roots, settings):
    pass


def list_entries(roots, settings, skip=()):
    entries = [restat(Entry(f"{root}/{it.name}", root)) for root in roots for it in sorted(_path(root).glob("*"))]
    return Listing(entries, [Fault(root, "It does not answer") for root in roots if not _path(root).is_dir()])


def open_entry(entry):
    return _path(entry.path).open("rb")


def restat(entry):
    status = _path(entry.path).stat()
    return Entry(entry.path, entry.source, status.st_size, status.st_mtime_ns)


def link(name, links):
    return name.replace("store://", "https://store.example/")


def forget(index, places):
    files.forget(index, [name for name in files.known_under(index, places) if name.startswith("store://")])
