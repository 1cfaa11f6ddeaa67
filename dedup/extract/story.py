"""One text of an RTF or DOC file, such as its body or a footnote, while it is being read."""

from collections.abc import Mapping
from itertools import islice

from dedup.extract.extras import ExtraKind, Extras
from dedup.extract.paragraphs import join_surrogates
from dedup.text.marks import EMPTY_CELL, with_empty_cells

SHOWN_THING = "\u2060"  # stands for a picture, so that its cell is not empty; `tidy` removes it
_LETTERS_BEFORE = 20
_KINDS_SET_APART: dict[str, ExtraKind] = {"hidden": "other", "deleted": "remarks", "revised": "remarks"}


class Story:
    def __init__(self, destination: str = "", depth: int = 0) -> None:
        self.destination, self.depth = destination, depth  # the depth of its group
        self.is_code = destination in ("fldinst", "colortbl", "sn", "sv", "title", "author")  # so no font applies
        self.pieces: list[str] = []
        self.data = bytearray()  # a picture or an embedded file, in hexadecimal digits
        self.binary = b""  # or as it is
        self.settings: dict[str, int] = {}
        self._cell_start = 0
        self._rows: tuple[list[tuple[int, str]], ...] = ([], [])  # where each cell ends, outside and in a nested table

    def text(self) -> str:
        return join_surrogates("".join(self.pieces))

    def last_letters(self) -> str:
        """Return the letters that were read last, which say where a picture or a colour stands."""
        letters = ""
        for piece in islice(reversed(self.pieces), 100):
            if len(letters := "".join(piece.split()) + letters) >= _LETTERS_BEFORE:
                break
        return letters[-_LETTERS_BEFORE:]

    def start_paragraph_outside_tables(self) -> None:
        self._cell_start = len(self.pieces)

    def end_cell(self, nested: bool) -> None:
        self._rows[nested].append((len(self.pieces), "".join(self.pieces[self._cell_start :]).strip()[:1]))
        self.pieces.append("\n")
        self._cell_start = len(self.pieces)

    def end_row(self, nested: bool, merged: set[int]) -> None:
        """Mark the row's empty cells, but not those that are merged with the one before them."""
        cells = [cell for at, cell in enumerate(self._rows[nested]) if at not in merged]
        self._rows[nested].clear()
        for (end, _), mark in zip(cells, with_empty_cells([first for _, first in cells]), strict=False):
            if mark == EMPTY_CELL:
                self.pieces[end] = f"\n{mark}\n"
        self.pieces.append("\n" + SHOWN_THING * nested)


def add_set_apart(texts: Mapping[str, list[str]], extras: Extras) -> None:
    """Add the text that is hidden, deleted or revised. Any other key names a colour."""
    for why, pieces in texts.items():
        if letters := "".join(join_surrogates("".join(pieces)).split()):
            extras.add(_KINDS_SET_APART.get(why, "formatting"), [why + letters])
