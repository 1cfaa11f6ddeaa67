"""Streaming a table into a sheet, and into further sheets when it outgrows one."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from dedup.model.decisions import Choice
from dedup.report import cells, styles
from dedup.report.streamed_sheet import StreamedSheet
from dedup.report.styles import Formats
from dedup.report.table import NOTHING_TO_DO, Row, Style, Table

A4 = 9


class WrittenSheet(NamedTuple):
    name: str
    about: str
    rows: int
    unlinked: int  # names that Excel's limits left without a link


def write_table(book: Any, formats: Formats, name: str, table: Table) -> list[WrittenSheet]:
    rows = iter(table.rows())
    sheets = [_write_sheet(book, formats, name, table, islice(rows, cells.MAX_ROWS - 1))]
    for first in rows:
        more = f"{name} ({len(sheets) + 1})", table._replace(about="Continued, past Excel's limit of rows.")
        sheets.append(_write_sheet(book, formats, *more, chain([first], islice(rows, cells.MAX_ROWS - 2))))
    return sheets


def _write_sheet(book: Any, formats: Formats, name: str, table: Table, rows: Iterable[Row]) -> WrittenSheet:
    sheet = book.add_worksheet(name, StreamedSheet)
    sheet.set_row(0, 32)
    for at, column in enumerate(table.columns):
        sheet.set_column(at, at, column.width, formats.cells[column.style], {"hidden": column.style is Style.HIDDEN})
        sheet.write_string(0, at, column.heading, formats.headings[column.style])
    count = sheet.stream(formats, table.columns, rows)
    sheet.freeze_panes(1, table.frozen)
    sheet.set_zoom(90)  # so that the Decision column is on a laptop's first screen
    # The filter includes the hidden columns, so that sorting moves them with their rows.
    sheet.autofilter(0, 0, count, len(table.columns) - 1)
    if count:
        for at, column in enumerate(table.columns):
            _add_rules(sheet, formats, column.style, at, count)
        if table.columns[0].style is Style.NUMBER:  # draw a line above each group
            line = _formula_rule(formats, '=OR($A2="",$A2<>$A1)', {"top": 1, "top_color": styles.RULE})
            sheet.conditional_format(1, 0, count, len(table.columns) - 1, line)
    sheet.set_landscape()
    sheet.repeat_rows(0)
    sheet.print_area(0, 0, count, sum(column.printed for column in table.columns) - 1)
    set_up_page(sheet)
    return WrittenSheet(name, table.about, count, sheet.unlinked)


def _add_rules(sheet: Any, formats: Formats, style: Style, at: int, count: int) -> None:
    """Add a column's conditional colours and drop-down. As rules, they cost nothing per cell."""

    def colour(formula: str, look: dict[str, str]) -> None:
        sheet.conditional_format(1, at, count, at, _formula_rule(formats, formula, look))

    cell = f"{xl_col_to_name(at)}2"
    if style in styles.TYPED_IN:
        colour(f'={cell}=""', {"bg_color": styles.INPUT_FILL})
    if style is Style.STATUS:
        colour(f'=LEFT({cell},7)="settled"', styles.SETTLED)
        colour(f'=AND({cell}<>"",{cell}<>"{NOTHING_TO_DO}")', styles.WARNING)
    if style is Style.CHOICE:
        choices = [choice.value for choice in Choice]
        message = f"Choose one of: {', '.join(choices)}. Anything else belongs under Note."
        sheet.data_validation(1, at, count, at, {"validate": "list", "source": choices, "error_message": message})


def _formula_rule(formats: Formats, formula: str, look: object) -> dict[str, object]:
    return {"type": "formula", "criteria": formula, "format": formats.add(look)}


def set_up_page(sheet: Any) -> None:
    sheet.set_paper(A4)
    sheet.fit_to_pages(1, 0)
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.7)
    sheet.set_footer("&L&A&RPage &P of &N")
