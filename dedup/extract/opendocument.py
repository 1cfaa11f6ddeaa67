"""OpenDocument texts and presentations, zipped (ODT, ODP) or flat, with tracked changes accepted."""

from dedup.extract import xml
from dedup.extract.content import Content, document_date, needs_password
from dedup.extract.extras import Extras
from dedup.extract.package import Package
from dedup.extract.paragraphs import one_line
from dedup.settings import ReadSettings

_NAMESPACES = {
    prefix: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for prefix, name in {"office": "office", "text": "text", "draw": "drawing", "show": "presentation"}.items()
}
_OFFICE, _TEXT = (f"{{{_NAMESPACES[prefix]}}}" for prefix in ("office", "text"))
_MANIFEST = "META-INF/manifest.xml"

# Frames and shapes follow the paragraph that they are anchored in, and notes follow the body.
_body_text = xml.text_transform(
    f"""
    <xsl:template match="/">
        <xsl:apply-templates select="*/office:body"/>
        <xsl:apply-templates select="*/office:body/descendant::text:note-body[not(ancestor::text:tracked-changes)]/*"/>
    </xsl:template>
    <xsl:template match="text() | text:tracked-changes | office:annotation | text:section[@text:display='none']
        | draw:frame[@show:class='footer' or @show:class='header' or @show:class='page-number'
                     or @show:class='date-time']"/>
    <xsl:template match="text:p | text:h">
        <xsl:apply-templates mode="inline"/>{xml.END_PARAGRAPH}
        <xsl:apply-templates select="draw:* | text:span/draw:* | text:a/draw:* | text:span/text:span/draw:*"/>
    </xsl:template>
    <xsl:template mode="inline" match="draw:* | text:note | office:annotation | text:ruby-text | text:number
        | text:script | office:event-listeners"/>
    <xsl:template mode="inline" match="text:s | text:tab">{xml.SPACE}</xsl:template>
    <xsl:template mode="inline" match="text:line-break">{xml.END_PARAGRAPH}</xsl:template>
    """,
    **_NAMESPACES,
)


def read(source: Package | bytes, settings: ReadSettings) -> Content:
    if isinstance(source, Package):
        refuse_encrypted(source)
    root = source.parse_part("content.xml") if isinstance(source, Package) else xml.parse(source)
    format = "odp" if root.find(f"{_OFFICE}body/{_OFFICE}presentation") is not None else "odt"
    comments, tracked_changes = xml.holds(root, _OFFICE + "annotation"), xml.holds(root, _TEXT + "changed-region")
    if isinstance(source, Package):
        content = package_content(source, format, _body_text(root), comments=comments, tracked_changes=tracked_changes)
        master_pages = source.parse_optional_part("styles.xml").iter("{*}master-page") if format == "odt" else ()
        content.extras.add_headers_footers("".join(page.itertext()) for page in master_pages)
        return content
    extras = Extras(comments=comments, tracked_changes=tracked_changes)
    return Content(format, _body_text(root), *_properties(root), extras)


def refuse_encrypted(package: Package) -> None:
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise needs_password()


def package_content(
    package: Package, format: str, text: str, *, comments: bool = False, tracked_changes: bool = False
) -> Content:
    """Add the package's properties and traits to its text."""
    extras = Extras(
        signature="META-INF/documentsignatures.xml" in package,
        comments=comments,
        tracked_changes=tracked_changes,
    ).add("pictures", package.checksums("pictures/", "media/"))
    return Content(format, text, *_properties(package.parse_optional_part("meta.xml")), extras)


def _properties(root: xml.Element) -> tuple[str, str, float | None]:
    values = xml.child_texts(root.find(_OFFICE + "meta"))
    author = values.get("initial-creator") or values.get("creator")
    dated = document_date(values.get("date") or values.get("creation-date"))
    return one_line(values.get("title")), one_line(author), dated
