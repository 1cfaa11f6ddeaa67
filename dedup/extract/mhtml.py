"""Web archives (MHTML), which is also what Confluence exports as "Word", and e-mails, which have the same form."""

import email
from email.message import Message
from typing import cast
from zlib import crc32

from dedup.extract.content import Content
from dedup.extract.extras import Extras
from dedup.extract.html.page import page_content
from dedup.extract.html.tags import html_source
from dedup.extract.txt import plain_text
from dedup.settings import ReadSettings
from dedup.text.decoding import decode


def read(data: bytes, settings: ReadSettings) -> Content:
    parts = list(email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip()).walk())
    bodies = [part for part in parts if part.get_content_disposition() != "attachment"]
    pages = [part for part in bodies if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    plain = [part for part in bodies if part.get_content_type() == "text/plain"]
    if pages:  # the first is the page; the others are its frames, or Word's headers and footers
        content = page_content(_declared_text(pages[0]) or html_source(_payload(pages[0])), settings)
    else:
        content = Content("", plain_text(_declared_text(plain[0]) or decode(_payload(plain[0]))) if plain else "")
    content.format = "mhtml"
    pictures = [part for part in parts if part.get_content_maintype() == "image"]
    content.extras = Extras().add("pictures", (crc32(_payload(part)) for part in pictures))
    return content


def _payload(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _declared_text(part: Message) -> str | None:
    """Decode a part in the encoding that it names. Return None if it names none, or a wrong one."""
    charset = part.get_content_charset("")
    try:
        return _payload(part).decode("cp1252" if charset == "iso-8859-1" else charset)  # as browsers do
    except (LookupError, ValueError):
        return None
