"""Reading the Review rows out of a workbook, however people have rearranged it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from dedup.report.document_tables import DOCUMENT, NAME
from dedup.report.review import INPUTS, KEEPER, KEY, REVIEW_COLUMNS
from dedup.report.row_key import RowKey, cell_checksum, read_key, without_audience
from dedup.report.sheets import REVIEW, SHEETS, SUMMARY
from dedup.report.table import Column
from dedup.text.dates import iso_time

_Lines = Iterator[tuple[int, Sequence[object]]]  # a sheet's rows, each with its number
_OTHER_SHEETS = {SUMMARY, *(sheet.name for sheet in SHEETS if sheet is not REVIEW)}
_CONTINUATION = re.compile(r" \(\d+\)$")
_OWN_HEADINGS = {column.heading.casefold() for column in REVIEW_COLUMNS}
_NEEDED = (KEY, DOCUMENT, KEEPER, INPUTS[0])


class UnreadableWorkbookError(Exception):
    """A workbook that cannot be read. The message says why, and names no document."""


class TypedRow(NamedTuple):
    place: str  # such as "Review row 12"
    code: str  # the row key as text
    key: RowKey | None  # None where it is missing or damaged, or belongs to another row
    cells: tuple[str | None, ...]  # under INPUTS; None where the column has been deleted


class WorkbookContent(NamedTuple):
    rows: list[TypedRow]
    saved: float | None  # from the workbook's own properties, which copying and mailing leave alone
    extras: list[str]  # what people added that a new report cannot carry over


def read_workbook(data: bytes) -> WorkbookContent:
    rows: list[TypedRow] = []
    extras: set[str] = set()
    has_review = False
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            for name in book.sheet_names:
                if _CONTINUATION.sub("", name) in _OTHER_SHEETS:
                    continue
                lines = sheet_lines(book, name)
                headings = headings_with(_NEEDED, lines)
                if headings is not None:
                    rows.extend(_typed_rows(name, headings, lines, extras))
                    has_review = True
                else:
                    extras.add("a sheet that dedup cannot read")
    except CalamineError as error:
        raise UnreadableWorkbookError("it is damaged, has a password or is not a workbook") from error
    if not has_review:
        needed = ", ".join(f"“{column.heading}”" for column in _NEEDED)
        raise UnreadableWorkbookError(f"it has no {REVIEW.name} sheet with the columns {needed}")
    saved, beside_cells = _saved_and_extras(data)
    return WorkbookContent(rows, saved, sorted(extras | beside_cells))


def sheet_lines(book: CalamineWorkbook, name: str) -> _Lines:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return enumerate(sheet.iter_rows() if sheet.height else (), 1)


def headings_with(needed: Sequence[Column], lines: _Lines) -> list[str] | None:
    """Find the headings below any title rows, and leave the iterator at the first row under them."""
    for _, line in lines:
        headings = [" ".join(cell_text(cell).casefold().split()) for cell in line]
        if all(column.heading.casefold() in headings for column in needed):
            return headings
    return None


def _typed_rows(sheet: str, headings: list[str], lines: _Lines, extras: set[str]) -> Iterator[TypedRow]:
    own = {heading: headings.index(heading) for heading in _OWN_HEADINGS.intersection(headings)}
    added = [at for at in range(len(headings)) if at not in own.values()]
    wanted = [own.get(column.heading.casefold()) for column in (KEY, DOCUMENT, KEEPER, NAME, *INPUTS)]
    for number, line in lines:
        code, copy, keeper, label, *cells = (None if at is None else cell_text(line[at]) for at in wanted)
        if any(line[at] != "" for at in added):
            extras.add("an added column")
        key = _key(code or "", copy or "", keeper or "", label)
        yield TypedRow(f"{sheet} row {number}", without_audience(code or ""), key, tuple(cells))


def _key(code: str, copy: str, keeper: str, label: str | None) -> RowKey | None:
    try:
        key = read_key(code, copy, keeper)
    except ValueError:
        return None
    in_place = key.names == cell_checksum(copy + keeper) and (label is None or key.label == cell_checksum(label))
    return key if in_place and len(key.issued) == len(INPUTS) else None


def cell_text(cell: object) -> str:
    """Return a cell as text. Staff numbers and dates may have been typed where names and notes go."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()


def _saved_and_extras(data: bytes) -> tuple[float | None, set[str]]:
    """Read when an XLSX file was saved, and what it holds besides cells.

    Only its list of parts and its properties are opened, since `load_workbook` takes seconds for a large report.
    """
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import ARC_CORE, DCTERMS_NS
    from openpyxl.xml.functions import fromstring

    try:
        reader = ExcelReader(BytesIO(data))
    except Exception:  # the old XLS format, or damage, for which openpyxl has no error class
        return None, set()
    saved, extras = None, set()
    with reader.archive:
        # openpyxl's own `properties.modified` drops the time zone, and gives the present time where there is none.
        with suppress(Exception):
            saved = iso_time(fromstring(reader.archive.read(ARC_CORE)).findtext(f"{{{DCTERMS_NS}}}modified"))
        try:
            reader.read_manifest()
            if any("comments" in part.ContentType for part in reader.package.Override):  # notes and threads alike
                extras.add("comments")
        except Exception:
            if any(name.startswith("xl/") for name in reader.valid_files):  # OpenDocument has no such list
                extras.add("parts that dedup cannot read")
    return saved, extras
