"""Checks that files are as reviewed: made for the plan, just before each move, and before the move is final."""

import os
from collections.abc import Sequence

from dedup.actions.file_moves import digest_of, on_disk
from dedup.actions.plan import RefusedError, RequiredFile
from dedup.model.documents import Entry
from dedup.sources.drive.disk import real_path, restat

REVIEW_AGAIN = "Scan, and review it again."


class FileChecker:
    """A checker of digests that hashes each file once, for as long as its id, size and dates stay the same."""

    def __init__(self) -> None:
        self._hashed: dict[str, tuple[Entry, str]] = {}

    def digest(self, path: str) -> str:
        """Return a file's SHA-256, or an empty string if the file is gone."""
        try:
            now = restat(Entry(path, "", file_id="wanted"))
        except (FileNotFoundError, NotADirectoryError):
            return ""
        if path not in self._hashed or self._hashed[path][0] != now:
            self._hashed[path] = now, digest_of(path)
        return self._hashed[path][1]

    def check_move(self, path: str, digest: str, required_files: Sequence[RequiredFile]) -> None:
        if on_disk(path).is_symlink():
            raise RefusedError("It is a link, and moving it could break it. Remove the link by hand.")
        self._check("It", path, digest)
        self.check_required_files(required_files)
        if any(_is_one_file(path, required.path) for required in required_files):
            raise RefusedError("It and its keeper are one file under two names. Remove the link by hand.")

    def check_required_files(self, required_files: Sequence[RequiredFile]) -> None:
        for required in required_files:
            self._check("Its keeper", *required)

    def _check(self, subject: str, path: str, digest: str) -> None:
        try:
            found = self.digest(path)
        except OSError as error:
            raise RefusedError(f"{subject} cannot be read ({error.strerror}). Apply again when it can.") from error
        if not found:
            raise RefusedError(f"{subject} is no longer in its place. {REVIEW_AGAIN}")
        if found != digest:
            raise RefusedError(f"{subject} has changed since it was reviewed. {REVIEW_AGAIN}")


def _is_one_file(path: str, other: str) -> bool:
    """Tell whether two paths name one file. Ids count only for hard links, as some shares give all files one id."""
    one, two = on_disk(path).stat(), on_disk(other).stat()
    return real_path(path) == real_path(other) or (one.st_nlink > 1 and os.path.samestat(one, two))
