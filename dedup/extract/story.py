"""One text of an RTF or DOC file, such as its body or a footnote, while it is being read."""

from collections.abc import Mapping

from dedup.extract.extras import ExtraKind, Extras
from dedup.extract.field_codes import is_form_field, target_of
from dedup.extract.fonts import Font
from dedup.extract.paragraphs import join_surrogates
from dedup.extract.places import (
    Stretches,
    TableRow,
    add_field_values,
    last_letters,
    link_to,
    merged_cells,
    tabbed_lines,
)
from dedup.text.marks import EMPTY_CELL, with_empty_cells

SHOWN_THING = "\u2060"  # stands for a picture, so that its cell is not empty; `tidy` removes it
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
        self._tables: tuple[list[TableRow], ...] = ([], [])
        self._stretches, self._merged, self._field_values = Stretches(), list[str](), list[str]()

    def text(self) -> str:
        return join_surrogates("".join(self.pieces))

    def last_letters(self) -> str:
        """Return the letters that were read last, which say where a picture or a colour stands."""
        return last_letters(self.pieces)

    def add(self, text: str, font: Font) -> None:
        text = font.show(text)
        if font.height:
            self._stretches.add(font.height, self.last_letters(), text)
        self.pieces.append(text)

    def end_field(self, code: str, start: int) -> None:
        """Take a field that shows the pieces from `start` on."""
        if target := target_of(code):
            self._stretches.add(link_to(target), last_letters(self.pieces, start), "".join(self.pieces[start:]))
        elif is_form_field(code):
            self._field_values.append("".join(self.pieces[start:]))

    def finish(self, extras: Extras) -> str:
        """Add where things stand and what fields are filled in with, and return the text."""
        self._end_table(nested=False)
        text = self.text()
        extras.add("formatting", [*self._stretches, *self._merged, *tabbed_lines(text)])
        add_field_values(self._field_values, extras)
        return text

    def start_paragraph_outside_tables(self) -> None:
        self._cell_start = len(self.pieces)
        self._end_table(nested=False)

    def _end_table(self, nested: bool) -> None:
        if rows := self._tables[nested]:
            if merged := merged_cells(rows):
                self._merged.append(self.last_letters() + merged)
            rows.clear()

    def end_cell(self, nested: bool) -> None:
        if not nested:
            self._end_table(nested=True)
        self._rows[nested].append((len(self.pieces), "".join(self.pieces[self._cell_start :]).strip()[:1]))
        self.pieces.append("\n")
        self._cell_start = len(self.pieces)

    def end_row(self, nested: bool, merged: set[int], row: TableRow) -> None:
        """Mark the row's empty cells, but not those that are merged with the one before them."""
        cells = [cell for at, cell in enumerate(self._rows[nested]) if at not in merged]
        self._rows[nested].clear()
        self._tables[nested].append(row)
        for (end, _), mark in zip(cells, with_empty_cells([first for _, first in cells]), strict=False):
            if mark == EMPTY_CELL:
                self.pieces[end] = f"\n{mark}\n"
        self.pieces.append("\n" + SHOWN_THING * nested)


def add_set_apart(texts: Mapping[str, list[str]], extras: Extras) -> None:
    """Add the text that is hidden, deleted or revised. Any other key names a colour."""
    for why, pieces in texts.items():
        if letters := "".join(join_surrogates("".join(pieces)).split()):
            extras.add(_KINDS_SET_APART.get(why, "formatting"), [why + letters])
