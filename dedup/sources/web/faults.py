"""Telling a site that could not be reached from a site with some bad pages."""

from collections import defaultdict
from collections.abc import Iterable

from dedup.model.documents import Status
from dedup.model.web import FetchOutcome, Visit, WebPage
from dedup.sources.web.answers import REFUSALS
from dedup.sources.web.fetcher import is_server_trouble
from dedup.sources.web.urls import origin_of

_KEPT_OUT = (FetchOutcome.LOGIN, FetchOutcome.OFF_SITE)


def failing_origins(visits: Iterable[Visit]) -> dict[str, str]:
    """Find the origins whose robots.txt answers but whose pages all meet a server error or a broken connection."""
    troubled: dict[str, str] = {}
    working = set()
    for visit in visits:
        if is_server_trouble(visit.code) or (visit.passing and visit.status is Status.UNREACHABLE):
            troubled.setdefault(origin_of(visit.url), visit.detail)
        elif visit.outcome is FetchOutcome.LOADED and not visit.sitemap:
            working.add(origin_of(visit.url))
    return {origin: f"No page loaded. {detail}" for origin, detail in troubled.items() if origin not in working}


def closed_origins(pages: Iterable[WebPage]) -> dict[str, str]:
    """Find the origins that answer but keep the scan out: by a login, or by sending it to a host that is not named."""
    by_source: dict[str, list[WebPage]] = defaultdict(list)
    for page in pages:
        by_source[page.source].append(page)
    closed = {}
    for source, site in by_source.items():
        refused = [page for page in site if page.outcome in _KEPT_OUT or page.code in REFUSALS]
        if refused and not any(page.end.outcome is FetchOutcome.LOADED for page in site):
            closed[source] = refused[0].end.detail
    return closed
