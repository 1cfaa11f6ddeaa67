"""Spreadsheets (XLSX, XLSB, XLS, ODS): the values of the cells, one paragraph a row."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from dedup.errors import UnreadableError
from dedup.extract import ooxml, opendocument
from dedup.extract.content import Content, needs_password
from dedup.extract.package import Package
from dedup.extract.paragraphs import tidy
from dedup.model.documents import Status
from dedup.settings import ReadSettings


def read(source: Package | bytes, settings: ReadSettings) -> Content:
    if not isinstance(source, Package):
        return Content("xls", _cells_text(source))
    opendocument.refuse_encrypted(source)
    source.reserve(sum(part.file_size for part in source.archive.filelist))
    text = _cells_text(source.data)
    if "content.xml" in source:
        return opendocument.package_content(source, "ods", text)
    return ooxml.package_content(source, "xlsx", text, comments=bool(source.checksums("xl/comments")))


def _cells_text(data: bytes) -> str:
    try:
        return tidy("\n".join(_rows(CalamineWorkbook.from_filelike(io.BytesIO(data)))))
    except PasswordError as error:
        raise needs_password() from error
    except CalamineError as error:
        if "Cell limit exceeded" not in str(error):
            raise
        detail = "A sheet spans over 100 million cells. Delete the stray cells far from its data."
        raise UnreadableError(Status.TOO_LARGE, detail) from error


def _rows(workbook: CalamineWorkbook) -> Iterator[str]:
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for row in cells.iter_rows() if cells.start else ():
                yield " ".join([_cell_text(value) for value in row if value != ""])


def _cell_text(value: object) -> str:
    """Format a value as Excel does, which keeps 15 digits and shows 196.0 as 196."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
