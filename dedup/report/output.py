"""Writing a report's files, so that a failure leaves the last one as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dedup.errors import DedupError
from dedup.files import atomic_write, printable
from dedup.rights import OWNER_ONLY


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an OSError into a DedupError that names the path and a remedy."""
    try:
        yield
    except OSError as error:
        raise DedupError(
            f"Could not write {printable(str(path))}: {error.strerror or error}. Check that there is free space, also "
            "for temporary files, that this account may write there, and that no program has the file open."
        ) from error


@contextmanager
def output_file(path: Path, mode: int = OWNER_ONLY) -> Iterator[Path]:
    with writing(path), atomic_write(path, mode) as temporary:
        yield temporary
