"""The numbers and marks that a word processor shows, and that a file does not spell out."""

import pytest

from dedup.extract.counters import spelled
from tests.extract.office_documents import (
    OOXML,
    listed,
    made,
    odf_file,
    paragraph,
    run,
    word_file,
    word_levels,
    word_numbering,
)
from tests.extract.outcomes import paragraphs

ARTICLES = word_levels(("upperRoman", "Article %1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("bullet", "o"))


@pytest.mark.parametrize(
    "count, style, shown",
    [
        (14, "i", "xiv"),
        (1994, "I", "MCMXCIV"),
        (28, "a", "bb"),
        (7, "01", "07"),
        (112, "1st", "112th"),
        (21, "一", "二十一"),
        (10**9, "a", "1000000000"),
    ],
)
def test_counts_are_spelled(count, style, shown):
    assert spelled(count, style) == shown


def test_word_counts_through_the_levels_and_leaves_bullets_out():
    body = "".join(listed("T", level) for level in (0, 1, 2, 2, 3, 1, 2, 0, 1))
    found = paragraphs(word_file(body, {"word/numbering.xml": word_numbering(ARTICLES)}))
    assert found == ["Article I T", "I.1 T", "(a) T", "(b) T", "T", "I.2 T", "(a) T", "Article II T", "II.1 T"]


def test_lists_of_one_definition_count_on_unless_they_restart():
    more = '<w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="0"/>'
    more += '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    body = "".join(listed("T", 0, list_id) for list_id in (1, 2, 0, 3, 3))
    found = paragraphs(word_file(body, {"word/numbering.xml": word_numbering(word_levels(("decimal", "%1.")), more)}))
    assert found == ["1. T", "2. T", "T", "7. T", "8. T"]


def test_a_heading_is_numbered_by_the_style_that_its_own_is_based_on():
    styles = '<w:style w:styleId="H"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    styles += '<w:style w:styleId="Mine"><w:basedOn w:val="H"/></w:style>'
    parts = {
        "word/numbering.xml": word_numbering(ARTICLES),
        "word/styles.xml": f"<w:styles {OOXML}>{styles}</w:styles>",
    }
    assert paragraphs(word_file(paragraph(run("Scope"), properties='<w:pStyle w:val="Mine"/>'), parts)) == [
        "Article I Scope"
    ]


def test_notes_are_numbered_in_the_order_of_their_marks():
    body = "".join(paragraph(run("See"), f'<w:r><w:footnoteReference w:id="{id}"/></w:r>') for id in (9, 4))
    notes = "".join(
        f'<w:footnote w:id="{id}">{paragraph("<w:r><w:footnoteRef/></w:r>", run(f"N{id}"))}</w:footnote>'
        for id in (4, 9)
    )
    data = word_file(
        body, {"word/footnotes.xml": f"<w:footnotes {OOXML}>{notes}</w:footnotes>"}, ("f", "footnotes", "footnotes.xml")
    )
    assert paragraphs(data) == ["See¹", "See²", "¹ N9", "² N4"]


def test_opendocument_lists_nest_go_on_and_begin_again():
    def items(*inside, attributes='text:style-name="Clauses"'):
        listed = "".join(f"<text:list-item><text:p>T</text:p>{it}</text:list-item>" for it in inside)
        return f"<text:list {attributes}>{listed}</text:list>"

    going_on = 'text:style-name="Clauses" text:continue-numbering="true"'
    body = items("", items("", "", attributes="")) + items("", attributes=going_on) + items("")
    assert paragraphs(odf_file("text", body)) == [
        "Article 1 T",
        "Article 2 T",
        "2.a) T",
        "2.b) T",
        "Article 3 T",
        "Article 1 T",
    ]


@pytest.mark.parametrize(
    "format, feature, line",
    [
        *((format, "struck", "It is ~~not~~ allowed.") for format in ("docx", "pptx", "odt", "odp")),
        *((format, "power", "After 10⁶ turns.") for format in ("docx", "pptx", "odt", "odp")),
        *((format, "box", "I agree ☒") for format in ("docx", "odt")),
        ("docx", "symbol", "Passed ✗"),
        ("docx", "font", "Take 5 μg daily."),
        ("docx", "equation", "Area x^(2)"),
        ("pptx", "start", "5. Step"),
    ],
)
def test_marks_are_in_the_text(format, feature, line):
    assert line in paragraphs(made(format, [], {feature}))
