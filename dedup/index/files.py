"""Which reading each file last gave, and the documents in each reading."""

from __future__ import annotations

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
    reading: int
    settled: bool  # its size, times and id can be trusted to change when its content does
    concerns: str  # the optional settings that its reading depends on
    signature: str


class StoredPart(NamedTuple):
    part: Part
    body: int
    text_hash: str
    words: int
    language: str


def known_under(index: Index, roots: Iterable[str]) -> dict[str, KnownFile]:
    query = """
        SELECT path, size, modified_ns, changed_ns, file_id, hint, reading, settled, concerns, signature
        FROM files JOIN readings ON readings.id = reading WHERE path >= ? AND path < ?
    """
    known = {}
    for root in sorted(roots, key=len):  # a file belongs to the innermost root that holds it
        start = name_bytes(root)
        inside = root.rstrip("/\\") + "/", root.rstrip("/\\") + "\\"
        for raw, size, modified, changed, file_id, hint, *rest in index.connection.execute(
            query, (start, start + b"\xff")
        ):
            path = name_text(raw)
            if path.startswith(inside) or within(path, [root]):
                known[path] = KnownFile(Entry(path, root, size, modified, changed, file_id, name_text(hint)), *rest)
    return known


def record(index: Index, entry: Entry, reading: int, settled: bool) -> None:
    times = (max(min(time, 2**63 - 1), -(2**63)) for time in (entry.modified_ns, entry.changed_ns))
    row = (name_bytes(entry.path), entry.size, *times, entry.file_id, name_bytes(entry.hint), settled, reading)
    index.connection.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def forget(index: Index, paths: Iterable[str]) -> None:
    with index.transaction():
        index.connection.executemany("DELETE FROM files WHERE path = ?", ((name_bytes(path),) for path in paths))


def begin_reading(index: Index) -> int:
    return index.connection.execute("INSERT INTO readings (concerns, signature) VALUES ('', '')").lastrowid or 0


def add_part(index: Index, reading: int, position: int, part: Part, body: int) -> None:
    index.connection.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (reading, position, body, encode(part)))


def finish_reading(index: Index, reading: int, key: str | None, concerns: str, signature: str) -> None:
    query = "UPDATE readings SET key = ?, concerns = ?, signature = ? WHERE id = ?"
    index.connection.execute(query, (key, concerns, signature, reading))


def last_reading(index: Index) -> int:
    return int(index.connection.execute("SELECT coalesce(max(id), 0) FROM readings").fetchone()[0])


def readings_of(index: Index, key: str, after: int) -> list[tuple[int, str, str]]:
    """Id, concerns and signature of the readings of some bytes, the latest first."""
    query = "SELECT id, concerns, signature FROM readings WHERE key = ? AND id > ? ORDER BY id DESC"
    try:
        return index.connection.execute(query, (key, after)).fetchall()
    except sqlite3.DatabaseError:  # a worker asks, and damage to the index is no fault of its file
        return []


def parts_of(index: Index, readings: list[int]) -> Iterator[tuple[int, StoredPart]]:
    """The parts of each reading, beside its position in the list."""
    query = """
        SELECT wanted.key, record, text, coalesce(text_hash, ''), coalesce(words, 0), coalesce(language, '')
        FROM json_each(?) AS wanted CROSS JOIN parts ON reading = wanted.value LEFT JOIN texts ON texts.id = text
    """
    without_parts = {position for position, reading in enumerate(readings) if reading}
    for position, stored, *text in index.connection.execute(query, (json.dumps(readings),)):
        part = StoredPart(decode(stored, Part), *text)
        if part.body and not part.text_hash:
            raise DamagedIndexError
        without_parts.discard(position)
        yield position, part
    if without_parts:  # every reading has at least one
        raise DamagedIndexError
