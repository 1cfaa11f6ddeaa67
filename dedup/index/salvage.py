"""Rebuilding a damaged index from its sound rows. What is dropped, a scan reads or works out again."""

import json
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dedup.errors import DamagedIndexError
from dedup.index import damage, identities, scans
from dedup.index.codec import decode
from dedup.index.connection import INDEX_FILE, SPARE_FILE, Index
from dedup.index.identities import identity_of
from dedup.index.migrations import STEPS, apply_steps, empty_index, version_of
from dedup.model.decisions import Decision
from dedup.model.features import CorpusModel
from dedup.model.findings import Findings, Scan
from dedup.rights import OWNER_ONLY

_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)
_ID_GAP = 10_000_000  # more than a scan gives out, so that no id in an issued workbook comes to mean another document
_MOST_LOST_ENTRIES = 10_000  # an entry's number that is further off is itself damaged


class Losses(Struct):
    tables: set[str] = set()  # those that lost rows, or may have
    decisions: list[int] = []  # the numbers of entries that the spare copy lacks too
    kept_as: str = ""  # the damaged file, where it may hold decisions


@contextmanager
def rebuild(state: Path) -> Iterator[tuple[Index, Losses]]:
    """Yield a new index with all that is sound. It takes the damaged one's place when the block ends."""
    path, new_path, losses = state / INDEX_FILE, state / "index-rebuilt.sqlite", Losses()
    new_path.unlink(missing_ok=True)
    new_path.touch(mode=OWNER_ONLY)
    if not path.exists():
        path.touch(mode=OWNER_ONLY)
    try:
        with closing(damage.tolerant_connection(path)) as old:
            version = _begin_reading(old)
            with closing(empty_index(new_path, version)) as new:
                _copy_rows(old, new, losses)
                apply_steps(new)
                with (index := Index(new, new_path)).transaction():
                    _drop_damaged(new, losses)
                    _fill_from_spare(index, state / SPARE_FILE, losses)
                    _restore_identities(index)
                    yield index, losses
                if losses.decisions:
                    losses.kept_as = time.strftime("index-damaged-%Y-%m-%d_%H%M%S.sqlite")
                    shutil.copy(path, state / losses.kept_as)
                is_in_place = _try_overwrite(old, new)
        if not is_in_place:
            for ending in ("-wal", "-shm"):
                Path(f"{path}{ending}").unlink(missing_ok=True)
            new_path.replace(path)
    finally:
        new_path.unlink(missing_ok=True)
    damage.unmark(state)


def _begin_reading(old: sqlite3.Connection) -> int:
    """Lock the old index and return its format. The lock stops the app adding a decision that would be lost."""
    with _skipping_damage():
        old.execute("PRAGMA writable_schema = ON")  # passes over a table whose definition is damaged
        old.execute("BEGIN IMMEDIATE")
    with _skipping_damage():  # by its tables, as the number in its header may be what is damaged
        for version in range(len(STEPS), 0, -1):
            if damage.has_schema_of(old, version):
                return version
        if 0 < (version := version_of(old)) <= len(STEPS):
            return version
    return len(STEPS)


def _try_overwrite(old: sqlite3.Connection, new: sqlite3.Connection) -> bool:
    """Copy the new index over the old through SQLite, so a running app sees it. False if the header is damaged."""
    with _skipping_damage():
        old.rollback()
        new.backup(old)
        return True
    return False


@contextmanager
def _skipping_damage() -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        if damage.has_external_cause(error):
            raise


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection, losses: Losses) -> None:
    new.execute("BEGIN")
    new.execute("DELETE FROM about")
    for table in damage.tables_of(new):
        has_its_types, is_whole = damage.type_check(new, table), False
        columns = [name for (name,) in new.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})"
        for direction in ("ASC", "DESC"):  # up to the damage, from either end
            order = ", ".join(f"{column} {direction}" for column in damage.key_of(new, table))
            with _skipping_damage():
                for row in old.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY {order}"):
                    if not (has_its_types(row) and new.execute(insert, row).rowcount):
                        losses.tables.add(table)
                is_whole = direction == "ASC"
            if is_whole:
                break
            losses.tables.add(table)
    stray = "DELETE FROM decisions WHERE number NOT BETWEEN 1 AND (SELECT count(*) FROM decisions) + ?"
    if new.execute(stray, (_MOST_LOST_ENTRIES,)).rowcount:
        new.execute("DELETE FROM sqlite_sequence WHERE name = 'decisions'")
    given = {table: damage.last_number(new, table) + _ID_GAP for table in _numbered_tables(new) - {"decisions"}}
    with _skipping_damage():
        given |= dict(old.execute("SELECT name, seq FROM sqlite_sequence"))
    _raise_counters(new, given)
    new.execute("COMMIT")


