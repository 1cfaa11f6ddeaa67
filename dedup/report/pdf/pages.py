"""Headings, paragraphs and tables, flowed onto numbered pages.

Rows are drawn as they come. ReportLab's own tables measure all remaining rows again at every page break.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO, NamedTuple

from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from dedup.files import printable
from dedup.report import styles
from dedup.report.pdf.embedding import Embedder
from dedup.report.pdf.typesetting import Line, Typesetter, width_of

PAGE_WIDTH, PAGE_HEIGHT = 842, 595  # A4 landscape, in points
MARGIN = 40
WIDTH = PAGE_WIDTH - 2 * MARGIN
TOP, BOTTOM, FOOTER = PAGE_HEIGHT - MARGIN, 48, 26
PADDING = 4
LEADING = 1.35
SPLIT_ROWS_OVER = (TOP - BOTTOM) / 2  # lower rows move to the next page whole
INK, WHITE, HAIRLINE = "#1D2939", "#FFFFFF", "#D0D5DD"


class Text(NamedTuple):
    text: str
    ink: str = INK
    bold: bool = False
    size: float = 8


class Row(NamedTuple):
    cells: Sequence[Sequence[Text]]  # a single cell spans the table
    fill: str = ""
    leads: bool = False  # stays with the next row, and is repeated where the rows under it go on to a new page


class _SetLine(NamedTuple):
    glyphs: Line
    look: Text


class _SetRow(NamedTuple):
    cells: list[list[_SetLine]]
    widths: Sequence[float]
    fill: str = ""
    ruled: bool = False

    @property
    def height(self) -> float:
        return max(sum(line.look.size for line in cell) for cell in self.cells) * LEADING + 2 * PADDING


class Pages:
    def __init__(self, file: BinaryIO, title: str, footer: str, creator: str) -> None:
        self._canvas = Canvas(file, (PAGE_WIDTH, PAGE_HEIGHT), pageCompression=True, lang="en")
        self._canvas.setTitle(title)
        self._canvas.setSubject(footer)
        self._canvas.setAuthor(creator)
        self._canvas.setCreator(creator)
        self._embedder = Embedder()
        self._typesetter = Typesetter(self._embedder)
        self._footer = footer
        self._y: float = TOP

    def paragraph(self, text: Text, fill: str = "") -> None:
        self._place([self._set([[text]], [WIDTH], fill)], repeated=[])

    def table(self, title: str, columns: Sequence[tuple[str, float]], rows: Iterable[Row]) -> None:
        """Columns are headings with relative widths. A table without rows is left out."""
        scale = WIDTH / sum(width for _, width in columns)
        widths = [width * scale for _, width in columns]
        headings = [[Text(heading, WHITE, bold=True)] for heading, _ in columns]
        header = [self._set(headings, widths, styles.NAVY)] if any(heading for heading, _ in columns) else []
        opening = [self._set([[Text(title, styles.NAVY, True, 13)]], [WIDTH]), *header]
        continued = [self._set([[Text(f"{title}, continued", styles.NAVY, True, 10)]], [WIDTH]), *header]
        lead: list[_SetRow] = []
        waiting: list[_SetRow] = []
        for row in rows:
            placed = self._set(row.cells, widths if len(row.cells) > 1 else [WIDTH], row.fill, ruled=True)
            if row.leads:
                lead = waiting = [placed]
                continue
            if opening:
                self._open_section(title, [*opening, *waiting, placed])
                self._place(opening, repeated=[])
            self._place([*waiting, placed], continued if waiting else continued + lead)
            opening, waiting = [], []

    def finish(self) -> None:
        total = self._canvas.getPageNumber()
        self._turn()
        self._canvas.beginForm("total")
        self._write(str(total), 0, FOOTER)
        self._canvas.endForm()
        self._embedder.write_fonts(self._canvas._doc)
        self._canvas.save()

    def _set(
        self, cells: Sequence[Sequence[Text]], widths: Sequence[float], fill: str = "", ruled: bool = False
    ) -> _SetRow:
        lines = [
            [
                _SetLine(line, text)
                for text in cell
                if text.text
                for line in self._typesetter.lines(printable(text.text), (width - 2 * PADDING) / text.size, text.bold)
            ]
            for cell, width in zip(cells, widths, strict=True)
        ]
        return _SetRow(lines, widths, fill, ruled)

    def _open_section(self, title: str, first_rows: list[_SetRow]) -> None:
        if self._y < TOP:
            self._y -= 3 * PADDING
        if not self._fits(first_rows):
            self._turn()
        self._canvas.bookmarkHorizontalAbsolute(title, self._y)
        self._canvas.addOutlineEntry(title, title)

    def _fits(self, rows: list[_SetRow]) -> bool:
        return self._y - min(sum(row.height for row in rows), SPLIT_ROWS_OVER) >= BOTTOM

    def _place(self, rows: list[_SetRow], repeated: list[_SetRow]) -> None:
        """Keep rows together where they fit on a page. A new page begins with the repeated rows."""
        if not self._fits(rows):
            self._turn(repeated)
        for row in rows:
            while self._y - row.height < BOTTOM:
                largest = max((line.look.size for cell in row.cells for line in cell), default=1)
                room = max(int((self._y - BOTTOM - 2 * PADDING) / (largest * LEADING)), 0)
                if room:
                    self._draw(row._replace(cells=[cell[:room] for cell in row.cells]))
                    row = row._replace(cells=[cell[room:] for cell in row.cells])
                self._turn(repeated)
            self._draw(row)

    def _turn(self, repeated: Sequence[_SetRow] = ()) -> None:
        self._write(self._footer, MARGIN + PADDING, FOOTER)
        end = PAGE_WIDTH - MARGIN - 20
        self._write(f"Page {self._canvas.getPageNumber()} of ", end, FOOTER, leftwards=True)
        self._canvas.translate(end, 0)
        self._canvas.doForm("total")  # drawn last, when the number of pages is known
        self._canvas.showPage()
        self._y = TOP
        for row in repeated:
            if self._y - row.height > TOP - SPLIT_ROWS_OVER / 2:
                self._draw(row)

    def _draw(self, row: _SetRow) -> None:
        top, left = self._y, float(MARGIN)
        self._y -= row.height
        if row.fill:
            self._rectangle(row.fill, top - self._y)
        if row.ruled:
            self._rectangle(HAIRLINE, 0.4)
        for cell, width in zip(row.cells, row.widths, strict=True):
            y = top - PADDING
            for line in cell:
                self._canvas.addLiteral(_text_operators(line, left + PADDING, y - line.look.size))
                y -= line.look.size * LEADING
            left += width

    def _rectangle(self, colour: str, height: float) -> None:
        self._canvas.addLiteral(f"{_fill_operator(colour)} {MARGIN} {self._y:.2f} {WIDTH:.2f} {height:.2f} re f")

    def _write(self, text: str, x: float, y: float, leftwards: bool = False) -> None:
        look = Text(text, styles.GREY)
        glyphs = self._typesetter.lines(text, WIDTH)[0]
        start = x - width_of(glyphs) * look.size if leftwards else x
        self._canvas.addLiteral(_text_operators(_SetLine(glyphs, look), start, y))


def _text_operators(line: _SetLine, x: float, y: float) -> str:
    runs = [
        f"{font} {line.look.size:g} Tf <{''.join([glyph.code for glyph in glyphs])}> Tj"
        for font, glyphs in groupby(line.glyphs, attrgetter("font"))
    ]
    return f"BT {_fill_operator(line.look.ink)} {x:.2f} {y:.2f} Td {' '.join(runs)} ET"


@cache
def _fill_operator(colour: str) -> str:
    return "{:.3f} {:.3f} {:.3f} rg".format(*HexColor(colour).rgb())
