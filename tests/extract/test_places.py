"""Where a thing stands counts, though the text is the same. How the text is split into runs does not."""

import struct

import pytest

from dedup.extract.doc.document import table_row
from dedup.extract.places import TableRow, merged_cells
from dedup.extract.ppt_notes import text_boxes_in_notes
from tests.extract.builders import presentation
from tests.extract.office_documents import ODF_STYLES, OOXML, links, odf_file, paragraph, run, word_file
from tests.extract.outcomes import content, paragraphs
from tests.extract.test_spreadsheet import xlsx

TARGETS = [(name, "hyperlink", f"https://example.org/{name}") for name in "ab"]
STYLES = ODF_STYLES + "".join(
    f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
    for name, look in [
        ("Lowered", 'style:text-position="sub 58%"'),
        ("White", 'fo:color="#ffffff"'),
        ("Filled", 'fo:background-color="#ff0000"'),
    ]
)


def word(body):
    return word_file(body, {}, *TARGETS)


def writer(body):
    return odf_file("text", body, styles=STYLES)


def rtf(body):
    return rf"{{\rtf1{{\colortbl;\red255\green255\blue255;}}{body}\par}}".encode()


def slides(shapes):
    return presentation([shapes], {"ppt/slides/_rels/slide1.xml.rels": links(*TARGETS)})


def in_word(*runs):
    def one(text, look):
        if look in ("a", "b"):
            return f'<w:hyperlink r:id="{look}">{run(text)}</w:hyperlink>'
        looks = {"white": '<w:color w:val="FFFFFF"/>', "": ""}
        return run(text, looks.get(look, f'<w:vertAlign w:val="{look}script"/>')).replace("\t", "</w:t><w:tab/><w:t>")

    return word(paragraph(*(one(*it) for it in runs)))


def in_writer(*runs):
    def one(text, look):
        if look in ("a", "b"):
            return f'<text:a xlink:href="https://example.org/{look}">{text}</text:a>'
        style = {"super": "Raised", "sub": "Lowered"}.get(look, look.title())
        return f'<text:span text:style-name="{style}">{text}</text:span>'.replace("\t", "<text:tab/>")

    return writer(f"<text:p>{''.join(one(*it) for it in runs)}</text:p>")


def in_rtf(*runs):
    def one(text, look):
        if look in ("a", "b"):
            return rf'{{\field{{\*\fldinst HYPERLINK "https://example.org/{look}"}}{{\fldrslt {text}}}}}'
        control = {"white": "cf1", "": "plain"}.get(look, look)
        return f"{{\\{control} {text}}}".replace("\t", r"\tab ")

    return rtf("".join(one(*it) for it in runs))


def on_slide(*runs):
    def one(text, look):
        white = '<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>' if look == "white" else ""
        link = f'<a:hlinkClick {OOXML} r:id="{look}"/>' if look in ("a", "b") else ""
        height = {"super": 30000, "sub": -25000}.get(look, 0)
        return f'<a:r><a:rPr baseline="{height}">{white}{link}</a:rPr><a:t>{text}</a:t></a:r>'

    return slides(f"<p:sp><p:txBody><a:p>{''.join(one(*it) for it in runs)}</a:p></p:txBody></p:sp>")


def assert_placed_otherwise(first, second):
    first, second = content(first), content(second)
    assert first.text == second.text
    assert getattr(first.traits, "formatting", "") != getattr(second.traits, "formatting", "")


each_format = pytest.mark.parametrize("make", [in_word, in_writer, in_rtf, on_slide])


@each_format
@pytest.mark.parametrize("look", ["super", "sub", "white", "a"])
def test_a_look_counts_however_its_runs_are_split(make, look):
    whole = make(("It is ", ""), ("not", look), (" due", ""))
    split = make(("It ", ""), ("is ", ""), ("n", look), ("ot", look), (" due", ""))
    assert_placed_otherwise(whole, make(("It is not due", "")))
    assert content(whole).traits == content(split).traits


@each_format
def test_links_with_one_label_keep_their_places(make):
    assert_placed_otherwise(
        *(make(("Accept ", ""), ("here", one), (" or decline ", ""), ("here", two)) for one, two in ("ab", "ba"))
    )


@each_format
def test_tabs_keep_a_value_in_its_column(make):
    assert_placed_otherwise(make(("Rent\t5000", "")), make(("Rent\t\t5000", "")))


@each_format
def test_an_ordinal_is_the_same_when_raised(make):
    assert content(make(("May 1", ""), ("st", "super"))).traits == content(make(("May 1st", ""))).traits


def word_row(spans):
    cell = '<w:tc><w:tcPr><w:gridSpan w:val="{}"/></w:tcPr>{}</w:tc>'
    return word(f"<w:tbl><w:tr>{''.join(cell.format(it, paragraph(run('X'))) for it in spans)}</w:tr></w:tbl>")


def writer_row(spans):
    cell = '<table:table-cell table:number-columns-spanned="{}"><text:p>X</text:p></table:table-cell>'
    return writer(f"<table:table><table:table-row>{''.join(map(cell.format, spans))}</table:table-row></table:table>")


def rtf_row(spans):
    head = r"\trowd\cellx900\cellx1800\cellx2700\intbl A\cell B\cell C\cell\row"
    return rtf(rf"{head}\trowd\cellx{900 * spans[0]}\cellx2700\intbl X\cell X\cell\row\pard")


