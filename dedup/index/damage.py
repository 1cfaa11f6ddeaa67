"""Finding the rows of an index that are not as they were written."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from dedup.index.codec import DAMAGE_ERRORS, checksum, decode, decode_packed, name_text, unsealed
from dedup.index.migrations import STEPS, WAIT_SECONDS, empty_index, version_of
from dedup.model.decisions import Decision
from dedup.model.documents import Part
from dedup.rights import OWNER_ONLY
from dedup.text.packing import unpack

Row = dict[str, Any]
_MARKER = "index.sqlite-damaged"
_CHECKS: dict[str, Callable[[Row], object]] = {
    "packed_texts": lambda row: unpack(unsealed(row["packed"])),
    "filters": lambda row: unsealed(row["bloom"]),
    "derived": lambda row: decode(row["value"], Any),
    "parts": lambda row: decode(row["record"], Part),
    "files": lambda row: (name_text(row["path"]), name_text(row["read_as"])),
    "identities": lambda row: name_text(row["name"]),
    "scans": lambda row: (name_text(row["sources"]), memoryview(row["texts"]).cast("q")),
    "scan_pieces": lambda row: decode_packed(row["value"], Any),
    "decisions": lambda row: decode(row["record"], Decision),
    "records": lambda row: (name_text(row["key"]), decode(row["value"], Any)),
}
_TYPES: dict[str, type] = {"INTEGER": int, "REAL": float, "TEXT": str, "BLOB": bytes}
_DAMAGED_TEXTS = """
    SELECT id FROM texts LEFT JOIN features ON features.text = id
    WHERE checksum IS NOT checksum(text_hash, words, language, terms, counts, passages, sketch)
    OR id NOT IN (SELECT text FROM packed_texts) OR id NOT IN (SELECT text FROM filters)
"""


def mark(state: Path) -> None:
    """Leave a marker for the next scan, which might not come across the damage by itself."""
    with suppress(OSError):
        (state / _MARKER).touch(mode=OWNER_ONLY)


def is_marked(state: Path) -> bool:
    return (state / _MARKER).exists()


def unmark(state: Path) -> None:
    (state / _MARKER).unlink(missing_ok=True)


def is_damaged(path: Path) -> bool:
    """Check the whole index. A failing disk or a busy index is no damage, and raises as usual."""
    try:
        with closing(tolerant_connection(path)) as connection:
            if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                return True
            version = version_of(connection)
            if version and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
                connection.execute("DELETE FROM about WHERE false")  # fails if the header forbids writing
            if not has_schema_of(connection, version):
                return True
            counters = connection.execute("SELECT name, seq FROM sqlite_sequence").fetchall() if version else []
            if not all(name in tables_of(connection) and isinstance(last, int) for name, last in counters):
                return True
            if version < len(STEPS):  # the checks below know only the latest format
                checks = ((type_check(connection, table), table) for table in tables_of(connection))
                return not all(all(map(check, connection.execute(f"SELECT * FROM {it}"))) for check, it in checks)
            has_bad_rows = any(any(damaged_rows(connection, table)) for table in tables_of(connection))
            (entries,) = connection.execute("SELECT count(*) FROM decisions").fetchone()
            return has_bad_rows or bool(damaged_texts(connection)) or entries != last_number(connection, "decisions")
    except sqlite3.DatabaseError as error:
        if has_external_cause(error):
            raise
        return True
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes
        return True


def has_external_cause(error: BaseException) -> bool:
    """Tell whether the disk, another process or a missing right is to blame, rather than damage."""
    outside = ("BUSY", "LOCKED", "FULL", "IOERR", "READONLY_", "CANTOPEN", "PERM", "NOMEM", "PROTOCOL")
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(outside)


def tolerant_connection(path: Path | str) -> sqlite3.Connection:
    """Connect so that text that is no longer UTF-8 comes as bytes, which then fail their column's type check."""
    connection = sqlite3.connect(path, isolation_level=None, timeout=WAIT_SECONDS)
    connection.text_factory = _text_or_bytes
    connection.create_function("checksum", -1, checksum, deterministic=True)
    return connection


def tables_of(connection: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'sqlite_sequence'"
    return [name for (name,) in connection.execute(query)]


def key_of(connection: sqlite3.Connection, table: str) -> list[str]:
    query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    return [name for (name,) in connection.execute(query, (table,))] or ["rowid"]


def type_check(connection: sqlite3.Connection, table: str) -> Callable[[tuple[Any, ...]], bool]:
    types = [_TYPES[kind] for (kind,) in connection.execute("SELECT type FROM pragma_table_info(?)", (table,))]
    return lambda values: all(it is None or isinstance(it, kind) for it, kind in zip(values, types, strict=True))


def damaged_rows(connection: sqlite3.Connection, table: str) -> Iterator[Row]:
    has_its_types, check = type_check(connection, table), _CHECKS.get(table, bool)
    cursor = connection.execute(f"SELECT * FROM {table}")
    columns = [column[0] for column in cursor.description]
    for values in cursor:
        row = dict(zip(columns, values, strict=True))
        try:
            is_sound = has_its_types(values)
            check(row)
        except DAMAGE_ERRORS:
            is_sound = False
        if not is_sound:
            yield row


def damaged_texts(connection: sqlite3.Connection) -> list[int]:
    return [text for (text,) in connection.execute(_DAMAGED_TEXTS)]


def missing_decisions(connection: sqlite3.Connection) -> list[int]:
    """Return the numbers of lost entries, which show as gaps in the numbering."""
    present = {number for (number,) in connection.execute("SELECT number FROM decisions")}
    return [number for number in range(1, last_number(connection, "decisions") + 1) if number not in present]


def last_number(connection: sqlite3.Connection, table: str) -> int:
    """Return the highest id that the table has ever given out."""
    row = connection.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
    (highest,) = connection.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()
    return max(int(row[0]), highest) if row and isinstance(row[0], int) else highest


def has_schema_of(connection: sqlite3.Connection, version: int) -> bool:
    with closing(empty_index(":memory:", version)) as model:
        return _schema(connection) == _schema(model)


def _schema(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    return set(connection.execute("SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_stat%'"))


def _text_or_bytes(data: bytes) -> str | bytes:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data
