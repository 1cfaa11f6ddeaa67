"""Excel workbooks from before 2007 (XLS). xlrd reads the cells, and `xls_records.py` what it passes over."""

import io
from typing import Any

import xlrd

from dedup.extract.content import Content
from dedup.extract.fonts import HEIGHT_BY_NUMBER, PLAIN, Font, font_of
from dedup.extract.ole import Container
from dedup.extract.spreadsheet.fills import shade
from dedup.extract.spreadsheet.grid import CellStyle, Grid, Workbook
from dedup.extract.spreadsheet.number_format import BUILT_IN, number_format
from dedup.extract.spreadsheet.xls_records import SheetRecords, read_records

_STREAMS = ("workbook", "book")


def read(data: bytes) -> Content:
    container, workbook = Container(data), Workbook()
    stream = next(filter(None, map(container.stream, _STREAMS)), b"")
    if not stream:
        raise ValueError("its workbook is empty")
    records, stream = read_records(stream, workbook.extras)
    book = xlrd.open_workbook(
        file_contents=stream, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    )
    fonts = [font_of(it.name, bool(it.struck_out), HEIGHT_BY_NUMBER.get(it.escapement, "")) for it in book.font_list]
    styles = [_style(book, style, fonts) for style in book.xf_list]
    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        own = records.get(number, SheetRecords())
        grid = _grid(sheet, own, dict(enumerate(styles)), dict(enumerate(fonts)))
        for link in sheet.hyperlink_list:
            target = link.url_or_path
            target = target.decode("cp1252", "replace") if isinstance(target, bytes) else target or ""
            target = f"{target}#{link.textmark or ''}".rstrip("#")
            up = "" if target.startswith("..") else "../" * own.steps_up.get((link.frowx, link.fcolx), 0)
            workbook.extras.add_link(target, link.desc or "", written=up + target)
            grid.links.append((f"{link.frowx} {link.fcolx}", target))
        workbook.add(grid)
        book.unload_sheet(number)
    return container.content("xls", workbook.text(), workbook.extras, read=_STREAMS)


def _style(book: Any, style: Any, fonts: list[Font]) -> CellStyle:
    stored = book.format_map.get(style.format_key)
    # xlrd makes up codes for the built-in formats, other than ours. Files spell out those with a currency.
    made_up = stored is None or stored.format_str == xlrd.formatting.std_format_strings.get(style.format_key)
    code = "" if made_up else stored.format_str
    colour = book.colour_map.get(style.background.pattern_colour_index) if style.background.fill_pattern else None
    return CellStyle(
        number_format(code or BUILT_IN.get(style.format_key, ""), bool(book.datemode)),
        fonts[style.font_index] if style.font_index < len(fonts) else PLAIN,
        shade(colour or ()),
    )


def _grid(sheet: Any, records: SheetRecords, styles: dict[int, CellStyle], fonts: dict[int, Font]) -> Grid:
    grid, no_style = Grid(sheet.name, bool(sheet.visibility)), CellStyle()
    grid.hidden_columns = {column for column, settings in sheet.colinfo_map.items() if settings.hidden}
    grid.text_boxes = records.text_boxes
    grid.merged += map(str, sheet.merged_cells)
    for row in range(sheet.nrows):
        grid.start_row(row in sheet.rowinfo_map and bool(sheet.rowinfo_map[row].hidden))
        for column, (kind, value) in enumerate(zip(sheet.row_types(row), sheet.row_values(row), strict=True)):
            if kind == xlrd.XL_CELL_EMPTY:
                continue
            style = styles.get(sheet.cell_xf_index(row, column), no_style)
            if formula := records.formulas.get((row, column)):
                grid.note("formulas", formula.hex())
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                grid.add_number(column, float(value), style, bool(formula))
            elif kind == xlrd.XL_CELL_TEXT:
                runs = [(0, -1), *sheet.rich_text_runlist_map.get((row, column), ())]
                ends = [*(start for start, _ in runs[1:]), None]
                pieces = [(value[at:end], fonts.get(it, style.font)) for (at, it), end in zip(runs, ends, strict=True)]
                grid.add_string(column, grid.shown(pieces), style)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                grid.add_text(column, style.font.show(str(bool(value)).upper()))
            elif kind == xlrd.XL_CELL_ERROR:
                grid.add_text(column, xlrd.error_text_from_code.get(value, "#N/A"))
            if style.fill:
                grid.fills.of_row.append((column, column + 1, style.fill))
    return grid
