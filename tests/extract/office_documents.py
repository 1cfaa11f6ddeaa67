"""Word, PowerPoint and OpenDocument files with many features, each of which can be set one way or the other."""

from dedup.extract.drawingml import NAMESPACES as DRAWING_NAMESPACES
from dedup.extract.opendocument.names import NAMESPACES
from tests.extract.builders import RELATIONSHIPS, WORD, each, opendocument, presentation, shape, slide, word_package

OOXML = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in (DRAWING_NAMESPACES | {"w": WORD}).items())
ODF = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
ODF += ' xmlns:xlink="http://www.w3.org/1999/xlink"'
# As typed, in any format.
TYPED = {
    "unit": ("The laser gives 5 mW.", "The laser gives 5 MW."),
    "minus": ("The balance is $500 today.", "The balance is -$500 today."),
    "brackets": ("The result is $700 today.", "The result is ($700) today."),
    "trailing minus": ("The total is 900 today.", "The total is 900- today."),
    "currency": ("It costs $30.", "It costs €30."),
    "arrow": ("Sales went ↑ in May.", "Sales went ↓ in May."),
    "operator": ("Take 6 * 3 pieces.", "Take 6 - 3 pieces."),
}


def links(*entries):
    listed = "".join(
        f'<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for id, kind, target in entries
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def listed(text, level=0, list_id=1):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(run(text), properties=numbering)


def word_levels(*levels):
    return "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for at, (format, pattern) in enumerate(levels)
    )


def word_numbering(levels, more=""):
    first = '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    return (
        f'<w:numbering {OOXML}><w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>{first}{more}</w:numbering>'
    )


def word_file(body, parts, *related):
    main = {"word/document.xml": f"<w:document {OOXML}><w:body>{body}</w:body></w:document>"}
    return word_package("", main | parts | {"word/_rels/document.xml.rels": links(*related)})


def chart(value):
    series = f"<c:ser><c:val><c:numLit><c:pt idx='0'><c:v>{value}</c:v></c:pt></c:numLit></c:val></c:ser>"
    plot = f"<c:plotArea><c:barChart>{series}</c:barChart></c:plotArea>"
    return f"<c:chartSpace {OOXML}><c:chart>{plot}</c:chart></c:chartSpace>"


def typed(pick):
    return [pick(name, *sentences) for name, sentences in TYPED.items()]


