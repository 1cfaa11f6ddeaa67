"""Taking turns at a host: a few requests at a time, and none while it has asked for a pause."""

import asyncio
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime


class HostThrottle:
    def __init__(self, at_once: int) -> None:
        self.interval = 0.0  # between requests, from Crawl-delay
        self.slots = asyncio.Semaphore(at_once)
        self._paused_until = 0.0

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def wait_turn(self) -> None:
        while (wait := self._paused_until - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self.pause(self.interval)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that Retry-After asks for. A date is compared with the server's own clock."""
    value = headers.get("retry-after", "").strip()
    if value.isascii() and value.replace(".", "", 1).isdecimal():
        return float(value)
    until = http_date(value)
    return None if until is None else max(0.0, until - (http_date(headers.get("date", "")) or time.time()))


def http_date(value: str) -> float | None:
    try:
        moment = parsedate_to_datetime(value)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
