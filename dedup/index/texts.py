"""Texts and their features, stored once however many documents hold them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from dedup.errors import DamagedIndexError, DedupError
from dedup.index.codec import checksum, sealed, unsealed
from dedup.index.connection import Index
from dedup.model.features import StoredText
from dedup.text.packing import unpack


class TextGoneError(DedupError):
    def __init__(self) -> None:
        super().__init__("A later scan found this document changed or gone, and its text was purged. Scan again.")


def store(index: Index, text: StoredText, renew: bool = False) -> int:
    """With `renew`, a text that is there already is written again under its number."""
    execute, features = index.connection.execute, text.features
    known = execute("SELECT id FROM texts WHERE digest = ?", (text.digest,)).fetchone()
    if known and not renew:
        return int(known[0])
    facts = features.text_hash, features.terms.words, features.language
    body = execute("REPLACE INTO texts VALUES (?, ?, ?, ?, ?)", (known and known[0], text.digest, *facts)).lastrowid
    execute("REPLACE INTO bodies VALUES (?, ?)", (body, sealed(text.packed)))
    execute("REPLACE INTO filters VALUES (?, ?)", (body, sealed(features.bloom)))
    row = (body, *features.arrays, checksum(*facts, *features.arrays))
    execute("REPLACE INTO features VALUES (?, ?, ?, ?, ?, ?)", row)
    return body or 0


def packed_text(index: Index, body: int) -> bytes:
    row = index.connection.execute("SELECT packed FROM bodies WHERE text = ?", (body,)).fetchone()
    if row is None:
        raise DamagedIndexError if exists(index, body) else TextGoneError
    return unsealed(row[0])


def exists(index: Index, body: int) -> bool:
    return index.connection.execute("SELECT 1 FROM texts WHERE id = ?", (body,)).fetchone() is not None


def text_of(index: Index, body: int) -> str:
    """Empty for a document without text."""
    return unpack(packed_text(index, body)) if body else ""


def features(index: Index, bodies: list[int]) -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    """Term hashes, term counts, fingerprints and sketch of each text, in the order asked for."""
    query = """
        SELECT checksum, text_hash, words, language, terms, counts, passages, sketch
        FROM json_each(?) AS wanted LEFT JOIN features ON text = wanted.value LEFT JOIN texts ON texts.id = text
    """
    for row in index.connection.execute(query, (json.dumps(bodies),)):
        if row[0] != checksum(*row[1:]):
            raise DamagedIndexError
        yield row[4:]


def verify(index: Index, bodies: list[int]) -> None:
    """For texts whose features a scan does not load, since their number of words says that they are too short."""
    for _ in features(index, bodies):
        pass


def filters(index: Index, bodies: list[int]) -> Iterator[tuple[int, bytes]]:
    """Each text's Bloom filter, with its position in `bodies`."""
    query = "SELECT key, bloom FROM json_each(?) CROSS JOIN filters ON text = value"
    return ((at, unsealed(bloom)) for at, bloom in index.connection.execute(query, (json.dumps(bodies),)))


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
