"""EPUB books: the chapters in reading order, without the table of contents."""

import re

from dedup.errors import UnreadableError
from dedup.extract import xml
from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.html import fragment_text
from dedup.extract.html.tags import html_source
from dedup.extract.package import Package, resolve
from dedup.extract.paragraphs import one_line
from dedup.model.documents import Status
from dedup.settings import ReadSettings

_SHEET = re.compile(r"""<link\b[^<>]*\shref=["']([^"']+\.css)["']""")
_LINK = re.compile(r"""(?<!xlink:)\bhref=["']([^"'#<>]+)[^"'<>]*["']""")


def read(package: Package, settings: ReadSettings) -> Content:
    listing = package.parse_part("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    book = package.parse_part(listing)
    items = {item.get("id"): item for item in book.iter("{*}item")}
    spine = [items[name] for entry in book.iter("{*}itemref") if (name := entry.get("idref")) in items]
    chapters = [resolve(listing, item.get("href")) for item in spine if "nav" not in item.get("properties", "").split()]
    locked = package.parse_optional_part("META-INF/encryption.xml").iter("{*}CipherReference")  # often only the fonts
    if {resolve("", part.get("URI", "")) for part in locked}.intersection(chapters):
        raise UnreadableError(Status.ENCRYPTED, "It is copy-protected. Ask its publisher for a copy without DRM.")
    extras = Extras()
    texts = (_chapter_text(package, chapter, extras) for chapter in chapters)
    text = "\n".join(filter(None, texts))
    pictures = [item.get("href", "") for item in items.values() if item.get("media-type", "").startswith("image/")]
    extras.add("pictures", package.checksums(*(resolve(listing, link).lower() for link in pictures)))
    title, author = one_line(xml.first_text(book, "{*}title")), one_line(xml.first_text(book, "{*}creator"))
    date = book.findtext(".//{*}meta[@property='dcterms:modified']") or xml.first_text(book, "{*}date")
    return Content("epub", text, title, author, document_date(date), extras)


def _chapter_text(package: Package, chapter: str, extras: Extras) -> str:
    """Read a chapter with the style sheets that it links to, and without its links to other places in the book."""

    def held(address: str) -> bytes | None:
        return package.read(name) if (name := resolve(chapter, address)) in package else None

    def inside(link: re.Match[str]) -> str:
        return "" if resolve(chapter, link[1]) in package else link[0]

    source = html_source(package.read(chapter))
    sheets = "".join(
        f"<style>{sheet.decode(errors='replace')}</style>" for sheet in filter(None, map(held, _SHEET.findall(source)))
    )
    return fragment_text(_LINK.sub(inside, source) + sheets, extras)
