"""What the index keeps of web pages from one scan to the next."""

import hashlib
import math
import sys
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from dedup.index import records, scans, texts
from dedup.index.connection import Index
from dedup.model.web import Visit
from dedup.sources.areas import Area
from dedup.sources.names import is_url
from dedup.sources.web.urls import host_of, normalise, origin_of
from dedup.text.dates import DAY

_VISITS = "web-visits"
_REACHES = "web-reaches"
_ABANDONED_AFTER = 90 * DAY


class _Reach(Struct):
    """The URLs that the last crawl of some seeds reached. A page stays stored while any such record lists it."""

    at: float
    urls: list[str]
    unfinished: float | None = None  # when the crawl began, if --stop-after has kept it from finishing


def recall(index: Index, url: str) -> Visit | None:
    visit = records.get(index, _VISITS, url, Visit)
    if visit and not all(texts.exists(index, part.text_id) for part in visit.documents if part.text_id):
        return None  # a text was lost in a repair
    if visit and visit.markup:  # a site's menu is on every page, and is held in memory once
        links = visit.markup.links.items()
        visit.markup.links = {sys.intern(target): tuple(map(sys.intern, anchors)) for target, anchors in links}
    return visit


def remember(index: Index, visits: Iterable[Visit]) -> None:
    for visit in visits:
        records.put(index, _VISITS, visit.url, visit)
        texts.hold(index, visit.url, [document.text_id for document in visit.documents if document.text_id])


def forget(index: Index, urls: Collection[str]) -> None:
    records.remove(index, _VISITS, urls)
    for url in urls:
        texts.hold(index, url, [])


def forget_deleted(index: Index, deleted: Sequence[str]) -> None:
    """Forget the pages at these addresses. A source, such as a sitemap or a file of URLs, stands for its sites."""
    named, gone = Area(deleted), set()
    for stored in scans.every(index):
        if confirmed := [source for source in stored.scope.sources if named.holds(source)]:
            others = {host_of(url) for url in map(normalise, set(stored.scope.sources) - set(confirmed)) if url}
            is_of_web = (is_url(source) or source == _url_file(index, stored.scope) for source in confirmed)
            pages = scans.documents_of(index, stored.scope) if any(is_of_web) else []
            gone |= {host_of(page.name) for page in pages if is_url(page.name)} - others
    forget(index, [url for url in records.keys(index, _VISITS) if named.holds(url) or host_of(url) in gone])


def unfinished_since(index: Index, scope: list[str]) -> float:
    reach = records.get(index, _REACHES, _key(scope), _Reach)
    return reach.unfinished if reach and reach.unfinished else math.inf


def record_reach(
    index: Index, scope: list[str], urls: Iterable[str], unreached: set[str], now: float, unfinished: float | None
) -> None:
    """Store what a crawl reached, and forget the pages that no scope has any more. Unreached origins keep theirs."""
    key = _key(scope)
    reaches = records.every(index, _REACHES, _Reach)
    held_before = {url for reach in reaches.values() for url in reach.urls}
    unknown = [url for url in reaches[key].urls if origin_of(url) in unreached] if key in reaches else []
    reaches[key] = _Reach(now, sorted({*urls, *unknown}), unfinished)
    records.put(index, _REACHES, key, reaches[key])
    abandoned = {other for other, reach in reaches.items() if now - reach.at > _ABANDONED_AFTER}
    records.remove(index, _REACHES, abandoned)
    held = {url for other, reach in reaches.items() if other not in abandoned for url in reach.urls}
    forget(index, held_before - held)


def _key(scope: list[str]) -> str:
    return hashlib.sha256("\n".join(scope).encode()).hexdigest()


def _url_file(index: Index, scope: scans.Scope) -> str:
    scan = scans.scan_of(index, scope)
    return str(scan.settings.get("urls", "")) if scan else ""
