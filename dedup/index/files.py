"""The last extraction of each file, and the documents in each extraction."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from dedup.errors import DamagedIndexError
from dedup.index.codec import decode, encode, name_bytes, name_text
from dedup.index.connection import Index
from dedup.model.documents import Entry, Part
from dedup.sources.names import within


class KnownFile(Struct, gc=False):
    entry: Entry
    extraction: int
    settled: bool  # its size, times and id can be trusted to change when its content does
    dependencies: str  # the optional settings that its extraction depends on
    signature: str


class StoredPart(NamedTuple):
    part: Part
    text_id: int
    text_hash: str
    words: int
    language: str
    file_key: str  # begins with the digest of its file; empty if that was not read whole


def known_under(index: Index, roots: Iterable[str]) -> dict[str, KnownFile]:
    query = """
        SELECT path, size, modified_ns, changed_ns, file_id, read_as, extraction, settled, dependencies, signature
        FROM files JOIN extractions ON extractions.id = extraction WHERE path >= ? AND path < ?
    """
    known = {}
    for root in sorted(roots, key=len):  # a file belongs to the innermost root that holds it
        start = name_bytes(root)
        inside = root.rstrip("/\\") + "/", root.rstrip("/\\") + "\\"
        rows = index.connection.execute(query, (start, start + b"\xff"))
        for raw, size, modified, changed, file_id, read_as, *rest in rows:
            path = name_text(raw)
            if path.startswith(inside) or within(path, [root]):
                known[path] = KnownFile(Entry(path, root, size, modified, changed, file_id, name_text(read_as)), *rest)
    return known


def record(index: Index, entry: Entry, extraction: int, settled: bool) -> None:
    times = (max(min(time, 2**63 - 1), -(2**63)) for time in (entry.modified_ns, entry.changed_ns))
    row = (name_bytes(entry.path), entry.size, *times, entry.file_id, name_bytes(entry.read_as), settled, extraction)
    index.connection.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def forget(index: Index, paths: Iterable[str]) -> None:
    with index.transaction():
        index.connection.executemany("DELETE FROM files WHERE path = ?", ((name_bytes(path),) for path in paths))


def begin_extraction(index: Index) -> int:
    return index.connection.execute("INSERT INTO extractions (dependencies, signature) VALUES ('', '')").lastrowid or 0


def add_part(index: Index, extraction: int, position: int, part: Part, text_id: int) -> None:
    index.connection.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (extraction, position, text_id, encode(part)))


def finish_extraction(index: Index, extraction: int, key: str | None, dependencies: str, signature: str) -> None:
    query = "UPDATE extractions SET key = ?, dependencies = ?, signature = ? WHERE id = ?"
    index.connection.execute(query, (key, dependencies, signature, extraction))


def last_extraction(index: Index) -> int:
    return int(index.connection.execute("SELECT coalesce(max(id), 0) FROM extractions").fetchone()[0])


def extractions_of(index: Index, key: str, after: int) -> list[tuple[int, str, str]]:
    """Return the id, dependencies and signature of each extraction of some bytes, the latest first."""
    query = "SELECT id, dependencies, signature FROM extractions WHERE key = ? AND id > ? ORDER BY id DESC"
    try:
        return index.connection.execute(query, (key, after)).fetchall()
    except sqlite3.DatabaseError:  # a worker asks, and damage to the index is no fault of its file
        return []


def parts_of(index: Index, extractions: list[int]) -> Iterator[tuple[int, StoredPart]]:
    """Yield the parts of each extraction, each with that extraction's position in the list."""
    query = """
        SELECT wanted.key, record, text, coalesce(text_hash, ''), coalesce(words, 0), coalesce(language, ''),
            coalesce(extractions.key, '')
        FROM json_each(?) AS wanted CROSS JOIN parts ON extraction = wanted.value LEFT JOIN texts ON texts.id = text
        LEFT JOIN extractions ON extractions.id = extraction
    """
    without_parts = {position for position, extraction in enumerate(extractions) if extraction}
    for position, stored, *text in index.connection.execute(query, (json.dumps(extractions),)):
        part = StoredPart(decode(stored, Part), *text)
        if part.text_id and not part.text_hash:
            raise DamagedIndexError
        without_parts.discard(position)
        yield position, part
    if without_parts:  # every extraction has at least one
        raise DamagedIndexError
