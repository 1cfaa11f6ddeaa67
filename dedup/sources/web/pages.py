"""Web pages as a source: from the seeds to documents, and from the groups to the rows of the Web pages table."""

from __future__ import annotations

import hashlib
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from dedup.index.connection import Index
from dedup.index.texts import text_of
from dedup.model.documents import MEMBER_SEPARATOR, Document, Entry, Fault, Kind, Status
from dedup.model.findings import Findings
from dedup.model.web import Outcome, Page, Visit
from dedup.settings import MEGABYTE, Settings, Web
from dedup.site_audit.advice import keeping_alternates
from dedup.site_audit.canonical import merits, place_pages
from dedup.site_audit.hreflang import alternate_sets
from dedup.site_audit.links import LinkGraph
from dedup.site_audit.rows import web_rows
from dedup.sources.signatures import reader_signature
from dedup.sources.web import stored_visits
from dedup.sources.web.answers import hint_of
from dedup.sources.web.crawl import Crawl, Memory
from dedup.sources.web.download import Reply
from dedup.sources.web.faults import closed_origins, failing_origins
from dedup.sources.web.fetcher import Fetcher
from dedup.sources.web.hosts import http_date
from dedup.sources.web.logins import mark_logins
from dedup.sources.web.redirects import pages_of
from dedup.sources.web.seeds import check_seed, named_host
from dedup.sources.web.urls import host_of, normalise, origin_of
from dedup.text.folding import fold

Read = Callable[[list[Entry]], list[list[Document]]]
_BATCH_FILES = 500
_BATCH_BYTES = 200 * MEGABYTE


class Gathered(Struct):
    documents: list[Document]
    faults: list[Fault]
    notices: list[str]
    graph: LinkGraph
    unread: int  # URLs left for the next scan


def gather_pages(
    index: Index,
    seeds: list[str],
    settings: Settings,
    read: Read,
    full: bool,
    progress: Callable[[int], None],
    deadline: float | None = None,
) -> Gathered:
    """Fetch and read what the seeds lead to. `progress` is told how many URLs have been looked at so far."""
    web = settings.web
    for seed in seeds:
        check_seed(seed)
    seeds = [normalise(seed) for seed in seeds]
    hosts = {*map(host_of, seeds), *map(named_host, web.hosts)}
    signature = f"{reader_signature(settings.read)} {web.page_mb} {web.strip_tracking}"
    scope = [*sorted(seeds), str(web.crawl)]
    resumed = stored_visits.unfinished_since(index, scope)
    memory = Memory(partial(stored_visits.recall, index), signature, time.time(), full, resumed)
    with tempfile.TemporaryDirectory(prefix="dedup-web-") as spool:
        fetcher = Fetcher(hosts, settings, Path(spool))
        crawl = Crawl(seeds, web, fetcher, memory, deadline)
        with crawl.running() as answers:
            for batch in _batches(answers, progress):
                _read_batch(index, batch, read)

    down = failing_origins(crawl.visits.values()) | fetcher.down
    visits = _standing_visits(crawl, down)
    pages = pages_of(crawl.entries, visits, hosts, web)
    postponed = {url for url, page in pages.items() if page.end.url in crawl.postponed}
    failed = _take_out_sitemaps(pages, crawl.sitemaps, down)
    lost_sitemaps = {url: reason for url, reason in failed.items() if url not in postponed}
    mark_logins(pages.values())
    unreached = closed_origins(pages.values()) | down | lost_sitemaps
    origins = set(map(origin_of, unreached))
    with index.transaction():
        _update_memory(index, crawl, pages, origins, memory.now)
        unexplored = origins | set(map(origin_of, crawl.postponed))
        unfinished = min(resumed, memory.now) if crawl.postponed else None
        stored_visits.record_reach(index, scope, crawl.visits, unexplored, memory.now, unfinished)
    return Gathered(
        documents=[document for page in pages.values() for document in _documents(page, web)],
        faults=[Fault(place, reason) for place, reason in unreached.items()],
        notices=list(_notices(crawl, pages, web)),
        graph=LinkGraph(pages, web),
        unread=len(crawl.postponed),
    )


def preferences(gathered: Gathered) -> dict[str, float]:
    """Each URL's merit as a canonical page. A lead of 1 or more is a clear one."""
    return merits(gathered.graph)


def with_web_rows(index: Index, findings: Findings, gathered: Gathered, settings: Settings) -> Findings:
    places = place_pages(findings, gathered.graph, preferences(gathered))
    alternates = alternate_sets(findings, gathered.graph, places)
    rows = web_rows(findings, gathered.graph, places, alternates, settings.web)
    return keeping_alternates(replace(findings, web=rows))


