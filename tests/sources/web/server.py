"""A real HTTP server on loopback, and pages for it to serve."""

import hashlib
import random
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: object


class Site(ThreadingHTTPServer):
    """`routes` maps a path to HTML, or to a function that answers. `*` stands for all others but robots.txt."""

    request_queue_size = 64

    def __init__(self, routes, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes = routes
        self.requests = []
        self.codes = []
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    def forget(self):
        self.requests.clear()
        self.codes.clear()

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # the client hangs up on slow and endless answers
            super().handle()

    def do_GET(self):
        self.server.requests.append(Request(self.path, self.headers))
        routes = self.server.routes
        route = routes.get(self.path) or routes.get(self.path.partition("?")[0])
        if route is None:
            route = routes["*"] if "*" in routes and self.path != "/robots.txt" else answer("", 404)
        (route if callable(route) else tagged(route))(self)

    def start(self, code, headers):
        self.server.codes.append(code)
        self.send_response(code)
        for name, value in {"content_type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def servers():
    """Gives a function that starts sites, and stops them all afterwards."""
    sites = []

    def serve(routes, tls=None):
        sites.append(Site(routes, tls))
        return sites[-1]

    try:
        yield serve
    finally:
        for site in sites:
            site.stop()


def answer(body, code=200, **headers):
    data = body.encode() if isinstance(body, str) else body

    def route(handler):
        handler.start(code, {"content_length": len(data), **headers})
        handler.wfile.write(data)

    return route


def tagged(body):
    tag = f'"{hashlib.md5(body.encode()).hexdigest()}"'

    def route(handler):
        unchanged = handler.headers["If-None-Match"] == tag
        (answer("", 304) if unchanged else answer(body, etag=tag))(handler)

    return route


def redirect(location, code=301, **headers):
    return answer("", code, location=location, **headers)


def in_turn(*routes):
    """Answers with each route once, and with the last from then on."""
    waiting = list(routes)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


def endless(chunk, pause=0.0, **headers):
    def route(handler):
        handler.close_connection = True
        handler.start(200, {"connection": "close", **headers})
        while not handler.server.stopping.wait(pause):
            handler.wfile.write(chunk)

    return route


def silent(handler):
    handler.server.stopping.wait()


def hang_up(handler):
    handler.close_connection = True


def prose(topic, words=200):
    chance = random.Random(topic)
    made = ["".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(3)) for _ in range(words)]
    return " ".join(" ".join(made[at : at + 10]).capitalize() + "." for at in range(0, words, 10))


def page(topic, *links, head="", words=200, extra="", title="Page", lang=""):
    """A link is a URL, or a URL and its text. Links stand in the navigation, so they leave the text alone."""
    pairs = (link if isinstance(link, tuple) else (link, "more") for link in links)
    anchors = " ".join(f'<a href="{url}">{text}</a>' for url, text in pairs)
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head>'
        f"<body><nav>{anchors}</nav><main><p>{prose(topic, words)}</p>{extra}</main></body></html>"
    )


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def sitemap(*urls, kind="url", lastmod=""):
    root = "urlset" if kind == "url" else "sitemapindex"
    entries = "".join(f"<{kind}><loc>{url}</loc><lastmod>{lastmod}</lastmod></{kind}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