def slide_row(spans):
    cell = '<a:tc gridSpan="{}"><a:txBody><a:p><a:r><a:t>X</a:t></a:r></a:p></a:txBody></a:tc>'
    return slides(f"<a:tbl><a:tr>{''.join(map(cell.format, spans))}</a:tr></a:tbl>")


def sheet_row(spans):
    return xlsx(lambda book, sheet, *_: sheet.merge_range(7, 0, 7, spans[0], "X"))


@pytest.mark.parametrize("make", [word_row, writer_row, rtf_row, slide_row, sheet_row])
def test_merged_cells_keep_a_value_in_its_column(make):
    assert_placed_otherwise(make((1, 2)), make((2, 1)))


def test_edges_that_nearly_meet_are_one_column():
    assert not merged_cells([TableRow([0, 900, 1800], []), TableRow([1, 899, 1801], [])])


def test_a_row_of_a_doc_file_gives_its_edges_and_merged_cells():
    definition = struct.pack("<B3hH18xH18x", 2, -108, 900, 2700, 0, 0x20)
    assert table_row(int.from_bytes(definition, "little")) == TableRow([-108, 900, 2700], [1])


def test_a_lowered_character_in_a_cell_counts():
    def code(**look):
        return xlsx(lambda book, sheet, *_: sheet.write_rich_string(7, 0, "101", book.add_format(look), "2"))

    assert_placed_otherwise(code(bold=True), code(font_script=2))


def test_a_ticked_bullet_without_a_font_counts():
    assert_placed_otherwise(*(rtf(rf"{{\listtext\u{code}?\tab}}Brakes tested") for code in (0xF0FE, 0xF0A8)))


def test_a_coloured_cell_keeps_its_row():
    row = '<table:table-row><table:table-cell table:style-name="{}"/></table:table-row>'
    tables = (f"<table:table>{row.format(a)}{row.format(b)}</table:table>" for a, b in [("Filled", ""), ("", "Filled")])
    assert_placed_otherwise(*(writer(f"<text:p>State</text:p>{table}") for table in tables))


@pytest.mark.parametrize("shift, shown", [("8", "10⁶"), ("3pt", "10⁶"), ("1", "106"), ("-8", "106"), ("", "106")])
def test_a_number_that_is_shifted_up_is_raised(shift, shown):
    assert paragraphs(word(paragraph(run("10"), run("6", f'<w:position w:val="{shift}"/>')))) == [shown]


@pytest.mark.parametrize("code", ["0002", "", "D800", "FFFF", "none"])
def test_a_symbol_without_a_character_shows_nothing(code):
    assert paragraphs(word(paragraph(run("Passed"), f'<w:r><w:sym w:char="{code}"/></w:r>'))) == ["Passed"]


def word_list(at):
    entries = '<w:listEntry w:val="granted"/><w:listEntry w:val="refused"/>'
    data = f'<w:ffData><w:ddList><w:result w:val="{at}"/>{entries}</w:ddList></w:ffData>'
    begin, end = f'<w:fldChar w:fldCharType="begin">{data}</w:fldChar>', '<w:fldChar w:fldCharType="end"/>'
    return word(paragraph(f"<w:r>{begin}<w:instrText>FORMDROPDOWN</w:instrText>{end}</w:r>"))


def word_control(at):
    shown = run(["granted", "refused"][at])
    return word(paragraph(f"<w:sdt><w:sdtPr><w:comboBox/></w:sdtPr><w:sdtContent>{shown}</w:sdtContent></w:sdt>"))


def writer_list(at):
    settings = [("ListEntry", "granted"), ("ListEntry", "refused"), ("Selected", at)]
    inside = "".join(f'<f:param f:name="Dropdown_{name}" f:value="{value}"/>' for name, value in settings)
    return writer(f'<text:p><f:fieldmark xmlns:f="urn:f" f:type="vnd.FORMDROPDOWN">{inside}</f:fieldmark></text:p>')


def rtf_field(at):
    return rtf(rf"{{\field{{\*\fldinst FORMTEXT}}{{\fldrslt {['granted', 'refused'][at]}}}}}")


@pytest.mark.parametrize("make", [word_list, word_control, writer_list, rtf_field])
def test_the_value_of_a_field_is_text_and_an_extra(make):
    first, second = content(make(0)), content(make(1))
    assert (first.text, second.text) == ("granted", "refused")
    assert first.traits.other != second.traits.other


def test_a_shape_is_in_its_place_after_saving_has_shrunk_it():
    def sized(width):
        bounds = f'<a:xfrm><a:off x="360000" y="0"/><a:ext cx="{width}" cy="{width}"/></a:xfrm>'
        return slides(f"<p:sp><p:spPr>{bounds}</p:spPr><p:txBody><a:p><a:t>Plan</a:t></a:p></p:txBody></p:sp>")

    assert content(sized(720_000)).traits == content(sized(719_280)).traits
    assert_placed_otherwise(sized(720_000), sized(900_000))


def test_a_text_box_on_a_notes_page_is_read_as_it_was_saved_last():
    def record(kind, body, options=0):
        return struct.pack("<HHI", options, kind, len(body)) + body

    def saved(text, at):
        footer, box = record(3011, bytes(8)) + record(4008, b"Footer"), record(4008, text)
        page = record(1009, struct.pack("<I", 256)) + record(0xF004, footer, 0xF) + record(0xF004, box, 0xF)
        return record(1008, page, 0xF) + record(6002, struct.pack("<II", 1 << 20 | 5, at))

    first = saved(b"Offer 500", 0)
    assert list(text_boxes_in_notes(first + saved(b"Offer 900", len(first)))) == ["Offer 900"]
