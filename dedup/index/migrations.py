"""The index's format. A released step is never edited: a change is a new step at the end.

A step passes over a damaged record, and leaves it to the repair.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from dedup.errors import DamagedIndexError, DedupError
from dedup.index.codec import (
    DAMAGE_ERRORS,
    checksum,
    decode,
    decode_packed,
    deserialised,
    encode,
    encode_packed,
    name_bytes,
    sealed,
)
from dedup.rights import OWNER_ONLY

PAGE_BYTES = 8192
WAIT_SECONDS = 120  # for another writer; each of ours commits within seconds
_HIGHEST_FORMAT = 100  # any other number is damage, not a newer dedup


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

SECOND_FORMAT = """
ALTER TABLE identities ADD COLUMN changed_ns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE identities ADD COLUMN guesses INTEGER NOT NULL DEFAULT 0;
UPDATE identities SET changed_ns = coalesce((SELECT changed_ns FROM files WHERE path = name), 0);

-- Format 1 took any lookalike under another name for the same file, so a move that was followed there is in doubt.
UPDATE identities SET guesses = 1 WHERE NOT gone AND page = x'' AND id IN (
    SELECT copy FROM decisions JOIN identities AS it ON it.id = copy
    WHERE number IN (SELECT max(number) FROM decisions GROUP BY copy) AND moves_another_name(record, it.name)
);

-- A Confluence export is read again, to learn whether it is a whole site's.
UPDATE readings SET signature = ''
WHERE id IN (SELECT reading FROM parts WHERE instr(record, CAST('confluence-xml' AS BLOB)));

-- Checksums: at the end of each stored value, and in a column for a text's features and facts.
UPDATE bodies SET packed = sealed(packed);
UPDATE filters SET bloom = sealed(bloom);
UPDATE derived SET value = sealed(value);
UPDATE parts SET record = sealed(record);
UPDATE scan_pieces SET value = sealed(value);
UPDATE decisions SET record = sealed(record);
UPDATE records SET value = sealed(value);
ALTER TABLE features ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0;
UPDATE features SET checksum = checksum(text_hash, words, language, terms, counts, passages, sketch)
FROM texts WHERE id = text
"""

THIRD_FORMAT = """
ALTER TABLE bodies RENAME TO packed_texts;
ALTER TABLE readings RENAME TO extractions;
ALTER TABLE extractions RENAME COLUMN concerns TO dependencies;
DROP INDEX readings_by_key;
CREATE INDEX extractions_by_key ON extractions (key);
ALTER TABLE parts RENAME COLUMN reading TO extraction;
ALTER TABLE files RENAME COLUMN reading TO extraction;
ALTER TABLE files RENAME COLUMN hint TO read_as;

-- An extraction depends on the formats of its documents too.
UPDATE extractions SET dependencies = trim(dependencies || ' ' || formats) FROM (
    SELECT extraction, replace(group_concat(DISTINCT format_of(record)), ',', ' ') AS formats FROM parts GROUP BY 1
) WHERE id = extraction AND formats IS NOT NULL;

-- Fields of stored records.
UPDATE parts SET record = renamed('part', record) WHERE instr(record, CAST('margins' AS BLOB));
UPDATE records SET value = renamed('visit', value) WHERE topic = 'web-visits';
UPDATE scan_pieces SET value = renamed(name, value) WHERE name != 'rows';
UPDATE scan_pieces SET name = 'corpus model' WHERE name = 'background';

-- Cached results were stored under the Python path of their function.
DELETE FROM derived WHERE topic = 'dedup.match.forms.figures';
UPDATE derived SET topic = CASE topic
    WHEN 'dedup.findings.differences.difference' THEN 'difference'
    WHEN 'dedup.text.overlap.overlap_of' THEN 'overlap'
    WHEN 'dedup.text.overlap.wording' THEN 'wording'
    WHEN 'dedup.text.trimming.own_counts' THEN 'own counts'
    WHEN 'dedup.match.minhash.shingles_of' THEN 'shingles'
    WHEN 'dedup.match.word2vec.opening_terms' THEN 'opening terms'
    WHEN 'dedup.stages.sentence_model.embedding' THEN 'embedding'
    ELSE topic
END
"""
# For the third step: by kind of record, the path to each renamed field, and its new name. "*" is each item of a list.
_RENAMED_FIELDS = {
    "part": {"traits.margins": "headers_footers"},
    "visit": {"documents.*.traits.margins": "headers_footers", "documents.*.body": "text_id"},
    "documents": {"*.traits.margins": "headers_footers", "*.body": "text_id"},
    "findings": {"merits": "ranks"},
    "background": {"bodies": "text_ids"},
}

STEPS = [FIRST_FORMAT, SECOND_FORMAT, THIRD_FORMAT]


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Back up the index and bring it to the latest format. Each step commits together with its version number."""
    version = version_of(connection)
    if not 0 <= version <= _HIGHEST_FORMAT:
        raise DamagedIndexError
    if version > len(STEPS):
        raise DedupError(
            f"The index {path} has format {version}, and this dedup reads up to format {len(STEPS)}. Upgrade dedup."
        )
    if 0 < version < len(STEPS):
        backup = path.with_name(f"{path.stem}-format-{version}{path.suffix}")
        backup.touch(mode=OWNER_ONLY)
        with closing(sqlite3.connect(backup)) as copy:
            connection.backup(copy)
    apply_steps(connection)


def empty_index(path: Path | str, version: int) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
    apply_steps(connection, version)
    return connection


def apply_steps(connection: sqlite3.Connection, last: int | None = None) -> None:
    connection.create_function("sealed", 1, sealed, deterministic=True)
    connection.create_function("checksum", -1, checksum, deterministic=True)
    connection.create_function("moves_another_name", 2, _moves_another_name, deterministic=True)
    connection.create_function("format_of", 1, _format_of, deterministic=True)
    connection.create_function("renamed", 2, _renamed, deterministic=True)
    version = version_of(connection)
    for number, step in enumerate(STEPS[version:last], version + 1):
        try:
            connection.executescript(f"BEGIN IMMEDIATE; {step}; PRAGMA user_version = {number}; COMMIT;")
        except sqlite3.Error:
            connection.rollback()
            if version_of(connection) < number:  # otherwise another process has just taken this step
                raise


def _moves_another_name(record: bytes, name: bytes) -> bool:
    """For the second step: does this entry wait to move a file that had another name?"""
    try:
        entry: dict[str, Any] = deserialised(record, dict[str, Any])
        is_waiting = entry.get("choice") in ("Archive", "Mark as draft") and entry.get("progress") != "done"
        return is_waiting and name_bytes(entry["copy"]["name"]) != name
    except DAMAGE_ERRORS:
        return False


def _format_of(record: bytes) -> str | None:
    with suppress(*DAMAGE_ERRORS):
        return str(decode(record, dict[str, Any])["format"])
    return None


def _renamed(kind: str, stored: bytes) -> bytes:
    with suppress(*DAMAGE_ERRORS):
        is_packed = kind not in ("part", "visit")
        record: Any = decode_packed(stored, Any) if is_packed else decode(stored, Any)
        for path, name in _RENAMED_FIELDS[kind].items():
            _rename_field(record, path.split("."), name)
        return encode_packed(record) if is_packed else encode(record)
    return stored


def _rename_field(record: Any, path: list[str], name: str) -> None:
    if path[0] == "*":
        for item in record:
            _rename_field(item, path[1:], name)
    elif record and path[0] in record and path[1:]:
        _rename_field(record[path[0]], path[1:], name)
    elif record and path[0] in record:
        record[name] = record.pop(path[0])


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
