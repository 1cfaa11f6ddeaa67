"""OpenDocument spreadsheets, which store each cell's text as it was displayed."""

import re
from collections.abc import Iterator

from dedup.extract import xml
from dedup.extract.fonts import PLAIN, Font
from dedup.extract.opendocument.names import DRAW, LINK, OFFICE, STYLE, TABLE, TEXT
from dedup.extract.package import Package
from dedup.extract.places import link_to
from dedup.extract.spreadsheet import headers_footers
from dedup.extract.spreadsheet.formulas import normal_form
from dedup.extract.spreadsheet.grid import LAST_COLUMN, Grid, Workbook, is_number
from dedup.extract.spreadsheet.linked_files import files_in_formula
from dedup.extract.spreadsheet.number_format import general
from dedup.extract.spreadsheet.ods_styles import OdsStyles
from dedup.extract.spreadsheet.streaming import streamed

_SHEET, _COLUMN, _ROW, _PARAGRAPH = TABLE + "table", TABLE + "table-column", TABLE + "table-row", TEXT + "p"
_STYLE_NAME, _FORMULA, _REPEATED = TABLE + "style-name", TABLE + "formula", TABLE + "number-columns-repeated"
_VALUE, _COMMENT = OFFICE + "value", OFFICE + "annotation"
_COLUMNS_SPANNED, _ROWS_SPANNED = TABLE + "number-columns-spanned", TABLE + "number-rows-spanned"
_TYPE = OFFICE + "value-type"
_VALUE_BY_TYPE = {kind: f"{OFFICE}{kind}-value" for kind in ("date", "time", "boolean", "string")}
_BLOCKS = (_PARAGRAPH, TEXT + "h", TEXT + "list")
_CONDITION = STYLE + "condition"
_DAY = re.compile(r"\d\d(\d\d)-(\d\d)-(\d\d)")
_CELL_BYTES = 50
_GAPS = (TEXT + "s", TEXT + "tab", TEXT + "line-break")
_FIELDS = tuple(
    TEXT + name for name in ("sheet-name", "page-number", "page-count", "date", "time", "title", "file-name")
)
# Containers, and settings for views, printing and protection. All other elements count by their attributes and text.
_HARMLESS_NAMES = """
    table table-column table-row table-columns table-rows table-header-columns table-header-rows table-column-group
    table-row-group shapes forms named-expressions content-validations conditional-formats conditional-format detective
    calculation-settings null-date iteration table-protection database-ranges database-range filter filter-and
    filter-or filter-condition filter-set-item sort sort-by tracked-changes condition
"""
_HARMLESS = frozenset(_HARMLESS_NAMES.split())
_UNSTABLE = ("style-name", "id", "z-index", "base-cell-address")  # how the names of such attributes end


def read_workbook(package: Package) -> Workbook:
    reader = _OdsReader(package)
    for element in streamed(package, "content.xml", OFFICE + "automatic-styles", _COLUMN, _ROW, _SHEET, with_root=True):
        reader.read(element)
    return reader.workbook