def docx(lines, pick):
    """`pick(feature, usual, changed)` gives the value for each feature."""

    def table(*rows):
        cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
        return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"

    def field(code, data=""):
        begin = f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
        return f'{begin}<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'

    x, two, empty = "<m:r><m:t>x</m:t></m:r>", "<m:r><m:t>2</m:t></m:r>", paragraph()
    formula = pick(
        "equation",
        f"<m:f><m:num>{x}</m:num><m:den>{two}</m:den></m:f>",
        f"<m:sSup><m:e>{x}</m:e><m:sup>{two}</m:sup></m:sSup>",
    )
    answer = pick("column", [paragraph(run("X")), empty], [empty, paragraph(run("X"))])
    fill = f'<w:tcPr><w:shd w:val="clear" w:fill="{pick("fill", "00FF00", "FF0000")}"/></w:tcPr>'
    box = f'<w:ffData><w:checkBox><w:default w:val="0"/>{pick("box", "", "<w:checked/>")}</w:checkBox></w:ffData>'
    body = [
        *(paragraph(run(line)) for line in [*lines, *typed(pick)]),
        paragraph(run("It is "), run("not", pick("struck", "", "<w:strike/>")), run(" allowed.")),
        paragraph(run("It is "), run("never", pick("struck by style", "", '<w:rStyle w:val="Gone"/>')), run(" due.")),
        paragraph(run("After 10"), run("6", pick("power", "", '<w:vertAlign w:val="superscript"/>')), run(" turns.")),
        paragraph(run("Passed "), f'<w:r><w:sym w:font="Wingdings" w:char="{pick("symbol", "F0FC", "F0FB")}"/></w:r>'),
        paragraph(run("Take 5 "), run("m", pick("font", "", '<w:rFonts w:ascii="Symbol"/>')), run("g daily.")),
        paragraph(run("I agree"), field("FORMCHECKBOX", box)),
        paragraph(run("See "), f'<w:hyperlink r:id="link">{run("the rules")}</w:hyperlink>'),
        paragraph(run("See more"), field(f'HYPERLINK "https://example.org/{pick("field link", "c", "d")}"')),
        paragraph(run("Area "), f"<m:oMath>{formula}</m:oMath>"),
        paragraph(run("Shown"), run(pick("hidden", "one", "two"), "<w:vanish/>")),
        paragraph(run("Kept"), f"<w:del><w:r><w:delText>{pick('deleted', 'one', 'two')}</w:delText></w:r></w:del>"),
        paragraph(run("Unknown"), pick("unknown element", "", '<w:r><w:contentPart r:id="ink"/></w:r>')),
        table(
            [paragraph(run(it)) for it in ("Act", "Allowed", "Forbidden")], [fill + paragraph(run("Smoking")), *answer]
        ),
        listed("First clause"),
        listed("Second clause", pick("level", 0, 1)),
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>',
    ]
    watermark = (
        f'<w:r><w:pict><v:shape><v:textpath string="{pick("watermark", "DRAFT", "VOID")}"/></v:shape></w:pict></w:r>'
    )
    style = '<w:style w:type="character" w:styleId="Gone"><w:name w:val="Gone"/><w:rPr><w:strike/></w:rPr></w:style>'
    parts = {
        "word/numbering.xml": word_numbering(word_levels(("decimal", "%1."), ("decimal", "%1.%2"))),
        "word/styles.xml": f"<w:styles {OOXML}>{style}</w:styles>",
        "word/header1.xml": f"<w:hdr {OOXML}>{paragraph(run(pick('header', 'Acme', 'Zenith')), watermark)}</w:hdr>",
        "word/charts/chart1.xml": chart(pick("chart", 5, 50)),
        "word/media/image1.png": pick("picture", "one", "two"),
        "word/embeddings/oleObject1.bin": pick("embedded", "one", "two"),
        "word/vbaProject.bin": pick("unknown part", "one", "two"),
    }
    related = [(kind, kind, f"{kind}.xml") for kind in ("numbering", "styles")] + [("header", "header", "header1.xml")]
    return word_file(
        "".join(body), parts, *related, ("link", "hyperlink", f"https://example.org/{pick('link', 'a', 'b')}")
    )


def pptx(lines, pick):
    def text(*runs, properties=""):
        return f"<p:sp><p:txBody><a:p>{properties}{''.join(runs)}</a:p></p:txBody></p:sp>"

    def piece(words, attributes=""):
        return f"<a:r><a:rPr {attributes}/><a:t>{words}</a:t></a:r>"

    def row(*cells):
        return f"<a:tr>{''.join(f'<a:tc><a:txBody><a:p>{piece(it)}</a:p></a:txBody></a:tc>' for it in cells)}</a:tr>"

    table = row("Act", "Allowed", "Forbidden") + row("Smoking", *pick("column", ("X", ""), ("", "X")))
    figure = f'<a:xfrm><a:off x="{pick("place", 100_000, 900_000)}" y="5"/></a:xfrm>'
    figure += f'<a:prstGeom prst="{pick("shape", "upArrow", "downArrow")}"/>'
    shapes = [
        text(piece("It is "), piece("not", pick("struck", "", 'strike="sngStrike"')), piece(" allowed.")),
        text(piece("After 10"), piece("6", pick("power", "", 'baseline="30000"')), piece(" turns.")),
        text(
            piece("Step"),
            properties=f'<a:pPr><a:buAutoNum type="arabicPeriod" startAt="{pick("start", 1, 5)}"/></a:pPr>',
        ),
        f"<p:graphicFrame><a:graphic><a:graphicData><a:tbl>{table}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>",
        f"<p:sp><p:spPr>{figure}</p:spPr></p:sp>",
        shape(pick("footer", "Acme", "Zenith"), "ftr"),
    ]
    related = [("link", "hyperlink", f"https://example.org/{pick('link', 'a', 'b')}")]
    related += [("notes", "notesSlide", "../notesSlides/1.xml"), ("layout", "slideLayout", "../slideLayouts/1.xml")]
    parts = {
        "ppt/slides/_rels/slide1.xml.rels": links(*related),
        "ppt/notesSlides/1.xml": slide(shape(pick("notes", "Say 5 words.", "Say 7 words."))),
        "ppt/slideLayouts/1.xml": slide(text(piece(pick("layout", "Public", "Secret")))),
        "ppt/charts/chart1.xml": chart(pick("chart", 5, 50)),
    }
    return presentation(["".join(map(shape, [*lines, *typed(pick)])), "".join(shapes)], parts)


