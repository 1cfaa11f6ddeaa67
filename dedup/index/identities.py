"""Where each document was last seen. Decisions name documents by these ids."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from dedup.index.codec import name_bytes, name_text
from dedup.index.connection import Index
from dedup.index.damage import last_number
from dedup.model.documents import Document

_COLUMNS = "id, name, page, file_id, digest, modified, changed_ns, guesses, gone"


class StoredIdentity(Struct, gc=False):
    id: int
    name: str
    page: bytes  # wiki, space and id; empty for other documents
    file_id: str
    digest: str
    modified: float | None
    changed_ns: int = 0  # its file's change time
    guesses: int = 0  # how often a scan could only guess that a file was this document
    gone: int = 0


def identity_of(document: Document, changed_ns: int) -> StoredIdentity:
    page = document.page
    known_as = name_bytes("\0".join((page.wiki, page.space, page.id))) if page else b""
    return StoredIdentity(0, document.name, known_as, document.file_id, document.digest, document.modified, changed_ns)


def every(index: Index) -> list[StoredIdentity]:
    rows = index.connection.execute(f"SELECT {_COLUMNS} FROM identities")
    return [StoredIdentity(id, name_text(name), *rest) for id, name, *rest in rows]


def get(index: Index, id: int) -> StoredIdentity | None:
    row = index.connection.execute(f"SELECT {_COLUMNS} FROM identities WHERE id = ?", (id,)).fetchone()
    return StoredIdentity(row[0], name_text(row[1]), *row[2:]) if row else None


def last_id(index: Index) -> int:
    return last_number(index.connection, "identities")


def put(index: Index, identities: Iterable[StoredIdentity]) -> None:
    """Store identities, and delete those that are gone unless a decision names them."""
    rows = ((it.id, name_bytes(it.name), *astuple(it)[2:]) for it in identities)
    with index.transaction():
        index.connection.executemany(f"REPLACE INTO identities ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        index.connection.execute(
            "DELETE FROM identities WHERE gone "
            "AND id NOT IN (SELECT copy FROM decisions UNION SELECT keeper FROM decisions)"
        )


def set_gone(index: Index, ids: Iterable[int], gone: bool) -> None:
    with index.transaction():
        index.connection.executemany("UPDATE identities SET gone = ? WHERE id = ?", [(gone, id) for id in ids])
