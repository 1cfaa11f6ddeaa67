"""The streams of a DOC file, and the tables that its header (`Fib`) points to."""

import struct
from enum import IntEnum
from itertools import accumulate, pairwise

from dedup.extract.content import needs_password
from dedup.extract.ole import Container

STREAMS = ("worddocument", "0table", "1table", "data")
_STORIES = ("body", "footnotes", "headers", "macros", "comments", "endnotes", "boxes", "boxes in headers")
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
_WORD_97 = 106  # the lowest version number after those of Word 95


class DocTable(IntEnum):
    STYLES = 1
    FOOTNOTE_MARKS = 2
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    FONTS = 15
    SETTINGS = 31
    PIECES = 33
    SHAPE_PLACES = 40
    DRAWINGS = 50
    LISTS = 73
    LIST_USES = 74


def is_word_97(main: bytes) -> bool:
    return number(main, 2) >= _WORD_97


class DocFile:
    def __init__(self, main: bytes, container: Container) -> None:
        if number(main, 10) & _ENCRYPTED:
            raise needs_password()
        self.main, self.data = main, container.stream("data")
        self._tables = container.stream("1table" if number(main, 10) & _SECOND_TABLE else "0table")
        ends = accumulate(struct.unpack_from("<8I", main, 0x4C), initial=0)
        self.stories = dict(zip(_STORIES, pairwise(ends), strict=True))  # their first positions and their ends

    def table(self, which: DocTable, *, to_end: bool = False) -> bytes:
        start, size = struct.unpack_from("<II", self.main, 0x9A + 8 * which)
        return self._tables[start : None if to_end and size else start + size]


def number(data: bytes, at: int, size: int = 2) -> int:
    """Read an unsigned number, which is 0 beyond the end."""
    return int.from_bytes(data[at : at + size], "little")


def string(data: bytes, at: int) -> tuple[str, int]:
    """Read a text that follows its length, and return it with the position after it."""
    end = at + 2 + 2 * number(data, at)
    return data[at + 2 : end].decode("utf-16-le", "replace"), end


def ranges(table: bytes, size: int) -> list[tuple[int, int, bytes]]:
    """Split a `Plc`, which lists the bounds of some ranges and then an entry of this size for each."""
    count = max(len(table) - 4, 0) // (4 + size)
    bounds, first = struct.unpack_from(f"<{count + 1}I", table) if count else (), 4 * count + 4
    return [(*pair, table[first + at * size : first + (at + 1) * size]) for at, pair in enumerate(pairwise(bounds))]
