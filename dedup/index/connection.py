"""Opening the index, transactions, and the lock that keeps two scans apart."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from dedup.errors import DamagedIndexError, DedupError, IndexBusyError, UsageError
from dedup.files import make_private_folder
from dedup.index import damage
from dedup.index.migrations import PAGE_BYTES, WAIT_SECONDS, migrate
from dedup.rights import OWNER_ONLY

INDEX_FILE = "index.sqlite"
SPARE_FILE = "index-decisions.sqlite"
_REMEDY = "Check that its disk is local, writable and not full; the next scan resumes from the work already done."


class Index:
    """One connection, for one thread. Readers never wait for a scan."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.connection = connection
        self.path = path

    @property
    def identity(self) -> str:
        """Return the id that tells this index from others, in which its document ids mean nothing."""
        return str(self.connection.execute("SELECT identity FROM about").fetchone()[0])

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[None]:
        """Run a block in a transaction, which may nest. Without `writing`, it is a snapshot that blocks nobody."""
        nested = self.connection.in_transaction
        self.connection.execute("SAVEPOINT inner" if nested else "BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            yield
            self.connection.execute("RELEASE inner" if nested else "COMMIT")
        except BaseException:
            if self.connection.in_transaction:  # on a full disk, SQLite has already rolled back
                self.connection.execute("ROLLBACK TO inner" if nested else "ROLLBACK")
                if nested:
                    self.connection.execute("RELEASE inner")
            raise


def has_index(state: Path) -> bool:
    return (state / INDEX_FILE).is_file()


@contextmanager
def open_index(state: Path, create: bool = False) -> Iterator[Index]:
    path = state / INDEX_FILE
    if (state / SPARE_FILE).exists() and not (has_index(state) and path.stat().st_size):
        raise DamagedIndexError  # starting afresh would write over the last copy of the decisions
    if not has_index(state):
        if not create:
            raise UsageError(f"There is no index in {state}. Run `dedup scan` first, or name its folder with --state.")
        make_private_folder(state)
        path.touch(mode=OWNER_ONLY)
    elif path.stat().st_mode & 0o077:  # a copy that was put back from a backup
        with suppress(OSError):
            path.chmod(OWNER_ONLY)
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
            connection.execute("PRAGMA cache_size = -40000")  # kB: the indexes by hash are written all over
            connection.execute("PRAGMA wal_autocheckpoint = 8000")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA secure_delete = ON")  # purged text must not linger in free pages
            migrate(connection, path)
            yield Index(connection, path)
    except DamagedIndexError:
        damage.mark(state)
        raise
    except (DedupError, OSError):
        raise
    except Exception as error:
        if not damage.has_external_cause(error) and damage.is_damaged(path):  # a wrong byte can cause any error
            damage.mark(state)
            raise DamagedIndexError from error
        if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise DedupError(f"The index {path} cannot be used: {error}. {_REMEDY}") from error
        raise


def check_index(state: Path, thoroughly: bool) -> None:
    """Raise DamagedIndexError if a command has met damage or, `thoroughly`, if any row shows some."""
    if has_index(state) and damage.is_marked(state):
        raise DamagedIndexError
    if has_index(state) and thoroughly:
        with open_index(state) as index:
            if damage.is_damaged(index.path):
                raise DamagedIndexError


@cache
def read_only_index(path: Path) -> Index:
    """Return a worker's own read-only connection, which lasts as long as the worker."""
    connection = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
    connection.execute("PRAGMA query_only = ON")
    return Index(connection, path)


@contextmanager
def scan_lock(state: Path) -> Iterator[None]:
    """Keep out other scans, applies and undos. SQLite's lock works on every system, and ends with the process."""
    path = make_private_folder(state) / "scan.lock"
    if not path.exists():  # closing any handle on the file would drop a lock that this process holds
        path.touch(mode=OWNER_ONLY)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise DedupError(f"{path} cannot be locked: {error}. {_REMEDY}") from error
            raise IndexBusyError(
                f"Another scan, apply or undo is using the index in {state}. Let it finish first."
            ) from None
        yield