ODF_STYLES = """
<style:style style:name="Struck" style:family="text">
<style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="Raised" style:family="text">
<style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="Red" style:family="text"><style:text-properties fo:color="#ff0000"/></style:style>
<text:list-style style:name="Clauses">
<text:list-level-style-number text:level="1" style:num-format="1" style:num-prefix="Article "/>
<text:list-level-style-number text:level="2" style:num-format="a" style:num-suffix=")" text:display-levels="2"/>
</text:list-style>
"""


def odf_file(kind, body, parts=None, styles=ODF_STYLES):
    inside = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    inside += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return opendocument(
        kind, "", {"content.xml": f"<office:document-content {ODF}>{inside}</office:document-content>"} | (parts or {})
    )


def _odf_body(lines, pick):
    def span(text, style):
        return f'<text:span text:style-name="{style}">{text}</text:span>'

    def row(*cells):
        cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
        return f"<table:table-row>{each(cell, cells)}</table:table-row>"

    table = row("Act", "Allowed", "Forbidden") + row("Smoking", *pick("column", ("X", ""), ("", "X")))
    item = f'<text:list-item text:start-value="{pick("start", 1, 5)}"><text:p>Clause</text:p></text:list-item>'
    return f"""{each("<text:p>{}</text:p>", [*lines, *typed(pick)])}
        <text:p>It is {span("not", pick("struck", "None", "Struck"))} allowed.</text:p>
        <text:p>After 10{span("6", pick("power", "None", "Raised"))} turns.</text:p>
        <text:p>The state is {span("final", pick("colour", "None", "Red"))}.</text:p>
        <text:p>See <text:a xlink:href="https://example.org/{pick("link", "a", "b")}">the rules</text:a></text:p>
        <text:p>Read<office:annotation><text:p>{pick("comment", "Fine", "Wrong")}</text:p></office:annotation></text:p>
        <text:list text:style-name="Clauses">{item}</text:list>
        <table:table><table:table-column table:number-columns-repeated="3"/>{table}</table:table>"""


def _odf_parts(pick):
    figures = f"<office:body><office:chart><text:p>{pick('chart', 5, 50)}</text:p></office:chart></office:body>"
    return {
        "Object 1/content.xml": f"<office:document-content {ODF}>{figures}</office:document-content>",
        "Pictures/1.png": pick("picture", "one", "two"),
        "Basic/Standard/Module1.xml": pick("unknown part", "one", "two"),
    }


def odt(lines, pick):
    state = pick("box", "unchecked", "checked")
    form = (
        f'<office:forms><form:form><form:checkbox form:id="c" form:current-state="{state}"/></form:form></office:forms>'
    )
    control = '<text:p>I agree<draw:control draw:control="c"/></text:p>'
    return odf_file("text", form + _odf_body(lines, pick) + control, _odf_parts(pick))


def odp(lines, pick):
    def frame(inside):
        return f"<draw:frame><draw:text-box>{inside}</draw:text-box></draw:frame>"

    said = pick("notes", "Say 5 words.", "Say 7 words.")
    notes = f"<show:notes>{frame(f'<text:p>{said}</text:p>')}</show:notes>"
    circle = f'<draw:ellipse svg:x="{pick("place", 1, 9)}cm"/>'
    return odf_file(
        "presentation", f"<draw:page>{frame(_odf_body(lines, pick))}{circle}{notes}</draw:page>", _odf_parts(pick)
    )


MAKERS = {"docx": docx, "pptx": pptx, "odt": odt, "odp": odp}


def features(format):
    names = []
    MAKERS[format]([], lambda name, usual, _: names.append(name) or usual)
    return names


def made(format, lines, changed):
    return MAKERS[format](lines, lambda name, usual, other: other if name in changed else usual)
