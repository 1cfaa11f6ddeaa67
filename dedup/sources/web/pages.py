"""From the seeds to documents: fetching pages, having them read, and remembering them for the next scan."""

import hashlib
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from dedup.index.connection import Index
from dedup.index.texts import text_of
from dedup.model.documents import MEMBER_SEPARATOR, Document, Entry, Fault, Kind, Status
from dedup.model.progress import Progress
from dedup.model.web import FetchOutcome, Visit, WebPage
from dedup.settings import MEGABYTE, Settings, WebSettings
from dedup.sources.protocol import Crawled, ReadEntries, ScanRequest
from dedup.sources.signatures import ALL_SETTINGS, reader_signature
from dedup.sources.web import stored_visits
from dedup.sources.web.answers import read_as_by_reply
from dedup.sources.web.crawl import Crawl, VisitHistory
from dedup.sources.web.download import Reply
from dedup.sources.web.faults import closed_origins, failing_origins
from dedup.sources.web.fetcher import Fetcher
from dedup.sources.web.hosts import http_date
from dedup.sources.web.logins import mark_logins
from dedup.sources.web.redirects import pages_of
from dedup.sources.web.seeds import named_host
from dedup.sources.web.urls import host_of, normalise, origin_of
from dedup.text.folding import fold

_BATCH_FILES = 500
_BATCH_BYTES = 200 * MEGABYTE


def crawl_sites(
    seeds: list[str], settings: Settings, index: Index, read: ReadEntries, request: ScanRequest, progress: Progress
) -> Crawled:
    """Fetch and read what the seeds lead to."""
    progress.begin("Fetching pages")
    web = settings.web
    seeds = [normalise(seed) for seed in seeds]
    hosts = {*map(host_of, seeds), *map(named_host, web.hosts)}
    scope = [*sorted(seeds), str(web.crawl)]
    resumed = stored_visits.unfinished_since(index, scope)
    recall = partial(stored_visits.recall, index)
    history = VisitHistory(recall, partial(_signature, settings), time.time(), request.full, resumed)
    with tempfile.TemporaryDirectory(prefix="dedup-web-") as spool:
        fetcher = Fetcher(hosts, settings, Path(spool))
        crawl = Crawl(seeds, web, fetcher, history, request.deadline)
        with crawl.running() as answers:
            for batch in _batches(answers, progress.reach):
                _read_batch(index, batch, read, history)

    down = failing_origins(crawl.visits.values()) | fetcher.down
    visits = _effective_visits(crawl, down)
    pages = pages_of(crawl.entries, visits, hosts, web)
    postponed = {url for url, page in pages.items() if page.end.url in crawl.postponed}
    failed = _take_out_sitemaps(pages, crawl.sitemaps, down)
    lost_sitemaps = {url: reason for url, reason in failed.items() if url not in postponed}
    mark_logins(pages.values())
    unreached = closed_origins(pages.values()) | down | lost_sitemaps
    origins = set(map(origin_of, unreached))
    with index.transaction():
        _update_history(index, crawl, pages, origins, history.now)
        unexplored = origins | set(map(origin_of, crawl.postponed))
        unfinished = min(resumed, history.now) if crawl.postponed else None
        stored_visits.record_reach(index, scope, crawl.visits, unexplored, history.now, unfinished)
    return Crawled(
        documents=[document for page in pages.values() for document in _documents(page, web)],
        faults=[Fault(place, reason) for place, reason in unreached.items()],
        notices=list(_notices(crawl, pages, web)),
        pages=pages,
        unread=len(crawl.postponed),
    )


def _signature(settings: Settings, visit: Visit) -> str:
    dependencies = " ".join([ALL_SETTINGS, *{document.format for document in visit.documents}])
    return f"{reader_signature(settings.read, dependencies)} {settings.web.page_mb} {settings.web.strip_tracking}"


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


def _read_batch(index: Index, batch: list[tuple[Visit, Reply]], read: ReadEntries, history: VisitHistory) -> None:
    entries = [_entry(reply.body, read_as_by_reply(visit.url, reply)) for visit, reply in batch if reply.body]
    for (visit, reply), documents in zip(batch, read(entries), strict=True):
        modified = http_date(reply.headers.get("last-modified", ""))
        visit.documents = [replace(document, name="", source="", modified=modified) for document in documents]
        if document := visit.document:
            document.digest, document.size = reply.digest, reply.size  # as served, not as recoded
            _set_fingerprints(visit, text_of(index, document.text_id))
        may_be_temporary = any(document.status in (Status.TIMED_OUT, Status.UNREACHABLE) for document in documents)
        visit.signature = "" if may_be_temporary else history.signature_of(visit)  # without one, it is read again
    for entry in entries:
        Path(entry.path).unlink()


