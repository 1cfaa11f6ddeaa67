"""Finding scanned files by path, whatever the letter case and Unicode form. Paths here have forward slashes."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from dedup.model.documents import MEMBER_SEPARATOR, Document

_MOST_TIES = 10  # the end of a path that fits more files equally well names none of them


def slashed(name: str) -> str:
    return name.replace(os.sep, "/")


def folded(path: str) -> str:
    return normalize("NFC", path).casefold()


def top_of(document: Document) -> str:
    """Return the archive that holds a document, as a folder. That of a loose file is empty."""
    return slashed(document.name[: document.name.rindex(MEMBER_SEPARATOR) + 1]) if document.member else ""


def folders_around(path: str, top: str) -> Iterator[str]:
    """Yield the folders that hold a path, from the nearest up to `top`."""
    while len(path) > len(top):
        yield (path := path.rpartition("/")[0])


class FileLookup:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._by_name: defaultdict[str, list[int]] = defaultdict(list)
        self._members: defaultdict[str, list[int]] = defaultdict(list)
        for at, document in enumerate(documents):
            if not document.source_type.is_site:
                self._by_name[folded(slashed(document.name).rpartition("/")[2])].append(at)
                if document.member:
                    self._members[document.path].append(at)
        self._members = defaultdict(list, {folded(slashed(path)): held for path, held in self._members.items()})
        self._archive_names = {path.rpartition("/")[2] for path in self._members}
        # These are filled for one file name at a time, as most names are never asked for.
        self._by_path: dict[str, dict[str, list[int]]] = {}
        self._by_end: dict[str, dict[tuple[str, str], list[int]]] = {}

    def has_name(self, folded_name: str) -> bool:
        return folded_name in self._by_name or folded_name in self._archive_names

    def at(self, path: str) -> list[int]:
        """Return the file at a path, or the members of the archive there. The exact spelling wins over another."""
        key = folded(path)
        name = key.rpartition("/")[2]
        if name in self._by_name and name not in self._by_path:
            paths = self._by_path[name] = dict[str, list[int]]()
            for at in self._by_name[name]:
                paths.setdefault(folded(self._path(at)), []).append(at)
        found = self._by_path.get(name, {}).get(key) or self._members.get(key, [])
        return [at for at in found if self._path(at) == path] or found if len(found) > 1 else found

    def ending_in(self, parts: Sequence[str], near: Document, fewest: int) -> list[int]:
        """Return the files whose paths end in the most of these parts, and of them the nearest to a document."""
        name = folded(parts[-1])
        if name not in self._by_name:
            return []
        if name not in self._by_end:
            self._by_end[name] = self._ends(self._by_name[name])
        folders = [*folders_around(slashed(near.name), top_of(near))]
        for start in range(len(parts) - fewest + 1):
            end = folded("/".join(parts[start:]))
            for folder in folders:
                if found := self._by_end[name].get((folder, end)):
                    return found if len(found) <= _MOST_TIES else []
        return []

    def _ends(self, namesakes: list[int]) -> dict[tuple[str, str], list[int]]:
        """Map each folder and end of a path to the files that lie least deep in that folder, and end so."""
        ends: dict[tuple[str, str], list[int]] = {}
        depth = {at: self._path(at).count("/") for at in namesakes}
        for at in sorted(namesakes, key=depth.__getitem__):
            path = self._path(at)
            folders = [*folders_around(path, top_of(self._documents[at]))]
            for end in [folded(path[len(folder) + 1 :]) for folder in folders]:
                for folder in folders:
                    found = ends.setdefault((folder, end), [])
                    if not found or depth[found[0]] == depth[at]:
                        found.append(at)
        return ends

    def _path(self, at: int) -> str:
        return slashed(self._documents[at].name)
