"""Word documents and templates (DOCX, DOCM, DOTX), as they read with all tracked changes accepted."""

from collections.abc import Callable, Iterator
from functools import cache

from lxml import etree
from msgspec.structs import replace

from dedup.errors import UnreadableError
from dedup.extract import ooxml, xml
from dedup.extract.content import Content
from dedup.extract.package import Package
from dedup.extract.paragraphs import PARAGRAPH
from dedup.model.documents import Status
from dedup.settings import ReadSettings

_TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_MATH = {
    _TRANSITIONAL: "http://schemas.openxmlformats.org/officeDocument/2006/math",
    _STRICT: "http://purl.oclc.org/ooxml/officeDocument/math",
}
_OFF = ("0", "false", "off")
_TEMPLATES = f"""
    <xsl:template match="text() | w:pPr | w:rPr | w:sdtPr | w:rt | mc:Fallback"/>
    <xsl:template match="w:t | m:t"><xsl:value-of select="."/></xsl:template>
    <xsl:template match="w:p | w:br | w:cr"><xsl:apply-templates/>{xml.END_PARAGRAPH}</xsl:template>
    <xsl:template match="w:joined"><xsl:apply-templates/></xsl:template>
    <xsl:template match="w:tab | w:ptab | w:sym">{xml.SPACE}</xsl:template>
    <xsl:template match="w:noBreakHyphen">-</xsl:template>
    <xsl:template match="w:ddList">
        <xsl:value-of select="w:listEntry[sum(../w:result/@w:val) + 1]/@w:val"/>
    </xsl:template>
"""


def read(package: Package, settings: ReadSettings) -> Content:
    main = ooxml.main_part(package, "word/document.xml")
    root = package.parse_part(main)
    namespace = _STRICT if _STRICT in root.tag else _TRANSITIONAL
    w = f"{{{namespace}}}"
    comments = xml.holds(root, w + "commentReference")
    tracked_changes = _accept_changes(root, w)
    # Most documents refer to no other text, and their list of parts stays unread.
    refers = xml.holds(root, w + "footnoteReference", w + "endnoteReference", w + "altChunk", "{*}relIds")
    related = ooxml.relationships(package, main) if refers else {}
    for chunk in root.iter(w + "altChunk"):
        if target := related.get(ooxml.relationship_id(chunk)):
            imported = _imported_text(package.read(target.part), settings)
            etree.SubElement(chunk, w + "t").text = imported.replace("\n", PARAGRAPH) + PARAGRAPH
    texts = [_shown_text(root, namespace)]
    texts += [ooxml.drawing_text(package.parse_part(part)) for part in ooxml.parts_of_kind(related, "diagramData")]
    for notes in _notes(package, related, root, w):
        tracked_changes |= _accept_changes(notes, w)
        texts.append(_shown_text(notes, namespace))
    text = "\n".join(filter(None, texts))
    content = ooxml.package_content(package, "docx", text, comments=comments, tracked_changes=tracked_changes)
    headers_footers = map(package.parse_optional_part, package.names_starting("word/header", "word/footer"))
    content.extras.add_headers_footers(_shown_text(part, namespace) for part in headers_footers)
    return content


@cache
def _transform(namespace: str) -> Callable[[xml.Element], str]:
    return xml.text_transform(_TEMPLATES, w=namespace, m=_MATH[namespace], mc=ooxml.COMPATIBILITY)


def _accept_changes(root: xml.Element, w: str) -> bool:
    """Accept all tracked changes in place, and tell whether there were any."""
    if not xml.holds(root, w + "ins", w + "del", w + "moveFrom", w + "moveTo", w + "cellDel"):
        return False
    for mark in list(root.iter(w + "del", w + "moveFrom", w + "cellDel")):
        properties = mark.getparent()
        owner = properties.getparent()
        if properties.tag in (w + "trPr", w + "tcPr") and owner is not None:
            owner.clear()
        elif properties.tag == w + "rPr" and owner is not None and owner.tag == w + "pPr":
            paragraph = owner.getparent()
            if paragraph is not None and paragraph.getnext() is not None:
                paragraph.tag = w + "joined"  # its end was deleted, so it runs on into the next
    etree.strip_elements(root, w + "del", w + "moveFrom")
    return True


def _shown_text(root: xml.Element, namespace: str) -> str:
    w = f"{{{namespace}}}"
    for hidden in list(root.iter(w + "vanish")):
        run = hidden.getparent().getparent()
        if run is not None and run.tag == w + "r" and hidden.get(w + "val") not in _OFF:
            run.clear()
    if xml.holds(root, w + "instrText"):
        _drop_nested_field_results(root, w)
    if xml.holds(root, w + "txbxContent"):
        _lift_text_boxes(root, w)
    return _transform(namespace)(root)


def _drop_nested_field_results(root: xml.Element, w: str) -> None:
    """Blank the result of a field inside another's code, as in IF {MERGEFIELD}, since Word never shows it."""
    in_code: list[bool] = []
    unshown: list[xml.Element] = []
    for element in root.iter(w + "fldChar", w + "t"):
        step = element.get(w + "fldCharType")
        if step == "begin":
            in_code.append(True)
        elif step == "separate" and in_code:
            in_code[-1] = False
        elif step == "end" and in_code:
            in_code.pop()
        elif len(in_code) > 1 and in_code[-2]:
            unshown.append(element)
    if not in_code:  # else a field never ends, and what follows it may be ordinary text
        for element in unshown:
            element.text = None


def _lift_text_boxes(root: xml.Element, w: str) -> None:
    """Put each text box once, after its paragraph. Word stores it twice, and may anchor it in the middle of a word."""
    etree.strip_elements(root, f"{{{ooxml.COMPATIBILITY}}}Fallback")
    for box in reversed(list(root.iter(w + "txbxContent"))):
        paragraph = next(box.iterancestors(w + "p"), None)
        if paragraph is not None:
            paragraph.addnext(box)


def _notes(
    package: Package, related: dict[str, ooxml.Relationship], root: xml.Element, w: str
) -> Iterator[xml.Element]:
    """Yield the footnotes and the endnotes that the text still refers to."""
    for kind in ("footnote", "endnote"):
        wanted = {reference.get(w + "id") for reference in root.iter(f"{w}{kind}Reference")}
        for part in ooxml.parts_of_kind(related, kind + "s") if wanted else ():
            notes = package.parse_part(part)
            notes[:] = [note for note in notes if note.get(w + "id") in wanted]
            yield notes


def _imported_text(data: bytes, settings: ReadSettings) -> str:
    """Extract an embedded HTML, RTF or Word file. Report generators write these, and Word converts them on opening."""
    from dedup.extract.readers import extract

    if settings.nesting < 1:
        raise UnreadableError(Status.TOO_LARGE, "It nests documents too deeply. Raise read.nesting to read it.")
    try:
        return extract(data, replace(settings, nesting=settings.nesting - 1)).text
    except UnreadableError as error:
        if error.status is Status.NO_TEXT:
            return ""
        raise
