import io
import re

import pymupdf_fonts
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfminer.high_level import extract_text

from dedup.report.pdf import typefaces
from dedup.report.pdf.direction import drawing_order
from dedup.report.pdf.embedding import Embedder
from dedup.report.pdf.pages import Pages, Row, Text
from dedup.report.pdf.typesetting import Typesetter, width_of


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(typefaces, "system_font_files", lambda: iter(()))


@pytest.fixture(scope="module")
def typesetter():
    return Typesetter(Embedder())


def printed(rows):
    file = io.BytesIO()
    pages = Pages(file, "Title", "Footer", "dedup")
    pages.table("Things", [("Name", 1), ("Remark", 1)], rows)
    pages.finish()
    return file.getvalue()


def named(*names):
    return [Row([[Text(name)], []]) for name in names]


def page_texts(data):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


@pytest.mark.parametrize(
    "name",
    ["Zażółć gęślą", "Договор", "Σύμβαση", "Hợp đồng", "合同书", "けいやく書", "계약서", "สัญญาจ้าง", "अनुबंध पत्रिका"],
)
def test_names_print_on_a_machine_without_fonts(no_system_fonts, name):
    assert name in extract_text(io.BytesIO(printed(named(name))))


@pytest.mark.parametrize("name", ["חוזה", "عقد"])
def test_right_to_left_names_read_back_in_their_own_order(no_system_fonts, name):
    assert name in page_texts(printed(named(name)))[0]


def test_arabic_letters_are_joined(typesetter):
    [[alone]], [joined] = typesetter.lines("ع", 50), typesetter.lines("ععع", 50)
    assert len({alone, *joined}) == 4


def test_a_character_that_no_font_has_is_spelled_out(no_system_fonts):
    assert "a[U+0B95][U+1F600]b" in page_texts(printed(named("aக😀b")))[0]


def test_invisible_characters_and_undecodable_names_are_spelled_out():
    [text] = page_texts(printed(named("a\x00b\u202ec\ue000", "caf\udce9")))
    assert "a[U+0000]b[U+202E]c[U+E000]" in text
    assert "caf\\xe9" in text


def test_a_system_font_supplies_what_the_bundled_one_lacks(monkeypatch, tmp_path):
    (tmp_path / "music.ttf").write_bytes(pymupdf_fonts.myfont("music"))
    (tmp_path / "bad.ttf").write_bytes(b"not a font")
    files = [tmp_path / name for name in ("gone.ttf", "bad.ttf", "music.ttf")]
    monkeypatch.setattr(typefaces, "system_font_files", lambda: iter(files))
    assert "a𝄞b" in extract_text(io.BytesIO(printed(named("a𝄞b"))))


def test_markup_stays_text():
    name = "<b>&amp;</b> (a\\) Tj %"
    assert name in page_texts(printed(named(name)))[0]


def test_every_page_has_its_number_and_the_headings():
    texts = page_texts(printed(named(*(f"row{number}" for number in range(100)))))
    assert len(texts) > 2
    for number, text in enumerate(texts, 1):
        assert re.search(rf"Page {number} of\s+{len(texts)}", text)
        assert "Name Remark" in text
        assert ("Things, continued" in text) == (number > 1)
    assert re.findall(r"row(\d+)", "".join(texts)) == [str(number) for number in range(100)]


def test_a_leading_row_is_repeated_over_the_rows_that_belong_to_it():
    texts = page_texts(printed([Row([[Text("Group 1")]], leads=True), *named(*["member"] * 60)]))
    assert [text.count("Group 1") for text in texts] == [1] * len(texts) != [1]


def test_a_row_taller_than_a_page_goes_on_and_loses_nothing():
    words = [f"w{number}" for number in range(3000)]
    texts = page_texts(printed(named(" ".join(words))))
    assert len(texts) > 2
    assert re.findall(r"w\d+", " ".join(texts)) == words


@settings(derandomize=True, deadline=None)
@given(text=st.text("ab /-_.Жב1", max_size=80), width=st.floats(2, 20))
def test_wrapping_keeps_every_character_within_the_width(typesetter, text, width):
    lines = typesetter.lines(text, width)
    assert sorted(glyph.text for line in lines for glyph in line) == sorted(text)
    assert all(width_of(line) <= width + 1e-9 for line in lines)


@pytest.mark.parametrize(
    ("logical", "drawn"),
    [
        ("abc", "abc"),
        ("x אב גד y", "x דג בא y"),
        ("אב 12.5.docx", "12.5 בא.docx"),
        ("/אב/גד", "/בא/דג"),
        ("אב → גד", "בא → דג"),
        ("אב (12) x", ")12( בא x"),
    ],
)
def test_right_to_left_stretches_are_reversed_but_numbers_and_paths_keep_their_order(logical, drawn):
    assert "".join(logical[position] for position, _ in drawing_order(logical)) == drawn
