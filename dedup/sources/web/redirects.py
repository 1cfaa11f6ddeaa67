"""From the answers for single URLs to pages: where each URL leads, and what that makes it."""

from collections import deque
from collections.abc import Iterable, Mapping

from dedup.errors import UnreadableError
from dedup.model.documents import Status
from dedup.model.web import FetchOutcome, Visit, WebPage
from dedup.settings import WebSettings
from dedup.sources.web.answers import failed_visit
from dedup.sources.web.fetcher import off_site_detail
from dedup.sources.web.revisits import revisit_of
from dedup.sources.web.urls import host_of, origin_of


def pages_of(
    entries: Iterable[str], visits: Mapping[str, Visit], hosts: set[str], web: WebSettings
) -> dict[str, WebPage]:
    """Build a page for each entry, for the URL that it has moved to, and for the one that it finally shows."""
    pages: dict[str, WebPage] = {}
    waiting = deque(entries)
    while waiting:
        url = waiting.popleft()
        if url in pages:
            continue
        page = pages[url] = _follow_redirects(url, visits, hosts, web)
        if page.outcome in (FetchOutcome.MOVED, FetchOutcome.DIVERTED):
            waiting.append(page.final_url)
        if page.outcome is FetchOutcome.MOVED:
            waiting.append(next(hop for hop in page.hops if visits[hop].outcome is not FetchOutcome.MOVED))
    return pages


def _follow_redirects(url: str, visits: Mapping[str, Visit], hosts: set[str], web: WebSettings) -> WebPage:
    first = visits[url]
    page = WebPage(url, origin_of(url), first.outcome, first.code, first, revisit=revisit_of(first, web))
    while target := page.end.target:
        circular = target == url or target in page.hops
        page.hops.append(target)
        if circular:
            return _fail(page, FetchOutcome.LOOP, "Redirect loop: the redirects lead back to a URL that came before.")
        if host_of(target) not in hosts:
            return _fail(page, FetchOutcome.OFF_SITE, off_site_detail(host_of(target)))
        if len(page.hops) > web.redirects or target not in visits:
            detail = f"Too many redirects: more than {web.redirects}. Shorten the chain, or raise web.redirects."
            return _fail(page, FetchOutcome.TOO_MANY_REDIRECTS, detail)
        page.end = visits[target]
    return page


def _fail(page: WebPage, outcome: FetchOutcome, detail: str) -> WebPage:
    page.outcome, page.end = outcome, failed_visit(page.url, UnreadableError(Status.UNREACHABLE, detail))
    return page
