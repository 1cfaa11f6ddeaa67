"""Small records that other packages keep from one run to the next, by topic and key."""

from collections.abc import Iterable

from dedup.index.codec import T, decode, encode, name_bytes, name_text
from dedup.index.connection import Index


def get(index: Index, topic: str, key: str, shape: type[T]) -> T | None:
    query = "SELECT value FROM records WHERE topic = ? AND key = ?"
    row = index.connection.execute(query, (topic, name_bytes(key))).fetchone()
    return decode(row[0], shape) if row else None


def every(index: Index, topic: str, shape: type[T]) -> dict[str, T]:
    rows = index.connection.execute("SELECT key, value FROM records WHERE topic = ? ORDER BY key", (topic,))
    return {name_text(key): decode(value, shape) for key, value in rows}


def keys(index: Index, topic: str) -> list[str]:
    return [name_text(key) for (key,) in index.connection.execute("SELECT key FROM records WHERE topic = ?", (topic,))]


def put(index: Index, topic: str, key: str, value: object) -> None:
    index.connection.execute("REPLACE INTO records VALUES (?, ?, ?)", (topic, name_bytes(key), encode(value)))


def remove(index: Index, topic: str, keys: Iterable[str]) -> None:
    with index.transaction():
        rows = [(topic, name_bytes(key)) for key in keys]
        index.connection.executemany("DELETE FROM records WHERE topic = ? AND key = ?", rows)
