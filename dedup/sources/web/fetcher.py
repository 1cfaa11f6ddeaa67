"""The only way out to the network: named hosts only, by their rules, with their own credentials."""

import asyncio
import itertools
import ssl
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import httpx2
import truststore
from protego import Protego

from dedup.errors import UnreadableError, UsageError
from dedup.model.documents import Status
from dedup.settings import Settings
from dedup.sources.web.credentials import credential_headers
from dedup.sources.web.download import DroppedError, Limits, NoAnswerError, Reply, download
from dedup.sources.web.hosts import HostThrottle, retry_after
from dedup.sources.web.urls import host_of, origin_of, resolve
from dedup.version import __version__

AGENT = "dedup"
REDIRECTS = frozenset({301, 302, 303, 307, 308})
_ATTEMPTS = 3
_FAILURES_BEFORE_PROBE = 5
_ROBOTS_REDIRECTS = 5  # as RFC 9309 asks
_ROBOTS_MB = 2


class BlockedError(UnreadableError):
    """robots.txt rules the URL out."""


class Fetcher:
    """The HTTP client of one crawl. It may be made on any thread, but is then used on one event loop."""

    def __init__(self, hosts: set[str], settings: Settings, spool: Path) -> None:
        self.hosts = hosts
        self.down: dict[str, str] = {}  # the origins that are asked no more in this run, and why
        self._web = settings.web
        self._file_mb = settings.read.file_mb
        self._bodies = (spool / str(number) for number in itertools.count())
        self._credentials = credential_headers(self._web, hosts)
        self._ssl_context = _ssl_context(self._web.ca_file)
        self._clients: dict[str, httpx2.AsyncClient] = {}
        self._throttles: dict[str, HostThrottle] = defaultdict(lambda: HostThrottle(self._web.per_host))
        self._robots: dict[str, asyncio.Task[Protego]] = {}
        self._failures: Counter[str] = Counter()

    async def check_allowed(self, url: str) -> None:
        """Raise unless the site is up and its robots.txt allows the URL."""
        origin = origin_of(url)
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._read_robots(origin))
        rules = await self._robots[origin]
        self._raise_if_down(origin)
        if not rules.can_fetch(url, AGENT):
            detail = f"Blocked by robots.txt. The site's owner can allow the user agent '{AGENT}' there."
            raise BlockedError(Status.UNREACHABLE, detail)

    async def get(self, url: str, headers: Mapping[str, str], seconds: float) -> Reply:
        await self.check_allowed(url)
        origin = origin_of(url)
        # The slot is held through retries and checks, or they would queue behind every page that is waiting.
        async with self._throttles[host_of(url)].slots:
            try:
                reply = await self._request(url, headers, Limits(seconds, self._web.page_mb, self._file_mb))
            except NoAnswerError:
                await self._count_failure(origin)
                raise
            if is_server_trouble(reply.code):
                await self._count_failure(origin, busy=_requested_pause(reply, 0) is not None)
            else:
                self._failures[origin] = 0
        return reply

    async def close(self) -> None:
        for task in self._robots.values():
            task.cancel()
        for client in self._clients.values():
            await client.aclose()

    async def _request(self, url: str, headers: Mapping[str, str], limits: Limits) -> Reply:
        origin, throttle = origin_of(url), self._throttles[host_of(url)]
        for attempt in range(1, _ATTEMPTS + 1):
            self._raise_if_down(origin)
            await throttle.wait_turn()
            self._raise_if_down(origin)
            body = next(self._bodies)
            try:
                reply = await download(self._client(origin), url, headers, limits, body)
            except UnreadableError as error:
                body.unlink(missing_ok=True)
                if isinstance(error, DroppedError) and attempt == 1:
                    continue
                raise
            pause = _requested_pause(reply, attempt)
            if pause is None:
                break
            if pause > self._web.wait_seconds:
                self.down[origin] = "The site asks for a longer pause than web.wait_seconds allows. Scan it later."
            else:
                throttle.pause(pause)
        return reply

    def _client(self, origin: str) -> httpx2.AsyncClient:
        """Return the origin's own client, so that neither credentials nor the cookies that they earn go elsewhere."""
        if host_of(origin) not in self.hosts:
            raise UnreadableError(Status.UNREACHABLE, off_site_detail(host_of(origin)))
        if origin not in self._clients:
            headers = {"User-Agent": f"{AGENT}/{__version__}", "Accept": "text/html,*/*;q=0.8"}
            headers |= self._credentials.get(origin, {})
            try:
                self._clients[origin] = httpx2.AsyncClient(headers=headers, verify=self._ssl_context, timeout=None)
            except (ValueError, ImportError, httpx2.InvalidURL):
                raise UsageError("HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http(s):// URL. Correct it.") from None
        return self._clients[origin]

    def _raise_if_down(self, origin: str) -> None:
        if origin in self.down:
            raise NoAnswerError(Status.UNREACHABLE, self.down[origin])

    async def _count_failure(self, origin: str, busy: bool = False) -> None:
        """Count a failure. After several in a row, ask for robots.txt to tell bad pages from a site that is down."""
        self._failures[origin] += 1
        if self._failures[origin] % _FAILURES_BEFORE_PROBE or origin in self.down:
            return
        if busy:
            self.down[origin] = "The site keeps asking for pauses. Lower web.per_host, or scan it later."
        else:
            await self._read_robots(origin)

    async def _read_robots(self, origin: str) -> Protego:
        """Fetch the rules. As in RFC 9309, all is allowed without a robots.txt, and nothing while the server fails."""
        try:
            rules = Protego.parse(await self._robots_text(f"{origin}/robots.txt"))
        except UnreadableError as error:
            if isinstance(error, NoAnswerError):
                self.down.setdefault(origin, error.detail)
            elif error.status is Status.TOO_LARGE:
                self.down.setdefault(origin, f"Its robots.txt is over {_ROBOTS_MB} MB, so its rules are not known.")
            return Protego.parse("")
        throttle = self._throttles[host_of(origin)]
        throttle.interval = min(self._web.wait_seconds, max(throttle.interval, rules.crawl_delay(AGENT) or 0))
        throttle.pause(throttle.interval)
        return rules

    async def _robots_text(self, url: str) -> str:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            reply = await self._request(url, {}, Limits(self._web.seconds, _ROBOTS_MB, _ROBOTS_MB))
            if is_server_trouble(reply.code):
                raise NoAnswerError(Status.UNREACHABLE, f"The server answered HTTP {reply.code} for robots.txt.")
            if reply.body:
                text = reply.body.read_text("utf-8-sig", "replace")
                reply.body.unlink()
                return text
            if not (url := redirect_target(url, reply)):
                break
        return ""


def redirect_target(url: str, reply: Reply) -> str:
    location = reply.headers.get("location") if reply.code in REDIRECTS else None
    return resolve(url, location) if location else ""


def is_server_trouble(code: int) -> bool:
    return code >= 500 or code == 429


def off_site_detail(host: str) -> str:
    return f"Redirects to {host}, which is not a named host. Add it to web.hosts to follow the redirect."


def _requested_pause(reply: Reply, attempt: int) -> float | None:
    asked = retry_after(reply.headers) if is_server_trouble(reply.code) else None
    return attempt if asked is None and reply.code == 429 else asked


def _ssl_context(ca_file: str) -> ssl.SSLContext:
    """Trust the system's certificate store, as a browser does, and the user's own CA beside it."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        raise UsageError(f"web.ca_file: {ca_file} is missing, or is not a certificate in PEM format.") from error
    return context
