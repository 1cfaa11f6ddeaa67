"""Crawl a real manual on loopback, with variants planted in it, and check that each gets its fix.

    python benchmarks/crawl_manual.py OUT_FOLDER [--manual /usr/share/doc/python3-doc/html]

It scans twice, to show what a nightly scan asks for. The exit code is 1 if a variant is missed.
"""

from __future__ import annotations

import argparse
import csv
import shutil
import subprocess
import sys
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

PRINTED_ON = "<p>Printed from the manual.</p>"
LOCAL_NOTE = "<p>Ask the platform team before you change any of these settings.</p>"


class Variant(NamedTuple):
    original: str
    column: str
    expected: str  # `{}` stands for the original's URL
    code: int = 200
    added: str = ""


PLANTED = {
    "/tutorial/errors.html/": Variant("/tutorial/errors.html", "recommended_fix", "redirect permanently to {}"),
    "/tutorial/Classes.html": Variant("/tutorial/classes.html", "recommended_fix", "redirect permanently to {}"),
    "/faq/": Variant("/faq/index.html", "fingerprint", ""),
    "/library/json.html?sort=name": Variant("/library/json.html", "recommended_fix", "strip parameters, leaving {}"),
    "/library/csv.html?print=1": Variant("/library/csv.html", "recommended_fix", "noindex", added=PRINTED_ON),
    "/howto/logging-print.html": Variant("/howto/logging.html", "recommended_fix", "noindex", added=PRINTED_ON),
    "/howto/our-sorting.html": Variant(
        "/howto/sorting.html", "recommended_fix", "set canonical to {}", added=LOCAL_NOTE
    ),
    "/en-gb/about.html": Variant("/about.html", "hreflang_tags", 'hreflang="x-default" href="{}"'),
    "/en-au/about.html": Variant("/about.html", "hreflang_tags", 'hreflang="en-GB"', added=LOCAL_NOTE),
    "/old/venv.html": Variant("/tutorial/venv.html", "recommended_fix", "update links to {}", 301),
    "/older/venv.html": Variant("/old/venv.html", "problems", "redirect chain", 301),
    "/latest.html": Variant("/tutorial/stdlib.html", "canonical_page", "{}", 302),
    "/loop.html": Variant("/loop.html", "status", "redirect-loop", 302),
}


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Any

    def do_GET(self) -> None:
        variant = PLANTED.get(self.path)
        if self.path == "/start.html":
            self._send(200, "".join(f'<a href="{path}">{path}</a> ' for path in ("/index.html", *PLANTED)))
        elif self.path == "/robots.txt":
            self._send(200, "User-agent: *\nDisallow: /_sources/\n")
        elif variant is None:
            super().do_GET()
        elif variant.code != 200:
            self._send(variant.code, "", variant.original)
        else:
            html = Path(self.directory + variant.original).read_text("utf-8")
            html = html.replace("<head>", f'<head><base href="{variant.original}">', 1)
            self._send(200, html.replace("</h1>", f"</h1>{variant.added}", 1))

    def _send(self, code: int, text: str, location: str = "") -> None:
        self.send_response(code)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(text.encode())))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.server.codes[int(code)] += 1

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, manual: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(manual)))
        self.codes: Counter[int] = Counter()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """The scan hangs up on a page over its size limit."""


def is_found(rows: dict[str, dict[str, str]], site: str, path: str, variant: Variant) -> bool:
    value = rows.get(site + path, {}).get(variant.column, "")
    if not variant.expected:
        return bool(value) and value == rows[site + variant.original][variant.column]
    return variant.expected.format(site + variant.original) in value


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="a folder for the index and the report")
    parser.add_argument("--manual", type=Path, default=Path("/usr/share/doc/python3-doc/html"))
    arguments = parser.parse_args()
    command = shutil.which("dedup")
    if command is None or not (arguments.manual / "tutorial").is_dir():
        parser.error("this needs dedup on the PATH, and Python's HTML manual (Debian's python3-doc)")
    arguments.out.mkdir(parents=True, exist_ok=True)
    with Server(arguments.manual) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for scan in ("First", "Second"):
            server.codes.clear()
            seed = f"{server.url}/start.html"
            subprocess.run([command, "scan", seed, "--crawl", "--export", "csv"], cwd=arguments.out, check=True)
            print(f"{scan} scan, answers by HTTP code: {dict(sorted(server.codes.items()))}", flush=True)
        server.shutdown()
    with (arguments.out / "dedup-report" / "web.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["url"]: row for row in csv.DictReader(file)}
    missed = [path for path, variant in PLANTED.items() if not is_found(rows, server.url, path, variant)]
    involved = {server.url + path for planted, variant in PLANTED.items() for path in (planted, variant.original)}
    others = [url.removeprefix(server.url) for url, row in rows.items() if row["group"] and url not in involved]
    fixed = [path for path in others if rows[server.url + path]["canonical_page"]]
    print(f"{len(rows)} URLs: {dict(Counter(row['status'] for row in rows.values()))}")
    print(f"Found {len(PLANTED) - len(missed)} of {len(PLANTED)} planted variants. Missed: {missed or 'none'}")
    print(f"Other pages in groups: {others or 'none'}. Of these, taken for copies: {fixed or 'none'}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
