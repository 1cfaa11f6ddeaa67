import gzip
from base64 import b64encode

import pytest

from dedup.errors import UsageError
from dedup.model.web import FetchOutcome
from tests.sources.web.server import answer, canonical, page, redirect, sitemap
from tests.sources.web.support import by_path, statuses

LOGIN = '<title>Sign in</title><p>Please sign in to see {}.</p><form><input type="password"></form>'


def xml(text):
    return answer(text, content_type="application/xml")


def test_links_are_followed_only_when_crawling(serve, gather):
    links = ("a#top", "a?utm_source=x", "A", "a/", "logo.png", "/logout", "a?action=edit")
    site = serve({"/": page("home", *links), "*": page("a", "/")})
    assert list(by_path(gather(site.url))) == ["/"]
    site.forget()
    assert list(by_path(gather(site.url, crawl=True))) == ["/", "/a", "/A", "/a/"]
    assert sorted(site.paths) == ["/", "/A", "/a", "/a/"]


def test_an_endless_site_stops_at_the_page_limit_with_the_same_pages_each_time(serve, gather):
    site = serve({"*": lambda handler: answer(page(handler.path, f"{handler.path}0", f"{handler.path}1"))(handler)})
    gathered = gather(site.url, crawl=True, max_pages=6)
    assert list(by_path(gathered)) == ["/", "/0", "/1", "/00", "/01", "/10"]
    assert len(site.paths) == 6
    assert "web.max_pages" in gathered.notices[0]


def test_nothing_is_asked_of_a_host_that_was_not_named(serve, gather):
    other = serve({"*": page("other")})
    head = canonical(other.url) + f'<link rel="alternate" hreflang="de" href="{other.url}/de">'
    site = serve(
        {
            "/robots.txt": redirect(f"{other.url}/robots.txt"),
            "/": page("a", f"{other.url}/link", "/out", "/refresh", head=head),
            "/out": redirect(f"{other.url}/redirect"),
            "/refresh": f'<meta http-equiv="refresh" content="0; url={other.url}/refresh">',
            "/pages.xml": xml(sitemap(f"{other.url}/listed")),
            "/index.xml": xml(sitemap(f"{other.url}/pages.xml", kind="sitemap")),
        }
    )
    gathered = gather(site.url, f"{site.url}/pages.xml", f"{site.url}/index.xml", crawl=True)
    assert other.requests == []
    assert statuses(gathered) == {"/": "ok", "/out": "unreachable", "/refresh": "unreachable"}
    assert "web.hosts" in by_path(gathered)["/out"].detail
    assert "not named: 2" in gathered.notices[0]
    gather(f"{site.url}/out", hosts=[other.url.removeprefix("http://")])
    assert other.paths == ["/redirect"]


@pytest.mark.parametrize(
    ("names", "header", "value"),
    [
        ({"token_env": "SECRET"}, "Authorization", "Bearer s3cret=1"),
        (
            {"user_env": "WHO", "password_env": "SECRET"},
            "Authorization",
            f"Basic {b64encode(b'ann:s3cret=1').decode()}",
        ),
        ({"cookie_env": "SECRET"}, "Cookie", "s3cret=1"),
    ],
)
def test_credentials_and_cookies_go_only_to_their_origin(serve, gather, monkeypatch, names, header, value):
    monkeypatch.setenv("WHO", "ann")
    monkeypatch.setenv("SECRET", "s3cret=1")
    other = serve({"*": page("b")})
    site = serve({"/a": redirect("/b", 302, set_cookie="session=7"), "/b": redirect(f"{other.url}/c", 302)})
    gather(f"{site.url}/a", other.url, credentials={site.url: names})
    assert {request.headers[header] for request in site.requests} == {value}
    assert "/c" in other.paths
    assert not any(request.headers["Authorization"] or request.headers["Cookie"] for request in other.requests)


def test_credentials_for_https_do_not_go_out_over_http(serve, gather, monkeypatch):
    monkeypatch.setenv("SECRET", "s3cret")
    site = serve({"/": page("a")})
    gather(site.url, credentials={site.url.replace("http", "https"): {"token_env": "SECRET"}})
    assert [request.headers["Authorization"] for request in site.requests] == [None, None]


@pytest.mark.parametrize("names", [{"token_env": "s3cret-itself"}, {"token_env": "SECRET"}, {"user_env": "SECRET"}])
def test_unusable_credentials_are_refused_without_showing_them(serve, gather, monkeypatch, names):
    monkeypatch.setenv("SECRET", "s3cret\nmore")
    site = serve({})
    with pytest.raises(UsageError) as refusal:
        gather(site.url, credentials={site.url: names})
    assert "s3cret" not in str(refusal.value)
    assert site.requests == []


