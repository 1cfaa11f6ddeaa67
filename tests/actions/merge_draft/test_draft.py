import os

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dedup.actions.merge_draft import draft
from dedup.actions.merge_draft.draft import DraftSide, write_merge_draft
from dedup.errors import DedupError
from tests.actions.merge_draft.drafts import Draft

WORDS = st.sampled_from(["the", "pump", "valve", "12", "1 000", "not", ".", "end.", "<b>&", "Größe", "合同书", "עברית"])
TEXTS = st.lists(st.lists(WORDS, min_size=1, max_size=7).map(" ".join), max_size=6).map("\n".join)
A, B = DraftSide("a.txt", "one"), DraftSide("b.txt", "two")


def text_draft(folder, a, b):
    return Draft(folder, DraftSide("a.txt", a), b)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(a=TEXTS, b=TEXTS)
@example(a="the pump\nthe the", b="the the\nvalve pump")
def test_rejecting_gives_a_and_accepting_gives_b(tmp_path_factory, a, b):
    result = text_draft(tmp_path_factory.getbasetemp(), a, b)
    assert (result.rejected, result.accepted) == (a, b)


@pytest.mark.parametrize(
    ("a", "b", "changes"),
    [
        ("Pay within 12 days.", "Pay within 15 days.", ["-12", "+15"]),
        ("It is paid.", "It is not paid.", ["+not "]),
        ("Stop the pump. Wait.", "Stop the pump. Drain it. Wait.", ["+Drain it. "]),
        ("One.\nTwo.\nThree.", "One.\nThree.", ["-Two."]),
        ("Add 1 cup.", "Add 2 cup.\nStir.", ["-1", "+2", "+Stir."]),
        ("我们同意付款", "我们不同意付款", ["+不"]),
        ("a b c the d e f", "g h i the j k l", ["-a b c the d e f", "+g h i the j k l"]),
        ("[Name]\n[Degree] in 2020", "[Degree] in 2021", ["-[Name]", "-2020", "+2021"]),
        ("Same.", "Same.", []),
    ],
)
def test_only_what_differs_is_marked(tmp_path, a, b, changes):
    assert text_draft(tmp_path, a, b).changes == changes


def test_paragraphs_are_split_and_joined_by_tracked_marks(tmp_path):
    result = text_draft(tmp_path, "One two.\nThree four. Five.", "One two. Three four.\nFive.")
    assert len(result.find("//w:pPr/w:rPr/w:del")) == len(result.find("//w:pPr/w:rPr/w:ins")) == 1


@pytest.mark.parametrize("pdf_first", [False, True])
def test_the_line_ends_of_a_pdf_are_no_changes(tmp_path, pdf_first):
    pdf = DraftSide("x.PDF", "Terms Pay within\n15 days of\ndelivery.")
    other = DraftSide("x.html", "Terms\nPay within 12 days of delivery.")
    result = Draft(tmp_path, *((pdf, other) if pdf_first else (other, pdf)))
    assert {result.rejected, result.accepted} == {other.text, other.text.replace("12", "15")}


def test_a_text_only_draft_says_so_outside_its_text(tmp_path):
    result = Draft(tmp_path, DraftSide("caf\udce9 <1>.txt", "one"), B)
    header = result.document.sections[0].header.paragraphs[0].text
    assert result.is_text_only
    assert all(words in header for words in ("text only", "caf\\xe9 <1>.txt", "b.txt"))
    assert result.rejected == "one"


def test_changes_carry_the_author_and_ids_of_their_own(tmp_path):
    result = text_draft(tmp_path, "a 1\nb 2", "a 3\nb 4\nc")
    ids = result.find("(//w:ins | //w:del)/@w:id")
    assert len(set(ids)) == len(ids) == 6
    assert set(result.find("//@w:author")) == {"dedup"}


def test_two_long_documents(tmp_path):
    lines = [f"Clause {number} binds both parties." for number in range(3000)]
    edited = [line.replace("both", "neither") if number % 3 else line for number, line in enumerate(lines)]
    result = text_draft(tmp_path, "\n".join(lines), "\n".join(edited))
    assert result.changes == ["-both", "+neither"] * 2000


def test_an_existing_file_is_never_overwritten(tmp_path):
    (tmp_path / "draft.docx").write_text("mine")
    with pytest.raises(DedupError, match="exists already"):
        write_merge_draft(tmp_path / "draft.docx", A, B)
    assert (tmp_path / "draft.docx").read_text() == "mine"


def test_nor_is_a_file_that_appears_while_the_draft_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(draft, "propagate_deletions", lambda *_: (tmp_path / "draft.docx").write_text("mine"))
    with pytest.raises(DedupError, match="exists already"):
        write_merge_draft(tmp_path / "draft.docx", A, B)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failed_write_leaves_nothing(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(DedupError, match="No space left"):
        write_merge_draft(tmp_path / "draft.docx", A, B)
    assert not list(tmp_path.iterdir())


def test_a_draft_that_reads_back_wrong_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(draft, "mark_edits", lambda *_: None)
    with pytest.raises(DedupError, match="was not written"):
        write_merge_draft(tmp_path / "draft.docx", A, B)
    assert not list(tmp_path.iterdir())
