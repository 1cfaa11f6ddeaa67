"""Listing the files under a set of folders, each file once."""

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from dedup.model.documents import Entry, Fault
from dedup.sources.clutter import IGNORE_MARKER, VERSION_CONTROL, is_clutter_file, is_clutter_folder
from dedup.sources.containers.layout import ExportPosition, position_of, read_as_by_name
from dedup.sources.containers.wikis.export import ExportFolder
from dedup.sources.drive import disk
from dedup.sources.drive.latency import call_each
from dedup.sources.drive.shortcuts import SHORTCUT_ENDINGS, shortcut_targets
from dedup.sources.names import within
from dedup.sources.patterns import matcher
from dedup.sources.protocol import Listing

_Items = dict[str, os.DirEntry[str]]  # by name


class _PendingFolder(NamedTuple):
    """A folder to list."""

    path: str
    real: str  # with links resolved
    source: str
    relative: str = ""  # from the source, ending in a slash
    position: ExportPosition | None = None
    linked: bool = False  # reached through a link


class _ListedFile(Struct, gc=False):
    """A file that its folder lists, before its status is read."""

    item: os.DirEntry[str] | None  # None for a file that is itself a source
    path: str
    source: str
    read_as: str
    linked: bool


class _WalkedFile(Struct, gc=False):
    entry: Entry
    linked: bool
    hard_links: int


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
        sorted(_distinct_entries(walker.found), key=attrgetter("path")),
        sorted(walker.faults, key=attrgetter("place")),
        sorted({entry.path: (entry, why) for entry, why in walker.unreadable}.values(), key=lambda row: row[0].path),
        walker.targets,
        shortcuts=shortcut_targets(sorted(walker.shortcuts)),
        repositories=sorted(walker.repositories),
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
        self.shortcuts: list[str] = []
        self.repositories: list[str] = []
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
            self._stat_file(_ListedFile(None, root, root, read_as or "", linked))
        else:
            self.faults.append(Fault(root, "Neither a folder nor a regular file"))
        return None

    def descend(self, level: list[_PendingFolder]) -> None:
        while level := [folder for folder in level if self._is_new(folder)]:
            listed = call_each(self._list, level)
            call_each(self._stat_file, [file for files, _ in listed for file in files])
            level = [folder for _, subfolders in listed for folder in subfolders]

    def _is_new(self, folder: _PendingFolder) -> bool:
        new = folder.real not in self.seen
        self.seen.add(folder.real)
        return new

    def _list(self, folder: _PendingFolder) -> tuple[list[_ListedFile], list[_PendingFolder]]:
        files: _Items = {}
        folders: _Items = {}
        try:
            with os.scandir(disk.system_path(folder.path)) as items:
                for item in items:
                    (folders if _is_folder(item) else files)[item.name] = item
            if IGNORE_MARKER in files and folder.relative:
                return [], []
            if any(name in folders for name in VERSION_CONTROL):
                self.repositories.append(folder.path)
            position = position_of(_DiskFolder(folder.path, list(files), list(folders)), folder.position)
            return self._wanted_files(folder, position, files), self._wanted_folders(folder, position, folders)
        except OSError as error:
            self.faults.append(Fault(folder.path, _reason(error)))
            return [], []

    def _wanted_files(self, folder: _PendingFolder, position: ExportPosition, items: _Items) -> list[_ListedFile]:
        files, prefix = [], os.path.join(folder.path, "")
        read_as_for = position.read_as if position.export else read_as_by_name
        has_patterns = self.included or self.excluded
        for name, item in items.items():
            if name.lower().endswith(SHORTCUT_ENDINGS):  # whatever the patterns, which choose documents
                self.shortcuts.append(prefix + name)
            if is_clutter_file(name) or (has_patterns and not self._is_wanted(folder.relative + name)):
                continue
            path, link = prefix + name, disk.is_link(item)
            if (link or name.lower() in self.skipped_names) and self._is_skipped(path, link):
                continue
            if (read_as := read_as_for(name)) is not None:
                files.append(_ListedFile(item, path, folder.source, read_as, folder.linked or link))
        return files

    def _wanted_folders(self, folder: _PendingFolder, position: ExportPosition, items: _Items) -> list[_PendingFolder]:
        subfolders = []
        for name, item in items.items():
            path, relative = os.path.join(folder.path, name), f"{folder.relative}{name}/"
            if is_clutter_folder(name) or position.leaves_out(name) or (self.excluded and self.excluded(relative)):
                continue
            link = disk.is_link(item)
            if (link or name.lower() in self.skipped_names) and self._is_skipped(path, link):
                continue
            real = disk.real_path(path) if link else os.path.join(folder.real, os.path.normcase(name))
            inner = _PendingFolder(path, real, folder.source, relative, position.enter(name), folder.linked or link)
            if not link:
                subfolders.append(inner)
            elif not within(folder.real, [real]):  # a link to a folder above is a loop, and may lead out of the root
                self.links.append(inner)
        return subfolders

    def _is_wanted(self, relative: str) -> bool:
        return (not self.included or self.included(relative)) and not (self.excluded and self.excluded(relative))

    def _is_skipped(self, path: str, link: bool) -> bool:
        real = disk.real_path(path)
        if link:
            self.targets[path] = real
        return within(real, self.skip) if link else real in self.skip

    def _stat_file(self, file: _ListedFile) -> None:
        try:
            status = disk.status_of(file.item) if file.item else os.stat(disk.system_path(file.path))
        except OSError as error:
            broken = isinstance(error, FileNotFoundError) and os.path.islink(disk.system_path(file.path))
            reason = "A link to something that does not exist" if broken else _reason(error)
            self.unreadable.append((Entry(file.path, file.source), reason))
            return
        file.item = None  # frees its cached status: one level of the tree can hold a million files
        if stat.S_ISREG(status.st_mode):
            entry = disk.entry_of(file.path, file.source, file.read_as, status)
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


def _distinct_entries(found: list[_WalkedFile]) -> list[Entry]:
    """Keep one entry for each file. Some shares give all files one id, or none, so an equal id alone proves nothing."""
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
        proven = file_id and (files[0].hard_links >= len(files) or ids_per_volume[file_id.partition(":")[0]] > 1)
        kept += [file.entry for file in (files[:1] if proven else files)]
    counts = Counter(entry.file_id for entry in kept)
    for entry in kept:
        if counts[entry.file_id] > 1:
            entry.file_id = ""
    return entries + kept
