"""The shapes, pictures, equations and text that Word, PowerPoint and Excel files have in common."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from lxml import etree

from dedup.extract import xml
from dedup.extract.counters import ListCounter, spelled
from dedup.extract.extras import Extras
from dedup.extract.fonts import Font, height_of_position
from dedup.extract.places import add_looks, letters_of, link_to
from dedup.extract.symbol_fonts import is_symbol_font, shown_in
from dedup.extract.xml import END_PARAGRAPH, Element, descend, other, skip
from dedup.text.marks import EMPTY_CELL, is_tick, with_empty_cells

_OPEN, _MICROSOFT = "http://schemas.openxmlformats.org/", "http://schemas.microsoft.com/office/"
NAMESPACES = {
    "a": _OPEN + "drawingml/2006/main",
    "a14": _MICROSOFT + "drawing/2010/main",
    "c": _OPEN + "drawingml/2006/chart",
    "m": _OPEN + "officeDocument/2006/math",
    "mc": _OPEN + "markup-compatibility/2006",
    "o": "urn:schemas-microsoft-com:office:office",
    "p": _OPEN + "presentationml/2006/main",
    "pic": _OPEN + "drawingml/2006/picture",
    "r": _OPEN + "officeDocument/2006/relationships",
    "v": "urn:schemas-microsoft-com:vml",
    "w10": "urn:schemas-microsoft-com:office:word",
    "wp": _OPEN + "drawingml/2006/wordprocessingDrawing",
    "wp14": _MICROSOFT + "word/2010/wordprocessingDrawing",
    "wpg": _MICROSOFT + "word/2010/wordprocessingGroup",
    "wps": _MICROSOFT + "word/2010/wordprocessingShape",
    "xdr": _OPEN + "drawingml/2006/spreadsheetDrawing",
}
PLACE = "place "  # begins a mark that tells only where or in what colour something stands
REFERENCE = "refers to "  # begins a mark with a relationship's id
LINK = "links to "  # begins a mark with the id of the link on a picture or a shape
_A = f"{{{NAMESPACES['a']}}}"
_FONT_NAMES = etree.XPath("descendant::a:rPr/*/@typeface", namespaces=NAMESPACES, smart_strings=False)
_STRUCK_OR_RAISED = etree.XPath("descendant::a:rPr[@strike != 'noStrike' or @baseline != '0']", namespaces=NAMESPACES)
_SHIFTED_OR_LINKED = etree.XPath("descendant::a:rPr[@baseline != '0' or a:hlinkClick]", namespaces=NAMESPACES)
_COLOURS = etree.XPath(
    "descendant::a:rPr/*[self::a:solidFill or self::a:highlight]/*[@val != '000000' and @val != 'tx1']",
    namespaces=NAMESPACES,
)
# LibreOffice takes 0.01 mm off every size each time it saves. So places count in steps of 1 mm, and sizes of 4 mm;
# these are in English Metric Units, and odd, so that no round measure lies where one step meets the next.
_PLACE_STEP, _SIZE_STEP = 36_007, 144_013
_BOUNDS = ", ' ', ".join(
    [f"round(a:off/@{name} div {_PLACE_STEP})" for name in ("x", "y")]
    + [f"round(a:ext/@{name} div {_SIZE_STEP})" for name in ("cx", "cy")]
)
_LEVELS = 9
_SPELLINGS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I", "circleN": "①"}
_PATTERNS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}

_EQUATIONS = f"""
    <xsl:template match="m:*" priority="-1"><xsl:apply-templates/></xsl:template>
    <xsl:template match="m:*[substring(local-name(), string-length(local-name()) - 1) = 'Pr']"/>
    <xsl:template match="m:t"><xsl:value-of select="."/></xsl:template>
    <xsl:template match="m:num | m:sub[*] | m:deg[*] | m:lim">(<xsl:apply-templates/>)</xsl:template>
    <xsl:template match="m:den">/(<xsl:apply-templates/>)</xsl:template>
    <xsl:template match="m:sup[*]">^(<xsl:apply-templates/>)</xsl:template>
    <xsl:template match="m:rad">√(<xsl:apply-templates/>)</xsl:template>
    <xsl:template match="m:d/m:e | m:mr/m:e | m:eqArr/m:e">(<xsl:apply-templates/>)</xsl:template>
    <xsl:template match="m:nary"><xsl:value-of select="m:naryPr/m:chr/@m:val"/>
        <xsl:if test="not(m:naryPr/m:chr)">∫</xsl:if><xsl:apply-templates/></xsl:template>
    <xsl:template match="m:oMath">
        <xsl:for-each select="descendant::m:*[not(self::m:r or self::m:t or self::m:e or self::m:sty)]
                                             [not(contains(local-name(), 'Pr'))]">
            {other("local-name(), @m:val")}
        </xsl:for-each><xsl:apply-templates/></xsl:template>
