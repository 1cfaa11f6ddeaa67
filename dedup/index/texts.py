"""Texts and their features, stored once however many documents hold them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from dedup.errors import DedupError
from dedup.index.connection import Index
from dedup.model.features import StoredText
from dedup.text.packing import unpack


class TextGoneError(DedupError):
    def __init__(self) -> None:
        super().__init__("A later scan found this document changed or gone, and its text was purged. Scan again.")


def store(index: Index, text: StoredText) -> int:
    execute, features = index.connection.execute, text.features
    if known := execute("SELECT id FROM texts WHERE digest = ?", (text.digest,)).fetchone():
        return int(known[0])
    row = (text.digest, features.text_hash, features.terms.words, features.language)
    body = execute("INSERT INTO texts (digest, text_hash, words, language) VALUES (?, ?, ?, ?)", row).lastrowid
    execute("INSERT INTO bodies VALUES (?, ?)", (body, text.packed))
    execute("INSERT INTO filters VALUES (?, ?)", (body, features.bloom))
    execute("INSERT INTO features VALUES (?, ?, ?, ?, ?)", (body, *features.arrays))
    return body or 0


def packed_text(index: Index, body: int) -> bytes:
    row = index.connection.execute("SELECT packed FROM bodies WHERE text = ?", (body,)).fetchone()
    if row is None:
        raise TextGoneError
    return row[0]


def text_of(index: Index, body: int) -> str:
    """Empty for a document without text."""
    return unpack(packed_text(index, body)) if body else ""


def features(index: Index, bodies: list[int]) -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    """Term hashes, term counts, fingerprints and sketch of each text, in the order asked for."""
    return index.connection.execute(
        "SELECT terms, counts, passages, sketch FROM json_each(?) CROSS JOIN features ON text = value",
        (json.dumps(bodies),),
    )


def filters(index: Index, bodies: list[int]) -> Iterator[tuple[int, bytes]]:
    """Each text's Bloom filter, with its position in `bodies`."""
    query = "SELECT key, bloom FROM json_each(?) CROSS JOIN filters ON text = value"
    return index.connection.execute(query, (json.dumps(bodies),))


def hold(index: Index, holder: str, bodies: Iterable[int]) -> None:
    """Keep texts that no file gives, such as a web page's, until the holder names others."""
    with index.transaction():
        index.connection.execute("DELETE FROM holds WHERE holder = ?", (holder,))
        index.connection.executemany("INSERT INTO holds VALUES (?, ?)", [(holder, body) for body in set(bodies)])


def purge(index: Index) -> set[int]:
    """Erase the readings that no file has and the texts that nothing holds, with all that was derived from them."""
    execute = index.connection.execute
    with index.transaction():
        unused = "SELECT id FROM readings WHERE id NOT IN (SELECT reading FROM files)"
        readings = json.dumps([reading for (reading,) in execute(unused)])
        execute("DELETE FROM parts WHERE reading IN (SELECT value FROM json_each(?))", (readings,))
        execute("DELETE FROM readings WHERE id IN (SELECT value FROM json_each(?))", (readings,))
        unheld = "SELECT id FROM texts WHERE id NOT IN (SELECT text FROM parts) AND id NOT IN (SELECT text FROM holds)"
        gone = [body for (body,) in execute(unheld)]
        if gone:
            places = [("texts", "id"), ("bodies", "text"), ("filters", "text"), ("features", "text")]
            for table, column in [*places, ("derived", "a"), ("derived", "b")]:
                execute(f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", (json.dumps(gone),))
    return set(gone)
