"""Folders as a `Source`."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from urllib.parse import quote

from dedup.errors import missing_source
from dedup.index import Index, files, has_index
from dedup.settings import Settings
from dedup.sources.drive.disk import open_entry, restat
from dedup.sources.drive.walk import walk
from dedup.sources.names import escaped_url, is_url, percent_escape, within
from dedup.sources.protocol import Listing

__all__ = ["check", "forget", "link", "list_entries", "open_entry", "restat"]

# Letters beyond ASCII stay as they are, as Excel does not read their escapes in a file link as UTF-8.
_UNSAFE_IN_PATH = re.compile('[\x00-\x1f"#%<>?\\[\\]^`{}\x7f\ufffe\uffff\ud800-\udfff]')


def check(roots: Sequence[str], settings: Settings) -> None:
    if not has_index(Path(settings.state)):  # with one, a missing source may be a share that is down
        for root in filterfalse(os.path.exists, roots):
            raise missing_source(root)


def list_entries(roots: Sequence[str], settings: Settings, skip: Sequence[str] = ()) -> Listing:
    listing = walk(roots, settings.include, settings.exclude, skip)
    weak = sum(not (entry.changed_ns or entry.file_id or entry.cloud_only) for entry in listing.entries)
    notice = (
        f"{weak:,} files are on a share that gives no change time or file id. An edit that keeps both size and "
        "date is noticed there only by a scan with --full."
    )
    return listing._replace(notices=[notice]) if weak else listing


def link(name: str, links: Mapping[str, str]) -> str:
    if links and (mount := max((mount for mount in links if within(name, (mount,))), key=len, default="")):
        base, rest = links[mount].rstrip("/\\"), name[len(mount.rstrip("/" + os.sep)) :]
        if is_url(base):
            return escaped_url(base) + quote(os.fsencode(rest.replace(os.sep, "/")))
        name = base + rest
    path = _UNSAFE_IN_PATH.sub(percent_escape, name).replace(" ", "%20")  # spaces are common, and need no callback
    if path.startswith("/") and not path.startswith("//"):
        return "file://" + path.replace("\\", "%5C")
    return "file:///" + path.replace("/", "\\")  # as Excel itself writes links to shares and drives


def forget(index: Index, places: Sequence[str]) -> None:
    files.forget(index, filterfalse(os.path.exists, files.known_under(index, places)))
