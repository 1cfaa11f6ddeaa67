"""Workbooks that differ in one thing never read the same."""

import io
import random
import zipfile

import pytest
import xlsxwriter

from tests.extract.builders import opendocument, zipped
from tests.extract.outcomes import content, paragraphs, refusal


def reading(data):
    found = content(data)
    return found.text, found.traits


def xlsx(change, row=1, value=500.25):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet("January")
        sheet.write_row(0, 0, ["Item", "Debit", "Credit"])
        for number in range(1, 6):
            sheet.write_row(number, 0, [f"Rent part {number}", value if number == row else number])
        change(book, sheet, row, value)
    return buffer.getvalue()


def styled(column, shown=None, **style):
    return lambda book, sheet, row, value: sheet.write(row, column, shown or value, book.add_format(style))


def rich(**style):
    return lambda book, sheet, row, _: sheet.write_rich_string(row, 0, "Rent part ", book.add_format(style), str(row))


def on_sheet(method, *arguments):
    return lambda book, sheet, row, value: getattr(sheet, method)(*arguments)


def second_sheet(text, hidden):
    def change(book, *_):
        (sheet := book.add_worksheet()).write(0, 0, text)
        sheet.hidden = hidden

    return change


XLSX_CHANGES = [
    lambda *_: None,
    lambda book, sheet, row, value: sheet.write_row(row, 1, [None, value], book.add_format()),
    lambda book, sheet, row, value: sheet.write_row(row, 0, ["Rent part", f"{row} {value}"]),
    lambda book, sheet, row, value: setattr(sheet, "name", "February"),
    lambda book, sheet, row, value: sheet.write_formula(row, 1, f"={value}+C1*0", None, value),
    lambda book, sheet, row, value: sheet.write_formula(row, 1, f"={value}+C2*0", None, value),
    lambda book, sheet, row, value: sheet.write(row, 1, value + 0.01, book.add_format({"num_format": "0"})),
    lambda book, sheet, row, value: sheet.set_row(row, options={"hidden": True}),
    lambda book, sheet, row, value: book.define_name("Rate", "=0.2"),
    *(
        styled(1, num_format=code)
        for code in ("0", "$0.00", "€0.00", "(0.00)", "0%", ";;;", "dd/mm/yyyy", "mm/dd/yyyy")
    ),
    *(styled(1, bg_color=colour) for colour in ("red", "green")),
    styled(1, font_strikeout=True),
    *(styled(2, "ü", font_name=font) for font in ("Arial", "Wingdings")),
    *(rich(**style) for style in ({"font_script": 1}, {"font_strikeout": True})),
    *(on_sheet("write_url", 0, 0, f"https://example.org/{page}", None, "Item") for page in "ab"),
    *(on_sheet(method, 1, 1, text) for method in ("write_comment", "insert_textbox") for text in ("Paid", "Unpaid")),
    *(on_sheet("set_header", text) for text in ("&CDraft", "&CFinal")),
    *(on_sheet("data_validation", "C2", {"validate": "list", "source": [choice]}) for choice in ("Yes", "No")),
    *(on_sheet("insert_checkbox", 1, 2, ticked) for ticked in (True, False)),
    on_sheet("set_column", 1, 1, None, None, {"hidden": True}),
    *(second_sheet(text, hidden) for text in ("Old", "New") for hidden in (0, 1)),
]

ODS_STYLES = """<office:document-styles xmlns:office="{0}office:1.0" xmlns:s="{0}style:1.0"
xmlns:fo="{0}xsl-fo-compatible:1.0" xmlns:text="{0}text:1.0">
<s:style s:name="struck"><s:text-properties s:text-line-through-style="solid"/></s:style>
<s:style s:name="raised"><s:text-properties s:text-position="super 58%"/></s:style>
<s:style s:name="symbols"><s:text-properties s:font-name="Symbol"/></s:style>
<s:style s:name="red"><s:table-cell-properties fo:background-color="#ff0000"/></s:style>
<s:master-page s:name="Default"><s:header><text:p>{1}</text:p></s:header></s:master-page></office:document-styles>"""


def cell(text, attributes="", before=""):
    return f"<table:table-cell {attributes}>{before}<text:p>{text}</text:p></table:table-cell>"


def ods(cells, name="January", header="", row=""):
    rows = f"<table:table-row>{cell('Debit')}{cell('Credit')}</table:table-row>"
    rows += f"<table:table-row {row}>{cells}</table:table-row>"
    styles = ODS_STYLES.format("urn:oasis:names:tc:opendocument:xmlns:", header)
    return opendocument("spreadsheet", f'<table:table table:name="{name}">{rows}</table:table>', {"styles.xml": styles})


