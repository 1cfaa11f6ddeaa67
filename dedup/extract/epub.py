"""EPUB books: the chapters in reading order, without the table of contents."""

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


def read(package: Package, settings: ReadSettings) -> Content:
    listing = package.parse_part("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    book = package.parse_part(listing)
    items = {item.get("id"): item for item in book.iter("{*}item")}
    spine = [items[name] for entry in book.iter("{*}itemref") if (name := entry.get("idref")) in items]
    chapters = [resolve(listing, item.get("href")) for item in spine if "nav" not in item.get("properties", "").split()]
    locked = package.parse_optional_part("META-INF/encryption.xml").iter("{*}CipherReference")  # often only the fonts
    if {resolve("", part.get("URI", "")) for part in locked}.intersection(chapters):
        raise UnreadableError(Status.ENCRYPTED, "It is copy-protected. Ask its publisher for a copy without DRM.")
    text = "\n".join(filter(None, (fragment_text(html_source(package.read(chapter))) for chapter in chapters)))
    pictures = [item.get("href", "") for item in items.values() if item.get("media-type", "").startswith("image/")]
    extras = Extras().add("pictures", package.checksums(*(resolve(listing, link).lower() for link in pictures)))
    title, author = one_line(xml.first_text(book, "{*}title")), one_line(xml.first_text(book, "{*}creator"))
    date = book.findtext(".//{*}meta[@property='dcterms:modified']") or xml.first_text(book, "{*}date")
    return Content("epub", text, title, author, document_date(date), extras)