class _OdsReader:
    def __init__(self, package: Package) -> None:
        self.workbook = Workbook()
        self._package, self._extras = package, self.workbook.extras
        self._shared_styles, self._styles = package.parse_optional_part("styles.xml"), OdsStyles()
        self._styles.add(self._shared_styles)
        self._grid: Grid | None = None
        self._column_styles: list[str | None] = []

    def read(self, element: xml.Element) -> None:
        if element.tag == _ROW:
            self._read_row(element, self._grid_of(element))
        elif element.tag == _COLUMN:
            first, grid = len(self._column_styles), self._grid_of(element)
            count = min(int(element.get(_REPEATED, 1)), LAST_COLUMN - first)
            self._column_styles += [style := element.get(TABLE + "default-cell-style-name")] * count
            if fill := self._styles.fill(style):
                grid.fills.of_columns.append((first, first + count, fill))
            if element.get(TABLE + "visibility", "visible") != "visible":
                grid.hidden_columns.update(range(first, first + count))
        elif element.tag == _SHEET:
            self._end_sheet(element, self._grid_of(element))
        elif element.getparent() is not None:
            self._styles.add(element)
            rules = element.iterfind("{*}style/{*}map")  # for colours; `condition` is LibreOffice's copy of one
            self._extras.add("other", (normal_form(rule.get(_CONDITION, "").removeprefix("of:")) for rule in rules))
        else:
            for settings in element.iterfind(f"{OFFICE}body/*/*"):
                self._add_settings(settings)
            self._extras.tracked_changes = any(map(len, element.iter(TABLE + "tracked-changes")))

    def _grid_of(self, element: xml.Element) -> Grid:
        if self._grid is None:
            sheet = next(element.iterancestors(_SHEET), element)
            self._grid = Grid(sheet.get(TABLE + "name", ""), self._styles.hides_table(sheet.get(_STYLE_NAME)))
        return self._grid

    def _end_sheet(self, sheet: xml.Element, grid: Grid) -> None:
        for child in sheet.iterchildren("{*}*"):
            if child.tag == TABLE + "shapes":
                for shape in child.iterchildren("{*}*"):
                    self._read_drawing(shape, grid)
            else:
                self._add_settings(child)
        page = self._styles.master_page(sheet.get(_STYLE_NAME))
        for master in self._shared_styles.iter("{*}master-page"):
            if master.get(STYLE + "name") == page:
                shown = (margin for margin in master if margin.get(STYLE + "display") != "false")
                for paragraph in (paragraph for margin in shown for paragraph in margin.iter(_PARAGRAPH)):
                    headers_footers.add(_shown(self._runs(paragraph, PLAIN, _FIELDS)), self._extras)
        self.workbook.add(grid)
        self._grid, self._column_styles = None, []

    def _read_row(self, row: xml.Element, grid: Grid) -> None:
        repeats = int(row.get(TABLE + "number-rows-repeated", 1))
        if repeats > 1 and not any(len(cell) or cell.get(_TYPE) for cell in row):
            repeats = 1  # the rest of the sheet, up to its millionth row
        for repeat in range(repeats):
            grid.start_row(row.get(TABLE + "visibility", "visible") != "visible")
            column = 0
            for cell in row.iterchildren("{*}*"):
                count = min(int(cell.get(_REPEATED, 1)), LAST_COLUMN - column)
                self._read_cell(cell, grid, column, count, 0 if repeat else repeats)
                column += count

    def _read_cell(self, cell: xml.Element, grid: Grid, column: int, count: int, repeats: int) -> None:
        own_style = cell.get(_STYLE_NAME)
        style = own_style or (self._column_styles[column] if column < len(self._column_styles) else None)
        font, paragraphs = self._styles.font(style), []
        for child in cell.iterchildren("{*}*"):
            if child.tag not in _BLOCKS:
                self._read_drawing(child, grid)
            elif len(child) or font is not PLAIN:
                paragraphs.append(grid.shown(list(self._runs(child, font))))
                for link in child.iter(TEXT + "a"):
                    if (look := link_to(link.get(LINK, ""))) and look != link_to("".join(link.itertext())):
                        grid.note("formatting", look)
            else:
                paragraphs.append(child.text or "")
        number, formula = cell.get(_VALUE), cell.get(_FORMULA)
        value = float(number) if number and is_number(number) else None
        if value is not None:
            unformatted = "" if paragraphs else general(value)
        else:
            unformatted = cell.get(_VALUE_BY_TYPE.get(cell.get(_TYPE), _VALUE), "")
        shown = " ".join(paragraphs) if paragraphs else font.show(unformatted)
        if formula:
            self._extras.refer_to(files_in_formula(formula))
        formula = formula and normal_form(formula)
        # A few bytes can ask for billions of cells, so copies count as if they had been spelled out.
        copies = (count if shown or formula else 1) * repeats - 1
        if copies > 0:
            self._package.reserve(copies * (len(shown) + _CELL_BYTES))
        for at in range(column, column + count) if shown or formula else ():
            if formula:
                grid.note("formulas", formula)
            grid.add_text(at, shown)
            if value is not None and not formula:
                grid.note_exact_value(value, shown)
            elif not formula and not _shows_whole(unformatted, shown):
                grid.note("other", unformatted)
        if shown and (spans := (cell.get(_COLUMNS_SPANNED, "1"), cell.get(_ROWS_SPANNED, "1"))) != ("1", "1"):
            grid.note("formatting", str(spans))
        if own_style and ((fill := self._styles.fill(own_style)) or grid.fills.of_columns):
            grid.fills.of_row.append((column, column + count, fill))

    def _runs(self, element: xml.Element, font: Font, left_out: tuple[str, ...] = ()) -> Iterator[tuple[str, Font]]:
        yield element.text or "", font
        for child in element:
            if child.tag in _GAPS or child.tag in left_out:
                yield " ", PLAIN
            elif isinstance(child.tag, str):
                yield from self._runs(child, self._styles.font(child.get(TEXT + "style-name"), font), left_out)
                if target := child.get(LINK):
                    self._extras.add_link(target, "".join(child.itertext()))
                yield " " if child.tag == _PARAGRAPH else "", PLAIN
            yield child.tail or "", font

    def _read_drawing(self, element: xml.Element, grid: Grid) -> None:
        """Read a comment, a shape, a picture's frame or whatever else hangs on a cell or a sheet."""
        lines = [_shown(self._runs(paragraph, PLAIN)) for paragraph in element.iter(_PARAGRAPH)]
        if element.tag == _COMMENT:
            self._extras.comments = True
            self._extras.add("remarks", [" ".join(" ".join(lines).split())])
        elif element.tag.startswith(DRAW):
            grid.text_boxes += lines
            if not any(lines) and element.tag != DRAW + "frame":
                grid.note("other", element.tag)
            for linked in element.iter(DRAW + "a", DRAW + "image"):
                if linked.tag == DRAW + "a" or linked.get(LINK, "").removeprefix("./") not in self._package:
                    self._extras.add_link(linked.get(LINK, ""))
        else:
            self._add_settings(element)

    def _add_settings(self, root: xml.Element) -> None:
        for element in root.iter("{*}*"):
            self._extras.refer_to([element.get(LINK, "")])
            name = element.tag.rpartition("}")[2]
            if name not in _HARMLESS and not element.get(TABLE + "name", "").startswith(("_xl", "Excel_BuiltIn")):
                values = sorted(value for key, value in element.items() if not key.endswith(_UNSTABLE))
                self._extras.add("other", [(name, values, (element.text or "").strip())])


def _shown(runs: Iterator[tuple[str, Font]]) -> str:
    return "".join(font.show(text) for text, font in runs)


def _shows_whole(value: str, shown: str) -> bool:
    """Tell whether a cell's text gives all of its value. A day does in any order, and with a short year."""
    if day := _DAY.fullmatch(value):
        numbers = {int(digits[-2:]) for digits in re.findall(r"\d+", shown)}
        has_month = int(day[2]) in numbers or any(map(str.isalpha, shown))
        return has_month and {int(day[1]), int(day[3])} <= numbers
    return value.lower() in shown.lower()
