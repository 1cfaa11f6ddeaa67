import time
from types import SimpleNamespace

import pytest

from dedup.index.texts import TextGoneError, text_of
from dedup.sources.web import pages
from dedup.text.dates import DAY
from tests.sources.web.server import answer, hang_up, page, prose, redirect, sitemap
from tests.sources.web.support import by_path, statuses

BOTH = {"/": "ok", "/a": "ok"}


@pytest.fixture
def site(serve):
    return serve({"/": page("home", "/a"), "/a": page("a")})


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time(), time=lambda: clock.now)
    monkeypatch.setattr(pages, "time", clock)
    return clock


def test_unchanged_pages_are_neither_sent_nor_read_again(site, gather):
    first = gather(site.url, crawl=True)
    site.forget()
    assert gather(site.url, crawl=True).documents == first.documents
    assert (site.codes, gather.files_read) == ([404, 304, 304], 0)
    site.routes["/a"] = page("new")
    assert text_of(gather.index, by_path(gather(site.url, crawl=True))["/a"].text_id) == prose("new")
    assert gather.files_read == 1


def test_the_same_bytes_are_not_read_again_where_the_server_answers_no_conditions(serve, gather):
    site = serve({"/": answer(page("a"))})
    assert gather(site.url).documents == gather(site.url).documents
    assert (site.codes[-1], gather.files_read) == (200, 0)


def test_a_date_serves_as_a_condition_too(serve, gather):
    date = "Mon, 05 Jan 2026 10:00:00 GMT"
    site = serve({"/": answer(page("a"), last_modified=date)})
    assert gather(site.url).documents[0].modified == 1_767_607_200
    gather(site.url)
    assert site.requests[-1].headers["If-Modified-Since"] == date


@pytest.mark.parametrize("options", [{"full": True}, {"read": {"ocr_languages": "deu", "ocr": True}}])
def test_a_full_scan_or_other_readers_fetch_everything(site, gather, options):
    gather(site.url, crawl=True)
    gather(site.url, crawl=True, **options)
    assert gather.files_read == 2


@pytest.mark.parametrize(("format", "files_read"), [("pdf", 0), ("html", 2)])
def test_a_better_reader_fetches_only_its_format_again(site, gather, better_reader, format, files_read):
    gather(site.url, crawl=True)
    better_reader(format)
    gather(site.url, crawl=True)
    assert gather.files_read == files_read
    gather(site.url, crawl=True)
    assert gather.files_read == 0


def test_a_quiet_page_is_asked_for_less_often_than_a_busy_one(site, gather, clock):
    nights = []
    for night in range(28):
        site.forget()
        site.routes["/"] = page(f"news {night}", "/a")
        assert statuses(gather(site.url, crawl=True)) == BOTH
        nights.append(site.paths)
        clock.now += DAY
    assert all("/" in paths for paths in nights)
    assert all("/a" in paths for paths in nights[:14])
    assert sum("/a" in paths for paths in nights[21:]) == 1


def test_a_newer_date_in_the_sitemap_calls_a_page_out_of_turn(site, gather, clock):
    for _ in range(2):
        gather(f"{site.url}/a")
        clock.now += 3 * DAY
    clock.now -= 3 * DAY - 60
    for lastmod, asked in ("2001-01-01", False), ("2999-01-01", True):
        site.routes["/sitemap.xml"] = answer(sitemap("/a", lastmod=lastmod), content_type="text/xml")
        site.forget()
        gather(f"{site.url}/sitemap.xml")
        assert ("/a" in site.paths) == asked


def test_the_target_of_a_permanent_redirect_is_remembered(site, gather, clock):
    site.routes |= {"/": page("home", "/old"), "/old": redirect("/a")}
    gather(site.url, crawl=True)
    site.forget()
    assert statuses(gather(site.url, crawl=True)) == BOTH
    assert site.paths == ["/", "/a"]
    site.routes["/old"] = page("back again")
    clock.now += DAY
    assert statuses(gather(site.url, crawl=True)) == {"/": "ok", "/old": "ok"}


@pytest.mark.parametrize("trouble", ["stopped", answer("", 503), hang_up])
def test_a_site_that_is_down_is_a_fault_and_keeps_its_pages(site, gather, trouble):
    first = gather(site.url, crawl=True)
    site.routes = {"*": trouble}
    if trouble == "stopped":
        site.stop()
    second = gather(site.url, crawl=True)
    assert [fault.place for fault in second.faults] == [site.url]
    assert second.documents == first.documents
    assert text_of(gather.index, by_path(second)["/a"].text_id) == prose("a")


def test_a_site_that_goes_down_during_the_scan_is_left_alone(serve, gather):
    def last_words(handler):
        site.routes = {"*": hang_up, "/robots.txt": hang_up}
        answer(page("home", *(f"/{number}" for number in range(60))))(handler)

    site = serve({"/": last_words})
    gathered = gather(site.url, crawl=True, per_host=1)
    assert len(gathered.faults) == 1
    assert len(gathered.documents) == 61
    assert len(set(site.paths)) < 20


def test_one_failing_page_is_listed_and_hides_nothing_behind_it(site, gather):
    gather(site.url, crawl=True)
    site.routes["/"] = answer("", 500)
    gathered = gather(site.url, crawl=True)
    assert (statuses(gathered), gathered.faults) == ({"/": "unreachable", "/a": "ok"}, [])


@pytest.mark.parametrize("change", [{"/a": answer("", 410)}, {"/": page("home")}, {"/a": redirect("/")}])
def test_the_text_of_a_page_that_is_gone_is_purged(site, gather, change):
    body = by_path(gather(site.url, crawl=True))["/a"].text_id
    site.routes |= change
    gather(site.url, crawl=True)
    with pytest.raises(TextGoneError):
        text_of(gather.index, body)


def test_neither_a_trial_nor_an_expired_login_loses_the_nightly_pages(site, serve, gather):
    gather(site.url, crawl=True)
    gather(site.url)
    gather(serve({"/": page("trial")}).url)
    routes, site.routes = site.routes, {"*": '<title>Log in</title><p>Your password</p><input type="password">'}
    assert gather(site.url, crawl=True).faults
    site.routes = routes
    assert statuses(gather(site.url, crawl=True)) == BOTH
    assert gather.files_read == 0


def test_the_pages_of_a_sitemap_that_has_vanished_are_still_scanned(site, gather):
    site.routes["/pages.xml"] = answer(sitemap("/", "/a"), content_type="text/xml")
    gather(f"{site.url}/pages.xml")
    del site.routes["/pages.xml"]
    gathered = gather(f"{site.url}/pages.xml")
    assert statuses(gathered) == BOTH
    assert [fault.place for fault in gathered.faults] == [f"{site.url}/pages.xml"]
