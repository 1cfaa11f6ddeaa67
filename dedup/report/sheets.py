"""Streams a table into a sheet, and into further sheets when it outgrows one."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from dedup.model.decisions import Choice
from dedup.report import cells, styles
from dedup.report.cells import fitted, utf16_length
from dedup.report.styles import Formats
from dedup.report.table import Column, Link, Row, Style, Table, is_date

DAYS_BEFORE_1970 = 25_569  # as Excel counts them
SECONDS_A_DAY = 86_400
A4 = 9
LINE_HEIGHT = 15  # in points
MAX_LINES = 27  # Excel's tallest row


class Sheet(NamedTuple):
    name: str
    about: str
    rows: int
    unlinked: int  # names that Excel's limits left without a link


class _FittedSheet(Worksheet):  # type: ignore[misc]
    """Gives rows a height to start from, as not every viewer works one out.

    `set_row` would fix the height: the row could not grow with a note, or be fitted again after sorting.
    """

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[int, int] = {}

    def _write_row(self, row: int, *arguments: Any, **options: Any) -> None:
        if lines := self.lines.pop(row, 0):
            self._xml_start_tag("row", [("r", row + 1), ("ht", min(lines, MAX_LINES) * LINE_HEIGHT + 2)])
        else:
            super()._write_row(row, *arguments, **options)


def write_table(book: Any, formats: Formats, table: Table) -> list[Sheet]:
    rows = iter(table.rows())
    sheets = [_write_sheet(book, formats, table, islice(rows, cells.MAX_ROWS - 1))]
    for first in rows:
        more = table._replace(name=f"{table.name} ({len(sheets) + 1})", about="Continued, past Excel's limit of rows.")
        sheets.append(_write_sheet(book, formats, more, chain([first], islice(rows, cells.MAX_ROWS - 2))))
    return sheets


def _write_sheet(book: Any, formats: Formats, table: Table, rows: Iterable[Row]) -> Sheet:
    sheet = book.add_worksheet(table.name, _FittedSheet)
    sheet.set_row(0, 32)
    for at, column in enumerate(table.columns):
        sheet.set_column(at, at, column.width, formats.cells[column.style], {"hidden": column.style is Style.HIDDEN})
        sheet.write_string(0, at, column.heading, formats.headings[column.style])
    count, unlinked = _write_rows(sheet, formats, table.columns, rows)
    sheet.freeze_panes(1, table.frozen)
    sheet.set_zoom(90)  # so that the Decision column is on a laptop's first screen
    # The filter takes in the hidden columns, so that sorting moves them with their rows.
    sheet.autofilter(0, 0, count, len(table.columns) - 1)
    if count:
        for at, column in enumerate(table.columns):
            _add_rules(sheet, formats, column.style, at, count)
        if table.columns[0].style is Style.NUMBER:
            _rule_off_groups(sheet, formats, count, len(table.columns) - 1)
    sheet.set_landscape()
    sheet.repeat_rows(0)
    sheet.print_area(0, 0, count, sum(column.printed for column in table.columns) - 1)
    set_up_page(sheet)
    return Sheet(table.name, table.about, count, unlinked)


def _write_rows(sheet: Any, formats: Formats, columns: Sequence[Column], rows: Iterable[Row]) -> tuple[int, int]:
    """The report's inner loop. It avoids `write`, which would take text for formulas and links."""
    write_string, write_number, write_url = sheet.write_string, sheet.write_number, sheet.write_url
    plain = formats.cells[Style.TEXT]
    layout = [(at, column.style, formats.cells[column.style], column.width) for at, column in enumerate(columns)]
    number = links = unlinked = 0
    for number, row in enumerate(rows, 1):
        lines = 1
        for (at, style, look, width), cell in zip(layout, row, strict=True):
            if cell is None or cell == "":
                continue
            if isinstance(cell, str):
                if style is Style.BAND:
                    look = formats.bands.get(cell, look)
                elif style is not Style.HIDDEN and (len(cell) > width or "\n" in cell or not cell.isascii()):
                    lines = max(lines, _lines(cell, width))
                write_string(number, at, fitted(cell), plain if style is Style.LINK else look)
            elif isinstance(cell, Link):
                if len(cell.text) > width:
                    lines = max(lines, _lines(cell.text, width))
                if links < cells.MAX_LINKS and utf16_length(cell.target) <= cells.MAX_LINK_LENGTH:
                    write_url(number, at, cell.target, look, fitted(cell.text))
                    links += 1
                else:
                    write_string(number, at, "" if style is Style.OPEN else fitted(cell.text), plain)
                    unlinked += 1
            elif style is not Style.DATE:
                write_number(number, at, cell, look)
            elif is_date(cell):
                local = int(cell) + time.localtime(cell).tm_gmtoff
                write_number(number, at, round(DAYS_BEFORE_1970 + local / SECONDS_A_DAY, 5), look)
        if lines > 1:
            sheet.lines[number] = lines
    return number, unlinked


def _lines(text: str, width: int) -> int:
    """An estimate. Latin letters are narrower than the digits that widths count; Chinese ones twice as wide."""
    lengths = ((len(line) + len(line.encode(errors="replace"))) // 2 for line in text.split("\n"))
    return sum(int(0.9 * length / (width - 1)) + 1 for length in lengths)


def _add_rules(sheet: Any, formats: Formats, style: Style, at: int, count: int) -> None:
    """Rules colour a whole column at no cost per cell."""

    def colour(formula: str, look: dict[str, str]) -> None:
        sheet.conditional_format(
            1, at, count, at, {"type": "formula", "criteria": formula, "format": formats.add(look)}
        )

    cell = f"{xl_col_to_name(at)}2"
    if style in styles.TYPED_IN:
        colour(f'={cell}=""', {"bg_color": styles.INPUT_FILL})
    if style is Style.STATUS:
        colour(f'=LEFT({cell},7)="settled"', styles.SETTLED)
        colour(f'={cell}<>""', styles.WARNING)
    if style is Style.CHOICE:
        choices = [choice.value for choice in Choice]
        message = f"Choose one of: {', '.join(choices)}. Anything else belongs under Note."
        sheet.data_validation(1, at, count, at, {"validate": "list", "source": choices, "error_message": message})


def _rule_off_groups(sheet: Any, formats: Formats, count: int, last_column: int) -> None:
    line = formats.add({"top": 1, "top_color": styles.RULE})
    rule = {"type": "formula", "criteria": '=OR($A2="",$A2<>$A1)', "format": line}
    sheet.conditional_format(1, 0, count, last_column, rule)


def set_up_page(sheet: Any) -> None:
    sheet.set_paper(A4)
    sheet.fit_to_pages(1, 0)
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.7)
    sheet.set_footer("&L&A&RPage &P of &N")
