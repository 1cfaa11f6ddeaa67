"""A whole page: its properties, and the text of its main content."""

from selectolax.lexbor import LexborHTMLParser

from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.html.addresses import Resources
from dedup.extract.html.main_content import PAGE_MARGINS, main_parts
from dedup.extract.html.references import page_references
from dedup.extract.html.shown import ShownContent
from dedup.extract.html.styles import style_sheet
from dedup.extract.html.tags import html_source
from dedup.extract.paragraphs import one_line, tidy
from dedup.extract.placeholders import without_placeholders
from dedup.settings import ReadSettings

_AUTHOR = ("author", "dc.creator", "dcterms.creator")
_CHANGED = ("article:modified_time", "dcterms.modified", "last-modified", "changed", "article:published_time", "date")


def read(data: bytes, settings: ReadSettings) -> Content:
    return page_content(html_source(data), settings)


def page_content(source: str, settings: ReadSettings, resources: Resources | None = None) -> Content:
    tree = LexborHTMLParser(source)
    properties = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        if name := attributes.get("name") or attributes.get("property") or attributes.get("http-equiv"):
            properties[name.lower()] = attributes.get("content") or ""
    title = next((node.text() for node in tree.tags("title")), "")
    author = next(filter(None, map(properties.get, _AUTHOR)), "")
    dated = next(filter(None, (document_date(properties[name]) for name in _CHANGED if name in properties)), None)
    text, extras = "", Extras()
    extras.refer_to(page_references(tree, properties.get("refresh", "")))
    base = next(filter(None, (node.attributes.get("href") for node in tree.tags("base"))), "")
    if tree.body:
        if "title=" in source:
            extras.add_headers_footers(node.text(separator=" ") for node in tree.body.css(PAGE_MARGINS))
        reader = ShownContent(extras, style_sheet(tree), resources)
        text = "\n".join(filter(None, map(reader.text, main_parts(tree.body, properties))))
    if base:
        extras.start_references_at(base)
    if settings.articles == "trafilatura":
        text = _article_by_trafilatura(source) or text
    return Content("html", text, one_line(title), one_line(author), dated, extras)


def _article_by_trafilatura(source: str) -> str:
    import trafilatura

    tree = LexborHTMLParser(source)
    if tree.body:
        ShownContent(Extras(), style_sheet(tree)).write_marks(tree.body)
    return tidy(trafilatura.extract(without_placeholders(tree.html or ""), include_comments=False) or "")
