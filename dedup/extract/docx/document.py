"""A whole Word file: its body, text boxes and notes as text, and all else as extras."""

from collections import defaultdict
from functools import cache

from lxml import etree
from msgspec.structs import replace

from dedup.errors import UnreadableError
from dedup.extract import drawingml, ooxml, xml
from dedup.extract.content import Content
from dedup.extract.docx.elements import NAMESPACE, Looks, W, new_text, show_as
from dedup.extract.docx.fields import show_fields
from dedup.extract.docx.numbering import number_notes, number_paragraphs
from dedup.extract.docx.revisions import accept_changes
from dedup.extract.docx.runs import add_colours, show_effects
from dedup.extract.docx.styles import styles_in
from dedup.extract.extras import Extras
from dedup.extract.history import docx_history
from dedup.extract.package import Package
from dedup.extract.paragraphs import PARAGRAPH
from dedup.extract.places import add_looks, link_to
from dedup.extract.xml import Element
from dedup.model.documents import Status
from dedup.settings import ReadSettings
from dedup.text.marks import EMPTY_CELL, with_empty_cells

_HARMLESS = """
    pPr rPr sdtPr sdtEndPr rt rubyPr sectPr tblPr tblPrEx tblGrid customXmlPr smartTagPr background
    bookmarkStart bookmarkEnd proofErr permStart permEnd lastRenderedPageBreak softHyphen fldChar instrText fldData
    checkBox ddList
    commentRangeStart commentRangeEnd commentReference annotationRef footnoteRef endnoteRef pgNum altChunkPr
    moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd
"""
_HOLDERS = """
    document body hdr ftr footnotes footnote endnotes endnote comments comment joined r hyperlink fldSimple ins moveTo
    tbl tr tc sdt sdtContent smartTag customXml ruby rubyBase dir bdo drawing pict object txbxContent altChunk
"""
_TEMPLATES = f"""
    {xml.skip("w", _HARMLESS)} {xml.descend("w", _HOLDERS)} {drawingml.TEMPLATES}
    <xsl:template match="w:t"><xsl:value-of select="."/></xsl:template>
    <xsl:template match="w:p | w:br | w:cr"><xsl:apply-templates/>{xml.END_PARAGRAPH}</xsl:template>
    <xsl:template match="w:tab | w:ptab">{xml.TAB}</xsl:template>
    <xsl:template match="w:trPr | w:tcPr">
        <xsl:for-each select="w:gridBefore[@w:val > 0] | w:gridSpan[@w:val > 1] | w:hMerge | w:vMerge">
            {xml.other(f"'{drawingml.PLACE}', local-name(), @w:val[. != 'continue']")}
        </xsl:for-each>
    </xsl:template>
    <xsl:template match="w:noBreakHyphen">-</xsl:template>
"""
_SHOWN = tuple(W + name for name in ("t", "drawing", "pict", "object"))


def read(package: Package, settings: ReadSettings) -> Content:
    main = ooxml.main_part(package, "word/document.xml")
    root, reader = ooxml.parse(package, main), _ShownParts(package, main, settings)
    extras = reader.extras
    extras.comments = xml.holds(root, W + "commentReference")
    accept_changes(root, extras)
    stories = [(main, root)]
    for kind in ("footnote", "endnote"):
        for part in reader.parts(kind + "s") if xml.holds(root, f"{W}{kind}Reference") else ():
            stories.append((part, notes := ooxml.parse(package, part)))
            accept_changes(notes, extras)
            number_notes(root, notes, kind, xml.parse_optional(reader.data("settings")))
    body, *notes = (reader.shown_text(part, story) for part, story in stories)
    diagrams = [ooxml.drawing_text(ooxml.parse(package, part)) for part in reader.parts("diagramData")]
    for part in package.names_starting("word/header", "word/footer"):
        accept_changes(margin := xml.parse_optional(ooxml.as_transitional(package.read(part))), extras)
        extras.add_headers_footers([reader.shown_text(part, margin)])
    text = "\n".join(filter(None, (body, *diagrams, *notes)))
    content = ooxml.package_content(package, "docx", text, read=[part for part, _ in stories])
    content.extras.update(extras)
    content.extras.add_links(reader.links, text)
    content.history = docx_history(reader.data("settings"))
    return content