"""
TEMPLATES = f"""
    {_EQUATIONS}
    {skip("mc", "Fallback")} {descend("mc", "AlternateContent Choice")} {descend("a14", "m")} {skip("w10", "*")}
    {skip("a", "pPr rPr endParaRPr bodyPr lstStyle tblPr tblGrid extLst stretch tile ln noFill effectLst")}
    {descend("a", "graphic graphicData r fld tbl tr tc txBody tcPr")} {skip("a", "lnL lnR lnT lnB lnTlToBr lnBlToTr")}
    {descend("wp", "inline anchor positionH positionV")} {skip("wp14", "*")} {skip("wp", "*")}
    {descend("pic", "pic blipFill")} {skip("pic", "nvPicPr spPr")} {descend("wpg", "wgp grpSp")}
    {skip("wpg", "cNvGrpSpPr cNvPr grpSpPr")} {descend("wps", "wsp spPr txbx")}
    {skip("wps", "cNvPr cNvSpPr cNvCnPr style bodyPr")} {skip("v", "shapetype path stroke fill shadow")}
    {skip("o", "lock OLEObject")} {descend("v", "textbox")}
    {descend("xdr", "wsDr twoCellAnchor oneCellAnchor absoluteAnchor sp pic cxnSp grpSp graphicFrame spPr")}
    {descend("xdr", "blipFill txBody")}
    {skip("xdr", "nvGrpSpPr nvGraphicFramePr grpSpPr style xfrm to ext pos clientData")}
    <xsl:template match="a:t"><xsl:value-of select="."/></xsl:template>
    <xsl:template match="a:p | a:br"><xsl:apply-templates/>{END_PARAGRAPH}</xsl:template>
    <xsl:template match="a:fld[@type='slidenum'] | a:prstGeom[@prst='rect'] | a:srcRect[not(@*[. != 0])]"/>
    <xsl:template match="wp:docPr[@descr != '']">{other(f"'{PLACE}', @descr")}</xsl:template>
    <xsl:template match="a:prstGeom">{other("@prst")}</xsl:template>
    <xsl:template match="a:custGeom">{other("'outline ', count(descendant::a:pt)")}</xsl:template>
    <xsl:template match="a:blip | v:imagedata | c:chart">{other(f"'{REFERENCE}', @r:embed, @r:id")}</xsl:template>
    <xsl:template match="wp:posOffset">{other(f"'{PLACE}', round(. div {_PLACE_STEP})")}</xsl:template>
    <xsl:template match="a:tc[@gridSpan > 1 or @rowSpan > 1]">
        {other(f"'{PLACE}', @gridSpan, ' ', @rowSpan")}<xsl:apply-templates/>
    </xsl:template>
    <xsl:template priority="1"
        match="wp:docPr | p:nvSpPr | p:nvPicPr | p:nvCxnSpPr | xdr:nvSpPr | xdr:nvPicPr | xdr:nvCxnSpPr">
        <xsl:for-each select="descendant::a:hlinkClick">{other(f"'{LINK}', @r:id")}</xsl:for-each>
    </xsl:template>
    <xsl:template match="wp:align">{other(f"'{PLACE}', .")}</xsl:template>
    <xsl:template match="xdr:from">{other(f"'{PLACE}', xdr:col, ' ', xdr:row")}</xsl:template>
    <xsl:template match="a:xfrm | p:xfrm">
        {other(f"'{PLACE}', {_BOUNDS}, ' ', @rot, @flipH, @flipV")}
    </xsl:template>
    <xsl:template match="a:solidFill | a:gradFill | a:pattFill">
        {other(f"'{PLACE}', descendant::*/@val")}
    </xsl:template>
    <xsl:template match="v:shape | v:rect | v:roundrect | v:oval | v:line | v:group">
        {other(f"'{PLACE}', @type, @style, @fillcolor, @from, @to")}<xsl:apply-templates/>
    </xsl:template>
    <xsl:template match="v:textpath">{other("@string")}</xsl:template>
"""
_SLIDES = f"""
    {descend("p", "sld sldLayout sldMaster notes cSld spTree sp pic cxnSp grpSp graphicFrame spPr blipFill txBody")}
    {skip("p", "nvGrpSpPr nvGraphicFramePr grpSpPr style clrMap clrMapOvr custDataLst extLst")}
    {skip("p", "transition timing txStyles sldLayoutIdLst hf")} {descend("p", "bg bgPr oleObj")} {skip("p", "bgRef")}
    {descend("a", "blipFill")}
