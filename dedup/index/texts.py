"""Texts and their features, stored once however many documents hold them."""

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
    """Store a text and return its id. With `renew`, one that is there already is written again under that id."""
    execute, features = index.connection.execute, text.features
    known = execute("SELECT id FROM texts WHERE digest = ?", (text.digest,)).fetchone()
    if known and not renew:
        return int(known[0])
    facts = features.text_hash, features.terms.words, features.language
    text_id = execute("REPLACE INTO texts VALUES (?, ?, ?, ?, ?)", (known and known[0], text.digest, *facts)).lastrowid
    execute("REPLACE INTO packed_texts VALUES (?, ?)", (text_id, sealed(text.packed)))
    execute("REPLACE INTO filters VALUES (?, ?)", (text_id, sealed(features.bloom)))
    row = (text_id, *features.arrays, checksum(*facts, *features.arrays))
    execute("REPLACE INTO features VALUES (?, ?, ?, ?, ?, ?)", row)
    return text_id or 0


def packed_text(index: Index, text_id: int) -> bytes:
    row = index.connection.execute("SELECT packed FROM packed_texts WHERE text = ?", (text_id,)).fetchone()
    if row is None:
        raise DamagedIndexError if exists(index, text_id) else TextGoneError
    return unsealed(row[0])


def exists(index: Index, text_id: int) -> bool:
    return index.connection.execute("SELECT 1 FROM texts WHERE id = ?", (text_id,)).fetchone() is not None


def text_of(index: Index, text_id: int) -> str:
    """Return a text, or an empty string for a document without one."""
    return unpack(packed_text(index, text_id)) if text_id else ""


def features(index: Index, text_ids: list[int]) -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    """Yield the term hashes, term counts, fingerprints and sketch of each text, in the order asked for."""
    query = """
        SELECT checksum, text_hash, words, language, terms, counts, passages, sketch
        FROM json_each(?) AS wanted LEFT JOIN features ON text = wanted.value LEFT JOIN texts ON texts.id = text
    """
    for row in index.connection.execute(query, (json.dumps(text_ids),)):
        if row[0] != checksum(*row[1:]):
            raise DamagedIndexError
        yield row[4:]


def verify(index: Index, text_ids: list[int]) -> None:
    """Verify the checksums of features that a scan does not load, as their word count says they are too short."""
    for _ in features(index, text_ids):
        pass


def filters(index: Index, text_ids: list[int]) -> Iterator[tuple[int, bytes]]:
    """Yield each text's position in `text_ids`, and its Bloom filter."""
    query = "SELECT key, bloom FROM json_each(?) CROSS JOIN filters ON text = value"
    return ((at, unsealed(bloom)) for at, bloom in index.connection.execute(query, (json.dumps(text_ids),)))


def hold(index: Index, holder: str, text_ids: Iterable[int]) -> None:
    """Keep texts that no file gives, such as a web page's, until the holder names others."""
    with index.transaction():
        index.connection.execute("DELETE FROM holds WHERE holder = ?", (holder,))
        rows = [(holder, text_id) for text_id in set(text_ids)]
        index.connection.executemany("INSERT INTO holds VALUES (?, ?)", rows)


def purge(index: Index) -> set[int]:
    """Erase the extractions that no file has and the texts that nothing holds, with all derived from them."""
    execute = index.connection.execute
    with index.transaction():
        unused = "SELECT id FROM extractions WHERE id NOT IN (SELECT extraction FROM files)"
        extractions = json.dumps([extraction for (extraction,) in execute(unused)])
        execute("DELETE FROM parts WHERE extraction IN (SELECT value FROM json_each(?))", (extractions,))
        execute("DELETE FROM extractions WHERE id IN (SELECT value FROM json_each(?))", (extractions,))
        unheld = "SELECT id FROM texts WHERE id NOT IN (SELECT text FROM parts) AND id NOT IN (SELECT text FROM holds)"
        gone = [text_id for (text_id,) in execute(unheld)]
        if gone:
            places = [("texts", "id"), ("packed_texts", "text"), ("filters", "text"), ("features", "text")]
            for table, column in [*places, ("derived", "a"), ("derived", "b")]:
                execute(f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", (json.dumps(gone),))
    return set(gone)
