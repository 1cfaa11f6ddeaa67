"""Web archives (MHTML), which is also what Confluence exports as "Word"."""

from email.message import Message
from urllib.parse import unquote, urljoin
from zlib import crc32

from dedup.extract.content import Content
from dedup.extract.html.page import page_content
from dedup.extract.html.tags import html_source
from dedup.extract.mail.eml import declared_text, parse, payload
from dedup.extract.txt import plain_text
from dedup.settings import ReadSettings
from dedup.text.decoding import decode


def read(data: bytes, settings: ReadSettings) -> Content:
    parts = list(parse(data).walk())
    attached = [part for part in parts if part.get_content_disposition() == "attachment"]
    bodies = [part for part in parts if part not in attached]
    pages = [part for part in bodies if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    plain = [part for part in bodies if part.get_content_type() == "text/plain"]
    if pages:  # the first is the page; the others are its frames, or Word's headers and footers
        content = _page(pages[0], parts, settings)
    else:
        content = Content("", plain_text(_text(plain[0]) or decode(payload(plain[0]))) if plain else "")
    content.format = "mhtml"
    content.extras.add("attachments", (crc32(payload(part)) for part in attached))
    return content


def _page(page: Message, parts: list[Message], settings: ReadSettings) -> Content:
    """Read the page with those of the archive's pictures and frames that its main content shows."""
    by_address = {f"cid:{str(part['Content-ID']).strip('<> ')}": part for part in parts if part["Content-ID"]}
    by_address |= {_location(part): part for part in parts}
    by_name = {address.rpartition("/")[2]: part for address, part in by_address.items()}

    def held(address: str) -> bytes | None:
        address = unquote(address)
        try:
            part = by_address.get(urljoin(_location(page), address))
        except ValueError:
            part = None
        part = part or by_name.get(address.rpartition("/")[2])
        return payload(part) if part and address else None

    return page_content(_text(page) or html_source(payload(page)), settings, held)


def _location(part: Message) -> str:
    return unquote("".join(str(part.get("Content-Location", "")).split()))


def _text(part: Message) -> str | None:
    return declared_text(payload(part), part.get_content_charset(""))
