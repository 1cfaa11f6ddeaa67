"""What Word, PowerPoint and Excel packages have in common."""

import posixpath
from typing import NamedTuple

from dedup.extract import xml
from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.package import Package, resolve
from dedup.extract.paragraphs import one_line

COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"

# Gives the text of a slide, its notes or a SmartArt diagram, without footers and slide numbers.
drawing_text = xml.text_transform(
    f"""
    <xsl:template match="text() | mc:Fallback | a:fld[@type='slidenum'] | s:fld[@type='slidenum']"/>
    <xsl:template match="*[local-name()='sp'][*/*/*[local-name()='ph']
                           [@type='ftr' or @type='hdr' or @type='dt' or @type='sldNum']]"/>
    <xsl:template match="a:t | s:t"><xsl:value-of select="."/></xsl:template>
    <xsl:template match="a:p | s:p | a:br | s:br"><xsl:apply-templates/>{xml.END_PARAGRAPH}</xsl:template>
    """,
    a="http://schemas.openxmlformats.org/drawingml/2006/main",
    s="http://purl.oclc.org/ooxml/drawingml/main",
    mc=COMPATIBILITY,
)


class Relationship(NamedTuple):
    kind: str  # the last word of its type, which the strict and the transitional format share
    part: str


def relationships(package: Package, part: str) -> dict[str, Relationship]:
    """Return the parts that `part` refers to, by id. Pass "" for the package's own relationships."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", name + ".rels")
    if listing not in package:
        return {}
    return {
        link.get("Id"): Relationship(link.get("Type", "").rpartition("/")[2], target)
        for link in package.parse_part(listing).iter("{*}Relationship")
        if link.get("TargetMode") != "External" and (target := resolve(part, link.get("Target", ""))) in package
    }


def parts_of_kind(related: dict[str, Relationship], *kinds: str) -> list[str]:
    return [part for kind, part in related.values() if kind in kinds]


def relationship_id(element: xml.Element) -> str:
    return next((value for name, value in element.items() if name.endswith("relationships}id")), "")


def main_part(package: Package, usual: str) -> str:
    if usual in package:
        return usual
    return next(iter(parts_of_kind(relationships(package, ""), "officeDocument")), usual)


def package_content(
    package: Package, format: str, text: str, *, comments: bool = False, tracked_changes: bool = False
) -> Content:
    """Add the package's properties and traits to its text."""
    extras = Extras(
        signature="_xmlsignatures/origin.sigs" in package, comments=comments, tracked_changes=tracked_changes
    ).add("pictures", package.checksums("word/media/", "ppt/media/", "xl/media/", "media/"))
    values = xml.child_texts(package.parse_optional_part("docProps/core.xml"))
    author = values.get("creator") or values.get("lastModifiedBy")
    dated = document_date(values.get("modified") or values.get("created"))
    return Content(format, text, one_line(values.get("title")), one_line(author), dated, extras)
