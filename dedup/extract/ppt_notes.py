"""The text boxes on a PPT file's notes pages. office_oxide gives only the placeholder for notes.

The numbers are those of Microsoft's [MS-PPT].
"""

import struct
from collections.abc import Iterator
from itertools import islice

from dedup.extract import office_art

_NOTES, _NOTES_SLIDE, _PLACEHOLDER, _DIRECTORY, _SHAPE = 1008, 1009, 3011, 6002, 0xF004
_CODECS = {4000: "utf-16-le", 4008: "latin-1"}  # by the type of a text's record
_MASTER = 1 << 31


def text_boxes_in_notes(stream: bytes) -> Iterator[str]:
    for page in _notes_pages(stream):
        is_placeholder = False
        for kind, _, body in office_art.records(page):
            if kind == _NOTES_SLIDE and not 0 < int.from_bytes(body[:4], "little") < _MASTER:
                break
            if kind in (_SHAPE, _PLACEHOLDER):
                is_placeholder = kind == _PLACEHOLDER
            elif kind in _CODECS and not is_placeholder:
                yield body.decode(_CODECS[kind], "replace")


def _notes_pages(stream: bytes) -> list[bytes]:
    """Return the newest form of each page. A fast save appends the pages that changed, and a directory of them."""
    pages, newest, at = dict[int, bytes](), dict[int, int](), 0
    while at + 8 <= len(stream):
        kind, size = struct.unpack_from("<HI", stream, at + 2)
        body = stream[at + 8 : at + 8 + size]
        if kind == _NOTES:
            pages[at] = body
        elif kind == _DIRECTORY:
            numbers = iter(struct.unpack_from(f"<{len(body) // 4}I", body))
            for head in numbers:  # how many offsets follow, and the id of the first
                length, first = divmod(head, 1 << 20)
                newest.update(enumerate(islice(numbers, length), first))
        at += 8 + size
    return [pages[offset] for offset in newest.values() if offset in pages]
