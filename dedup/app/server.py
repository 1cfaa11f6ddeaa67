"""The HTTP server, which listens on loopback or over TLS."""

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


class ListenOptions(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 0
    cert: Path | None = None
    key: Path | None = None
    url: str = ""  # the address that reviewers use, where it is not the one that the app listens on


@contextmanager
def open_server(
    load_settings: Callable[[], Settings], listen: ListenOptions, added: Sequence[str] = (), renew: Sequence[str] = ()
) -> Iterator[tuple[Server, dict[str, str]]]:
    """Bind the server, and yield it with each reviewer's link by name. It answers once its `serve` is called."""
    _check(listen)
    settings = load_settings()
    with open_index(Path(settings.state)) as index:
        check_private(Path(settings.state), "the reviewers' links", "--state", settings.folders.private)
        store, reviewers = Store(), reviewers_of(settings, added)
        store.worklist(index, settings, reviewers[0])  # loads the findings, and checks the folders against them
        store.policy.check_reviewers(settings.review.reviewers)
        links = issue_links(index, settings, reviewers, renew)
    server = _bind(listen)
    try:
        address = _address(listen, int(server.bind_addr[1]))
        server.wsgi_app = create_app(load_settings, address, added, store)
        yield server, {link.reviewer.name: f"{address.url}/enter?key={link.secret}" for link in links}
    finally:
        server.stop()


def _check(listen: ListenOptions) -> None:
    if listen.key and not listen.cert:
        raise UsageError("--key needs the certificate that it belongs to. Name that with --cert.")
    if not (listen.cert or is_loopback(listen.host)):
        raise UsageError(
            f"Listening on {listen.host} without TLS would send documents and links over the network unencrypted. "
            "Give --cert and --key, or leave --host out and put a reverse proxy in front."
        )
    if listen.url:
        url = normalise(listen.url)
        if not url.startswith("https://") or url != f"{origin_of(url)}/":
            raise UsageError("--url must be an https address without a path, such as https://dedup.example.com.")


def _bind(listen: ListenOptions) -> Server:
    server = Server((listen.host, listen.port), None, server_name="dedup", request_queue_size=64)
    server.max_request_header_size = 64_000
    if listen.cert:
        try:
            server.ssl_adapter = BuiltinSSLAdapter(str(listen.cert), str(listen.key or listen.cert))
        except OSError as error:
            raise UsageError(f"--cert and --key must be a certificate and its key in PEM format: {error}") from error
    try:
        server.prepare()
    except OSError as error:
        place = f"{listen.host}, port {listen.port}"
        raise DedupError(f"Cannot listen on {place}. It may be in use: choose another with --port.") from error
    return server


def _address(listen: ListenOptions, port: int) -> Address:
    if listen.url:
        url = origin_of(normalise(listen.url))
        return Address(url, shared=not (is_loopback(listen.host) and is_loopback(urlsplit(url).hostname or "")))
    host = socket.gethostname() if listen.host in _EVERY_INTERFACE else listen.host
    scheme = "https" if listen.cert else "http"
    return Address(f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}", shared=not is_loopback(listen.host))
