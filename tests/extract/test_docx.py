from tests.extract import builders
from tests.extract.builders import relationships, word_package, word_part
from tests.extract.outcomes import content, paragraphs, refusal


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


def test_tracked_changes_are_accepted():
    body = (
        paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", run("Pay "), f"<w:ins>{run('15')}</w:ins>")
        + paragraph("<w:del><w:r><w:delText>12</w:delText></w:r></w:del>", run(" euros"))
        + paragraph(f"<w:moveFrom>{run('moved')}</w:moveFrom>")
        + f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(run('gone'))}</w:tc></w:tr></w:tbl>"
        + paragraph(f"<w:moveTo>{run('moved')}</w:moveTo>")
    )
    found = content(word_package(body))
    assert (found.text, found.traits.tracked_changes) == ("Pay 15 euros\nmoved", True)


def test_a_text_box_comes_once_and_splits_no_word():
    box = f"<w:txbxContent>{paragraph(run('In the box'))}</w:txbxContent>"
    twice = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    data = word_package(paragraph(run("Any"), f"<w:r>{twice}</w:r>", run("where")))
    assert paragraphs(data) == ["Anywhere", "In the box"]


def test_only_notes_that_the_text_refers_to_are_read():
    notes = "".join(f'<w:footnote w:id="{name}">{paragraph(run(name))}</w:footnote>' for name in ("1", "2"))
    parts = {
        "word/_rels/document.xml.rels": relationships(("footnotes", "/word/notes.xml"), ("header", "header1.xml")),
        "word/notes.xml": word_part("footnotes", notes),
        "word/header1.xml": word_part("hdr", paragraph(run("Running header"))),
    }
    body = paragraph(run("Text"), '<w:footnoteReference w:id="1"/><w:del><w:footnoteReference w:id="2"/></w:del>')
    assert paragraphs(word_package(body, parts)) == ["Text¹", "1"]


def test_hidden_text_and_field_codes_are_left_out():
    code = "<w:r><w:instrText>IF</w:instrText></w:r>"
    inner = field("begin") + code + field("separate") + run("inner") + field("end")
    outer = field("begin") + code + inner + field("separate") + run("Dear Ann") + field("end")
    body = paragraph(outer, run("secret", "<w:vanish/>"), run(",", '<w:vanish w:val="0"/>'))
    assert paragraphs(word_package(body)) == ["Dear Ann,"]


def test_tabs_hyphens_and_drop_downs_read_as_they_show():
    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="no"/><w:listEntry w:val="yes"/></w:ddList>'
    body = paragraph(run("e"), "<w:r><w:noBreakHyphen/></w:r>", run("mail"), f"<w:r><w:tab/>{choices}</w:r>")
    assert paragraphs(word_package(body)) == ["e-mail yes"]


def imported(data):
    parts = {"word/_rels/document.xml.rels": relationships(("aFChunk", "chunk")), "word/chunk": data}
    return word_package('<w:altChunk r:id="r0"/>' + paragraph(run("After")), parts)


def test_content_controls_equations_and_diagrams_are_text_and_ruby_is_not():
    math = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    body = (
        f"<w:sdt><w:sdtPr><w:alias w:val='Name'/></w:sdtPr><w:sdtContent>{paragraph(run('Zoë'))}</w:sdtContent></w:sdt>"
        + paragraph(f"<w:r><w:ruby><w:rt>{run('あさ')}</w:rt><w:rubyBase>{run('朝')}</w:rubyBase></w:ruby></w:r>")
        + paragraph(f'<m:oMath xmlns:m="{math}"><m:r><m:t>x=1</m:t></m:r></m:oMath>')
        + paragraph('<w:r><w:drawing><relIds r:dm="r0"/></w:drawing></w:r>')
    )
    parts = {
        "word/_rels/document.xml.rels": relationships(("diagramData", "diagram.xml")),
        "word/diagram.xml": f'<model xmlns:a="{builders.DRAWING}"><a:p><a:r><a:t>Grind</a:t></a:r></a:p></model>',
    }
    assert paragraphs(word_package(body, parts)) == ["Zoë", "朝", "x=1", "Grind"]


def test_imported_documents_are_read_in_place_within_the_nesting_limit():
    data = imported(imported(builders.rtf(["One", "Two"])))
    assert paragraphs(data) == ["One", "Two", "After", "After"]
    assert refusal(data, nesting=1).status == "too-large"


def test_properties_are_reported_but_are_not_text():
    core = "<core><title>Leave</title><creator>HR</creator><modified>2020-01-01T01:00:00+01:00</modified></core>"
    found = content(word_package(paragraph(run("Text")), {"docProps/core.xml": core}))
    assert (found.text, found.title, found.author, found.dated, found.traits) == (
        "Text",
        "Leave",
        "HR",
        1577836800,
        None,
    )


def test_damaged_properties_do_not_cost_the_text():
    assert paragraphs(word_package(paragraph(run("Text")), {"docProps/core.xml": "\0"})) == ["Text"]


def test_traits_tell_apart_files_with_the_same_text():
    def traits(parts, extra=""):
        return content(word_package(paragraph(run("Text"), extra), parts)).traits

    assert traits({"_xmlsignatures/origin.sigs": ""}).signature
    assert traits({}, '<w:commentReference w:id="1"/>').comments
    assert traits({"word/media/1.png": "a"}) == traits({"word/media/2.png": "a"}) != traits({"word/media/1.png": "b"})
