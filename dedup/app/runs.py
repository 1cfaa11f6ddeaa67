"""A text's marks as a page shows them: struck-out words with a line through them, and empty cells as a faint dot."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dedup.text.marks import EMPTY_CELL, STRUCK, STRUCK_TEXT

_SPECIAL = re.compile(rf"(\d+(?:[.,:]\d+)*|(?<!\S){EMPTY_CELL}(?!\S))")


class ShownRun(NamedTuple):
    text: str
    is_struck: bool

    @property
    def is_number(self) -> bool:
        return self.text[0].isdecimal()

    @property
    def is_empty_cell(self) -> bool:
        return self.text == EMPTY_CELL


def struck_spans(text: str) -> list[tuple[int, int]]:
    """Find where the struck-out passages start and end, with their marks."""
    return [found.span() for found in STRUCK_TEXT.finditer(text)]


def runs_of(piece: str, offset: int, struck: Sequence[tuple[int, int]]) -> Iterator[ShownRun]:
    """Split the piece of a text that starts at an offset. A struck-out passage may begin or end outside it."""

    def runs(start: int, end: int, is_struck: bool) -> Iterator[ShownRun]:
        part = piece[max(start - offset, 0) : max(end - offset, 0)]
        return (ShownRun(text, is_struck) for text in _SPECIAL.split(part) if text)

    at, stop = offset, offset + len(piece)
    first, last = bisect_right(struck, at, key=lambda it: it[1]), bisect_right(struck, stop, key=lambda it: it[0])
    for start, end in struck[first:last]:
        yield from runs(at, start, False)
        yield from runs(start + len(STRUCK), end - len(STRUCK), True)
        at = end
    yield from runs(at, stop, False)