def _numbered_tables(new: sqlite3.Connection) -> set[str]:
    return {name for (name,) in new.execute("SELECT name FROM sqlite_schema WHERE sql LIKE '%AUTOINCREMENT%'")}


def _raise_counters(new: sqlite3.Connection, given: dict[Any, Any]) -> None:
    """Raise the id counters to the plausible ones among those given, so that no id is ever used twice."""
    for table in _numbered_tables(new):
        highest, gap = damage.last_number(new, table), _MOST_LOST_ENTRIES if table == "decisions" else _ID_GAP * 100
        if isinstance(last := given.get(table), int) and highest < last <= highest + gap:
            new.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            new.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))


def _drop_damaged(new: sqlite3.Connection, losses: Losses) -> None:
    if "parts" in losses.tables:  # any file may be short of a document
        new.execute("DELETE FROM extractions")
    for table in damage.tables_of(new):
        key = damage.key_of(new, table)
        for row in list(damage.damaged_rows(new, table)):
            losses.tables.add(table)
            new.execute(f"DELETE FROM {table} WHERE {' AND '.join(f'{it} = ?' for it in key)}", [row[it] for it in key])
            if table == "parts":
                new.execute("DELETE FROM extractions WHERE id = ?", (row["extraction"],))
    damaged = json.dumps(damage.damaged_texts(new))
    new.execute("DELETE FROM texts WHERE id IN (SELECT value FROM json_each(?))", (damaged,))
    for table in ("packed_texts", "filters", "features"):
        new.execute(f"DELETE FROM {table} WHERE text NOT IN (SELECT id FROM texts)")
    for statement in (
        "DELETE FROM derived WHERE a NOT IN (SELECT id FROM texts) OR (b AND b NOT IN (SELECT id FROM texts))",
        "DELETE FROM extractions WHERE id IN "
        "(SELECT extraction FROM parts WHERE text AND text NOT IN (SELECT id FROM texts))",
        "DELETE FROM parts WHERE extraction NOT IN (SELECT id FROM extractions)",
        "DELETE FROM extractions WHERE id NOT IN (SELECT extraction FROM parts)",
        "DELETE FROM files WHERE extraction NOT IN (SELECT id FROM extractions)",
    ):
        new.execute(statement)
    whole = "SELECT sources FROM scan_pieces WHERE name IN ('documents', 'findings') GROUP BY 1 HAVING count(*) = 2"
    if new.execute(f"DELETE FROM scans WHERE sources NOT IN ({whole})").rowcount:
        losses.tables.add("scans")
    if new.execute("DELETE FROM scan_pieces WHERE sources NOT IN (SELECT sources FROM scans)").rowcount:
        losses.tables.add("scans")


def _fill_from_spare(index: Index, path: Path, losses: Losses) -> None:
    new = index.connection
    if path.exists():
        with closing(damage.tolerant_connection(path)) as spare, _skipping_damage():
            _take_spare_rows(index, spare)
    if not new.execute("SELECT 1 FROM about").fetchone():
        new.execute("INSERT INTO about VALUES (lower(hex(randomblob(8))))")
    losses.decisions = damage.missing_decisions(new)


def _restore_identities(index: Index) -> None:
    """Restore lost identities from the latest scan, which knows the ids of its documents too."""
    known = {identity.id for identity in identities.every(index)}
    for stored in scans.every(index)[:1]:
        lost = (it for it in scans.documents_of(index, stored.scope) if it.id not in known)
        identities.put(index, [replace(identity_of(it, 0), id=it.id, guesses=it.guesses) for it in lost])


def _take_spare_rows(index: Index, spare: sqlite3.Connection) -> None:
    new = index.connection
    ours = new.execute("SELECT identity FROM about").fetchone()
    theirs = spare.execute("SELECT * FROM spare_about").fetchone()
    if ours and ours != theirs:  # it was left by an earlier index
        return
    if not ours:
        new.execute("INSERT INTO about VALUES (?)", theirs)
    for row in spare.execute("SELECT * FROM spare_decisions"):
        with suppress(DamagedIndexError):
            decode(row[-1], Decision)
            new.execute("INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?)", row)
    rows = spare.execute("SELECT * FROM spare_identities")
    columns = [column[0] for column in rows.description]
    new.executemany(
        f"INSERT OR IGNORE INTO identities ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", rows
    )
    _raise_counters(new, dict(spare.execute("SELECT name, seq FROM spare_sqlite_sequence")))
    kept = {stored.scope for stored in scans.every(index)}
    for (record,) in spare.execute("SELECT record FROM spare_scans"):
        with suppress(DamagedIndexError):
            head: tuple[scans.Scope, Scan] = decode(record, tuple[scans.Scope, Scan])
            if head[0] not in kept:
                scans.save(index, head[0], Findings(replace(head[1], is_lost=True), [], []), CorpusModel())
