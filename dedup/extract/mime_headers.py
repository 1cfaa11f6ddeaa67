"""Telling a mail, a mailbox and a web archive from each other and from plain text, by their headers."""

import re

_ENVELOPE = rb"From \S+ +[A-Z][a-z]{2},? [^\n]*\d:\d\d[^\n]*\n"  # leads each mail in a mailbox
_FIRST_ENVELOPE = re.compile(_ENVELOPE)
_NEXT_ENVELOPE = re.compile(rb"\n" + _ENVELOPE)
_HEADERS = re.compile(rb"(?:[\w.$-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+){2,}+")
_NAME = re.compile(rb"^([\w.$-]+):", re.MULTILINE)
_ADDRESSED = re.compile(rb"^(?:from|to):[^\n]*(?:\n[ \t][^\n]*)?@", re.MULTILINE)
_PAGE_TYPE = re.compile(rb"^content-type:\s*(?:multipart/related|text/html)", re.MULTILINE)
_OLD_MAC_LINE = re.compile(rb"[^\r\n]*+\r[^\r\n]*+\r(?!\n)")
_SHOWN = {b"from", b"to", b"cc", b"bcc", b"date", b"subject", b"reply-to"}
_BY_PROGRAMS = {b"received", b"message-id", b"mime-version", b"content-type", b"return-path", b"x-mailer", b"x-unsent"}


def is_from_mailbox(head: bytes) -> bool:
    return _FIRST_ENVELOPE.match(head) is not None


def with_line_feeds(data: bytes) -> bytes:
    """Mend the line ends of a mail from an old Mac, which are carriage returns alone."""
    return re.sub(rb"\r\n?", b"\n", data) if _OLD_MAC_LINE.match(data) else data


def mime_format(data: bytes) -> str | None:
    """Return "eml", "mbox", "mhtml" or None. A memo that someone typed under From and To is plain text."""
    data = with_line_feeds(data)
    envelope = _FIRST_ENVELOPE.match(data)
    if envelope and _NEXT_ENVELOPE.search(data):
        return "mbox"
    headers = _HEADERS.match(data, data.find(b"\n") + 1 if data.startswith(b"From ") else 0)
    if not headers:
        return None
    fields = headers[0].lower()
    names = set(_NAME.findall(fields))
    addressed = _ADDRESSED.search(fields)
    if names & _BY_PROGRAMS and names & _SHOWN and (addressed or names & {b"to", b"cc", b"bcc", b"received"}):
        return "eml"
    if envelope or (addressed and names <= _SHOWN):
        return "eml"
    if b"content-type" not in names or not (b"mime-version" in names or b"multipart/" in fields):
        return None
    return "eml" if names & _SHOWN and not _PAGE_TYPE.search(fields) else "mhtml"
