"""Listing the files under a set of folders, each file once."""

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from dedup.model.documents import Entry, Fault
from dedup.sources.clutter import IGNORE_MARKER, is_clutter_file, is_clutter_folder
from dedup.sources.containers.layout import ExportPosition, position_of, read_as_by_name
from dedup.sources.containers.wikis.export import ExportFolder
from dedup.sources.drive import disk
from dedup.sources.drive.latency import call_each
from dedup.sources.names import within
from dedup.sources.patterns import matcher
from dedup.sources.protocol import Listing


class _PendingFolder(NamedTuple):
    """A folder to list."""

    path: str
    real: str  # with links resolved
    source: str
    relative: str = ""  # from the source, ending in a slash
    position: ExportPosition | None = None
    linked: bool = False


class _ListedFile(Struct, gc=False):
    """A file to ask the system about."""

    item: os.DirEntry[str] | None  # None for a file that is itself a source
    path: str
    source: str
    read_as: str
    linked: bool


class _WalkedFile(Struct, gc=False):
    entry: Entry
    linked: bool
    links: int


def walk(
    roots: Sequence[str], include: Sequence[str] = (), exclude: Sequence[str] = (), skip: Sequence[str] = ()
) -> Listing:
    """List the files in the roots, which are absolute paths. Nothing in `skip` is entered, unless it is a root."""
    walker = _Walker(include, exclude, skip)
    folders = [folder for root in sorted(set(roots)) if (folder := walker.start(root))]
    walker.descend([folder for folder in folders if not folder.linked])
    walker.descend([folder for folder in folders if folder.linked])
    while walker.links:  # last, so that a folder is known by its real path if it has one in the roots
        links, walker.links = sorted(walker.links, key=attrgetter("path")), []
        walker.descend(links)
    return Listing(
        sorted(_distinct(walker.found), key=attrgetter("path")),
        sorted(walker.faults, key=attrgetter("place")),
        sorted({entry.path: (entry, why) for entry, why in walker.unreadable}.values(), key=lambda row: row[0].path),
        walker.targets,
    )


