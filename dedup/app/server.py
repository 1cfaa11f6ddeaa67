"""Listening: on loopback, or over TLS."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from cheroot.ssl.builtin import BuiltinSSLAdapter
from cheroot.wsgi import Server

from dedup.app.access import Address, is_loopback, issue_links, reviewers_of
from dedup.app.site import create_app
from dedup.app.store import Store
from dedup.errors import DedupError, UsageError
from dedup.index import open_index
from dedup.rights import check_private
from dedup.settings import Settings
from dedup.sources.web.urls import normalise, origin_of

_EVERY_INTERFACE = ("0.0.0.0", "::")


class Listening(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 0
    cert: Path | None = None
    key: Path | None = None
    url: str = ""  # the address that reviewers use, where it is not the one that the app listens on


class Serving(NamedTuple):
    server: Server
    links: dict[str, str]  # by reviewer


@contextmanager
def serving(
    load_settings: Callable[[], Settings], listening: Listening, added: Sequence[str] = (), renew: Sequence[str] = ()
) -> Iterator[Serving]:
    """The server is bound, and answers once its `serve` is called."""
    _check(listening)
    settings = load_settings()
    with open_index(Path(settings.state)) as index:
        check_private(Path(settings.state), "the reviewers' links", "--state", settings.folders.private)
        store, reviewers = Store(), reviewers_of(settings, added)
        store.worklist(index, settings, reviewers[0])  # loads the findings, and checks the folders against them
        store.policy.check_reviewers(settings.review.reviewers)
        links = issue_links(index, settings, reviewers, renew)
    server = _bound(listening)
    try:
        address = _address(listening, int(server.bind_addr[1]))
        server.wsgi_app = create_app(load_settings, address, added, store)
        yield Serving(server, {it.reviewer.name: f"{address.url}/enter?key={it.secret}" for it in links})
    finally:
        server.stop()


def _check(listening: Listening) -> None:
    if listening.key and not listening.cert:
        raise UsageError("--key needs the certificate that it belongs to. Name that with --cert.")
    if not (listening.cert or is_loopback(listening.host)):
        raise UsageError(
            f"Listening on {listening.host} without TLS would send documents and links over the network unencrypted. "
            "Give --cert and --key, or leave --host out and put a reverse proxy in front."
        )
    if listening.url:
        url = normalise(listening.url)
        if not url.startswith("https://") or url != f"{origin_of(url)}/":
            raise UsageError("--url must be an https address without a path, such as https://dedup.example.com.")


def _bound(listening: Listening) -> Server:
    server = Server((listening.host, listening.port), None, server_name="dedup", request_queue_size=64)
    server.max_request_header_size = 64_000
    if listening.cert:
        try:
            server.ssl_adapter = BuiltinSSLAdapter(str(listening.cert), str(listening.key or listening.cert))
        except OSError as error:
            raise UsageError(f"--cert and --key must be a certificate and its key in PEM format: {error}") from error
    try:
        server.prepare()
    except OSError as error:
        place = f"{listening.host}, port {listening.port}"
        raise DedupError(f"Cannot listen on {place}. It may be in use: choose another with --port.") from error
    return server


def _address(listening: Listening, port: int) -> Address:
    if listening.url:
        url = origin_of(normalise(listening.url))
        return Address(url, shared=not (is_loopback(listening.host) and is_loopback(urlsplit(url).hostname or "")))
    host = socket.gethostname() if listening.host in _EVERY_INTERFACE else listening.host
    scheme = "https" if listening.cert else "http"
    return Address(f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}", shared=not is_loopback(listening.host))
