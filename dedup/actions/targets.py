"""Choosing where files go: free names, in folders that are dedup's own."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from dedup.actions.file_moves import exists, on_disk
from dedup.actions.journal import RUNS
from dedup.actions.plan import ArchiveFolder
from dedup.actions.safe_rename import numbered
from dedup.errors import UsageError
from dedup.files import printable
from dedup.index.codec import name_bytes
from dedup.model.documents import Document
from dedup.report.view import short_name
from dedup.sources.clutter import IGNORE_MARKER
from dedup.sources.drive.disk import real_path
from dedup.sources.names import within
from dedup.sources.table import source_type_of

DRAFTS = "Drafts"
_MERGE_DRAFTS = "Merge drafts"
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_LONGEST_STEM = 200  # bytes, which leaves room for a number and an ending


class TargetNames:
    def __init__(self, archive: str) -> None:
        self._claimed = {os.path.join(archive, name).casefold() for name in (RUNS, DRAFTS)}
        self._archive_folders: dict[tuple[str, str], ArchiveFolder] = {}
        self._names: dict[tuple[str, str], Iterator[str]] = {}

    def archive_folder(self, root: str, source: str) -> ArchiveFolder:
        """Choose a folder named after the source. Skip any that holds other people's files, or another source's."""
        if (root, source) not in self._archive_folders:
            name = safe_name(PurePath(source).name or source) if source else _MERGE_DRAFTS
            candidates = (ArchiveFolder(path, source) for path in numbered(os.path.join(root, name)))
            self._archive_folders[root, source] = next(it for it in candidates if _is_ours(it) and self._claim(it.path))
        return self._archive_folders[root, source]

    def free_name(self, stem: str, ending: str) -> str:
        names = self._names.setdefault((stem, ending), numbered(stem, ending))
        return next(path for path in names if not exists(path) and self._claim(path))

    def _claim(self, path: str) -> bool:
        """Reserve a path, and tell whether it was free. Letter case is ignored, as the file system may ignore it."""
        is_new = path.casefold() not in self._claimed
        self._claimed.add(path.casefold())
        return is_new


def marker_text(archive_folder: ArchiveFolder) -> bytes:
    return b"Scans leave this folder out. It holds: " + name_bytes(archive_folder.source or "merge drafts") + b"\n"


def safe_name(title: str) -> str:
    name = _NOT_IN_NAMES.sub(" ", printable(title)).encode()[:_LONGEST_STEM].decode(errors="ignore")
    return name.strip(" .") or "untitled"


def check_root(root: str, role: str, sources: Iterable[str]) -> None:
    name = printable(root)
    if not source_type_of(root).is_local or not root or (exists(root) and not on_disk(root).is_dir()):
        raise UsageError(f"The {role} “{name}” is not a folder. Name a folder, which need not exist yet.")
    for source in sources:
        if source_type_of(source).is_local and within(real_path(source), [real_path(root)]):
            raise UsageError(
                f"The {role} {name} is, or holds, the scanned folder {printable(source)}. "
                "Name a folder beside or inside that one."
            )


def _is_ours(archive_folder: ArchiveFolder) -> bool:
    folder = on_disk(archive_folder.path)
    if folder.is_symlink() or not folder.is_dir():
        return not exists(archive_folder.path)
    marker = folder / IGNORE_MARKER
    if marker.is_file():
        return marker.read_bytes() == marker_text(archive_folder)
    return not any(folder.iterdir())


def draft_name(keeper: Document) -> str:
    """Return the name of a merge draft, without its extension."""
    return f"{safe_name(os.path.splitext(short_name(keeper))[0])} (merge draft)"
