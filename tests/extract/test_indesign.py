import pytest

from tests.extract.builders import incopy, indesign_package, story
from tests.extract.outcomes import content, paragraphs


def frame(name, left, top, previous="n"):
    return f'<TextFrame ParentStory="{name}" PreviousTextFrame="{previous}" ItemTransform="1 0 0 1 {left} {top}"/>'


def test_stories_come_in_reading_order_without_those_of_parent_pages():
    anchor = f'<Story Self="top"><Content>top</Content>{frame("anchored", 0, 0)}</Story>'
    stories = [*(story([name], name) for name in ("right", "header", "anchored", "low")), anchor]
    spread = (
        '<Page ItemTransform="1 0 0 1 -600 0"/><Page ItemTransform="1 0 0 1 0 0"/>'
        f'{frame("right", 50, 10)}<Group ItemTransform="1 0 0 1 0 400">{frame("low", -500, 0)}</Group>'
        f"{frame('top', -500, 100)}{frame('right', -500, 0, previous='x')}"
    )
    assert paragraphs(indesign_package(stories, spread, frame("header", 0, 0))) == ["top", "anchored", "low", "right"]


def test_a_story_has_its_footnotes_but_no_deletions_or_notes():
    found = content(
        incopy(
            "<Story><Content>Any</Content><Footnote><Content><?ACE 4?>Source</Content></Footnote>"
            '<Change ChangeType="DeletedText"><Content>gone</Content></Change><Note><Content>Remark</Content></Note>'
            "<Content>where</Content><Table><Cell><Content>a</Content></Cell><Cell><Content>b</Content></Cell></Table>"
            "</Story>"
        )
    )
    assert found.text.split("\n") == ["Anywhere", "a", "b", "Source"]
    assert (found.traits.comments, found.traits.tracked_changes) == (True, True)


@pytest.mark.parametrize(
    ("tag", "encoding"),
    [("ANSI-WIN", "cp1252"), ("ANSI-MAC", "mac-roman"), ("ANSI-MAC", "utf-8"), ("UNICODE-MAC", "utf-16-be")],
)
def test_tagged_text_is_read_in_its_encoding(tag, encoding):
    source = (
        f"<{tag}>\r<DefineParaStyle:A=<Nextstyle:A>>\r<ParaStyle:A>Ca<cSize:9>fé<FootnoteStart:>Note<FootnoteEnd:>"
        "<0x2014>\\<x\\><TableStart:1,2><CellStart:1,1>a<CellEnd:><CellStart:1,1>b<CellEnd:>"
    )
    assert paragraphs(source.encode(encoding)) == ["Café—<x>", "a", "b", "Note"]
