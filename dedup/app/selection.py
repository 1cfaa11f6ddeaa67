"""Choosing rows: by search and filters, by folder pair, and a page at a time."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize
from weakref import WeakKeyDictionary

import numpy as np

from dedup.app.worklist import Worklist, handle_of
from dedup.model.arrays import Flags
from dedup.model.documents import Document
from dedup.model.findings import ChangeKind, FolderPair
from dedup.sources.names import parent, within

PAGE_SIZE = 50
SHOWN = {"": "Open", "flagged": "Conflicts and reopened", "settled": "Settled", "idle": "Nothing to do", "all": "All"}


class Filters(NamedTuple):
    """The queue's filters, named as in the URL. An empty one passes all rows, but an empty `show` only open ones."""

    q: str = ""
    source: str = ""  # a source's handle
    folder: str = ""
    band: str = ""
    new: str = ""
    show: str = ""

    @property
    def arguments(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value}


class Paging(NamedTuple):
    number: int
    total: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))

    @property
    def items(self) -> slice:
        return slice((self.number - 1) * PAGE_SIZE, self.number * PAGE_SIZE)


class _Search:
    """A search over one worklist's names. Results are cached, as every decision asks for the next matching row."""

    def __init__(self, worklist: Worklist) -> None:
        findings = worklist.findings
        self._documents, self._rows, self._changes = findings.documents, findings.rows, findings.changes
        self._names = [_fold(f"{it.name}\n{it.title if it.page else ''}") for it in findings.documents]
        self._sides = np.array([(row.document, row.other) for row in self._rows], dtype=np.int64).reshape(-1, 2)
        self.rows = lru_cache(maxsize=32)(self._matching)

    def _matching(self, filters: Filters) -> Flags:
        documents, names = self._documents, self._names
        found = np.ones(len(self._rows), dtype=bool)
        if words := _fold(filters.q).split():
            numbered = np.array([bool(row.group) and [f"#{row.group}"] == words for row in self._rows], dtype=bool)
            found &= numbered | self._involving(lambda at: all(word in names[at] for word in words))
        if filters.source:
            sources = {source for source in {it.source for it in documents} if handle_of(source) == filters.source}
            found &= self._involving(lambda at: documents[at].source in sources)
        if folder := _fold(filters.folder).strip("/"):
            found &= self._involving(lambda at: f"/{folder}/" in f"/{names[at]}".replace("!/", "/"))
        if filters.band:
            found &= np.array([row.pair.relation == filters.band for row in self._rows], dtype=bool)
        if filters.new:
            new = {frozenset((it.a, it.b)) for it in self._changes if it.kind is not ChangeKind.RESOLVED}
            pairs = (frozenset((documents[row.document].name, documents[row.other].name)) for row in self._rows)
            found &= np.array([pair in new for pair in pairs], dtype=bool)
        return found

    def _involving(self, test: Callable[[int], bool]) -> Flags:
        passed = np.fromiter(map(test, range(len(self._documents))), dtype=bool)
        return passed[self._sides[:, 0]] | passed[self._sides[:, 1]]


_searches: WeakKeyDictionary[Worklist, _Search] = WeakKeyDictionary()


def filter_rows(worklist: Worklist, filters: Filters) -> Flags:
    idle, every = ~(worklist.open | worklist.settled), np.ones_like(worklist.open)
    states = {"flagged": worklist.flagged, "settled": worklist.settled, "idle": idle, "all": every}
    found = states.get(filters.show, worklist.open).copy()
    if any(criteria := filters._replace(show="")):
        if worklist not in _searches:
            _searches[worklist] = _Search(worklist)
        found &= _searches[worklist].rows(criteria)
    return found


def next_row(rows: Flags, at: int, step: int = 1) -> int | None:
    """Return the next of these rows, or with a step of -1 the previous. It wraps, so skipped rows come again."""
    others = np.flatnonzero(rows)
    others = others[others != at]
    if not len(others):
        return None
    return int(others[(np.searchsorted(others, at) - (step < 0)) % len(others)])


def exact_copies_in_group(worklist: Worklist, at: int) -> list[int]:
    """List a group's open rows that are byte-for-byte copies. Flagged rows are left for a look of their own."""
    rows = worklist.item_rows(at)
    if not worklist.rows[at].group:
        return []
    return (np.flatnonzero(worklist.exact[rows] & worklist.open[rows] & ~worklist.flagged[rows]) + rows.start).tolist()


def exact_copies_in_folders(worklist: Worklist, folders: FolderPair) -> list[int]:
    """List such rows for the files whose bytes are in both folders, wherever their keeper is."""
    in_b = _documents_in(worklist, folders.b)
    in_a = [document for document in _documents_in(worklist, folders.a) if not within(document.name, [folders.b])]
    in_both = {document.digest for document in in_a} & {document.digest for document in in_b}
    rows = {worklist.row_named.get(document.name, -1) for document in in_a + in_b if document.digest in in_both} - {-1}
    return sorted(
        at for at in rows if worklist.rows[at].group and worklist.exact[at] & worklist.open[at] & ~worklist.flagged[at]
    )


def has_files_in(worklist: Worklist, folder: str) -> bool:
    return any(it.is_loose_file and parent(it.name) == folder for it in _documents_in(worklist, folder))


def _documents_in(worklist: Worklist, folder: str) -> list[Document]:
    documents = worklist.documents
    start, stop = (bisect_left(documents, end, key=attrgetter("name")) for end in (folder, folder + "\U0010ffff"))
    return [document for document in documents[start:stop] if within(document.name, [folder])]


def _fold(text: str) -> str:
    return normalize("NFKC", text).casefold().replace("\\", "/")
