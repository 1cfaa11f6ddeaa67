"""A worksheet that takes whole rows, and writes their XML as they come.

XlsxWriter's calls for single cells and links took a third of a nightly scan. Everything else in the workbook is still
its work. This calls private methods of its constant-memory mode, so only the tested release is allowed.
"""

import re
import time
from collections.abc import Iterable, Sequence

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from dedup.report import cells
from dedup.report.cells import fit_to_cell, utf16_length
from dedup.report.styles import Formats
from dedup.report.table import Column, Link, Row, Style, is_date

DAYS_BEFORE_1970 = 25_569  # as Excel counts them
SECONDS_A_DAY = 86_400
LINE_HEIGHT = 15  # in points
MAX_LINES = 27  # Excel's tallest row
_ROWS_AT_A_TIME = 500
# Characters that XML cannot hold, which Excel writes as _x0007_, and the underscore of text that looks like that.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TEXT = 't="inlineStr"><is><t xml:space="preserve">'


class StreamedSheet(Worksheet):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.unlinked = 0  # names that Excel's limits left without a link
        self._linked_cells: list[str] = []

    def stream(self, formats: Formats, columns: Sequence[Column], rows: Iterable[Row]) -> int:
        """Write the rows under the headings, and count them. Text is never taken for a formula or a link."""
        self._write_single_row(1)
        looks = {style: look._get_xf_index() for style, look in formats.cells.items()}
        bands = {word: look._get_xf_index() for word, look in formats.bands.items()}
        plain = looks[Style.TEXT]
        layout = [(xl_col_to_name(at), it.style, looks[it.style], it.width) for at, it in enumerate(columns)]
        link, band, hidden, date = Style.LINK, Style.BAND, Style.HIDDEN, Style.DATE
        pending, count = [], 0
        for count, row in enumerate(rows, 1):
            number, lines, xml = str(count + 1), 1, ""
            for (letter, style, look, width), cell in zip(layout, row, strict=True):
                if cell is None or cell == "":
                    continue
                if isinstance(cell, str):
                    text, look = cell, bands.get(cell, look) if style is band else plain if style is link else look
                elif isinstance(cell, Link):
                    text = cell.text
                    if not self._add_link(letter + number, cell.target):
                        text, look = "" if style is Style.OPEN else text, plain
                else:
                    if style is not date or is_date(cell):
                        xml += f'<c r="{letter}{number}" s="{look}"><v>{_day(cell) if style is date else cell}</v></c>'
                    continue
                if (len(text) > width or "\n" in text or not text.isascii()) and style is not hidden:
                    lines = max(lines, _line_count(text, width))
                xml += f'<c r="{letter}{number}" s="{look}" {_TEXT}{_escape(text)}</t></is></c>'
            # Not every viewer works out a height. This one is not marked as custom, so the row can still grow.
            height = f' ht="{min(lines, MAX_LINES) * LINE_HEIGHT + 2}"' if lines > 1 else ""
            pending.append(f'<row r="{number}"{height}>{xml}</row>')
            if count % _ROWS_AT_A_TIME == 0:
                self.fh.write("".join(pending))
                pending.clear()
        self.fh.write("".join(pending))
        self._check_dimensions(count, len(columns) - 1)
        return count

    def _add_link(self, cell: str, target: str) -> bool:
        if len(self._linked_cells) >= cells.MAX_LINKS or utf16_length(target) > cells.MAX_LINK_LENGTH:
            self.unlinked += 1
            return False
        self._linked_cells.append(cell)
        self.external_hyper_links.append(("/hyperlink", target, "External"))
        return True

    def _write_hyperlinks(self) -> None:
        if self._linked_cells:
            links = (f'<hyperlink ref="{cell}" r:id="rId{at}"/>' for at, cell in enumerate(self._linked_cells, 1))
            self.fh.write(f"<hyperlinks>{''.join(links)}</hyperlinks>")
            self.rel_count = len(self._linked_cells)


def _escape(text: str) -> str:
    if len(text) > cells.MAX_LINE_BREAKS or "_x" in text or not text.replace("\n", "").isprintable():
        text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", fit_to_cell(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _day(seconds: float) -> float:
    return round(DAYS_BEFORE_1970 + (int(seconds) + time.localtime(seconds).tm_gmtoff) / SECONDS_A_DAY, 5)


def _line_count(text: str, width: int) -> int:
    """Estimate the wrapped lines. Widths count digits: Latin letters are narrower, Chinese ones twice as wide."""
    if "\n" in text:
        return sum([_line_count(line, width) for line in text.split("\n")])
    length = len(text) if text.isascii() else (len(text) + len(text.encode(errors="replace"))) // 2
    return int(0.9 * length / (width - 1)) + 1
