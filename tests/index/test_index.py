import sqlite3
from contextlib import closing

import pytest

from dedup.errors import DedupError, IndexBusyError, UsageError
from dedup.index import migrations, open_index, records, scan_lock
from dedup.model.documents import Document


@pytest.fixture
def state(tmp_path):
    with open_index(tmp_path / "state", create=True) as index:
        records.put(index, "topic", "key", "kept")
    return tmp_path / "state"


def version(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_a_migration_keeps_the_data_and_a_backup(state, monkeypatch):
    current = len(migrations.STEPS)
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, "ALTER TABLE records ADD COLUMN added"])
    with open_index(state) as index:
        assert index.connection.execute("SELECT added FROM records").fetchall() == [(None,)]
        assert records.get(index, "topic", "key", str) == "kept"
    assert [version(state / name) for name in ("index.sqlite", f"index-format-{current}.sqlite")] == [
        current + 1,
        current,
    ]


def test_a_failed_migration_changes_nothing(state, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "STEPS", [*migrations.STEPS, "DELETE FROM records; SELECT * FROM missing"])
        with pytest.raises(DedupError, match="missing"), open_index(state):
            pass
    with open_index(state) as index:
        assert records.get(index, "topic", "key", str) == "kept"


def test_a_newer_format_is_refused(state):
    with closing(sqlite3.connect(state / "index.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(DedupError, match=r"format 99.*Upgrade"), open_index(state):
        pass


def test_a_damaged_or_missing_index_is_named(state):
    (state / "index.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(DedupError, match="Run `dedup scan`, which repairs"), open_index(state):
        pass
    with pytest.raises(UsageError, match="dedup scan"), open_index(state / "elsewhere"):
        pass


def test_an_inner_transaction_fails_alone(state):
    with open_index(state) as index:
        with index.transaction():
            records.put(index, "topic", "outer", "")
            with pytest.raises(ZeroDivisionError), index.transaction():
                records.put(index, "topic", "inner", "")
                raise ZeroDivisionError
        assert list(records.every(index, "topic", str)) == ["key", "outer"]


def test_names_that_are_not_utf8_come_back_whole(state):
    document = Document("txt", name="/share/caf\udce9.txt", source="/share")
    with open_index(state) as index:
        records.put(index, "names", document.name, document)
        assert records.every(index, "names", Document) == {document.name: document}


def test_one_scan_at_a_time(state):
    with scan_lock(state), pytest.raises(IndexBusyError), scan_lock(state):
        pass
    with scan_lock(state):
        pass
