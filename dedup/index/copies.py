"""The files beside the index: a second copy of the decisions, and whole copies from a migration or a repair."""

import sqlite3
import time
from contextlib import closing

from dedup.files import atomic_write
from dedup.index import scans
from dedup.index.codec import encode
from dedup.index.connection import SPARE_FILE, Index
from dedup.text.dates import DAY

_KEPT_SECONDS = 30 * DAY
_IRREPLACEABLE = {
    "about": "",
    "decisions": "",
    "identities": "WHERE id IN (SELECT copy FROM decisions UNION SELECT keeper FROM decisions)",
    "sqlite_sequence": "",
}


def tidy_up(index: Index, erasing: bool) -> None:
    """After a scan, renew the spare copy and remove old whole ones. With `erasing`, no file keeps purged text."""
    _keep_spare(index)
    _remove_whole_copies(index, at_once=erasing)
    if erasing:  # the write-ahead log keeps old pages for as long as another process has the index open
        index.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _keep_spare(index: Index) -> None:
    """Copy what no scan could make again, for a repair to fall back on."""
    with atomic_write(index.path.with_name(SPARE_FILE)) as temporary, closing(sqlite3.connect(temporary)) as spare:
        spare.execute("PRAGMA journal_mode = OFF")
        with spare, index.transaction(writing=False):
            for table, condition in _IRREPLACEABLE.items():
                rows = index.connection.execute(f"SELECT * FROM {table} {condition}")
                columns = [column[0] for column in rows.description]
                spare.execute(f"CREATE TABLE spare_{table} ({', '.join(columns)})")
                spare.executemany(f"INSERT INTO spare_{table} VALUES ({', '.join('?' * len(columns))})", rows)
            # How each scan was made, as a scan without settings takes its restrictions from there.
            spare.execute("CREATE TABLE spare_scans (record)")
            heads = ((it.scope, scans.scan_of(index, it.scope)) for it in scans.every(index))
            spare.executemany("INSERT INTO spare_scans VALUES (?)", ([encode(head)] for head in heads))


def _remove_whole_copies(index: Index, at_once: bool) -> None:
    """Remove old copies of the whole index, which hold the texts of documents that have since been erased."""
    for pattern in ("index-format-*.sqlite", "index-damaged-*.sqlite"):
        for path in index.path.parent.glob(pattern):
            if at_once or time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()
