"""One sheet's cells, from a file of any format: what they show becomes its text, and the rest its extras."""

import re
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

import xxhash

from dedup.errors import UnreadableError
from dedup.extract.extras import ExtraKind, Extras, bare_address
from dedup.extract.fonts import PLAIN, Font
from dedup.extract.places import Stretches, last_letters, link_to
from dedup.extract.spreadsheet.fills import Fills
from dedup.extract.spreadsheet.number_format import NumberFormat, general, number_format
from dedup.model.documents import Status
from dedup.text import marks

LAST_COLUMN = 16_384
_MOST_CELLS = 100_000_000
_DEFAULT_NAME = re.compile(r"Sheet ?\d*")
_ALL_BUT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))
_ALL_BUT_GAPS = bytes(set(range(256)) - set(b" \t\n"))


class CellStyle(NamedTuple):
    format: NumberFormat = number_format("General")
    font: Font = PLAIN
    fill: str = ""


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


class Grid:
    """Takes a sheet's cells row by row, from left to right, and keeps little more than their text."""

    def __init__(self, name: str, hidden: bool) -> None:
        self.name, self.hidden = name, hidden
        self.hidden_columns: set[int] = set()
        self.text_boxes: list[str] = []
        self.fills = Fills()
        self.merged: list[str] = []  # the addresses of merged cells
        self.linked_files: set[str] = set()  # that formulas name
        self.links: list[tuple[str, str]] = []  # each cell's address and target
        self._rows: list[str] = []  # each with tabs between its cells
        self._columns_of_rows: list[tuple[int, ...]] = []
        self._known_columns: dict[tuple[int, ...], tuple[int, ...]] = {}  # so that like rows share one tuple
        self._row: dict[int, str] = {}
        self._row_hidden = hidden
        self._digests: defaultdict[ExtraKind, xxhash.xxh3_64] = defaultdict(xxhash.xxh3_64)

    def start_row(self, hidden: bool = False) -> None:
        if self._row:
            columns = tuple(self._row)
            self._columns_of_rows.append(self._known_columns.setdefault(columns, columns))
            self._rows.append("\t".join(self._row.values()))
            self._row = {}
            self.fills.keep_row()
        self.fills.of_row.clear()
        self._row_hidden = hidden or self.hidden

    def add_text(self, column: int, shown: str) -> None:
        if shown := " ".join(shown.split()):
            if self._row_hidden or column in self.hidden_columns:
                self.note("other", f"hidden {column} {shown}")
            else:
                self._row[column] = shown

    def add_string(self, column: int, text: str, style: CellStyle) -> None:
        """Add a text in which the marks of its fonts are already spelled."""
        shown = text if style.format.is_general else style.format.text(text)
        self.add_text(column, shown)
        if text not in shown:
            self.note("other", text)

    def shown(self, runs: list[tuple[str, Font]]) -> str:
        """Return a cell's text as its fonts show it, and note which of its letters are raised or lowered."""
        pieces = [font.show(text) for text, font in runs]
        if any(font.height for _, font in runs):
            stretches = Stretches()
            for at, (_, font) in enumerate(runs):
                stretches.add(font.height, last_letters(pieces, at), pieces[at])
            for stretch in sorted(stretches):
                self.note("formatting", stretch)
        return "".join(pieces)

    def add_number(self, column: int, value: float, style: CellStyle, computed: bool) -> None:
        format = style.format
        shown = general(value) if format.is_general else format.number(value)
        self.add_text(column, shown if style.font is PLAIN else style.font.show(shown))
        if not (computed or format.is_general or (format.shows_whole_date and value.is_integer())):
            self.note_exact_value(value, shown)

    def note_exact_value(self, value: float, shown: str) -> None:
        """Note a typed number, if its cell shows it rounded. A formula's last digits vary with the program."""
        exact = general(value)
        if exact not in shown and _digits(exact).strip(b"0") not in _digits(shown):
            self.note("other", exact)

    def note(self, kind: ExtraKind, value: str) -> None:
        """Note what is not shown, at the place in the text that has been reached."""
        self._digests[kind].update(f"{len(self._rows)} {len(self._row)} {value}\0".encode(errors="replace"))

    def finish(self, extras: Extras, position: int) -> str:
        """Add the sheet's extras, and return its text: a line for each row, then the text boxes."""
        self.start_row()
        if self.hidden and any(self.text_boxes):
            self.note("other", "\n".join(self.text_boxes))
        used = sorted({column for columns in self._known_columns for column in columns})
        text = "\n".join(filter(None, [*self._lines(used), *(() if self.hidden else self.text_boxes)]))
        # Spaces stand between cells as between words, so the text alone does not tell "a b|c" from "a|b c".
        gaps = "\n".join(self._rows).encode(errors="replace").translate(None, _ALL_BUT_GAPS)
        if b" " in gaps and b"\t" in gaps:
            self._digests["formatting"].update(gaps)
        links = (f"{cell} {link_to(to)}" for cell, to in self.links if link_to(to) and bare_address(to) not in text)
        for look in chain(self.fills.rows(used), sorted([*self.merged, *links]) if text else ()):
            self.note("formatting", look)
        extras.refer_to(self.linked_files)
        for kind, digest in self._digests.items():
            extras.add(kind, [(position, digest.hexdigest())])
        if (text or self._digests) and not _DEFAULT_NAME.fullmatch(self.name):
            # Not text, since a PDF or CSV of the sheet lacks it.
            extras.add("sheet_names" if text else "other", [(position, self.name)])
        return text

    def _lines(self, used: list[int]) -> list[str]:
        if len(used) * len(self._rows) > _MOST_CELLS:
            detail = "A sheet spans over 100 million cells. Split it, or delete the stray cells beside its data."
            raise UnreadableError(Status.TOO_LARGE, detail)
        lines, whole = [], tuple(used)
        for columns, row in zip(self._columns_of_rows, self._rows, strict=True):
            if columns == whole:
                lines.append(row.replace("\t", " "))
            else:
                cells = dict(zip(columns, row.split("\t"), strict=True))
                lines.append(" ".join(marks.with_empty_cells([cells.get(column, "") for column in used])))
        return lines


def _digits(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, _ALL_BUT_DIGITS)


class Workbook:
    """Collects the sheets. An empty one counts for nothing."""

    def __init__(self) -> None:
        self.extras = Extras()
        self._texts: list[str] = []

    def add(self, grid: Grid) -> None:
        if text := grid.finish(self.extras, len(self._texts)):
            self._texts.append(text)

    def text(self) -> str:
        return "\n".join(self._texts)
