"""OpenDocument, presentations, spreadsheets, books and mail."""

from email.message import EmailMessage

import pytest

from tests.extract import builders
from tests.extract.builders import opendocument, presentation, relationships, shape, slide, workbook
from tests.extract.outcomes import content, paragraphs, refusal
from tests.extract.samples import SAVED


def test_opendocument_text_has_its_frames_and_notes_but_no_deletions_or_comments():
    body = (
        "<text:tracked-changes><text:changed-region><text:p>gone</text:p></text:changed-region></text:tracked-changes>"
        "<text:p>Any<draw:frame><draw:text-box><text:p>Box</text:p></draw:text-box></draw:frame>where<text:s/>else"
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Note</text:p></text:note-body>"
        "</text:note><office:annotation><text:p>Remark</text:p></office:annotation></text:p><text:h>End</text:h>"
    )
    found = content(opendocument("text", body))
    assert found.text.split("\n") == ["Anywhere else¹", "Box", "End", "¹ Note"]
    assert (found.traits.comments, found.traits.tracked_changes) == (True, True)


def test_slides_come_in_order_with_notes_and_without_footers():
    parts = {
        "ppt/slides/_rels/slide2.xml.rels": relationships(("notesSlide", "../notes/1.xml")),
        "ppt/notes/1.xml": slide(shape("Say this")),
    }
    data = presentation([shape("First") + shape("Acme", "ftr") + shape("1", "sldNum"), shape("Second")], parts)
    assert paragraphs(data) == ["First", "Second", "[Speaker notes]", "Say this"]


def test_cells_read_as_they_show():
    assert paragraphs(workbook([["Square", None, 196.0], [], [0.1 + 0.2, 0]])) == ["Square ¦ 196", "0.3 0 ¦"]


def test_a_book_is_encrypted_only_if_its_chapters_are():
    def locked(part):
        return builders.epub(["Text"], {"META-INF/encryption.xml": f'<e><CipherReference URI="{part}"/></e>'})

    assert paragraphs(locked("book/font.otf")) == ["Text"]
    assert refusal(locked("book/chapter%201.xhtml")).status == "encrypted"


def test_a_mail_gives_its_body():
    message = EmailMessage()
    message.set_content("Счёт во вложении", charset="koi8-r")
    message.add_attachment("<p>Attached</p>", subtype="html")
    assert paragraphs(message.as_bytes()) == ["Счёт во вложении"]


@pytest.mark.parametrize("name", ["marks.rtf", "marks.doc"])
def test_old_word_formats_show_their_numbers_symbols_and_ticks(name):
    clauses = ["Article III Doses", "(a) Give 5 μg, ~~not~~ 10⁶ MW.", "(b) Signed ☒ by both"]
    assert paragraphs(SAVED[name]) == [*clauses, "Allowed", "Forbidden", "¦", "X", "End"]
    assert content(SAVED[name]).traits.other  # its hidden word


def test_what_is_not_read_of_a_ppt_file_still_counts():
    data = SAVED["briefing.ppt"]
    font = "DejaVu Sans".encode("utf-16-le")
    one, other = content(data), content(data.replace(font, font.upper()))
    assert one.text == other.text and one.traits != other.traits
