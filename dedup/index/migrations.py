"""The index's format. A released step is never edited: a change is a new step at the end."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from dedup.errors import DedupError

FIRST_FORMAT = """
CREATE TABLE about (identity TEXT NOT NULL);
INSERT INTO about VALUES (lower(hex(randomblob(8))));

-- Text ids are never used twice, as scans and caches refer to them. What a scan reads in bulk has a table of its own.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE,
    text_hash TEXT NOT NULL, words INTEGER NOT NULL, language TEXT NOT NULL
);
CREATE TABLE bodies (text INTEGER PRIMARY KEY, packed BLOB NOT NULL);
CREATE TABLE filters (text INTEGER PRIMARY KEY, bloom BLOB NOT NULL);
CREATE TABLE features (
    text INTEGER PRIMARY KEY, terms BLOB NOT NULL, counts BLOB NOT NULL, passages BLOB NOT NULL, sketch BLOB NOT NULL
);
CREATE TABLE holds (holder TEXT NOT NULL, text INTEGER NOT NULL, PRIMARY KEY (holder, text)) WITHOUT ROWID;
CREATE TABLE derived (
    topic TEXT NOT NULL, a INTEGER NOT NULL, b INTEGER NOT NULL, basis BLOB NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (topic, a, b)
);

-- A reading is what some bytes gave. Its key is NULL while it is unfinished, or if it must not be used again.
CREATE TABLE readings (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT, concerns TEXT, signature TEXT);
CREATE INDEX readings_by_key ON readings (key);
CREATE TABLE parts (
    reading INTEGER NOT NULL, position INTEGER NOT NULL, text INTEGER NOT NULL, record BLOB NOT NULL,
    PRIMARY KEY (reading, position)
) WITHOUT ROWID;
CREATE TABLE files (
    path BLOB PRIMARY KEY, size INTEGER NOT NULL, modified_ns INTEGER NOT NULL, changed_ns INTEGER NOT NULL,
    file_id TEXT NOT NULL, hint BLOB NOT NULL, settled INTEGER NOT NULL, reading INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE identities (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name BLOB NOT NULL, page BLOB NOT NULL, file_id TEXT NOT NULL,
    digest TEXT NOT NULL, modified REAL, gone INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE scans (sources BLOB PRIMARY KEY, started REAL NOT NULL, texts BLOB NOT NULL);
CREATE TABLE scan_pieces (sources BLOB NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (sources, name));
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT, copy INTEGER NOT NULL, keeper INTEGER NOT NULL, record BLOB NOT NULL
);
CREATE TABLE records (topic TEXT NOT NULL, key BLOB NOT NULL, value BLOB NOT NULL, PRIMARY KEY (topic, key));
"""

STEPS = [FIRST_FORMAT]


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Each step commits together with its version number, after a backup of the index as it was."""
    version = _version(connection)
    if version > len(STEPS):
        raise DedupError(
            f"The index {path} has format {version}, and this dedup reads up to format {len(STEPS)}. Upgrade dedup."
        )
    if 0 < version < len(STEPS):
        backup = path.with_name(f"{path.stem}-format-{version}{path.suffix}")
        backup.touch(mode=0o600)
        with closing(sqlite3.connect(backup)) as copy:
            connection.backup(copy)
    for number, step in enumerate(STEPS[version:], version + 1):
        try:
            connection.executescript(f"BEGIN IMMEDIATE; {step}; PRAGMA user_version = {number}; COMMIT;")
        except sqlite3.Error:
            connection.rollback()
            if _version(connection) < number:  # otherwise another process has just taken this step
                raise


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
