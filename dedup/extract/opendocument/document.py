"""A whole text or presentation: what it shows as text, and all else as extras."""

from base64 import b64decode
from functools import cache
from zlib import crc32

from lxml import etree

from dedup.extract import xml
from dedup.extract.content import Content
from dedup.extract.extras import Extras
from dedup.extract.opendocument.forms import show_controls
from dedup.extract.opendocument.names import DRAW, LINK, NAMESPACES, OFFICE, SHOW, STYLE, TABLE, TEXT
from dedup.extract.opendocument.numbering import number_paragraphs
from dedup.extract.opendocument.parts import add_embedded, package_content, properties, refuse_encrypted
from dedup.extract.opendocument.styles import OdfStyles, show_effects
from dedup.extract.package import Package
from dedup.extract.xml import END_PARAGRAPH, SPACE, TAB, Element, descend, other, skip
from dedup.settings import ReadSettings
from dedup.text.marks import EMPTY_CELL, HIDDEN_SLIDE, raised, with_empty_cells, with_notes

_PLACE = "place "
_MOST_REPEATS = 1_000  # a row of a text's table never has so many cells
_FURNITURE = ("footer", "header", "page-number", "date-time")
_HARMLESS = """
    tracked-changes sequence-decls variable-decls user-field-decls soft-page-break number change change-start change-end
    table-of-content-source alphabetical-index-source illustration-index-source table-index-source bibliography-source
    bookmark bookmark-start bookmark-end
"""
_HOLDERS = """
    list list-item list-header numbered-paragraph section note-body index-body index-title table-of-content
    alphabetical-index illustration-index table-index bibliography
"""
_PLACED = other(f"'{_PLACE}', @svg:x, @svg:y, @svg:x1, @svg:y1, @svg:x2, @svg:y2, @draw:transform")
# Frames and shapes follow the paragraph that they are anchored in.
_TEMPLATES = f"""
    {skip("text", _HARMLESS)} {descend("text", _HOLDERS)} {skip("office", "forms")} {skip("anim", "*")}
    {descend("office", "text presentation drawing")} {skip("show", "settings footer-decl header-decl date-time-decl")}
    {skip("table", "table-column table-columns table-header-columns")}
    {skip("draw", "page-thumbnail object glue-point")}
    {descend("table", "table table-row table-rows table-header-rows table-cell covered-table-cell")}
    {descend("draw", "page text-box g")} {descend("show", "notes")}
    {descend("style", "master-page header footer header-left footer-left header-first footer-first")}
    <xsl:template match="draw:*" priority="-1">{other("local-name()")}{_PLACED}<xsl:apply-templates/></xsl:template>
    <xsl:template match="draw:frame | draw:custom-shape">{_PLACED}<xsl:apply-templates/></xsl:template>
    <xsl:template match="draw:image">{other(f"'{_PLACE}', @checksum")}<xsl:apply-templates/></xsl:template>
    <xsl:template match="table:table-cell[@table:number-columns-spanned > 1 or @table:number-rows-spanned > 1]">
        {other(f"'{_PLACE}', @table:number-columns-spanned[. > 1], ' ', @table:number-rows-spanned[. > 1]")}
        <xsl:apply-templates/></xsl:template>
    <xsl:template match="draw:a">{other(f"'{_PLACE}', @*[local-name() = 'href']")}<xsl:apply-templates/></xsl:template>
    <xsl:template match="svg:title[text()] | svg:desc[text()]">{other(f"'{_PLACE}', .")}</xsl:template>
    {skip("svg", "title desc")}
    <xsl:template match="draw:enhanced-geometry">{other("@draw:type")}</xsl:template>
    <xsl:template match="text:section[@text:display='none']">{other("normalize-space()")}</xsl:template>
    <xsl:template match="text:p | text:h">
        <xsl:apply-templates mode="inline"/>{END_PARAGRAPH}
        <xsl:apply-templates select="draw:* | text:span/draw:* | text:a/draw:* | text:span/text:span/draw:*"/>
    </xsl:template>
    <xsl:template mode="inline" match="draw:* | text:note-body | text:ruby-text | text:number"/>
    <xsl:template mode="inline" match="draw:page//text:page-number | style:*//text:page-number"/>
    <xsl:template mode="inline" match="text:script | office:event-listeners">{other(".")}</xsl:template>
    <xsl:template mode="inline" match="text:s">{SPACE}</xsl:template>
    <xsl:template mode="inline" match="text:tab">{TAB}</xsl:template>
    <xsl:template mode="inline" match="text:line-break">{END_PARAGRAPH}</xsl:template>
"""
_LINKING = (TEXT + "section-source", *(DRAW + name for name in ("image", "object", "object-ole", "plugin")))


