import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.actions.merge_draft.draft import DraftSide
from dedup.extract import extract
from dedup.extract.paragraphs import tidy
from dedup.settings import ReadSettings
from tests.actions.merge_draft.drafts import Draft, box, control, field, link, p, r, side, table, word_file
from tests.extract.samples import WORD_FILES
from tests.outside import FILES, FORMATS, expectations, needs_files

PHRASES = st.lists(st.sampled_from(["the", "pump", "val", "12", " ", " ", "."]), min_size=1, max_size=5).map("".join)
PIECES = st.one_of(
    *(PHRASES.map(kind) for kind in (r, link, field, control)),
    st.just("<w:r><w:t>x</w:t><w:br/><w:t>y</w:t><w:br/></w:r>"),
)
PARAGRAPHS = st.lists(PIECES, max_size=4).map(lambda pieces: p(*pieces))
REFERENCE = '<w:r><w:footnoteReference w:id="1"/></w:r>'


def formatted(folder, blocks, b, **options):
    result = Draft(folder, side(word_file(*blocks, **options)), b)
    assert not result.is_text_only
    return result


@settings(derandomize=True, deadline=None, max_examples=60)
@given(blocks=st.lists(PARAGRAPHS, max_size=4), lines=st.lists(PHRASES, max_size=5))
def test_any_edit_of_runs_links_fields_and_controls_keeps_the_document(tmp_path_factory, blocks, lines):
    a, b = side(word_file(p("Title"), *blocks)), tidy("\n".join(lines))
    result = Draft(tmp_path_factory.getbasetemp(), a, b)
    assert not result.is_text_only
    assert (tidy(result.rejected), tidy(result.accepted)) == (a.text, b)


def test_a_replacement_is_formatted_like_the_words_it_replaces(tmp_path):
    result = formatted(tmp_path, [p("Pay within ", r("12", "<w:b/>"), " days.")], "Pay within 15 days.")
    assert result.find("//w:r[w:rPr/w:b]/*/text()") == ["12", "15"]


def test_spacing_and_empty_paragraphs_are_left_alone(tmp_path):
    blocks = [p("  One.  Two ", "<w:r><w:tab/></w:r>", "12 "), p(), p("\ufb01ne cafe\u0301 1")]
    result = formatted(tmp_path, blocks, "One. Two 15\nfine café 2")
    assert result.changes == ["-12", "+15", "-1", "+2"]
    assert not result.find("//w:pPr/w:rPr/*")


def test_a_new_paragraph_does_not_become_a_heading(tmp_path):
    body, new = "Open the tap and wait for the lamp.", "Check the hose for kinks and leaks."
    blocks = [p("Start", style="Heading1"), p(body), p("Stop", style="Heading1")]
    result = formatted(tmp_path, blocks, f"Start\n{new}\n{body}\n{new}\nStop")
    assert result.find("//w:p[w:ins]/w:pPr/w:pStyle/@w:val") == ["Normal", "Normal"]


def test_long_paragraphs_before_a_title_are_set_as_running_text(tmp_path):
    new = "Read all of this manual before you switch the machine on, and keep it where staff can find it."
    result = formatted(tmp_path, [p("Start", style="Title"), p("Open the tap.")], f"{new}\nStart\nOpen the tap.")
    assert result.find("//w:p[w:ins]/w:pPr/w:pStyle/@w:val") == ["Normal"]


def test_paragraphs_are_joined_across_an_empty_one(tmp_path):
    assert formatted(tmp_path, [p("Old"), p(), p("words")], "New words").accepted == "New words"


def test_a_row_that_follows_a_changed_cell_is_a_row(tmp_path):
    result = formatted(tmp_path, [table(("Friday", "See Ann"))], "Friday\nSee Bob\nSaturday\nRest")
    assert result.find("//w:tr[w:trPr/w:ins]/w:tc//w:t/text()") == ["Saturday", "Rest"]


def test_table_rows_are_inserted_and_deleted_as_rows(tmp_path):
    rows = [("Grinder", "685"), ("Espresso machine with two groups", "3450"), ("Fridge", "540")]
    b = "Espresso machine with two groups\n3500\nFridge\n540\nTamper\n76\nAll prices exclude tax and delivery."
    result = formatted(tmp_path, [table(*rows), p("All prices exclude tax and delivery.")], b)
    assert result.find("//w:tr[w:trPr/w:del]//w:delText/text()") == ["Grinder", "685"]
    assert result.find("//w:tr[w:trPr/w:ins]/w:tc//w:t/text()") == ["Tamper", "76"]
    assert result.accepted == b


def test_the_rows_of_a_pdf_go_back_into_their_cells(tmp_path):
    b = DraftSide("b.pdf", "Grinder 725 690\nFridge 570 545")
    result = formatted(tmp_path, [table(("Grinder", "685", "650"), ("Fridge", "540", "515"))], b)
    assert result.accepted.splitlines() == b.text.split()


def test_words_after_a_link_are_no_part_of_it(tmp_path):
    result = formatted(tmp_path, [p("See ", link("the manual"))], "See the manual first")
    assert result.find("//w:p/w:ins//w:t/text()") == [" first"]
    assert not result.find("//w:ins//w:u")


def test_a_field_goes_with_its_text(tmp_path):
    result = formatted(tmp_path, [p("See ", field("table 3"), " below")], "See below")
    assert len(result.find("//w:del/w:r/w:fldChar")) == 3
    assert result.find("//w:delInstrText/text()") == ["REF top"]


