"""Excel workbooks of XML parts (XLSX, XLSM, XLTX)."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from dedup.extract import ooxml, xml
from dedup.extract.fonts import PLAIN
from dedup.extract.package import Package
from dedup.extract.spreadsheet import xlsx_extras
from dedup.extract.spreadsheet.formulas import column_number, normal_form
from dedup.extract.spreadsheet.grid import LAST_COLUMN, CellStyle, Grid, Workbook
from dedup.extract.spreadsheet.linked_files import files_in_formula
from dedup.extract.spreadsheet.streaming import streamed
from dedup.extract.spreadsheet.xlsx_styles import ON, Runs, cell_styles, string_of, unescaped

_NO_STYLE = CellStyle()


def read_workbook(package: Package, main: str) -> Workbook:
    root, related, workbook = package.parse_part(main), ooxml.relationships(package, main), Workbook()
    from_1904 = any(options.get("date1904") in ON for options in root.iterchildren("{*}workbookPr"))
    theme = partial(package.parse_optional_part, part_of_kind(related, "theme"))
    styles = cell_styles(package.parse_optional_part(part_of_kind(related, "styles")), theme, from_1904)
    strings_part = part_of_kind(related, "sharedStrings")
    strings = list(map(string_of, streamed(package, strings_part, "{*}si"))) if strings_part in package else []
    xlsx_extras.add_workbook_settings(root, workbook.extras)
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        sheet = related.get(identifier := ooxml.relationship_id(entry))
        if sheet is None:
            if identifier:  # a module of macros is listed without one
                raise ValueError("one of its sheets is missing")
            continue
        grid = Grid(entry.get("name", ""), entry.get("state", "visible") != "visible")
        reader = _SheetReader(grid, styles, strings)
        for element in streamed(package, sheet.part, "{*}col", "{*}row", with_root=True):
            if element.getparent() is None:
                xlsx_extras.add_sheet_settings(element, workbook.extras)
                grid.merged += (it.get("ref", "") for it in element.iterfind("{*}mergeCells/{*}mergeCell"))
                grid.links += _links(package, sheet.part, element)
                grid.text_boxes += text_boxes(package, sheet.part) if xml.holds(element, "{*}drawing") else ()
            else:
                reader.read(element)
        workbook.add(grid)
    return workbook


def part_of_kind(related: dict[str, ooxml.Relationship], kind: str, ending: str = "xml") -> str:
    return next(iter(ooxml.parts_of_kind(related, kind)), f"xl/{kind}.{ending}")


def text_boxes(package: Package, sheet: str) -> Iterator[str]:
    for drawing in ooxml.parts_of_kind(ooxml.relationships(package, sheet), "drawing"):
        for part in (drawing, *ooxml.parts_of_kind(ooxml.relationships(package, drawing), "diagramData")):
            yield ooxml.drawing_text(ooxml.parse(package, part))


def _links(package: Package, sheet: str, root: xml.Element) -> list[tuple[str, str]]:
    links = root.findall("{*}hyperlinks/{*}hyperlink")
    targets = ooxml.outside_targets(package, sheet) if links else {}
    return [(link.get("ref", ""), targets.get(ooxml.relationship_id(link), "")) for link in links]


class _SheetReader:
    def __init__(self, grid: Grid, styles: dict[str | None, CellStyle], strings: list[str | Runs]) -> None:
        self._grid, self._styles, self._strings = grid, styles, strings
        self._shared_formulas: dict[str, str] = {}
        self._row = 0

    def read(self, element: xml.Element) -> None:
        """Read a row, or the settings of some columns."""
        parent = element.getparent().tag
        if parent.endswith("sheetData"):
            self._read_row(element)
        elif parent.endswith("cols"):
            first, end = max(int(element.get("min", 1)) - 1, 0), min(int(element.get("max", 1)), LAST_COLUMN)
            if element.get("hidden") in ON:
                self._grid.hidden_columns.update(range(first, end))
            if fill := self._styles.get(element.get("style"), _NO_STYLE).fill:
                self._grid.fills.of_columns.append((first, end, fill))

    def _read_row(self, row: xml.Element) -> None:
        grid, styles, column = self._grid, self._styles, -1
        self._row = int(row.get("r") or self._row + 1)
        grid.start_row(row.get("hidden") in ON)
        if row.get("customFormat") in ON:
            grid.fills.of_row.append((0, LAST_COLUMN, styles.get(row.get("s"), _NO_STYLE).fill))
        is_painted = bool(grid.fills.of_row or grid.fills.of_columns)  # so that a cell without a colour counts too
        for cell in row.iterchildren("{*}c"):
            attribute = cell.get
            address = attribute("r")
            column = column_number(address.rstrip("0123456789")) if address else column + 1
            style = styles.get(attribute("s"), _NO_STYLE)
            value, computed = None, False
            for child in cell:
                name = str(child.tag)[-2:]
                if name == "}v":
                    value = value or child.text
                elif name == "}f":
                    computed = self._read_formula(child, column)
                elif name == "is":
                    value = string_of(child)
            if value:
                self._read_value(column, attribute("t", "n"), value, style, computed)
            if style.fill or is_painted:
                grid.fills.of_row.append((column, column + 1, style.fill))

    def _read_formula(self, element: xml.Element, column: int) -> bool:
        formula = normal_form(element.text, self._row, column) if element.text else ""
        if element.get("t") == "shared":
            formula = formula or self._shared_formulas.get(element.get("si"), "")
            self._shared_formulas[element.get("si")] = formula
        elif element.get("t") == "dataTable":
            formula = f"TABLE({element.get('r1')},{element.get('r2')})"
        if formula:
            self._grid.note("formulas", formula)
            self._grid.linked_files.update(files_in_formula(formula))
        return bool(formula)

    def _read_value(self, column: int, kind: str, value: str | Runs, style: CellStyle, computed: bool) -> None:
        if isinstance(value, str):
            if kind == "s":
                value = self._strings[int(value)]
            elif kind == "n":
                try:
                    return self._grid.add_number(column, float(value), style, computed)
                except ValueError:
                    pass  # some programs leave out the type of a text
            elif kind == "b":
                value = "TRUE" if value in ON else "FALSE"
            elif kind == "d" and (days := _days(value)) is not None:
                return self._grid.add_number(column, days, style, computed)
            elif kind == "str":
                value = unescaped(value)
        if not isinstance(value, str):
            value = self._grid.shown([(text, font or style.font) for text, font in value])
        elif style.font is not PLAIN:
            value = self._grid.shown([(value, style.font)])
        return self._grid.add_string(column, value, style)


def _days(iso_date: str) -> float | None:
    """Count the days up to a date or time, which the strict format spells out."""
    start = datetime(1899, 12, 30)
    try:
        moment = datetime.fromisoformat(iso_date if "-" in iso_date else f"{start.date()}T{iso_date.lstrip('T')}")
    except ValueError:
        return None
    return (moment.replace(tzinfo=None) - start) / timedelta(days=1)