class _Walker:
    def __init__(self, include: Sequence[str], exclude: Sequence[str], skip: Sequence[str]) -> None:
        self.included = matcher(include)
        self.excluded = matcher(exclude)
        self.skip = {disk.real_path(path) for path in skip}
        self.skipped_names = {os.path.basename(path).lower() for path in self.skip}
        self.seen: set[str] = set()
        self.links: list[_PendingFolder] = []
        self.targets: dict[str, str] = {}
        self.found: list[_WalkedFile] = []
        self.faults: list[Fault] = []
        self.unreadable: list[tuple[Entry, str]] = []

    def start(self, root: str) -> _PendingFolder | None:
        try:
            mode = os.stat(disk.system_path(root)).st_mode
        except OSError as error:
            self.faults.append(Fault(root, _reason(error)))
            return None
        real = disk.real_path(root)
        linked = real != os.path.normcase(root)
        if linked:
            self.targets[root] = real
        if stat.S_ISDIR(mode):
            return _PendingFolder(root, real, root, linked=linked)
        if stat.S_ISREG(mode):
            folder, name = os.path.split(root)
            read_as = position_of(_DiskFolder(folder, [name], []), None).read_as(name)
            self._examine(_ListedFile(None, root, root, read_as or "", linked))
        else:
            self.faults.append(Fault(root, "Neither a folder nor a regular file"))
        return None

    def descend(self, level: list[_PendingFolder]) -> None:
        while level := [visit for visit in level if self._is_new(visit)]:
            listed = call_each(self._list, level)
            call_each(self._examine, [file for files, _ in listed for file in files])
            level = [visit for _, visits in listed for visit in visits]

    def _is_new(self, visit: _PendingFolder) -> bool:
        new = visit.real not in self.seen
        self.seen.add(visit.real)
        return new

    def _list(self, visit: _PendingFolder) -> tuple[list[_ListedFile], list[_PendingFolder]]:
        files: dict[str, os.DirEntry[str]] = {}
        folders: dict[str, os.DirEntry[str]] = {}
        try:
            with os.scandir(disk.system_path(visit.path)) as items:
                for item in items:
                    (folders if _is_folder(item) else files)[item.name] = item
            if IGNORE_MARKER in files and visit.relative:
                return [], []
            position = position_of(_DiskFolder(visit.path, list(files), list(folders)), visit.position)
            return self._files(visit, position, files), self._folders(visit, position, folders)
        except OSError as error:
            self.faults.append(Fault(visit.path, _reason(error)))
            return [], []

    def _files(
        self, visit: _PendingFolder, position: ExportPosition, items: dict[str, os.DirEntry[str]]
    ) -> list[_ListedFile]:
        files, prefix = [], os.path.join(visit.path, "")
        read_as_for = position.read_as if position.export else read_as_by_name
        has_patterns = self.included or self.excluded
        for name, item in items.items():
            if is_clutter_file(name) or (has_patterns and not self._is_wanted(visit.relative + name)):
                continue
            path, link = prefix + name, disk.is_link(item)
            if (link or name.lower() in self.skipped_names) and self._is_skipped(path, link):
                continue
            if (read_as := read_as_for(name)) is not None:
                files.append(_ListedFile(item, path, visit.source, read_as, visit.linked or link))
        return files

    def _folders(
        self, visit: _PendingFolder, position: ExportPosition, items: dict[str, os.DirEntry[str]]
    ) -> list[_PendingFolder]:
        visits = []
        for name, item in items.items():
            path, relative = os.path.join(visit.path, name), f"{visit.relative}{name}/"
            if is_clutter_folder(name) or position.leaves_out(name) or (self.excluded and self.excluded(relative)):
                continue
            link = disk.is_link(item)
            if (link or name.lower() in self.skipped_names) and self._is_skipped(path, link):
                continue
            real = disk.real_path(path) if link else os.path.join(visit.real, os.path.normcase(name))
            inner = _PendingFolder(path, real, visit.source, relative, position.enter(name), visit.linked or link)
            if not link:
                visits.append(inner)
            elif not within(visit.real, [real]):  # a link to a folder above is a loop, and may lead out of the root
                self.links.append(inner)
        return visits

    def _is_wanted(self, relative: str) -> bool:
        return (not self.included or self.included(relative)) and not (self.excluded and self.excluded(relative))

    def _is_skipped(self, path: str, link: bool) -> bool:
        real = disk.real_path(path)
        if link:
            self.targets[path] = real
        return within(real, self.skip) if link else real in self.skip

    def _examine(self, file: _ListedFile) -> None:
        try:
            status = disk.status_of(file.item) if file.item else os.stat(disk.system_path(file.path))
        except OSError as error:
            broken = isinstance(error, FileNotFoundError) and os.path.islink(disk.system_path(file.path))
            reason = "A link to something that does not exist" if broken else _reason(error)
            self.unreadable.append((Entry(file.path, file.source), reason))
            return
        file.item = None  # it keeps the status, and a level of the tree can hold a million
        if stat.S_ISREG(status.st_mode):
            entry = disk.describe(file.path, file.source, file.read_as, status)
            self.found.append(_WalkedFile(entry, file.linked, status.st_nlink))


class _DiskFolder(ExportFolder):
    def names(self, path: str) -> list[str]:
        try:
            return sorted(os.listdir(disk.system_path(os.path.join(self.path, path))))
        except OSError:
            return []

    def open(self, path: str) -> BinaryIO:
        return disk.open_file(os.path.join(self.path, path))


def _is_folder(item: os.DirEntry[str]) -> bool:
    try:
        return item.is_dir()
    except OSError:  # a link to itself, which is reported when it is examined as a file
        return False


def _reason(error: OSError) -> str:
    return error.strerror or str(error)


def _distinct(found: list[_WalkedFile]) -> list[Entry]:
    """One entry for each file. Some shares give all files one id, or none, so an equal id alone proves nothing."""
    counts = Counter([file.entry.file_id for file in found])
    if len(counts) == len(found):
        return [file.entry for file in found]
    entries = [file.entry for file in found if counts[file.entry.file_id] == 1]
    suspects = [file for file in found if counts[file.entry.file_id] > 1]
    ids_per_volume = Counter(file_id.partition(":")[0] for file_id in counts if file_id)
    suspects.sort(key=lambda file: (file.linked, file.entry.path, -len(file.entry.source)))
    alike: dict[tuple[str, int, int, int], dict[str, _WalkedFile]] = defaultdict(dict)
    for file in suspects:
        entry = file.entry
        real = disk.real_path(entry.path) if file.linked else os.path.normcase(entry.path)
        alike[entry.file_id, entry.size, entry.modified_ns, entry.changed_ns].setdefault(real, file)
    kept = []
    for (file_id, *_), by_real_path in alike.items():
        files = list(by_real_path.values())
        proven = file_id and (files[0].links >= len(files) or ids_per_volume[file_id.partition(":")[0]] > 1)
        kept += [file.entry for file in (files[:1] if proven else files)]
    counts = Counter(entry.file_id for entry in kept)
    for entry in kept:
        if counts[entry.file_id] > 1:
            entry.file_id = ""
    return entries + kept