def test_a_changed_content_control_is_not_refilled_from_its_data(tmp_path):
    result = formatted(tmp_path, [p(control("Ann"), " and ", control("Bob"))], "Ann and Eve")
    assert result.find("//w:sdt[w:sdtPr/*]//w:t/text()") == ["Ann"]


def test_a_changed_control_around_paragraphs_gives_way_to_them(tmp_path):
    blocks = [f"<w:sdt><w:sdtContent>{p(name, style='Title')}</w:sdtContent></w:sdt>" for name in ("Ann", "Bob")]
    result = formatted(tmp_path, blocks, "Ann\nEve")
    assert result.find("//w:sdt//w:t/text()") == ["Ann"]
    assert result.find("//w:body/w:p[w:ins]/w:pPr/w:pStyle/@w:val") == ["Title"]


def test_a_text_box_is_edited_in_place_and_keeps_no_old_copy(tmp_path):
    result = formatted(tmp_path, [p("Be", box("Call 12"), "fore"), p("After")], "Before\nCall 15\nAfter")
    assert result.find("//w:txbxContent//w:ins//w:t/text()") == ["15"]
    assert not result.find("//mc:Fallback")


def test_a_footnote_is_edited_in_place(tmp_path):
    result = formatted(tmp_path, [p("Text", REFERENCE)], "Text\nSee page 15", footnote="See page 12")
    assert result.find("//w:ins//w:t/text()", "footnotes") == ["15"]
    assert not result.changes


def test_a_deleted_footnote_takes_its_reference_along(tmp_path):
    result = formatted(tmp_path, [p("Text", REFERENCE)], "Text", footnote="See page 12")
    assert result.find("//w:del/w:r/w:footnoteReference")


def test_a_picture_outlasts_the_text_around_it(tmp_path):
    result = formatted(tmp_path, [p("Old", "<w:r><w:drawing/><w:t>words</w:t></w:r>"), p("End")], "End")
    assert result.find("//w:p[not(w:pPr/w:rPr/w:del)]/w:r/w:drawing")


def test_earlier_tracked_changes_are_accepted_first(tmp_path):
    earlier = f'<w:ins w:author="Ann">{r("new")}</w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>'
    joined = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{r('The ')}</w:p>"
    result = formatted(tmp_path, [joined, p(earlier, " rule 1")], "The new rule 2")
    assert (result.rejected, result.changes) == ("The new rule 1", ["-1", "+2"])


def test_a_change_that_cannot_be_tracked_in_place_gives_a_text_only_draft(tmp_path):
    a = side(word_file(p("Let ", "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>", " hold")))
    assert not Draft(tmp_path, a, "Let x=1 stand").is_text_only
    result = Draft(tmp_path, a, "Let x=2 hold")
    assert result.is_text_only
    assert (result.rejected, result.accepted) == (a.text, "Let x=2 hold")


@pytest.mark.parametrize("data", [b"not a zip", word_file(p("Other text"))], ids=["damaged", "changed"])
def test_a_file_that_does_not_hold_the_text_gives_a_text_only_draft(tmp_path, data):
    result = Draft(tmp_path, DraftSide("a.docx", "one", data), "two")
    assert (result.is_text_only, result.rejected, result.accepted) == (True, "one", "two")


def assert_keeps_pictures_and_loses_macros(folder, data):
    a = side(data)
    result = Draft(folder, a, f"A new opening.\n{a.text}")
    assert extract(result.path.read_bytes(), ReadSettings()).text == f"A new opening.\n{a.text}"
    with zipfile.ZipFile(io.BytesIO(data)) as original, zipfile.ZipFile(result.path) as written:
        assert result.is_text_only == (b"</w:p>" not in original.read("word/document.xml"))
        assert {part for part in original.namelist() if "media/image" in part} <= set(written.namelist())
        assert not any("vba" in part for part in written.namelist())


@pytest.mark.parametrize("name", WORD_FILES)
def test_every_kind_of_word_file_keeps_its_pictures_and_loses_its_macros(tmp_path, name):
    assert_keeps_pictures_and_loses_macros(tmp_path, WORD_FILES[name])


UNREADABLE = ("docx/empty.docx", "docx/testWORD_protected_passtika.docx", "docx/testWORD_truncated.docx")


@needs_files
@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("docx/") and name not in UNREADABLE])
def test_real_documents_keep_their_pictures_and_lose_their_macros(tmp_path, name):
    assert expectations()[name]["status"] == "ok"
    assert_keeps_pictures_and_loses_macros(tmp_path, (FORMATS / name).read_bytes())


def test_automatic_numbers_and_marks_are_left_to_word(tmp_path):
    steps = [p(text, style="ListNumber") for text in ("Open it.", "Close it.")]
    marked = p("It is ", r("not", "<w:strike/>"), " 10", r("6", '<w:vertAlign w:val="superscript"/>'), " turns.")
    a = side(word_file(*steps, marked, table(["Act", "", "X"])))
    assert a.text == "1. Open it.\n2. Close it.\nIt is ~~not~~ 10⁶ turns.\nAct\n¦\nX"
    new = a.text.replace("2. Close", "2. Wait a while.\n3. Close").replace("turns", "cycles")
    result = Draft(tmp_path, a, new)
    assert (result.changes, result.is_text_only) == (["+Wait a while.", "-turns", "+cycles"], False)
