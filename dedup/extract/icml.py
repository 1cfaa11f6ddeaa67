"""InCopy stories (ICML) and InDesign snippets. IDML packages hold stories of the same form."""

from dedup.extract import xml
from dedup.extract.content import Content, document_date
from dedup.extract.history import xmp_history
from dedup.extract.indesign_extras import layout_extras
from dedup.extract.indesign_marks import styles_in, write_marks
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
    styles = styles_in(root)
    extras = layout_extras(root.iter("Story", "Spread"), root, styles)
    write_marks(root, styles)
    content = Content("icml", story_text(root), extras=extras)
    packet = root.findtext(".//MetadataPacketPreference/Properties/Contents")
    return with_metadata(content, packet.strip().encode()) if packet else content


def with_metadata(content: Content, packet: bytes) -> Content:
    """Fill in the title, author, date and history from an XMP packet."""
    root = xml.parse_optional(packet)
    content.title = one_line(root.findtext(f".//{_DUBLIN_CORE}title/*/*"))
    content.author = one_line(root.findtext(f".//{_DUBLIN_CORE}creator/*/*"))
    content.dated = document_date(xml.first_text(root, _XMP + "ModifyDate", _XMP + "CreateDate"))
    content.history = xmp_history(root)
    return content