def ods_variants(value):
    text, link = f"{value} mW", 'xmlns:x="http://www.w3.org/1999/xlink" x:href'
    return [
        *(ods(cell(text), **it) for it in ({}, {"name": "February"}, {"header": "Draft"}, {"header": "Final"})),
        *(ods(cell(text), row=it) for it in ('table:visibility="collapse"', 'table:number-rows-repeated="2"')),
        ods("<table:table-cell/>" + cell(text)),
        ods(cell(text, 'table:number-columns-repeated="2"')),
        *(ods(cell(text, f'office:value="{value}.{decimals}"')) for decimals in (1, 2)),
        *(ods(cell("April 2024", f'office:value-type="date" office:date-value="2024-04-{day}"')) for day in (17, 18)),
        *(ods(cell(text, f'table:formula="of:=[.{source}]"')) for source in ("A1", "B1")),
        *(ods(cell(text, f'table:style-name="{style}"')) for style in ("struck", "raised", "symbols", "red")),
        ods(cell(f'{value} <text:span text:style-name="struck">mW</text:span>')),
        *(ods(cell(f'<text:a {link}="https://example.org/{page}">{text}</text:a>')) for page in "ab"),
        *(
            ods(cell(text, before=f"<{tag}><text:p>{remark}</text:p></{tag}>"))
            for tag in ("office:annotation", "draw:custom-shape")
            for remark in ("Paid", "Unpaid")
        ),
        ods(cell(text, before="<draw:ellipse/>")),
        ods(cell(text, before='<table:unheard-of table:says="no"/>')),
    ]


def repeats(files):
    first = {}
    return [(first[it], at) for at, it in enumerate(map(reading, files)) if first.setdefault(it, at) != at]


@pytest.mark.parametrize("seed", range(3))
def test_one_change_to_a_workbook_is_always_noticed(seed):
    chance = random.Random(seed)
    row, value = chance.randint(1, 5), chance.randint(100, 9999) + 0.25
    assert repeats([xlsx(change, row, value) for change in XLSX_CHANGES]) == []
    assert repeats(ods_variants(int(value))) == []


@pytest.mark.parametrize(
    "change",
    [
        styled(1, bold=True, border=1, bg_color="white"),
        rich(italic=True),
        on_sheet("freeze_panes", 1, 0),
        on_sheet("set_column", 0, 2, 30),
        on_sheet("autofilter", 0, 0, 5, 2),
        on_sheet("set_footer", "Page &P"),
        lambda book, *_: book.add_worksheet("Unused"),
    ],
)
def test_views_and_layout_make_no_difference(change):
    assert reading(xlsx(change)) == reading(xlsx(lambda *_: None))


def test_the_text_is_what_a_print_of_the_sheet_shows():
    def change(book, sheet, row, value):
        sheet.write(1, 1, 0.025, book.add_format({"num_format": "0.0%"}))
        sheet.write_row(2, 1, [None, "X"], book.add_format())
        rich(font_script=1)(book, sheet, 3, value)
        sheet.set_row(4, options={"hidden": True})
        sheet.insert_textbox(0, 4, "Checked")

    wanted = ["Item Debit Credit", "Rent part 1 2.5% ¦", "Rent part 2 ¦ X", "Rent part ³ 3 ¦", "Rent part 5 5 ¦"]
    assert paragraphs(xlsx(change)) == [*wanted, "Checked"]


def with_sheet(sheet_xml):
    with zipfile.ZipFile(io.BytesIO(xlsx(lambda *_: None))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    start = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    return zipped(parts | {"xl/worksheets/sheet1.xml": f"{start}{sheet_xml}</worksheet>"})


def test_sheet_names_are_compared_across_formats():
    january = content(xlsx(lambda *_: None)).traits.sheet_names
    assert [content(ods("", name)).traits.sheet_names == january for name in ("January", "February")] == [True, False]


def test_a_shared_formula_is_the_same_as_its_copies():
    def sheet(first, second):
        return with_sheet(f"<sheetData><row><c>{first}<v>1</v></c><c>{second}<v>1</v></c></row></sheetData>")

    shared = sheet('<f t="shared" si="0" ref="A1:B1">A2+1</f>', '<f t="shared" si="0"/>')
    assert reading(shared) == reading(sheet("<f>A2+1</f>", "<f>B2+1</f>"))


def test_an_element_that_is_not_known_counts():
    cells = '<sheetData><row><c t="inlineStr"><is><t>Text</t></is></c></row></sheetData>'
    assert repeats([with_sheet(cells + more) for more in ("", '<new says="yes"/>', '<new says="no"/>')]) == []


def test_cells_that_repeat_by_the_billion_are_refused():
    data = ods(cell("x", 'table:number-columns-repeated="16000"'), row='table:number-rows-repeated="1000000"')
    assert refusal(data).status == "too-large"
