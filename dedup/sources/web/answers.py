"""What a server's reply says about a URL."""

import codecs
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding
from w3lib.html import get_meta_refresh

from dedup.errors import UnreadableError
from dedup.model.documents import Document, Status
from dedup.model.web import FetchOutcome, Visit
from dedup.sources.web.download import NoAnswerError, Reply
from dedup.sources.web.fetcher import REDIRECTS, BlockedError, is_server_trouble, redirect_target
from dedup.sources.web.markup import read_markup
from dedup.sources.web.sitemaps import read_sitemap
from dedup.sources.web.urls import normalise

CREDENTIALS_HINT = "Name credentials for this site under [web.credentials], or renew them."
REFUSALS = (401, 403)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_LARGEST_RECODED = 20_000_000
_MISLABELLED = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")  # documents that are served as text


def conditional_headers(known: Visit | None) -> dict[str, str]:
    """Return the headers that let the server answer "not modified"."""
    if known is None:
        return {}
    validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    return {name: value for name, value in validators.items() if value and value.isascii() and value.isprintable()}


def failed_visit(url: str, error: UnreadableError) -> Visit:
    outcome = FetchOutcome.BLOCKED if isinstance(error, BlockedError) else FetchOutcome.FAILED
    visit = Visit(url, outcome, status=error.status, detail=error.detail, passing=isinstance(error, NoAnswerError))
    visit.documents = [Document(name=url, source="", format=error.format, status=error.status, detail=error.detail)]
    return visit


def visit_of(url: str, reply: Reply, known: Visit | None) -> Visit:
    """Turn a reply into a visit, leaving a new body's documents to the caller. `known` supplied the validators sent."""
    if reply.code == HTTPStatus.NOT_MODIFIED and known is not None:
        return replace(known)
    if target := redirect_target(url, reply):
        outcome = FetchOutcome.MOVED if reply.code in (301, 308) else FetchOutcome.DIVERTED
        return Visit(url, outcome, reply.code, target=target)
    if reply.body is None:
        error = NoAnswerError if is_server_trouble(reply.code) else UnreadableError
        return replace(failed_visit(url, error(Status.UNREACHABLE, _error_detail(reply.code))), code=reply.code)
    try:
        visit = _visit_of_body(url, reply, reply.body)
    except UnreadableError as error:
        return replace(failed_visit(url, error), code=reply.code)
    # Many servers ignore conditional requests, but send the same bytes each night.
    if known is not None and known.documents and (known.served, known.markup) == (visit.served, visit.markup):
        return replace(known, etag=visit.etag, last_modified=visit.last_modified)
    return visit


def read_as_by_reply(url: str, reply: Reply) -> str:
    """Return "markdown" if the name or media type says so: by content alone, short Markdown looks like plain text."""
    named = urlsplit(url).path.lower().endswith((".md", ".markdown")) and not reply.is_page
    return "markdown" if named or reply.media_type == "text/markdown" else ""


def _error_detail(code: int) -> str:
    answer = f"HTTP {code} {_PHRASES.get(code, '')}".rstrip()
    if code in REDIRECTS:
        return f"{answer}: the redirect names no web address."
    return f"{answer}. {CREDENTIALS_HINT}" if code in REFUSALS else f"{answer}."


def _visit_of_body(url: str, reply: Reply, body: Path) -> Visit:
    visit = Visit(url, code=reply.code, etag=reply.headers.get("etag", ""), sitemap=read_sitemap(body, url))
    visit.served = f"{reply.digest} {reply.headers.get('content-type', '')}"
    # A page changed in the second of this answer may change again within it, under the same date.
    if reply.headers.get("last-modified") != reply.headers.get("date"):
        visit.last_modified = reply.headers.get("last-modified", "")
    if visit.sitemap:
        return visit
    is_text = reply.is_page or (reply.media_type.startswith("text/") and reply.size <= _LARGEST_RECODED)
    text = _decode_body(body, reply.headers.get("content-type", "")) if is_text else ""
    if reply.is_page:
        visit.markup = read_markup(text, url, reply.links)
        delay, address = get_meta_refresh(text, url)
        if delay == 0 and (target := normalise(address or "")) not in ("", url):
            return Visit(url, FetchOutcome.MOVED, reply.code, target=target)
    return visit


def _decode_body(body: Path, content_type: str) -> str:
    """Decode the body as browsers do. If only the header gives the charset, rewrite the file as UTF-8 with a BOM."""
    data = body.read_bytes()
    _, text = html_to_unicode(content_type, data)
    is_utf8 = text.encode() == data and (data.isascii() or html_body_declared_encoding(data) in (None, "utf-8"))
    if http_content_type_encoding(content_type) and not is_utf8 and not data.startswith(_MISLABELLED):
        body.write_bytes(codecs.BOM_UTF8 + text.encode())
    return text
