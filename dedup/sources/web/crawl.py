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
from dedup.sources.web.answers import conditions, failure, visit_of
from dedup.sources.web.download import NoAnswerError, Reply
from dedup.sources.web.fetcher import Fetcher, redirect_target
from dedup.sources.web.revisits import is_due
from dedup.sources.web.urls import host_of, stripped, without_tracking

_AHEAD = 100  # requests under way or waiting to be looked at, which bounds the bodies on disk
_ASSET = re.compile(
    r"[^?]*\.(png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|woff2?|ttf|otf|eot|mp[34]|m4[av]|mov|avi|webm|wmv|wav"
    r"|ogg|exe|msi|dmg|iso)(\?|$)",
    re.IGNORECASE,
)


class VisitHistory(Struct, frozen=True):
    """What earlier scans learnt, and how far it may stand in for asking again."""

    recall: Callable[[str], Visit | None]
    signature_of: Callable[[Visit], str]  # that a visit would get today
    now: float
    full: bool = False
    resumed: float = math.inf  # when the crawl began that earlier scans had to leave unfinished


class _CrawlStep(NamedTuple):
    url: str
    seconds: float  # what the redirects so far have left of the page's time
    trail: tuple[str, ...] = ()
    listed_change: float = 0.0  # from a sitemap
    again: bool = False


class _Asked(NamedTuple):
    step: _CrawlStep
    answer: Future[Reply | None] | None  # None for a URL that an earlier step has asked for
    trusted: Visit | None


class Crawl:
    """Answers are taken in the order of asking, so the same site gives the same pages under the page limit."""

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
        self._asked: set[str] = set()
        self._waiting: deque[_CrawlStep] = deque()
        self._under_way: deque[_Asked] = deque()
        for seed in seeds:
            self._enter(stripped(seed, web))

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

    def guide(self, url: str) -> Visit:
        """While a page is out of reach or a sitemap broken, what it led to last time is still looked at."""
        visit = self.visits[url]
        known = self.remembered.get(url, visit)
        return known if visit.passing or (known.sitemap and visit.outcome is FetchOutcome.FAILED) else visit

    def _answers(self, portal: BlockingPortal) -> Iterator[tuple[Visit, Reply | None]]:
        while self._waiting or self._under_way:
            while self._waiting and len(self._under_way) < _AHEAD:
                self._under_way.append(self._ask(portal, self._waiting.popleft()))
            step, answer, trusted = self._under_way[0]
            reply = None
            if answer is not None:
                visit, reply = self._take(step.url, answer, trusted)
                yield visit, reply if reply and reply.body else None
                self._follow_links(self.guide(step.url))
            self._under_way.popleft()
            self._follow_redirect(step, reply.seconds if reply else 0.0)

    def _ask(self, portal: BlockingPortal, step: _CrawlStep) -> _Asked:
        if step.url in self._asked and not step.again:
            return _Asked(step, None, None)
        self._asked.add(step.url)
        if known := self._history.recall(step.url):
            self.remembered[step.url] = known
        trusted = (
            known if known and known.signature == self._history.signature_of(known) and not self._history.full else None
        )
        if self._seconds_left() == 0:
            never: Future[Reply | None] = Future()
            return _Asked(step, never, trusted)
        if trusted is None or self._is_due(trusted, step):
            return _Asked(step, portal.start_task_soon(self._get, step, conditions(trusted)), trusted)
        return _Asked(step, portal.start_task_soon(self._fetcher.permit, step.url), trusted)

    def _seconds_left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.time())

    def _is_due(self, known: Visit, step: _CrawlStep) -> bool:
        if (
            self._history.resumed <= known.checked <= self._history.now
        ):  # or the same first pages would use up each night
            return False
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

    def _take(self, url: str, answer: Future[Reply | None], trusted: Visit | None) -> tuple[Visit, Reply | None]:
        reply = None
        try:
            reply = answer.result(self._seconds_left())
        except TimeoutError:
            answer.cancel()
            self.postponed.add(url)
            visit = self.remembered.get(url) or failure(url, NoAnswerError(Status.TIMED_OUT, NOT_READ_YET))
        except UnreadableError as error:
            visit = failure(url, error)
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
        visit = self.guide(step.url)
        trail = (*step.trail, step.url)
        if visit.sitemap or (step.url in self.remembered and self.remembered[step.url].sitemap):
            self.sitemaps.add(trail[0])
        if not visit.target or step.again or len(trail) > self._web.redirects:
            return
        if host_of(visit.target) in self._fetcher.hosts:
            # Some sites send a visitor round once to set a cookie, so a circle gets one more try.
            self._waiting.append(_CrawlStep(visit.target, step.seconds - seconds, trail, again=visit.target in trail))

    def _follow_links(self, visit: Visit) -> None:
        if visit.sitemap:
            self.sitemaps.update({visit.url} & self.entries.keys())
            listed = [*visit.sitemap.sitemaps, *visit.sitemap.pages]
            self.listed_elsewhere += sum(host_of(url) not in self._fetcher.hosts for url in listed)
            for url in visit.sitemap.sitemaps:
                if host_of(url) in self._fetcher.hosts and len(self.sitemaps) <= max(self._web.max_pages, 1_000):
                    self.sitemaps.add(url)
                    self._enter(url)
            for url, changed in visit.sitemap.pages.items():
                self._offer(url, changed)
        elif visit.markup and self._web.crawl:
            canonicals = [url for url in visit.markup.canonicals if url.startswith(("http://", "https://"))]
            for url in (*visit.markup.links, *canonicals, *visit.markup.alternates.values()):
                self._offer(url)

    def _offer(self, url: str, listed_change: float = 0.0) -> None:
        name = stripped(url, self._web)
        if name in self.entries or host_of(url) not in self._fetcher.hosts:
            return
        if _ASSET.match(url) or self._skipped.match(url):
            return
        if len(self.entries) - len(self.sitemaps) < self._web.max_pages:
            self._enter(name, listed_change)
        elif name not in self._asked:
            self.over_limit.add(name)

    def _enter(self, url: str, listed_change: float = 0.0) -> None:
        if url not in self.entries:
            self.entries[url] = None
            self._waiting.append(_CrawlStep(url, self._web.seconds, listed_change=listed_change))
