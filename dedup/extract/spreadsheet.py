"""Spreadsheets (XLSX, XLSB, XLS, ODS): the values of the cells, one paragraph a row."""

from __future__ import annotations

import io

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from dedup.extract import ooxml, opendocument
from dedup.extract.content import Content, needs_password
from dedup.extract.package import Package
from dedup.extract.paragraphs import tidy
from dedup.settings import Reading


def read(source: Package | bytes, reading: Reading) -> Content:
    if not isinstance(source, Package):
        return Content("xls", _cells_text(source))
    opendocument.refuse_encrypted(source)
    source.reserve(sum(part.file_size for part in source.archive.filelist))
    text = _cells_text(source.data)
    if "content.xml" in source:
        return opendocument.described(source, "ods", text)
    return ooxml.described(source, "xlsx", text, comments=bool(source.checksums("xl/comments")))


def _cells_text(data: bytes) -> str:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise needs_password() from error
    rows = []
    for sheet in workbook.sheets_metadata:
        if (
            sheet.typ == SheetTypeEnum.WorkSheet
            and (cells := workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)).start
        ):
            rows += [" ".join([_shown(value) for value in row if value != ""]) for row in cells.iter_rows()]
    return tidy("\n".join(rows))


def _shown(value: object) -> str:
    """Excel keeps 15 digits, and shows 196.0 as 196."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
