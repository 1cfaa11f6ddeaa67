"""Finding out whether a file system keeps a file private. Many mounted shares accept chmod and do nothing."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from dedup.errors import UsageError
from dedup.files import printable
from dedup.sources.names import within

OWNER_ONLY = 0o600
DECLARE_PRIVATE = "if only the right people can open that folder, name it under private in [folders]"


def make_owner_only(file: Path) -> bool:
    """Make an empty file owner-only, and tell whether that really happened.

    Two modes are tried, since a mount may show every file as owner-only whatever its server allows.
    """
    if sys.platform == "win32":  # rights come from the folder's ACL, which modes do not show
        return True
    try:
        for mode in (OWNER_ONLY | stat.S_IXUSR, OWNER_ONLY):
            file.chmod(mode)
            if stat.S_IMODE(file.stat().st_mode) != mode:
                return False
    except OSError:
        return False
    return True


def supports_owner_only(folder: Path) -> bool:
    """Tell whether files in this folder can be made owner-only, by trying it on an empty scratch file."""
    handle, name = tempfile.mkstemp(dir=folder, prefix=".dedup-", suffix=".part")
    try:
        os.close(handle)
        return make_owner_only(Path(name))
    finally:
        os.unlink(name)


def is_declared_private(path: str | Path, private: Iterable[str]) -> bool:
    """Tell whether a path is in a folder that the user has named as private."""
    return within(os.path.realpath(path), map(os.path.realpath, private))


def check_private(folder: Path, content: str, option: str, private: Iterable[str]) -> None:
    """Stop before `content` is written to a folder in which others could read it."""
    if not is_declared_private(folder, private) and not supports_owner_only(folder):
        raise UsageError(
            f"Files in {printable(str(folder))} cannot be made owner-only, so others could read {content}. "
            f"Name a folder on a local disk with {option} or, {DECLARE_PRIVATE}."
        )
