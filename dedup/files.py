"""Naming, reading and safely writing files."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

from dedup.model.documents import MEMBER_SEPARATOR, is_url

_DEFAULT_PORT = re.compile(r"^(?:(http://[^/]*):80|(https://[^/]*):443)(?=/|$)")


def within(name: str, places: Iterable[str]) -> bool:
    """Is this document, folder or URL one of the places, or inside one?

    Letter case counts only where it must. It does not in URLs, since many servers ignore it.
    """
    plain, boundaries = (_plain_url, "/?;#") if is_url(name) else (os.path.normcase, "/" + os.sep)
    name = plain(name)
    for place in places:
        place = plain(place).rstrip("/" + os.sep)
        if name.startswith(place):
            rest = name[len(place) :]
            if not rest or rest[0] in boundaries or rest.startswith(plain(MEMBER_SEPARATOR)):
                return True
    return False


def _plain_url(url: str) -> str:
    return _DEFAULT_PORT.sub(r"\1\2", unquote(url).lower())


def printable(name: str) -> str:
    """Spell out the bytes of a file name that are not valid UTF-8, as in `caf\\xe9.txt`."""
    if name.isascii():
        return name
    try:
        return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:  # Windows allows half of a surrogate pair in a name
        return name.encode("utf-8", "backslashreplace").decode()


def private_folder(folder: Path) -> Path:
    """Make a folder that only its owner can enter. On Windows, Python 3.11.10 and later set the ACL for that mode."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def written_whole(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """Give a temporary file beside the target, which replaces the target only once it is complete and on disk."""
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=".dedup-", suffix=".part")
    os.close(handle)
    temporary = Path(name)
    try:
        yield temporary
        with temporary.open("rb+" if os.name == "nt" else "rb") as file:  # only Windows needs to write for this
            os.fsync(file.fileno())
        with suppress(PermissionError):  # some shares have no modes; `rights.py` decides what may be written there
            temporary.chmod(mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
