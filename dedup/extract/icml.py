"""InCopy stories (ICML) and InDesign snippets. IDML packages hold stories of the same form."""

from collections.abc import Iterable
from zlib import crc32

from dedup.extract import xml
from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.paragraphs import one_line
from dedup.settings import ReadSettings

_XMP = "{http://ns.adobe.com/xap/1.0/}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"

# Words are split across Content elements, and only Br ends a paragraph. Footnotes follow their story.
story_text = xml.text_transform(
    f"""
    <xsl:template match="text() | Properties | Note | HiddenText | Footnote | Change[@ChangeType='DeletedText']"/>
    <xsl:template match="Content"><xsl:value-of select="."/></xsl:template>
    <xsl:template match="Br">{xml.END_PARAGRAPH}</xsl:template>
    <xsl:template match="TextVariableInstance"><xsl:value-of select="@ResultText"/></xsl:template>
    <xsl:template match="Cell">{xml.END_PARAGRAPH}<xsl:apply-templates/>{xml.END_PARAGRAPH}</xsl:template>
    <xsl:template match="Story">
        <xsl:apply-templates/>{xml.END_PARAGRAPH}
        <xsl:for-each select="descendant::Footnote[not(ancestor::HiddenText | ancestor::Note
                                                       | ancestor::Change[@ChangeType='DeletedText'])]">
            <xsl:apply-templates/>{xml.END_PARAGRAPH}
        </xsl:for-each>
    </xsl:template>
    """
)


def read(data: bytes, settings: ReadSettings) -> Content:
    root = xml.parse(data)
    content = Content("icml", story_text(root), extras=layout_extras([root]))
    packet = root.findtext(".//MetadataPacketPreference/Properties/Contents")
    return with_metadata(content, packet.strip().encode()) if packet else content


def layout_extras(roots: Iterable[xml.Element]) -> Extras:
    """Find notes, tracked changes and pictures. Pictures are linked, not embedded, so their names identify them."""
    found = [element for root in roots for element in root.iter("Note", "Change", "Link")]
    tags = {element.tag for element in found}
    links = (element.get("LinkResourceURI", "") for element in found if element.tag == "Link")
    pictures = (crc32(link.rpartition("/")[2].encode()) for link in links)
    return Extras(comments="Note" in tags, tracked_changes="Change" in tags).add("pictures", pictures)


def with_metadata(content: Content, packet: bytes) -> Content:
    """Fill in the title, author and date from an XMP packet."""
    root = xml.parse_optional(packet)
    content.title = one_line(root.findtext(f".//{_DUBLIN_CORE}title/*/*"))
    content.author = one_line(root.findtext(f".//{_DUBLIN_CORE}creator/*/*"))
    content.dated = document_date(xml.first_text(root, _XMP + "ModifyDate", _XMP + "CreateDate"))
    return content
