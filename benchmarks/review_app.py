"""Time per page of the review app, on an index that a scan has left.

    python -m benchmarks.review_app STATE

It works on a temporary copy of the index, since it makes decisions. Requests go straight to the application, so
neither the network nor the browser is counted. The first request of each kind is given apart from the median.
"""

from __future__ import annotations

import argparse
import re
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from flask.testing import FlaskClient

from dedup.app.access import Address, issue_links
from dedup.app.site import create_app
from dedup.index import open_index
from dedup.index.connection import INDEX_FILE
from dedup.model.decisions import Choice
from dedup.settings import MEGABYTE, Reviewer, ReviewSettings, Settings

REPEATS = 9
REVIEWERS = (Reviewer("deciding"), Reviewer("approving"))
PAGES = {
    "overview": "/",
    "queue": "/queue",
    "queue, last page": "/queue?page=1000000",
    "queue, searched": "/queue?q=e",
    "queue, by band": "/queue?band=duplicate",
    "first pair": "/start",
    "folders": "/folders",
    "merges": "/merges",
}
HIDDEN_FIELD = re.compile(r'type="hidden" name="(\w+)" value="([^"]*)"')


def timed(label: str, request: Callable[[], object], repeats: int = REPEATS) -> None:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        request()
        times.append((time.perf_counter() - began) * 1000)
    print(f"{label:42}{times[0]:10,.0f}" + (f"{median(times):10,.0f}" if repeats > 1 else ""))


class Browser:
    def __init__(self, client: FlaskClient) -> None:
        self._client = client

    def open(self, address: str, data: dict[str, str] | None = None) -> None:
        response = self._client.open(address, method="POST" if data else "GET", data=data, follow_redirects=True)
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status}. The index needs a dozen open pairs.")
        self._path, self._fields = response.request.path, dict(HIDDEN_FIELD.findall(response.text))

    def send(self, action: str, **fields: str) -> None:
        """Submit a form of the page that is open, and load the page that follows."""
        self.open(self._path + action, self._fields | fields)


def measure(settings: Settings) -> None:
    with open_index(Path(settings.state)) as index:
        passes = issue_links(index, settings, REVIEWERS)
    app = create_app(lambda: settings, Address("http://localhost"))
    deciding, approving = Browser(app.test_client()), Browser(app.test_client())
    print(f"{'milliseconds':42}{'first':>10}{'median':>10}")
    timed("signing in, which loads the findings", partial(deciding.open, f"/enter?key={passes[0].secret}"), 1)
    for label, address in PAGES.items():
        timed(label, partial(deciding.open, address))
    deciding.open("/start")
    timed("a decision and the next pair", partial(deciding.send, "/decide", choice=Choice.ARCHIVE))
    timed("a new keeper", partial(deciding.send, "/decide", choice=Choice.KEEP_INSTEAD), 1)
    approving.open(f"/enter?key={passes[1].secret}")
    timed("approvals", partial(approving.open, "/approvals"))
    timed("approving all", partial(approving.send, "", all="1"), 1)
    print(f"{psutil.Process().memory_info().rss / MEGABYTE:,.0f} MB in memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("state", type=Path, help="the folder of the index")
    with open_index(parser.parse_args().state) as index, tempfile.TemporaryDirectory() as folder:
        with closing(sqlite3.connect(Path(folder, INDEX_FILE))) as copy:
            index.connection.backup(copy)
        measure(Settings(state=folder, review=ReviewSettings(reviewers=REVIEWERS)))


if __name__ == "__main__":
    main()
