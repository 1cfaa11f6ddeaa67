"""Crawls that stop at the time limit, and sites that are confirmed to be gone."""

import sqlite3
from contextlib import closing

import pytest

from dedup.index import open_index, scans
from tests.prose import prose
from tests.sources.web.server import page, silent, sitemap

CRAWL = {"crawl": True, "seconds": 600}


def statuses(result):
    return {"/" + it.document.split("/", 3)[3]: it.status for it in result.documents.itertuples()}


def test_stop_after_stops_a_crawl_and_the_next_scan_goes_on_from_there(drive, serve):
    site = serve({"/": page("home", "/a", "/b"), "/a": page("a"), "/b": silent, "/c": page("a")})
    stopped = drive.scan(site.url, web=CRAWL, stop_after="3s")
    assert statuses(stopped) == {"/": "ok", "/a": "ok", "/b": "timed-out"}
    assert (stopped.summary["unread"], stopped.exit_code) == (1, 0)

    site.routes["/b"] = page("b", "/c")
    site.forget()
    assert set(statuses(drive.scan(site.url, web=CRAWL, stop_after="1h")).values()) == {"ok"}
    assert site.paths == ["/b", "/c"]
    site.forget()
    drive.scan(site.url, web=CRAWL)
    assert sorted(site.paths) == ["/", "/a", "/b", "/c"]


def test_pages_that_there_was_no_time_for_stand_as_they_last_were(drive, serve):
    site = serve({"/a": page("a"), "/b": page("a")})
    site.routes["/sitemap.xml"] = sitemap(f"{site.url}/a", f"{site.url}/b")
    assert drive.scan(f"{site.url}/sitemap.xml", stop_after="0s").exit_code == 0 and site.requests == []
    drive.scan(f"{site.url}/sitemap.xml")
    site.forget()
    result = drive.scan(f"{site.url}/sitemap.xml", stop_after="0s")
    assert (site.requests, len(result.pairs), result.changes.empty) == ([], 1, True)


@pytest.mark.parametrize("still_a_source", [False, True])
@pytest.mark.parametrize("named", ["site", "sitemap", "file of URLs"])
def test_confirm_deleted_erases_the_text_of_every_page(drive, serve, named, still_a_source):
    drive.put("a.txt", prose(1))
    site = serve({"/a": page("a", ("/b", "xylophone"), title="Xylophone"), "/b": page("a", extra="<p>Xylophone.</p>")})
    site.routes["/maps/sitemap.xml"] = sitemap(f"{site.url}/a", f"{site.url}/b")
    (drive.home / "urls.txt").write_text(seed := f"{site.url}/maps/sitemap.xml")
    sources, settings = ([drive.root], {"urls": "urls.txt"}) if named == "file of URLs" else ([drive.root, seed], {})
    assert "Xylophone" in drive.scan(*sources, **settings).pairs.differences[0]
    site.stop()
    sources, settings = (sources, settings) if still_a_source else ([drive.root], {})
    deleted = {"site": site.url, "sitemap": seed, "file of URLs": "urls.txt"}[named]
    drive.scan(*sources, confirm_deleted=[deleted], **settings)

    state = drive.home / ".dedup"
    with closing(sqlite3.connect(state / "index.sqlite")) as index:
        assert index.execute("SELECT count(*) FROM packed_texts").fetchone() == (1,)
    with open_index(state) as index:
        stored = repr([scans.findings_of(index, scan.scope) for scan in scans.every(index)]).encode()
    assert b"xylophone" not in (stored + b"".join(path.read_bytes() for path in state.iterdir())).lower()
