"""One request, within its limits of time and size."""

import asyncio
import hashlib
import ssl
from collections.abc import Mapping
from pathlib import Path

import httpx2
from msgspec import Struct

from dedup.errors import UnreadableError
from dedup.model.documents import MEDIA_FORMATS, Status
from dedup.settings import MEGABYTE


class Limits(Struct, frozen=True):
    seconds: float
    page_mb: float
    file_mb: float


class Reply(Struct):
    """A response whose body, if it was wanted, lies in a file."""

    code: int
    headers: httpx2.Headers
    links: list[dict[str, str]]
    body: Path | None = None
    digest: str = ""
    size: int = 0
    seconds: float = 0.0

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def is_page(self) -> bool:
        return self.media_type in ("text/html", "application/xhtml+xml", "")


class NoAnswerError(UnreadableError):
    """The server is slow, down or out of reach, which says nothing about the page."""


class DroppedError(NoAnswerError):
    """The connection ended early, as one that was kept open may at any time."""


async def download(
    client: httpx2.AsyncClient, url: str, headers: Mapping[str, str], limits: Limits, body: Path
) -> Reply:
    clock = asyncio.get_running_loop().time
    started = clock()
    try:
        # One deadline for all of it: a timeout per read would let a server drip bytes for ever.
        async with asyncio.timeout(limits.seconds) as deadline, client.stream("GET", url, headers=headers) as response:
            reply = Reply(response.status_code, response.headers, _header_links(response))
            if response.is_success:
                await _save(response, reply, limits, body, deadline)
    except TimeoutError:
        detail = "The page did not load in time. Raise web.seconds if the site is slow."
        raise NoAnswerError(Status.TIMED_OUT, detail) from None
    except httpx2.DecodingError:
        raise UnreadableError(Status.CORRUPT, "The server sent compressed data that cannot be unpacked.") from None
    except (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError):
        raise DroppedError(Status.UNREACHABLE, "The server broke off, or did not answer in HTTP.") from None
    except (httpx2.TransportError, ssl.SSLError) as error:
        raise NoAnswerError(Status.UNREACHABLE, _why_unreachable(error)) from None
    except (httpx2.InvalidURL, ValueError):
        raise UnreadableError(Status.UNREACHABLE, "The URL, or a header of the answer, is not valid.") from None
    reply.seconds = clock() - started
    return reply


async def _save(response: httpx2.Response, reply: Reply, limits: Limits, body: Path, deadline: asyncio.Timeout) -> None:
    medium = reply.media_type.partition("/")[0]
    if medium in MEDIA_FORMATS:
        raise UnreadableError(Status.UNSUPPORTED, "Pictures, sound and video are not downloaded.", medium)
    megabytes, setting = (limits.page_mb, "web.page_mb") if reply.is_page else (limits.file_mb, "read.file_mb")
    too_large = UnreadableError(Status.TOO_LARGE, f"Larger than {megabytes:g} MB. Raise {setting} to read it.")
    announced = response.headers.get("content-length", "")
    if announced.isdecimal() and int(announced) > megabytes * MEGABYTE:
        raise too_large
    digest, due = hashlib.sha256(), deadline.when() or 0.0
    with body.open("wb") as file:
        async for chunk in response.aiter_bytes():
            reply.size += len(chunk)
            if reply.size > megabytes * MEGABYTE:
                raise too_large
            digest.update(chunk)
            file.write(chunk)
            if not reply.is_page and not deadline.expired():  # a large document earns a second for each megabyte
                deadline.reschedule(due + response.num_bytes_downloaded / MEGABYTE)
    reply.body, reply.digest = body, digest.hexdigest()


def _header_links(response: httpx2.Response) -> list[dict[str, str]]:
    """Parse every link in the `Link` headers. `response.links` keeps one per relation, but `alternate` repeats."""
    values = ", ".join(response.headers.get_list("link")).split("<")[1:]
    parsed = (httpx2.Response(200, headers={b"link": f"<{value.rstrip(', ')}".encode()}).links for value in values)
    return [link for links in parsed for link in links.values()]


def _why_unreachable(error: BaseException) -> str:
    """Explain a failure from the kind of its cause alone, since the text of a library's error may quote a header."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"The server's certificate is not trusted ({cause.verify_message}). "
                "Add your company's CA to the system's trust store, or set web.ca_file."
            )
        if isinstance(cause, ssl.SSLError):
            return "No secure connection could be agreed. Check whether the URL should start with http://."
        cause = cause.__cause__ or cause.__context__
    return "No connection to the server. Check the host's name, the network and any proxy."