class _ShownParts:
    """Gives the text of the body, the notes or a header, and collects their extras."""

    def __init__(self, package: Package, main: str, settings: ReadSettings) -> None:
        self._package, self._settings = package, settings
        self._related = ooxml.relationships(package, main)
        self._styles = styles_in(package, part) if (part := self._part("styles")) else {}
        self._is_listed = {name for name, style in self._styles.items() if style.list_id}
        self.extras = Extras()
        self.links: list[str] = []

    def parts(self, kind: str) -> list[str]:
        return ooxml.parts_of_kind(self._related, kind)

    def data(self, kind: str) -> bytes:
        return ooxml.as_transitional(self._package.read(part)) if (part := self._part(kind)) else b""

    def _part(self, kind: str) -> str | None:
        return next(iter(self.parts(kind) or self._package.names_starting(f"word/{kind}.xml")), None)

    def shown_text(self, part: str, root: Element) -> str:
        if xml.holds(root, W + "txbxContent"):
            _lift_text_boxes(root)
        for chunk in list(root.iter(W + "altChunk")):
            if target := self._related.get(ooxml.relationship_id(chunk)):
                show_as(chunk, self._imported_text(target.part).replace("\n", PARAGRAPH) + PARAGRAPH)
        looks: Looks = defaultdict(list)
        self.links += show_fields(root, looks, self.extras)
        targets = ooxml.outside_targets(self._package, part) if xml.holds(root, W + "hyperlink") else {}
        for link in root.iter(W + "hyperlink") if targets else ():
            for piece in link.iter(W + "t"):
                looks[piece].append(link_to(targets.get(ooxml.relationship_id(link), "")))
        show_effects(root, self._styles, looks, self.extras)
        add_looks(root.iter(W + "t"), looks, self.extras)
        add_colours(root, self.extras)
        styled = (style.get(W + "val") for style in root.iter(W + "pStyle"))
        if xml.holds(root, W + "numPr") or not self._is_listed.isdisjoint(styled):
            number_paragraphs(root, xml.parse_optional(self.data("numbering")), self._styles)
        for row in root.iter(W + "tr"):
            _mark_empty_cells(row)
        return ooxml.text_with_extras(self._package, part, _transform()(root), self.extras)

    def _imported_text(self, part: str) -> str:
        """Extract an embedded HTML, RTF or Word file. Report generators write these, and Word converts them."""
        from dedup.extract.readers import extract

        if self._settings.nesting < 1:
            raise UnreadableError(Status.TOO_LARGE, "It nests documents too deeply. Raise read.nesting to read it.")
        try:
            return extract(self._package.read(part), replace(self._settings, nesting=self._settings.nesting - 1)).text
        except UnreadableError as error:
            if error.status is Status.NO_TEXT:
                return ""
            raise


@cache
def _transform() -> xml.MarkedTransform:
    return xml.marked_transform(_TEMPLATES, w=NAMESPACE, **drawingml.NAMESPACES)


def _mark_empty_cells(row: Element) -> None:
    cells = [*row.iterchildren(W + "tc"), *row.iterfind(f"{W}sdt/{W}sdtContent/{W}tc")]
    shown = [
        "filled" if any(it.tag != W + "t" or (it.text or "").strip() for it in cell.iter(*_SHOWN)) else ""
        for cell in cells
    ]
    for cell, mark in zip(cells, with_empty_cells(shown), strict=False):
        if mark == EMPTY_CELL:
            cell.append(new_text(EMPTY_CELL + PARAGRAPH))


def _lift_text_boxes(root: Element) -> None:
    """Put each text box once, after its paragraph. Word stores it twice, and may anchor it in the middle of a word."""
    etree.strip_elements(root, f"{{{drawingml.NAMESPACES['mc']}}}Fallback")
    for box in reversed(list(root.iter(W + "txbxContent"))):
        paragraph = next(box.iterancestors(W + "p"), None)
        if paragraph is not None:
            paragraph.addnext(box)
