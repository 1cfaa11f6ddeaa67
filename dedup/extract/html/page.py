"""A whole page: its properties, and the text of its main content."""

from selectolax.lexbor import LexborHTMLParser

from dedup.extract.content import Content, document_date
from dedup.extract.html.main_content import main_text
from dedup.extract.html.tags import html_source
from dedup.extract.paragraphs import one_line, tidy
from dedup.settings import ReadSettings

_AUTHOR = ("author", "dc.creator", "dcterms.creator")
_CHANGED = ("article:modified_time", "dcterms.modified", "last-modified", "changed", "article:published_time", "date")


def read(data: bytes, settings: ReadSettings) -> Content:
    return page_content(html_source(data), settings)


def page_content(source: str, settings: ReadSettings) -> Content:
    tree = LexborHTMLParser(source)
    properties = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        if name := attributes.get("name") or attributes.get("property") or attributes.get("http-equiv"):
            properties[name.lower()] = attributes.get("content") or ""
    title = next((node.text() for node in tree.tags("title")), "")
    author = next(filter(None, map(properties.get, _AUTHOR)), "")
    dated = next(filter(None, (document_date(properties[name]) for name in _CHANGED if name in properties)), None)
    text = _article_by_trafilatura(source) if settings.articles == "trafilatura" else ""
    if not text and tree.body:
        text = main_text(tree.body, properties)
    return Content("html", text, one_line(title), one_line(author), dated)


def _article_by_trafilatura(source: str) -> str:
    import trafilatura

    return tidy(trafilatura.extract(source, include_comments=False) or "")
