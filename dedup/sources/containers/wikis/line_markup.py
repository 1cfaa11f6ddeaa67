"""What line-based markups share: literal text is set aside while markup is removed, and wrapped lines are joined."""

import re
from collections.abc import Sequence

from dedup.extract.paragraphs import line_separator
from dedup.extract.placeholders import cell_endings, placeholder

_MARK = "\x00"
_PLACEHOLDER = re.compile(f"{_MARK}(\\d+){_MARK}")


class Verbatim:
    def __init__(self, source: str) -> None:
        self.source = source.replace(_MARK, "").replace("\r\n", "\n").replace("\r", "\n")
        self._texts: dict[str, str] = {}

    def inline(self, text: str) -> str:
        number = str(len(self._texts))
        self._texts[number] = self.restore(text)
        return f"{_MARK}{number}{_MARK}"

    def block(self, text: str) -> str:
        return f"\n\n{self.inline(text)}\n\n"

    def restore(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._texts.get(found[1], ""), text)


class ListNumbers:
    """Counts the items of nested lists, line by line."""

    def __init__(self) -> None:
        self._counts: list[int] = []

    def next(self, depth: int, ordered: bool = False) -> str:
        """Return what stands before the next item. A line at depth 0 ends the list."""
        self._counts = (self._counts + [0] * depth)[:depth]
        if depth:
            self._counts[-1] = self._counts[-1] + 1 if ordered else 0
        nested = placeholder("formatting", "list", depth) if depth > 1 else ""
        return f"{nested}{self._counts[-1]}. " if ordered else nested


def table_row(cells: Sequence[str]) -> str:
    """Return a paragraph for each cell, with the marks for empty ones."""
    return "".join(f"\n\n{cell}{ending}\n\n" for cell, ending in zip(cells, cell_endings(cells), strict=True))


def unwrap_lines(text: str) -> str:
    """Join the lines of each paragraph, for markup in which only a blank line ends one."""
    pieces: list[str] = []
    previous = ""
    for line in map(str.strip, text.split("\n")):
        pieces += (line_separator(previous, line) if previous and line else "\n", line)
        previous = line
    return "".join(pieces)
