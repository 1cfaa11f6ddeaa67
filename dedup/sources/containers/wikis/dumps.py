"""Files that hold a whole wiki: recognising them, compressed or not, and reading them page by page."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from dedup.errors import UnreadableError
from dedup.model.documents import Part, Status
from dedup.sources.containers.unpacking import UnpackBudget, reporting_damage
from dedup.sources.containers.wikis import confluence_xml, mediawiki
from dedup.sources.containers.wikis.pages import dumped_part
from dedup.sources.containers.wikis.xml_stream import chunks_of, encoding_of

_FORMATS = {"mediawiki": "mediawiki", "hibernate-generic": "confluence-xml"}  # by root element
_READERS = {"mediawiki": mediawiki.pages, "confluence-xml": confluence_xml.pages}
_ROOT = re.compile(r"\s*+(?:<[?!][^>]*+>\s*+)*+<([\w-]+)")
_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
_SNIFFED_BYTES = 1024


def plain_format(head: bytes) -> str | None:
    """Return the format of an uncompressed dump, or None if the file is not one."""
    root = _ROOT.match(head[:_SNIFFED_BYTES].decode(encoding_of(head), "replace"))
    return _FORMATS.get(root[1]) if root else None


def dump_format(stream: IO[bytes], head: bytes) -> str | None:
    if head[:3] not in _OPENERS:
        return plain_format(head)
    try:
        with reporting_damage():
            return plain_format(_open_unpacked(stream, head).read(_SNIFFED_BYTES))
    except UnreadableError:
        return None


def may_be_dump(head: bytes) -> bool:
    """Guess from the first bytes alone. Any bzip2 file may be a dump: it shows nothing before its first block ends."""
    return head.startswith(b"BZh") or dump_format(io.BytesIO(head), head) is not None


def read_dump(stream: IO[bytes], head: bytes, format: str, budget: UnpackBudget) -> Iterator[tuple[Part, str]]:
    """Yield the current pages. Damage raises UnreadableError after the pages before it have been yielded."""
    unpacked, counted = _open_unpacked(stream, head), 0

    def chunks() -> Iterator[bytes]:
        nonlocal counted
        position = 0
        with reporting_damage():
            for chunk in chunks_of(unpacked):
                position += len(chunk)
                budget.take(max(0, position - counted))  # a second pass unpacks nothing new
                counted = max(counted, position)
                yield chunk

    empty = True
    try:
        for page in _READERS[format](chunks):
            empty = False
            yield dumped_part(page, format)
    except UnreadableError as error:
        raise UnreadableError(error.status, error.detail, format) from error
    if empty:
        raise UnreadableError(Status.NO_TEXT, "The export holds no current pages.", format)


def _open_unpacked(stream: IO[bytes], head: bytes) -> IO[bytes]:
    stream.seek(0)
    return _OPENERS[head[:3]](stream) if head[:3] in _OPENERS else stream
