"""The audit trail. Entries are added, and never changed or removed."""

from __future__ import annotations

from msgspec.structs import replace

from dedup.index.codec import decode, encode
from dedup.index.connection import Index
from dedup.model.decisions import Decision


def trail(index: Index, after: int = 0) -> list[Decision]:
    rows = index.connection.execute("SELECT number, record FROM decisions WHERE number > ? ORDER BY number", (after,))
    return [replace(decode(record, Decision), number=number) for number, record in rows]


def add(index: Index, decision: Decision) -> Decision:
    row = (decision.copy.id, decision.keeper.id, encode(decision))
    cursor = index.connection.execute("INSERT INTO decisions (copy, keeper, record) VALUES (?, ?, ?)", row)
    return replace(decision, number=cursor.lastrowid)
