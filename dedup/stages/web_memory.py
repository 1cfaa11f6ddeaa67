"""What the index keeps of web pages from one scan to the next."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Collection, Iterable

from msgspec import Struct

from dedup.index import records, texts
from dedup.index.connection import Index
from dedup.model.web import Visit
from dedup.sources.web.revisits import DAY
from dedup.sources.web.urls import origin_of

_VISITS = "web-visits"
_REACHES = "web-reaches"
_ABANDONED_AFTER = 90 * DAY


class _Reach(Struct):
    """The URLs that the last scan of some seeds came to. A page stays while any scan's reach holds it."""

    at: float
    urls: list[str]


def recall(index: Index, url: str) -> Visit | None:
    visit = records.get(index, _VISITS, url, Visit)
    if visit and visit.markup:  # a site's menu is on every page, and is held in memory once
        links = visit.markup.links.items()
        visit.markup.links = {sys.intern(target): tuple(map(sys.intern, anchors)) for target, anchors in links}
    return visit


def remember(index: Index, visits: Iterable[Visit]) -> None:
    for visit in visits:
        records.put(index, _VISITS, visit.url, visit)
        texts.hold(index, visit.url, [document.body for document in visit.documents if document.body])


def forget(index: Index, urls: Collection[str]) -> None:
    records.remove(index, _VISITS, urls)
    for url in urls:
        texts.hold(index, url, [])


def record_reach(index: Index, scope: list[str], urls: Iterable[str], unreached: set[str], now: float) -> None:
    """Forget the pages that this scope has lost and no other has. Those of unreached origins are not lost."""
    key = hashlib.sha256("\n".join(scope).encode()).hexdigest()
    reaches = records.every(index, _REACHES, _Reach)
    held_before = {url for reach in reaches.values() for url in reach.urls}
    unknown = [url for url in reaches[key].urls if origin_of(url) in unreached] if key in reaches else []
    reaches[key] = _Reach(now, sorted({*urls, *unknown}))
    records.put(index, _REACHES, key, reaches[key])
    abandoned = {other for other, reach in reaches.items() if now - reach.at > _ABANDONED_AFTER}
    records.remove(index, _REACHES, abandoned)
    held = {url for other, reach in reaches.items() if other not in abandoned for url in reach.urls}
    forget(index, held_before - held)
