"""Where each document was last seen. Decisions name documents by these ids."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from dedup.index.codec import name_bytes, name_text
from dedup.index.connection import Index

_COLUMNS = "id, name, page, file_id, digest, modified, gone"


class Identity(Struct, gc=False):
    id: int
    name: str
    page: bytes  # wiki, space and id; empty for other documents
    file_id: str
    digest: str
    modified: float | None
    gone: int = 0


def every(index: Index) -> list[Identity]:
    rows = index.connection.execute(f"SELECT {_COLUMNS} FROM identities")
    return [Identity(id, name_text(name), *rest) for id, name, *rest in rows]


def get(index: Index, id: int) -> Identity | None:
    row = index.connection.execute(f"SELECT {_COLUMNS} FROM identities WHERE id = ?", (id,)).fetchone()
    return Identity(row[0], name_text(row[1]), *row[2:]) if row else None


def last_id(index: Index) -> int:
    row = index.connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'identities'").fetchone()
    return int(row[0]) if row else 0


def put(index: Index, identities: Iterable[Identity]) -> None:
    """One that is gone is kept only while a decision names it."""
    rows = ((it.id, name_bytes(it.name), it.page, it.file_id, it.digest, it.modified, it.gone) for it in identities)
    with index.transaction():
        index.connection.executemany(f"REPLACE INTO identities ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        index.connection.execute(
            "DELETE FROM identities WHERE gone "
            "AND id NOT IN (SELECT copy FROM decisions UNION SELECT keeper FROM decisions)"
        )


def set_gone(index: Index, ids: Iterable[int], gone: bool) -> None:
    with index.transaction():
        index.connection.executemany("UPDATE identities SET gone = ? WHERE id = ?", [(gone, id) for id in ids])
