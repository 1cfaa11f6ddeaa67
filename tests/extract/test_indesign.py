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


def run(text, attributes=""):
    return f"<CharacterStyleRange {attributes}><Content>{text}</Content></CharacterStyleRange>"


def test_a_story_spells_what_is_struck_out_raised_or_empty():
    styles = (
        '<CharacterStyle Self="gone" StrikeThru="true"/>'
        '<CharacterStyle Self="old"><Properties><BasedOn>gone</BasedOn></Properties></CharacterStyle>'
    )
    runs = run("not", 'AppliedCharacterStyle="old"') + run(" 10") + run("6", 'Position="Superscript"')
    table = f'<Table><Cell Name="0:0"/><Cell Name="1:0">{run("X")}</Cell><Cell Name="0:1"/><Cell Name="1:1"/></Table>'
    assert paragraphs(incopy(f"{styles}<Story>{runs}{table}</Story>")) == ["~~not~~ 10⁶", "¦", "X"]


def test_tagged_text_spells_what_is_struck_out_raised_or_empty():
    source = (
        "<ASCII-WIN>\r<DefineCharStyle:Old=<cStrikethru:1>><CharStyle:Old>not<CharStyle:> 10<cPosition:Superscript>6"
        "<cPosition:><TableStart:1,2><RowStart:><CellStart:1,1><CellEnd:><CellStart:1,1>X<CellEnd:><RowEnd:>"
    )
    assert paragraphs(source) == ["~~not~~ 10⁶", "¦", "X"]


@pytest.mark.parametrize(
    ("inside", "beside", "kind"),
    [
        (
            "",
            '<HyperlinkURLDestination Self="d" DestinationURL="https://example.org/@"/>'
            "<Hyperlink><Properties><Destination>d</Destination></Properties></Hyperlink>",
            "links",
        ),
        ("<Rectangle><Image><Properties><Contents>@</Contents></Properties></Image></Rectangle>", "", "pictures"),
        ("<Note><Content>@</Content></Note>", "", "remarks"),
        ("<HiddenText><Content>@</Content></HiddenText>", "", "other"),
        ('<Oval FillColor="@"/>', "", "other"),
        ('<CheckBox ExportValue="@"/>', "", "other"),
    ],
)
def test_what_is_not_text_is_an_extra(inside, beside, kind):
    a, b = (content(incopy(f"<Story>{run('Text')}{inside}</Story>{beside}".replace("@", it))) for it in "ab")
    assert a.text == b.text and getattr(a.traits, kind) != getattr(b.traits, kind)


def test_tagged_text_has_its_links():
    link = "<ASCII-WIN>\r<HyperlinkDestDefn:=<HyperlinkDestUrl:https\\://example.org/{}>>Text"
    assert content(link.format("a")).traits.links != content(link.format("b")).traits.links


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