"""


def shown(root: Element) -> xml.MarkedText:
    """Return the text and the other things in a slide, a diagram or a sheet's drawing. The tree is changed."""
    has_symbols = any(map(is_symbol_font, set(_FONT_NAMES(root))))
    for properties in root.iter(_A + "rPr") if has_symbols else _STRUCK_OR_RAISED(root):
        if (piece := properties.getnext()) is not None:
            piece.text = _with_effects(piece.text or "", properties)
    for body in dict.fromkeys(bullet.getparent().getparent().getparent() for bullet in _numbered_or_ticked(root)):
        _label_paragraphs(body)
    for row in root.iter(_A + "tr"):
        cells = [cell for cell in row.iterchildren(_A + "tc") if not cell.get("hMerge")]
        marks = with_empty_cells(["".join(cell.itertext(_A + "t")).strip() for cell in cells])
        for cell, mark in zip(cells, marks, strict=False):
            if mark == EMPTY_CELL:
                etree.SubElement(etree.SubElement(cell, _A + "p"), _A + "t").text = mark
    return _transform()(root)


def add_stretches(root: Element, targets: Mapping[str, str], extras: Extras) -> None:
    """Add which letters are raised, lowered or coloured, and which lead to each of the links' targets."""
    looks = {}
    for properties in _SHIFTED_OR_LINKED(root):
        ids = (link.get(f"{{{NAMESPACES['r']}}}id") for link in properties.iterchildren(_A + "hlinkClick"))
        height = height_of_position(properties.get("baseline", ""))
        looks[properties.getnext()] = [height, *(link_to(targets.get(it, "")) for it in ids)]
    add_looks(root.iter(_A + "t"), looks, extras)
    coloured: defaultdict[str, str] = defaultdict(str)
    for colour in _COLOURS(root):
        if (piece := colour.getparent().getparent().getnext()) is not None:
            coloured[colour.get("val").lower()] += piece.text or ""
    extras.add("formatting", (colour + letters_of(text) for colour, text in coloured.items() if text.strip()))


@cache
def _transform() -> xml.MarkedTransform:
    return xml.marked_transform(TEMPLATES + _SLIDES, **NAMESPACES)


def _with_effects(text: str, properties: Element) -> str:
    if not text.isascii() and (font := properties.find(_A + "sym")) is not None:  # it serves private codes only
        text = "".join(shown_in(font.get("typeface", ""), it) if "\uf000" <= it <= "\uf0ff" else it for it in text)
    name = "".join(font.get("typeface", "") for font in properties.iterchildren(_A + "latin"))
    is_struck = properties.get("strike", "noStrike") != "noStrike"
    return Font(name, is_struck, height_of_position(properties.get("baseline", ""))).show(text)


def _numbered_or_ticked(root: Element) -> list[Element]:
    bullets = root.iter(_A + "buAutoNum", _A + "buChar")
    return [it for it in bullets if it.getparent().tag == _A + "pPr" and (it.tag == _A + "buAutoNum" or _tick(it))]


def _tick(bullet: Element) -> str:
    font = bullet.getparent().find(_A + "buFont")
    sign = shown_in("" if font is None else font.get("typeface", ""), bullet.get("char", ""))
    return sign if is_tick(sign) else ""


def _label_paragraphs(body: Element) -> None:
    """Number a text box's paragraphs. A level's count goes on for as long as its paragraphs are numbered alike."""
    counter, schemes = ListCounter(), dict[int, tuple[str, str]]()
    for paragraph in body.iterchildren(_A + "p"):
        if not "".join(paragraph.itertext(_A + "t")).strip():
            continue
        properties = paragraph.find(_A + "pPr")
        level = 0 if properties is None else min(int(properties.get("lvl", 0)), _LEVELS - 1)
        bullet = None if properties is None else next(properties.iterchildren(_A + "buAutoNum", _A + "buChar"), None)
        scheme, start = ("", "1") if bullet is None else (bullet.get("type", ""), bullet.get("startAt", "1"))
        if schemes.get(level) != (scheme, start):
            counter.restart(level, int(start))
        schemes = {at: it for at, it in schemes.items() if at < level} | {level: (scheme, start)}
        count = counter.step(level, [1] * _LEVELS)[-1]
        if bullet is not None:
            pattern = next((it for ending, it in _PATTERNS.items() if scheme.endswith(ending)), "{}")
            label = etree.Element(_A + "t")
            label.text = pattern.format(spelled(count, _SPELLINGS.get(scheme[:7], "1")) if scheme else _tick(bullet))
            label.text += " "
            paragraph.insert(0, label)
