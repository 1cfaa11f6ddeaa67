"""The audit trail. Entries are added, and never changed or removed."""

from functools import cache, partial

from msgspec.structs import replace

from dedup.errors import DamagedIndexError
from dedup.index import records
from dedup.index.codec import decode, encode
from dedup.index.connection import Index
from dedup.index.damage import last_number
from dedup.model.decisions import Decision, Reviewed

_READINGS = "reviewed contents as read since"


def trail(index: Index, after: int = 0) -> list[Decision]:
    query = "SELECT number, record FROM decisions WHERE number > ? ORDER BY number"
    with index.transaction(writing=False):
        rows, last = index.connection.execute(query, (after,)).fetchall(), last_number(index.connection, "decisions")
    if [number for number, _ in rows] != list(range(after + 1, after + 1 + len(rows))) or after + len(rows) < last:
        raise DamagedIndexError  # a missing entry could be the one that withdrew a move
    entries: dict[int, Decision] = {number: decode(record, Decision) for number, record in rows}
    updated = cache(partial(_with_readings, index))
    return [replace(it, number=at, copy=updated(it.copy), keeper=updated(it.keeper)) for at, it in entries.items()]


def add(index: Index, decision: Decision, number: int | None = None) -> Decision:
    """Append an entry, and return it with its number. Pass `number` only to fill the place of a lost entry."""
    row = (number, decision.copy.id, decision.keeper.id, encode(decision))
    cursor = index.connection.execute("INSERT INTO decisions (number, copy, keeper, record) VALUES (?, ?, ?, ?)", row)
    copy, keeper = _with_readings(index, decision.copy), _with_readings(index, decision.keeper)
    return replace(decision, number=cursor.lastrowid, copy=copy, keeper=keeper)


def add_readings(index: Index, side: Reviewed, contents: set[str]) -> None:
    """Note further contents that a reviewed one has been read as. They are kept beside the trail."""
    records.put(index, _READINGS, _key(side), sorted(contents.union(_with_readings(index, side).read_since)))


def _with_readings(index: Index, side: Reviewed) -> Reviewed:
    contents = records.get(index, _READINGS, _key(side), tuple[str, ...])
    return replace(side, read_since=contents) if contents else side


def _key(side: Reviewed) -> str:
    return f"{side.content} {side.digest}"
