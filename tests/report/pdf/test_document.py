import hashlib
import re
import sys

import pymupdf_fonts
import pypdfium2
import pytest
import typst
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dedup.extract.cjk_font import CJK_FONT
from dedup.report.pdf import document
from dedup.report.pdf.document import PdfRow, PdfTable, PdfText, typeset

MIDDLE = 421  # of the page, where the first of two equal columns ends


@pytest.fixture
def system_fonts(monkeypatch, tmp_path):
    """An empty folder in place of the system's fonts."""
    fonts = typst.Fonts
    monkeypatch.setattr(typst, "Fonts", lambda font_paths, **_: fonts(False, False, [*font_paths, tmp_path]))
    return tmp_path


@pytest.fixture(params=["whole", "in parts"])
def either_way(request, monkeypatch):
    if request.param == "in parts":
        monkeypatch.setattr(document, "PART_ROWS", 35)


def printed(rows, *more):
    table = PdfTable("Things", [("Name", 1), ("Remark", 1)], rows)
    return pypdfium2.PdfDocument(typeset([table, *more], "Title", "Footer", "dedup"))


def named(*names):
    return [PdfRow([[PdfText(name)], []]) for name in names]


def page_texts(pdf):
    return [page.get_textpage().get_text_range() for page in pdf]


def left_edges(name, letters):
    """Where on the page each of these letters is drawn."""
    text = printed(named(name))[0].get_textpage()
    return [text.get_charbox(text.get_text_range().index(letter))[0] for letter in letters]


SCRIPTS = "Zażółć gęślą,Договор,Σύμβαση,Hợp đồng,合同书,けいやく書,계약서,สัญญาจ้าง,अनुबंध पत्रिका,חוזה,عقد"
COPIED_TWICE = pytest.mark.xfail(strict=True, reason="a letter under two marks is copied twice")


@pytest.mark.parametrize("name", [*SCRIPTS.split(","), pytest.param("ที่ปรึกษา", marks=COPIED_TWICE)])
def test_names_print_and_copy_on_a_machine_without_fonts(system_fonts, name):
    assert f"\n{name}\r" in page_texts(printed(named(name)))[0]


def test_arabic_letters_are_joined():
    joined, apart = (left_edges(f"x{name}y", "y")[0] for name in ("ببب", "ب\u200cب\u200cب"))
    assert joined < apart - 1


@pytest.mark.parametrize(
    ("name", "from_the_left"),
    [("x אב גד y", "xדגבאy"), ("/אב/גד", "באדג"), ("אב → גד", "בא→דג"), ("אב x גד!", "!דגxבא"), ("אב.qz", "באqz")],
)
def test_right_to_left_words_are_reversed_but_folders_and_changes_keep_their_order(name, from_the_left):
    edges = left_edges(name, from_the_left)
    assert edges == sorted(edges)


def test_a_character_that_no_font_has_is_spelled_out(system_fonts):
    assert "a[U+0B95][U+1F600]b" in page_texts(printed(named("aக😀b")))[0]


def test_invisible_characters_and_undecodable_names_are_spelled_out():
    [text] = page_texts(printed(named("a\x00b\u202ec\ue000", "caf\udce9")))
    assert "a[U+0000]b[U+202E]c[U+E000]" in text
    assert "caf\\xe9" in text


def test_a_system_font_supplies_what_ours_lack(system_fonts):
    (system_fonts / "symbols.ttf").write_bytes(pymupdf_fonts.myfont("symbol2"))
    (system_fonts / "bad.ttf").write_bytes(b"not a font")
    assert "a♞b" in page_texts(printed(named("a♞b")))[0]


def test_the_cjk_font_is_the_one_that_google_released_and_its_package_is_never_imported():
    printed(named("合同书"))
    noto_sans_cjk_2_004 = "68a3fc98800b2a27b371f2fb79991daf3633bd89309d4ffaa6946fd587f375b5"
    assert hashlib.sha256(CJK_FONT.read_bytes()).hexdigest() == noto_sans_cjk_2_004
    assert CJK_FONT.parent.name not in sys.modules


@pytest.mark.parametrize("name", ["<b>&amp;</b> (a\\) Tj %", '#read("template.typ") *a* $b$ "c" -- @d // e'])
def test_markup_stays_text(name):
    assert name in page_texts(printed(named(name)))[0]


def test_every_page_has_its_number_and_the_headings(either_way):
    texts = page_texts(printed(named(*(f"row{number}" for number in range(100)))))
    assert len(texts) > 2
    for number, text in enumerate(texts, 1):
        assert re.search(rf"Page {number} of\s+{len(texts)}", text)
        assert "Name Remark" in text
        assert ("Things, continued" in text) == (number > 1)
    assert re.findall(r"row(\d+)", "".join(texts)) == [str(number) for number in range(100)]


def test_the_outline_leads_to_each_table(either_way):
    pdf = printed(named(*["row"] * 100), PdfTable("Empty", [("", 1)], []), PdfTable("Last", [("", 1)], [PdfRow([[]])]))
    assert [(it.get_title(), it.get_dest().get_index()) for it in pdf.get_toc()] == [
        ("Things", 0),
        ("Last", len(pdf) - 1),
    ]


@pytest.mark.parametrize("first", [1, 32, 33, 34])
def test_a_leading_row_is_repeated_over_the_rows_that_belong_to_it(either_way, first):
    rows = []
    for group, size in enumerate((first, 60)):
        rows += [PdfRow([[PdfText(f"Group{group}")]], leads=True), *named(*[f"member{group}"] * size)]
    pages = [re.findall(r"(?:Group|member)\d", text) for text in page_texts(printed(rows))]
    for words in pages:
        assert [it for it in words if "Group" in it] == sorted(
            {it.replace("member", "Group") for it in words if "member" in it}
        )
    assert sum("member" in word for words in pages for word in words) == first + 60


@pytest.mark.parametrize("leads", [False, True])
def test_a_row_taller_than_a_page_goes_on_and_loses_nothing(leads):
    words = [f"w{number}" for number in range(3000)]
    pdf = printed([PdfRow([[PdfText(" ".join(words))], []], leads=leads), *named("next")])
    on_paper = " ".join(page.get_textpage().get_text_bounded() for page in pdf)
    assert len(pdf) > 2 and re.findall(r"w\d+", on_paper) == words


@settings(derandomize=True, deadline=None, max_examples=60)
@example([("W", 60)])
@example([("m", 60)])
@example([(". ", 150)])
@given(st.lists(st.tuples(st.text("ab /-_.ЖW1書", min_size=1, max_size=4), st.integers(1, 90)), max_size=5))
def test_wrapping_keeps_every_character_within_its_cell(runs):
    name = "".join(text * times for text, times in runs)
    page = printed(named(f"<{name}>"))[0].get_textpage()
    in_cell = "".join(page.get_text_bounded(right=MIDDLE).split()).replace("\x02", "-")  # PDFium's line-end hyphen
    assert f"<{name.replace(' ', '')}>" in in_cell


@pytest.mark.parametrize("name", ["\u00a0".join(["word"] * 60), "ー" * 120, "\u202f".join("12345" * 40)])
def test_text_that_has_no_place_to_break_stays_within_its_cell(name):
    text = printed(named(name))[0].get_textpage()
    places = [at for at, letter in enumerate(text.get_text_range()) if letter in "wー5"]
    assert len(places) >= 40 and max(text.get_charbox(at)[2] for at in places) < MIDDLE


def test_a_row_that_is_tall_only_once_it_is_spelled_out_goes_on(system_fonts):
    assert "THE-END" in page_texts(printed(named("இந்த " * 140 + "THE-END")))[-1]
