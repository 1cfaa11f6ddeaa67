"""Excel's binary workbooks (XLSB). Only their cells are read. The numbers are those of Microsoft's [MS-XLSB]."""

import struct
from collections.abc import Iterator

from dedup.extract import ooxml
from dedup.extract.fonts import HEIGHT_BY_NUMBER, PLAIN, Font, font_of
from dedup.extract.package import Package
from dedup.extract.spreadsheet.grid import LAST_COLUMN, CellStyle, Grid, Workbook
from dedup.extract.spreadsheet.number_format import BUILT_IN, number_format
from dedup.extract.spreadsheet.xlsx import part_of_kind, text_boxes

_ROW, _SHORT_NUMBER, _SHARED_STRING, _RICH_STRING = 0, 2, 7, 62
_ERRORS, _BOOLEANS, _NUMBERS, _STRINGS, _FORMULAS = (3, 11), (4, 10), (5, 9), (6, 8), (8, 9, 10, 11)
_STRING_ITEM, _FONT, _FORMAT, _STYLE, _COLUMNS, _OPTIONS, _SHEET, _CELL_STYLES = 19, 43, 44, 47, 60, 153, 156, 617
_ERROR_NAMES = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}


def read_workbook(package: Package, main: str) -> Workbook:
    related, workbook, entries = ooxml.relationships(package, main), Workbook(), list(_records(package, main))
    workbook.extras.opaque = True
    from_1904 = any(body[0] & 1 for kind, body in entries if kind == _OPTIONS)
    styles = dict(enumerate(_styles(package, part_of_kind(related, "styles", "bin"), from_1904)))
    items = _records(package, part_of_kind(related, "sharedStrings", "bin"))
    strings = [_string(body, 1) for kind, body in items if kind == _STRING_ITEM]
    for entry in (body for kind, body in entries if kind == _SHEET and body[8:12] != b"\xff" * 4):
        sheet = related.get(identifier := _string(entry, 8))
        if sheet is None:
            raise ValueError("one of its sheets is missing")
        grid = Grid(_string(entry, 12 + 2 * len(identifier)), entry[0] != 0)
        for kind, body in _records(package, sheet.part):
            if kind == _ROW:
                grid.start_row(bool(body[11] & 0x10))
            elif kind == _COLUMNS and body[16] & 1:
                first, last = struct.unpack_from("<II", body)
                grid.hidden_columns.update(range(first, min(last + 1, LAST_COLUMN)))
            elif _SHORT_NUMBER <= kind <= _FORMULAS[-1] or kind == _RICH_STRING:
                _read_cell(grid, kind, body, styles, strings)
        grid.text_boxes += text_boxes(package, sheet.part)
        workbook.add(grid)
    return workbook


def _read_cell(grid: Grid, kind: int, body: bytes, styles: dict[int, CellStyle], strings: list[str]) -> None:
    column, style_number = struct.unpack_from("<II", body)
    style = styles.get(style_number & 0xFFFFFF) or CellStyle()
    if kind in _FORMULAS:
        grid.note("formulas", body.hex())
    if kind == _SHORT_NUMBER or kind in _NUMBERS:
        value = _short_number(body[8:12]) if kind == _SHORT_NUMBER else struct.unpack_from("<d", body, 8)[0]
        grid.add_number(column, value, style, kind in _FORMULAS)
    elif kind in _BOOLEANS:
        grid.add_text(column, str(bool(body[8])).upper())
    elif kind in _ERRORS:
        grid.add_text(column, _ERROR_NAMES.get(body[8], "#N/A"))
    elif kind == _SHARED_STRING:
        grid.add_string(column, style.font.show(strings[struct.unpack_from("<I", body, 8)[0]]), style)
    else:
        grid.add_string(column, style.font.show(_string(body, 8 if kind in _STRINGS else 9)), style)


def _styles(package: Package, part: str, from_1904: bool) -> Iterator[CellStyle]:
    codes, fonts, of_cells = dict(BUILT_IN), dict[int, Font](), False
    for kind, body in _records(package, part):
        of_cells |= kind == _CELL_STYLES
        if kind == _FORMAT:
            codes[int.from_bytes(body[:2], "little")] = _string(body, 2)
        elif kind == _FONT:
            fonts[len(fonts)] = font_of(_string(body, 21), bool(body[2] & 8), HEIGHT_BY_NUMBER.get(body[6], ""))
        elif kind == _STYLE and of_cells:
            format, font = struct.unpack_from("<HH", body, 2)
            yield CellStyle(number_format(codes.get(format, ""), from_1904), fonts.get(font, PLAIN))


def _records(package: Package, part: str) -> Iterator[tuple[int, bytes]]:
    data, position = package.read(part) if part in package else b"", 0
    while position < len(data):
        kind, position = _variable_integer(data, position)
        size, position = _variable_integer(data, position)
        yield kind, data[position : position + size]
        position += size


def _variable_integer(data: bytes, position: int) -> tuple[int, int]:
    """Read up to four bytes of seven bits each, and return their number and the position after them."""
    number = 0
    for shift in (0, 7, 14, 21):
        number |= (data[position] & 0x7F) << shift
        position += 1
        if data[position - 1] < 0x80:
            break
    return number, position


def _string(body: bytes, at: int) -> str:
    length = int.from_bytes(body[at : at + 4], "little")
    return body[at + 4 : at + 4 + 2 * length].decode("utf-16-le", "replace")


def _short_number(packed: bytes) -> float:
    """Unpack 30 bits of an integer or a float. Two more bits say which it is, and whether it counts hundredths."""
    bits = int.from_bytes(packed, "little", signed=True)
    value = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<ii", 0, bits & ~3))[0]
    return value / (100 if bits & 1 else 1)
