"""MediaWiki's XML dumps, from Special:Export or dumpBackup.php."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dedup.extract.content import document_date
from dedup.sources.containers.wikis.export import DumpedPage, ExportRole
from dedup.sources.containers.wikis.xml_stream import Chunks, Element, records


class _Revision(NamedTuple):
    timestamp: str = ""
    number: int = 0
    author: str = ""
    model: str = ""
    source: str = ""


def pages(chunks: Chunks) -> Iterator[DumpedPage]:
    wiki, space, latest = "mediawiki", "", _Revision()
    # Any namespace, because it changes with the version. Revisions one by one, because a history can be huge.
    for element in records(chunks(), "{*}siteinfo", "{*}page", "{*}revision", "{*}logitem"):
        tag = element.tag.rpartition("}")[2]
        if tag == "revision":
            latest = max(latest, _revision(element))
        elif tag == "siteinfo":
            host = re.sub(r"^(?:\w+:)?//|/.*", "", _text(element, "base"))
            wiki, space = f"mediawiki {host}".strip(), _text(element, "dbname") or _text(element, "sitename")
        elif tag == "page":
            title = _text(element, "title")
            markup = "mediawiki" if latest.model in ("", "wikitext") else "plain"
            id = _text(element, "id") or title
            role = ExportRole(wiki, space, id, markup, title, latest.author, document_date(latest.timestamp))
            yield DumpedPage(title or id or "Untitled", role, latest.source)
            latest = _Revision()


def _revision(element: Element) -> _Revision:
    number = _text(element, "id")[:18]
    return _Revision(
        _text(element, "timestamp"),
        int(number) if number.isdecimal() else 0,
        _text(element, "contributor/{*}username") or _text(element, "contributor/{*}ip"),
        _text(element, "model"),
        element.findtext("{*}text") or "",
    )


def _text(element: Element, path: str) -> str:
    return str(element.findtext("{*}" + path) or "").strip()