def test_sitemaps_may_be_indexed_gzipped_redirected_or_plain_text(serve, gather):
    site = serve({"*": lambda handler: answer(page(handler.path))(handler)})
    site.routes |= {
        "/map": redirect("/index.xml"),
        "/index.xml": xml(sitemap(f"{site.url}/one.gz", f"{site.url}/sitemap.txt", "/index.xml", kind="sitemap")),
        "/one.gz": answer(gzip.compress(sitemap(f"{site.url}/a?x=1&y=2").encode()), content_type="application/gzip"),
        "/sitemap.txt": answer(f"{site.url}/b\r\n{site.url}/c\r\n", content_type="text/plain"),
    }
    gathered = gather(f"{site.url}/map")
    assert statuses(gathered) == {"/a?x=1&y=2": "ok", "/b": "ok", "/c": "ok"}
    assert not gathered.faults


@pytest.mark.parametrize("damaged", [answer("", 404), xml(sitemap("/a")[:-20])])
def test_a_sitemap_that_cannot_be_read_is_a_fault(serve, gather, damaged):
    site = serve({"/index.xml": xml(sitemap("/part", kind="sitemap")), "/part": damaged})
    assert [fault.place for fault in gather(f"{site.url}/index.xml").faults] == [f"{site.url}/part"]


def test_the_limit_on_redirects_is_exact(serve, gather):
    site = serve({f"/{hop}": redirect(f"/{hop + 1}") for hop in range(7)} | {"/7": page("a")})
    gathered = gather(f"{site.url}/0")
    assert gathered.pages[f"{site.url}/0"].outcome is FetchOutcome.TOO_MANY_REDIRECTS
    assert "/7" not in site.paths
    assert statuses(gather(f"{site.url}/0", f"{site.url}/1")) == {"/0": "unreachable", "/7": "ok"}


def test_only_the_temporary_part_of_a_chain_is_a_document(serve, gather):
    site = serve({"/a": redirect("/b", 308), "/b": redirect("/c", 307), "/c": redirect("/d"), "/d": page("a")})
    found = by_path(gather(f"{site.url}/a"))
    assert found.keys() == {"/b", "/d"}
    assert found["/b"].text_hash == found["/d"].text_hash


def test_a_round_trip_that_sets_a_cookie_or_a_session_id_is_no_loop(serve, gather):
    def guarded(handler):
        (answer(page("a")) if handler.headers["Cookie"] else redirect("/gate", 302))(handler)

    site = serve({"/a": guarded, "/gate": redirect("/a", 302, set_cookie="seen=1")})
    site.routes |= {"/b": redirect("/b;jsessionid=1", 302), "/b;jsessionid=1": page("b")}
    assert statuses(gather(f"{site.url}/a", f"{site.url}/b")) == {"/a": "ok", "/b": "ok"}


def test_a_redirect_keeps_its_parameters_where_links_lose_them(serve, gather):
    site = serve({"/": page("a", "/b?x=1", "/b?x=2"), "/b": redirect("/view?id=2"), "/view?id=2": page("b")})
    assert statuses(gather(site.url, crawl=True, strip_parameters=True)) == {"/": "ok", "/view?id=2": "ok"}


@pytest.mark.parametrize(
    "routes",
    [
        {"*": lambda handler: answer(LOGIN.format(handler.path))(handler)},
        {"*": lambda handler: redirect(f"/login?next={handler.path}", 302)(handler), "/login": LOGIN.format("it")},
        {"*": page("terms of use", extra='<input type="password">')},
        {"*": page("welcome")},
    ],
)
def test_a_login_page_for_every_url_is_reported_as_that(serve, gather, routes):
    site = serve(routes)
    gathered = gather(*(f"{site.url}/page{number}" for number in range(10)))
    assert all("login page" in document.detail and not document.content for document in gathered.documents)
    assert "login page" in gathered.faults[0].reason


def test_real_copies_on_a_site_with_a_login_box_are_no_login_pages(serve, gather):
    box = '<input type="password">'
    topics = {"/a": "copy", "/b": "copy", "/c": "copy", "/d": "d", "/e": "e", "/f": "f", "/g": "g"}
    site = serve({path: page(topic, extra=box) for path, topic in topics.items()})
    assert set(statuses(gather(*(site.url + path for path in topics))).values()) == {"ok"}