def read(source: Package | bytes, settings: ReadSettings) -> Content:
    extras = Extras()
    if isinstance(source, Package):
        refuse_encrypted(source)
        root, shared = source.parse_part("content.xml"), source.parse_optional_part("styles.xml")
        for picture in root.iter(DRAW + "image"):
            if (name := picture.get(LINK, "")) in source:
                picture.set("checksum", str(source.checksum(name)))
    else:
        root = shared = xml.parse(source)
        _take_out_embedded(root, extras)
    body, styles = root.find(OFFICE + "body"), OdfStyles((shared, root))
    format = "odp" if body.find(OFFICE + "presentation") is not None else "odt"
    _take_out_remarks(body, extras)
    linked = (it.get(LINK, "") for top in (body, shared) for it in top.iter(*_LINKING))
    extras.refer_to(it for it in linked if not (isinstance(source, Package) and _is_inside(it, source)))
    show_effects(body, styles, extras)
    number_paragraphs(body, (shared, root), styles)
    show_controls(body, extras)
    for row in body.iter(TABLE + "table-row"):
        _mark_empty_cells(row)
    text = _slides(body, styles, extras) if format == "odp" else _pages(body, extras)
    used = {page.get(DRAW + "master-page-name") for page in body.iter(DRAW + "page")}
    for master in shared.iter(STYLE + "master-page"):
        if format == "odt" or master.get(STYLE + "name") in used:
            _take_out(master, [*master.iter(SHOW + "notes"), *master.iterfind(f".//*[@{SHOW}class]")])
            extras.add_headers_footers([_text(master, extras)])
    extras.add_headers_footers(it.text or "" for it in body.iter(SHOW + "footer-decl", SHOW + "header-decl"))
    targets = (it.get(LINK, "") for it in body.iter(TEXT + "a", DRAW + "a", DRAW + "image") if not it.get("checksum"))
    extras.add_links(list(targets), text)
    if not isinstance(source, Package):
        extras.start_references_at("../")  # as a package's do, which start inside it
    content = (
        package_content(source, format, text)
        if isinstance(source, Package)
        else Content(format, text, *properties(root))
    )
    content.extras.update(extras)
    return content


def _is_inside(target: str, package: Package) -> bool:
    return target.startswith("./") or target in package


def _pages(body: Element, extras: Extras) -> str:
    """Return a text's body, and then its footnotes and endnotes."""
    notes = sorted(body.iter(TEXT + "note"), key=lambda note: note.get(TEXT + "note-class") == "endnote")
    texts = []
    for citation, note_body in ((it.find(TEXT + "note-citation"), it.find(TEXT + "note-body")) for it in notes):
        mark = raised(citation.text or "")
        citation.text = mark
        texts.append(f"{mark} {_text(note_body, extras)}".strip())
    return "\n".join(filter(None, [*(_text(part, extras) for part in body.iterchildren("{*}*")), *texts]))


def _slides(body: Element, styles: OdfStyles, extras: Extras) -> str:
    shown: list[str] = []
    notes: list[str] = []
    for page in body.iter(DRAW + "page"):
        furniture = [frame for frame in page.iter(DRAW + "frame") if frame.get(SHOW + "class") in _FURNITURE]
        footers = (frame for frame in furniture if frame.get(SHOW + "class") in ("footer", "header"))
        extras.add_headers_footers([_text(frame, Extras()) for frame in footers])
        _take_out(page, furniture)
        own_notes = [_text(it, Extras()) for it in page.iterchildren(SHOW + "notes")]
        _take_out(page, page.findall(SHOW + "notes"))
        if styles.of(page).get(SHOW + "visibility") == "hidden":
            notes += [HIDDEN_SLIDE, _text(page, extras)]
        else:
            shown.append(_text(page, extras))
        notes += own_notes
    return with_notes("\n".join(filter(None, shown)), "\n".join(filter(None, notes)))


def _text(element: Element, extras: Extras) -> str:
    shown = _transform()(element)
    extras.add("other", (thing for _, thing in shown.others if not thing.startswith(_PLACE)))
    extras.add("formatting", ["\n".join(before + thing for before, thing in shown.others), *shown.tabbed])
    return shown.text


@cache
def _transform() -> xml.MarkedTransform:
    return xml.marked_transform(_TEMPLATES, **NAMESPACES)


def _take_out(root: Element, elements: list[Element]) -> None:
    for element in elements:
        element.tag = "unwanted"
    etree.strip_elements(root, "unwanted", with_tail=False)


def _take_out_remarks(body: Element, extras: Extras) -> None:
    comments, changes = list(body.iter("{*}annotation")), list(body.iter(TEXT + "changed-region"))
    extras.comments, extras.tracked_changes = bool(comments), bool(changes)
    for remark in comments + changes:
        said = "".join(text for paragraph in remark.iter(TEXT + "p") for text in paragraph.itertext())
        extras.add("remarks", [" " + "".join(said.split())])
    _take_out(body, [*comments, *body.iter(TEXT + "tracked-changes")])


def _take_out_embedded(root: Element, extras: Extras) -> None:
    """Take out what a flat file holds in place of a package's parts."""
    objects, files = list(root.iter(DRAW + "object")), list(root.iter(OFFICE + "binary-data"))
    for embedded in objects:
        add_embedded(embedded, extras)
    for file in files:
        checksum, holder = crc32(b64decode(file.text or "")), file.getparent()
        extras.add("attachments" if holder.tag == DRAW + "object-ole" else "pictures", [checksum])
        holder.set("checksum", str(checksum))
    extras.add("other", (word for code in root.iter(OFFICE + "script") for word in "".join(code.itertext()).split()))
    _take_out(root, objects + files)


def _mark_empty_cells(row: Element) -> None:
    cells = list(row.iterchildren(TABLE + "table-cell"))
    shown = ["filled" if "".join(it.itertext()).strip() or xml.holds(it, DRAW + "*") else "" for it in cells]
    for cell, mark in zip(cells, with_empty_cells(shown), strict=False):
        if mark == EMPTY_CELL:
            for _ in range(min(int(cell.get(TABLE + "number-columns-repeated", 1)), _MOST_REPEATS)):
                etree.SubElement(cell, TEXT + "p").text = mark
