"""Going from the seeds through sitemaps, redirects and links, asking for each URL once."""

import fnmatch
import math
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import NamedTuple

from anyio.from_thread import BlockingPortal, start_blocking_portal
from msgspec import Struct

from dedup.errors import UnreadableError
from dedup.model.documents import NOT_READ_YET, Status
from dedup.model.web import FetchOutcome, Visit
from dedup.settings import WebSettings
from dedup.sources.web.answers import conditional_headers, failed_visit, visit_of
from dedup.sources.web.download import NoAnswerError, Reply
from dedup.sources.web.fetcher import Fetcher, redirect_target
from dedup.sources.web.revisits import is_due
from dedup.sources.web.urls import host_of, stripped, without_tracking

_MAX_PENDING = 100  # requests under way or waiting to be looked at, which bounds the bodies on disk
_ASSET = re.compile(
    r"[^?]*\.(png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|woff2?|ttf|otf|eot|mp[34]|m4[av]|mov|avi|webm|wmv|wav"
    r"|ogg|exe|msi|dmg|iso)(\?|$)",
    re.IGNORECASE,
)


class VisitHistory(Struct, frozen=True):
    """The visits of earlier scans, and what decides whether they may stand in for a new request."""

    recall: Callable[[str], Visit | None]
    signature_of: Callable[[Visit], str]  # the signature that a visit would get today
    now: float
    full: bool = False
    resumed: float = math.inf  # when the crawl began that earlier scans had to leave unfinished


class _CrawlStep(NamedTuple):
    url: str
    seconds: float  # what the redirects so far have left of the page's time
    trail: tuple[str, ...] = ()  # the URLs that redirected here
    listed_change: float = 0.0  # from a sitemap
    again: bool = False  # the one extra try that a redirect loop gets


class _Request(NamedTuple):
    step: _CrawlStep
    answer: Future[Reply | None] | None  # None for a URL that an earlier step has asked for
    trusted: Visit | None


