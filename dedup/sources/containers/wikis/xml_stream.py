"""Reading XML of any size, one record at a time."""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from dedup.errors import UnreadableError
from dedup.model.documents import Status
from dedup.settings import MEGABYTE

Element = Any  # lxml's, which has no type information
Chunks = Callable[[], Iterator[bytes]]  # gives the whole file, each time it is called

_CHUNK = 256_000
_LARGEST_RECORD = 200 * MEGABYTE  # wikis refuse pages of a tenth of this
# Wikis export whatever was pasted into a page, including characters that XML forbids.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_BLANKED = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));", re.IGNORECASE)


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    return iter(partial(stream.read, _CHUNK), b"")


def encoding_of(head: bytes) -> str:
    """Return a dump's encoding: UTF-8, unless Windows PowerShell redirected it into a file."""
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def records(chunks: Iterator[bytes], *tags: str) -> Iterator[Element]:
    """Yield the elements with these tags, each as it ends. An element is emptied when the next is asked for."""
    from lxml import etree

    from dedup.extract.xml import SAFE_OPTIONS

    parser = etree.XMLPullParser(tag=tags, encoding="utf-8", **SAFE_OPTIONS)
    pending = 0
    try:
        for chunk in _to_valid_utf8(chunks):
            if (pending := pending + len(chunk)) > _LARGEST_RECORD:
                raise UnreadableError(Status.TOO_LARGE, "One page has over 200 MB. Export the wiki without it.")
            parser.feed(chunk)
            for element in _finished_elements(parser):
                pending = 0
                yield element
        parser.close()
    except etree.XMLSyntaxError as error:
        # The parser also ends the elements that were still open. Those have nothing after them.
        yield from (element for element in _finished_elements(parser) if element.tail or element.getnext() is not None)
        detail = f"The export is damaged or cut off at line {error.lineno}, so pages may be missing. Export it again."
        raise UnreadableError(Status.CORRUPT, detail) from error
    yield from _finished_elements(parser)


def _finished_elements(parser: Any) -> Iterator[Element]:
    for _, element in parser.read_events():
        yield element
        element.clear(keep_tail=True)  # the parser may still be adding to the tail
        while (previous := element.getprevious()) is not None and previous.tag == element.tag:
            element.getparent().remove(previous)


def _to_valid_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    decoder, held = None, b""
    for chunk in chunks:
        decoder = decoder or codecs.getincrementaldecoder(encoding_of(chunk))("replace")
        text = decoder.decode(chunk).replace("\ufffe", "").replace("\uffff", "")
        data = _CONTROL_REFERENCE.sub(b" ", held + text.encode().translate(_BLANKED))
        cut = data.rfind(b"&", -8)  # a reference may go on in the next chunk
        data, held = (data, b"") if cut < 0 else (data[:cut], data[cut:])
        yield data
    yield held
