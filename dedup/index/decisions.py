"""The audit trail. Entries are added, and never changed or removed."""

from msgspec.structs import replace

from dedup.errors import DamagedIndexError
from dedup.index.codec import decode, encode
from dedup.index.connection import Index
from dedup.index.damage import last_number
from dedup.model.decisions import Decision


def trail(index: Index, after: int = 0) -> list[Decision]:
    query = "SELECT number, record FROM decisions WHERE number > ? ORDER BY number"
    with index.transaction(writing=False):
        rows, last = index.connection.execute(query, (after,)).fetchall(), last_number(index.connection, "decisions")
    if [number for number, _ in rows] != list(range(after + 1, after + 1 + len(rows))) or after + len(rows) < last:
        raise DamagedIndexError  # a missing entry could be the one that withdrew a move
    return [replace(decode(record, Decision), number=number) for number, record in rows]


def add(index: Index, decision: Decision, number: int | None = None) -> Decision:
    """Append an entry, and return it with its number. Pass `number` only to fill the place of a lost entry."""
    row = (number, decision.copy.id, decision.keeper.id, encode(decision))
    cursor = index.connection.execute("INSERT INTO decisions (number, copy, keeper, record) VALUES (?, ?, ?, ?)", row)
    return replace(decision, number=cursor.lastrowid)