class Crawl:
    """One crawl. Answers are taken in the order of asking, so a site always gives the same pages under the limit."""

    def __init__(
        self, seeds: list[str], web: WebSettings, fetcher: Fetcher, history: VisitHistory, deadline: float | None = None
    ) -> None:
        self.entries: dict[str, None] = {}  # the URLs that were named, listed or linked, in order
        self.sitemaps: set[str] = set()
        self.visits: dict[str, Visit] = {}
        self.remembered: dict[str, Visit] = {}
        self.over_limit: set[str] = set()
        self.postponed: set[str] = set()  # not asked for, as the deadline had passed
        self.listed_elsewhere = 0  # sitemap entries on hosts that are not named
        self._web, self._fetcher, self._history, self._deadline = web, fetcher, history, deadline
        self._skipped = re.compile("|".join(map(fnmatch.translate, web.skip)) or "(?!)", re.IGNORECASE)
        self._hosts = fetcher.hosts
        self._asked: set[str] = set()
        self._waiting: deque[_CrawlStep] = deque()
        self._under_way: deque[_Request] = deque()
        for seed in seeds:
            self._enqueue(stripped(seed, web))

    @contextmanager
    def running(self) -> Iterator[Iterator[tuple[Visit, Reply | None]]]:
        """Give each visit, with the reply if that holds a new document. The caller removes the reply's body."""
        # The event loop has its own thread: it keeps time while the caller works, and the caller may have a loop too.
        with start_blocking_portal() as portal:
            try:
                yield self._answers(portal)
            finally:
                for asked in self._under_way:
                    if asked.answer is not None:
                        asked.answer.cancel()
                portal.call(self._fetcher.close)

    def effective_visit(self, url: str) -> Visit:
        """Return the URL's visit, or the stored one while the page is out of reach or the sitemap is broken."""
        visit = self.visits[url]
        known = self.remembered.get(url, visit)
        return known if visit.passing or (known.sitemap and visit.outcome is FetchOutcome.FAILED) else visit

    def _answers(self, portal: BlockingPortal) -> Iterator[tuple[Visit, Reply | None]]:
        while self._waiting or self._under_way:
            while self._waiting and len(self._under_way) < _MAX_PENDING:
                self._under_way.append(self._ask(portal, self._waiting.popleft()))
            step, answer, trusted = self._under_way[0]
            reply = None
            if answer is not None:
                visit, reply = self._receive(step.url, answer, trusted)
                yield visit, reply if reply and reply.body else None
                self._follow_links(self.effective_visit(step.url))
            self._under_way.popleft()
            self._follow_redirect(step, reply.seconds if reply else 0.0)

    def _ask(self, portal: BlockingPortal, step: _CrawlStep) -> _Request:
        if step.url in self._asked and not step.again:
            return _Request(step, None, None)
        self._asked.add(step.url)
        if known := self._history.recall(step.url):
            self.remembered[step.url] = known
        is_trusted = known and known.signature == self._history.signature_of(known) and not self._history.full
        trusted = known if is_trusted else None
        if self._seconds_left() == 0:
            return _Request(step, Future(), trusted)  # never completes, so the URL is postponed
        if trusted is None or self._is_due(trusted, step):
            return _Request(step, portal.start_task_soon(self._get, step, conditional_headers(trusted)), trusted)
        return _Request(step, portal.start_task_soon(self._fetcher.check_allowed, step.url), trusted)

    def _seconds_left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.time())

    def _is_due(self, known: Visit, step: _CrawlStep) -> bool:
        if self._history.resumed <= known.checked <= self._history.now:
            return False  # a resumed crawl skips what it has checked, or the same first pages would use up each night
        if known.target:
            # A redirect is taken on trust only if it led straight to a page, so that a repair shows at once.
            target = self._history.recall(known.target)
            if target is None or target.target:
                return True
        return step.listed_change > known.checked or is_due(known, self._web, self._history.now)

    async def _get(self, step: _CrawlStep, headers: dict[str, str]) -> Reply:
        reply = await self._fetcher.get(step.url, headers, step.seconds)
        target = redirect_target(step.url, reply)
        if target and target != step.url and without_tracking(target, self._web) == step.url:
            return await self._fetcher.get(target, headers, step.seconds - reply.seconds)  # it insists on a session id
        return reply

    def _receive(self, url: str, answer: Future[Reply | None], trusted: Visit | None) -> tuple[Visit, Reply | None]:
        reply = None
        try:
            reply = answer.result(self._seconds_left())
        except TimeoutError:
            answer.cancel()
            self.postponed.add(url)
            visit = self.remembered.get(url) or failed_visit(url, NoAnswerError(Status.TIMED_OUT, NOT_READ_YET))
        except UnreadableError as error:
            visit = failed_visit(url, error)
        else:
            visit = visit_of(url, reply, trusted) if reply else self.remembered[url]
        if reply:
            # A target keeps its other parameters even where links lose them: the server has just said they matter.
            visit.target = without_tracking(visit.target, self._web)
            visit.checked, visit.signature = self._history.now, self._history.signature_of(visit)
            if reply.body and (visit.sitemap or visit.documents or visit.target):
                reply.body.unlink()
                reply.body = None
        self.visits[url] = visit
        return visit, reply

    def _follow_redirect(self, step: _CrawlStep, seconds: float) -> None:
        visit = self.effective_visit(step.url)
        trail = (*step.trail, step.url)
        if visit.sitemap or (step.url in self.remembered and self.remembered[step.url].sitemap):
            self.sitemaps.add(trail[0])
        if not visit.target or step.again or len(trail) > self._web.redirects:
            return
        if host_of(visit.target) in self._hosts:
            # Some sites send a visitor round once to set a cookie, so a loop gets one more try.
            self._waiting.append(_CrawlStep(visit.target, step.seconds - seconds, trail, again=visit.target in trail))

    def _follow_links(self, visit: Visit) -> None:
        if visit.sitemap:
            self.sitemaps.update({visit.url} & self.entries.keys())
            listed = [*visit.sitemap.sitemaps, *visit.sitemap.pages]
            self.listed_elsewhere += sum(host_of(url) not in self._hosts for url in listed)
            for url in visit.sitemap.sitemaps:
                if host_of(url) in self._hosts and len(self.sitemaps) <= max(self._web.max_pages, 1_000):
                    self.sitemaps.add(url)
                    self._enqueue(url)
            for url, changed in visit.sitemap.pages.items():
                self._enqueue_link(url, changed)
        elif visit.markup and self._web.crawl:
            canonicals = [url for url in visit.markup.canonicals if url.startswith(("http://", "https://"))]
            for url in (*visit.markup.links, *canonicals, *visit.markup.alternates.values()):
                self._enqueue_link(url)

    def _enqueue_link(self, url: str, listed_change: float = 0.0) -> None:
        name = stripped(url, self._web)
        if name in self.entries or host_of(url) not in self._hosts or _ASSET.match(url) or self._skipped.match(url):
            return
        if len(self.entries) - len(self.sitemaps) < self._web.max_pages:
            self._enqueue(name, listed_change)
        elif name not in self._asked:
            self.over_limit.add(name)

    def _enqueue(self, url: str, listed_change: float = 0.0) -> None:
        if url not in self.entries:
            self.entries[url] = None
            self._waiting.append(_CrawlStep(url, self._web.seconds, listed_change=listed_change))
