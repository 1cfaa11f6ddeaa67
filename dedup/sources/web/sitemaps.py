"""Sitemaps and sitemap indexes, as XML or text, plain or gzipped."""

import gzip
import io
import re
import zlib
from pathlib import Path

from lxml import etree

from dedup.errors import UnreadableError
from dedup.model.documents import Status
from dedup.model.web import Sitemap
from dedup.sources.names import is_url
from dedup.sources.web.urls import resolve
from dedup.text.dates import iso_time
from dedup.text.decoding import decode

LARGEST_SITEMAP = 50 * 2**20  # the sitemap protocol's own limit, unpacked
_ROOT = re.compile(rb"<(\w+:)?(urlset|sitemapindex)[\s>/]")
_HTML = re.compile(rb"<(!doctype html|html|body)", re.IGNORECASE)
_HEAD_BYTES = 4_096


def read_sitemap(body: Path, url: str) -> Sitemap | None:
    """Parse a sitemap, or return None for any other body. XML is known by content; a text sitemap also by name."""
    try:
        head = _read_unpacked(body, _HEAD_BYTES)
    except UnreadableError:
        return None
    root = _ROOT.search(head)
    is_xml = root is not None and not _HTML.search(head, 0, root.start())
    if not is_xml and not ("sitemap" in url.lower() and is_url(decode(head).lstrip())):
        return None
    data = _read_unpacked(body, LARGEST_SITEMAP + 1)
    if len(data) > LARGEST_SITEMAP:
        raise UnreadableError(Status.TOO_LARGE, "The sitemap is over 50 MB. Split it, and name a sitemap index.")
    if is_xml:
        return _from_xml(data, url)
    targets = (resolve(url, line) for line in decode(data).splitlines() if is_url(line.strip()))
    return Sitemap(pages=dict.fromkeys(filter(None, targets), 0.0))


def _read_unpacked(body: Path, size: int) -> bytes:
    with body.open("rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            return file.read(size)
        try:
            return gzip.GzipFile(fileobj=file).read(size)
        except (OSError, EOFError, zlib.error) as error:
            raise UnreadableError(Status.CORRUPT, "The sitemap cannot be unpacked. Publish it again.") from error


def _from_xml(data: bytes, url: str) -> Sitemap:
    # A bare `&` is the usual flaw of a home-made sitemap. Recovering from it would drop a part of the URL.
    if b"<![CDATA[" not in data:
        data = re.sub(rb"&(?!#?\w+;)", b"&amp;", data)
    sitemap = Sitemap()
    entries = etree.iterparse(io.BytesIO(data.lstrip()), tag=("{*}url", "{*}sitemap"), resolve_entities=False)
    try:
        for _, entry in entries:
            location = entry.findtext("{*}loc", "").strip()
            if location and (target := resolve(url, location)):
                if etree.QName(entry).localname == "sitemap":
                    sitemap.sitemaps.append(target)
                else:
                    sitemap.pages[target] = iso_time(entry.findtext("{*}lastmod")) or 0.0
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise UnreadableError(Status.CORRUPT, f"The sitemap is not valid XML at line {error.lineno}.") from error
    return sitemap