def _entry(body: Path, read_as: str) -> Entry:
    stat = body.stat()
    return Entry(str(body), str(body.parent), stat.st_size, stat.st_mtime_ns, read_as=read_as)


def _set_fingerprints(visit: Visit, text: str) -> None:
    if text := " ".join(fold(text).split()):
        markup = visit.markup
        metadata = [fold(markup.title), fold(markup.description), *markup.canonicals] if markup else []
        visit.fingerprint = hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
        with_metadata = "\n".join([text, *metadata]).encode()
        visit.fingerprint_with_metadata = hashlib.sha1(with_metadata, usedforsecurity=False).hexdigest()


def _effective_visits(crawl: Crawl, down: dict[str, str]) -> dict[str, Visit]:
    """Date each visit's last change, and let the pages of a site that is down stand as they last were."""
    for url, visit in crawl.visits.items():
        known = crawl.remembered.get(url)
        visit.changed = known.changed if known and _is_unchanged(known, visit) else visit.checked
    return {url: crawl.effective_visit(url) if origin_of(url) in down else visit for url, visit in crawl.visits.items()}


def _is_unchanged(known: Visit, visit: Visit) -> bool:
    """Tell whether a page is as it was: it has the same bytes, however they are read now, or it reads the same."""
    return (bool(visit.served) and known.served == visit.served) or _change_key(known) == _change_key(visit)


def _change_key(visit: Visit) -> object:
    links = visit.markup and visit.markup.links.keys()
    return visit.target, visit.fingerprint_with_metadata, links, [document.content for document in visit.documents]


def _take_out_sitemaps(pages: dict[str, WebPage], sitemaps: set[str], down: dict[str, str]) -> dict[str, str]:
    """Remove the sitemaps from `pages`, and return the reason for each that failed."""
    failed = {}
    for url, page in list(pages.items()):
        expected = url in sitemaps or (page.end.detail and url.lower().endswith(("sitemap.xml", "sitemap.xml.gz")))
        if page.end.sitemap or expected:
            if page.end.detail and page.source not in down:
                failed[url] = f"The sitemap could not be read. {page.end.detail}"
            if page.end.sitemap or page.end.detail:
                del pages[url]
    return failed


def _update_history(index: Index, crawl: Crawl, pages: dict[str, WebPage], unreached: set[str], now: float) -> None:
    """Store new visits and forget lost pages. Neither a login page nor a temporary failure replaces what is known."""
    fresh, gone = [], []
    for url, visit in crawl.visits.items():
        if url in pages and pages[url].outcome is FetchOutcome.LOGIN:
            continue
        if visit.outcome is FetchOutcome.LOADED or (visit.target and origin_of(url) not in unreached):
            if visit.checked == now:
                fresh.append(visit)
        elif url in crawl.remembered and not visit.passing and origin_of(url) not in unreached:
            gone.append(url)
    stored_visits.remember(index, fresh)
    stored_visits.forget(index, gone)


def _documents(page: WebPage, web: WebSettings) -> Iterator[Document]:
    """Yield a page's documents: none for a permanent redirect, and its target's for a temporary one."""
    if page.outcome is FetchOutcome.MOVED:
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


def _notices(crawl: Crawl, pages: dict[str, WebPage], web: WebSettings) -> Iterator[str]:
    if left_out := len(crawl.over_limit - crawl.visits.keys()):
        yield (
            f"The limit of {web.max_pages:,} web pages was reached. Known URLs left out: {left_out:,}. "
            "Raise web.max_pages to take them in."
        )
    if crawl.listed_elsewhere:
        yield f"Sitemap entries left out, as their hosts are not named: {crawl.listed_elsewhere:,}. See web.hosts."
    if logins := sum(page.outcome is FetchOutcome.LOGIN for page in pages.values()):
        yield f"URLs that returned a login page and were not compared: {logins:,}. See [web.credentials]."