def _batches(
    answers: Iterator[tuple[Visit, Reply | None]], progress: Callable[[int], None]
) -> Iterator[list[tuple[Visit, Reply]]]:
    batch, size = [], 0
    for count, (visit, reply) in enumerate(answers, 1):
        progress(count)
        if reply:
            batch.append((visit, reply))
            size += reply.size
        if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_batch(index: Index, batch: list[tuple[Visit, Reply]], read: Read) -> None:
    entries = [_entry(reply.body, hint_of(visit.url, reply)) for visit, reply in batch if reply.body]
    for (visit, reply), documents in zip(batch, read(entries), strict=True):
        modified = http_date(reply.headers.get("last-modified", ""))
        visit.documents = [replace(document, name="", source="", modified=modified) for document in documents]
        if document := visit.document:
            document.digest, document.size = reply.digest, reply.size  # as served, not as recoded
            _fingerprint(visit, text_of(index, document.body))
        if any(document.status in (Status.TIMED_OUT, Status.UNREACHABLE) for document in documents):
            visit.signature = ""  # worth reading again, whether it changes or not
    for entry in entries:
        Path(entry.path).unlink()


def _entry(body: Path, hint: str) -> Entry:
    stat = body.stat()
    return Entry(str(body), str(body.parent), stat.st_size, stat.st_mtime_ns, hint=hint)


def _fingerprint(visit: Visit, text: str) -> None:
    if text := " ".join(fold(text).split()):
        markup = visit.markup
        metadata = [fold(markup.title), fold(markup.description), *markup.canonicals] if markup else []
        visit.fingerprint = hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
        with_metadata = "\n".join([text, *metadata]).encode()
        visit.fingerprint_with_metadata = hashlib.sha1(with_metadata, usedforsecurity=False).hexdigest()


def _standing_visits(crawl: Crawl, down: dict[str, str]) -> dict[str, Visit]:
    """Date each visit's last change, and let the pages of a site that is down stand as they last were."""
    for url, visit in crawl.visits.items():
        known = crawl.remembered.get(url)
        visit.changed = known.changed if known and _gist(known) == _gist(visit) else visit.checked
    return {url: crawl.guide(url) if origin_of(url) in down else visit for url, visit in crawl.visits.items()}


def _gist(visit: Visit) -> object:
    links = visit.markup and visit.markup.links.keys()
    return visit.target, visit.fingerprint_with_metadata, links, [document.content for document in visit.documents]


def _take_out_sitemaps(pages: dict[str, Page], sitemaps: set[str], down: dict[str, str]) -> dict[str, str]:
    """A sitemap is no page. Returns why each of those that failed did."""
    failed = {}
    for url, page in list(pages.items()):
        expected = url in sitemaps or (page.end.detail and url.lower().endswith(("sitemap.xml", "sitemap.xml.gz")))
        if page.end.sitemap or expected:
            if page.end.detail and page.source not in down:
                failed[url] = f"The sitemap could not be read. {page.end.detail}"
            if page.end.sitemap or page.end.detail:
                del pages[url]
    return failed


def _update_memory(index: Index, crawl: Crawl, pages: dict[str, Page], unreached: set[str], now: float) -> None:
    """Neither a login page nor a passing failure replaces what is known of a page."""
    fresh, gone = [], []
    for url, visit in crawl.visits.items():
        if url in pages and pages[url].outcome is Outcome.LOGIN:
            continue
        if visit.outcome is Outcome.LOADED or (visit.target and origin_of(url) not in unreached):
            if visit.checked == now:
                fresh.append(visit)
        elif url in crawl.remembered and not visit.passing and origin_of(url) not in unreached:
            gone.append(url)
    stored_visits.remember(index, fresh)
    stored_visits.forget(index, gone)


def _documents(page: Page, web: Web) -> Iterator[Document]:
    """The source of a permanent redirect has none, and that of a temporary one has its target's."""
    if page.outcome is Outcome.MOVED:
        return
    for found in page.end.documents:
        name = page.url + MEMBER_SEPARATOR + found.member if found.member else page.url
        document = replace(found, name=name, source=page.source)
        if document.format == "html" and not document.member:
            document.kind = Kind.PAGE
            if document.status is Status.OK and document.words < web.min_words:
                document.status = Status.TOO_SHORT
                document.detail = f"Under {web.min_words} words (web.min_words). Exact copies are still found."
        yield document


def _notices(crawl: Crawl, pages: dict[str, Page], web: Web) -> Iterator[str]:
    if left_out := len(crawl.over_limit - crawl.visits.keys()):
        yield (
            f"The limit of {web.max_pages:,} web pages was reached. Known URLs left out: {left_out:,}. "
            "Raise web.max_pages to take them in."
        )
    if crawl.listed_elsewhere:
        yield f"Sitemap entries left out, as their hosts are not named: {crawl.listed_elsewhere:,}. See web.hosts."
    if logins := sum(page.outcome is Outcome.LOGIN for page in pages.values()):
        yield f"URLs that returned a login page and were not compared: {logins:,}. See [web.credentials]."
