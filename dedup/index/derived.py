"""Results worked out from one or two texts, kept until either text is purged."""

from collections.abc import Iterable
from typing import NamedTuple

from dedup.index.codec import sealed, unsealed
from dedup.index.connection import Index


class Key(NamedTuple):
    a: int
    b: int = 0
    basis: bytes = b""  # a digest of all else that the result depends on


def lookup(index: Index, topic: str, key: Key) -> bytes | None:
    query = "SELECT value FROM derived WHERE topic = ? AND a = ? AND b = ? AND basis = ?"
    row = index.connection.execute(query, (topic, *key)).fetchone()
    return unsealed(row[0]) if row else None


def keep(index: Index, topic: str, results: Iterable[tuple[Key, bytes]]) -> None:
    with index.transaction():
        rows = ((topic, *key, sealed(value)) for key, value in results)
        index.connection.executemany("REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", rows)


def forget_all(index: Index) -> None:
    index.connection.execute("DELETE FROM derived")
