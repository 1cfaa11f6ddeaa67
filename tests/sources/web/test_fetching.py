import asyncio
import gzip
import hashlib
import ssl
import threading
import time
import tracemalloc
import zlib

import pytest
import trustme

from dedup.errors import UsageError
from dedup.index.texts import text_of
from tests.sources.web.server import answer, endless, hang_up, in_turn, page, prose, redirect, silent
from tests.sources.web.support import by_path, statuses


def test_failed_blocked_and_thin_pages_stay_with_their_status(serve, gather):
    site = serve(
        {
            "/robots.txt": answer("User-agent: *\nDisallow: /private\n", content_type="text/plain"),
            "/full": page("a", words=150),
            "/thin": page("b", words=149),
            "/empty": answer(""),
            "/broken": answer("", 500),
            "/private": page("c"),
            "/logo": answer(b"\x89PNG", content_type="image/png"),
        }
    )
    expected = {"/full": "ok", "/thin": "too-short", "/empty": "no-text", "/logo": "unsupported"}
    expected |= dict.fromkeys(("/broken", "/private", "/absent"), "unreachable")
    gathered = gather(*(site.url + path for path in expected))
    assert statuses(gathered) == expected
    assert "robots.txt" in by_path(gathered)["/private"].detail
    assert "404" in by_path(gathered)["/absent"].detail
    assert "/private" not in site.paths
    assert not gathered.faults


def test_robots_rules_for_dedup_win_and_also_bind_redirects(serve, gather):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: dedup\nDisallow: /*.secret$\n"
    site = serve(
        {"/robots.txt": redirect("/rules"), "/rules": rules, "/a": page("a"), "/b": redirect("/b.secret", 302)}
    )
    assert statuses(gather(f"{site.url}/a", f"{site.url}/b"))["/a"] == "ok"
    assert "/b.secret" not in site.paths


def test_nothing_is_fetched_while_robots_txt_fails(serve, gather):
    site = serve({"/robots.txt": answer("", 500), "/": page("a")})
    assert [fault.place for fault in gather(site.url).faults] == [site.url]
    assert site.paths == []


def test_requests_run_side_by_side_up_to_the_limit_per_host(serve, gather):
    together, lock, running, most = threading.Barrier(3, timeout=10), threading.Lock(), [0], [0]

    def counted(handler):
        with lock:
            running[0] += 1
            most[0] = max(most[0], running[0])
        together.wait()
        time.sleep(0.02)
        with lock:
            running[0] -= 1
        answer(page(handler.path))(handler)

    site = serve({"*": counted})
    gathered = gather(*(f"{site.url}/{number}" for number in range(9)), per_host=3)
    assert set(statuses(gathered).values()) == {"ok"}
    assert most == [3]


def stamped(moments, route):
    return lambda handler: (moments.append(time.monotonic()), route(handler))


@pytest.mark.parametrize("code", [429, 503])
def test_retry_after_pauses_the_whole_host_and_is_not_counted_against_the_page(serve, gather, code):
    moments = []
    busy = in_turn(answer("", code, retry_after="1"), answer(page("a")))
    site = serve({"/a": stamped(moments, busy), "/b": stamped(moments, answer(page("b")))})
    assert statuses(gather(f"{site.url}/a", f"{site.url}/b", per_host=1, seconds=0.9)) == {"/a": "ok", "/b": "ok"}
    assert moments[1] - moments[0] >= 0.98


def test_a_pause_that_is_too_long_leaves_the_site_for_the_next_scan(serve, gather):
    site = serve({"*": answer("", 503, retry_after="86400")})
    gathered = gather(f"{site.url}/a", f"{site.url}/b", per_host=1)
    assert site.paths == ["/a"]
    assert "web.wait_seconds" in gathered.faults[0].reason


def test_crawl_delay_spaces_the_requests(serve, gather):
    moments = []
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.2", "*": stamped(moments, answer(page("a")))})
    started = time.monotonic()
    gather(f"{site.url}/a", f"{site.url}/b")
    assert moments[1] - started >= 0.38


def dripping_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not handler.server.stopping.wait(0.02):
        handler.wfile.write(b"x")


def test_slow_and_endless_answers_end_at_the_limits(serve, gather):
    routes = {
        "/fine": page("a"),
        "/silent": silent,
        "/headers": dripping_headers,
        "/drip": endless(b"<p>x", 0.02),
        "/drip.pdf": endless(b"x", 0.02, content_type="application/pdf"),
        "/flood": endless(b"<p>x" * 10_000),
        "/flood.pdf": endless(b"x" * 50_000, content_type="application/pdf"),
    }
    site = serve(routes)
    gathered = gather(*(site.url + path for path in routes), seconds=1, page_mb=0.1, per_host=8, read={"file_mb": 0.2})
    assert list(statuses(gathered).values()) == ["ok", *["timed-out"] * 4, "too-large", "too-large"]


def test_redirects_share_the_time_of_their_page(serve, gather):
    def slow(route):
        return lambda handler: (time.sleep(0.4), route(handler))

    site = serve({"/a": slow(redirect("/b", 302)), "/b": slow(redirect("/c", 302)), "/c": slow(answer(page("a")))})
    assert statuses(gather(f"{site.url}/a", seconds=1))["/a"] == "timed-out"


def test_the_page_limit_counts_unpacked_bytes_and_spares_linked_documents(serve, gather):
    packer = zlib.compressobj(wbits=31)
    packed = b"".join(packer.compress(b" " * 1_000_000) for _ in range(60)) + packer.flush()
    site = serve(
        {
            "/packed": answer(gzip.compress(page("a").encode()), content_encoding="gzip"),
            "/swollen": answer(packed, content_encoding="gzip"),
            "/notes.txt": answer(prose("b") + " " * 200_000, content_type="text/plain"),
        }
    )
    gather(f"{site.url}/packed")
    tracemalloc.start()
    swollen = gather(f"{site.url}/swollen", page_mb=0.1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert statuses(swollen) == {"/swollen": "too-large"}
    assert peak < 20_000_000
    assert set(statuses(gather(f"{site.url}/packed", f"{site.url}/notes.txt", page_mb=0.1)).values()) == {"ok"}


def raw(data):
    return lambda handler: (handler.wfile.write(data), hang_up(handler))


def test_no_bad_answer_ends_the_run(serve, gather):
    bad = {
        "/hang-up": hang_up,
        "/not-http": raw(b"hello\r\n\r\n"),
        "/cut": raw(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<p>short"),
        "/not-gzip": answer("plain", content_encoding="gzip"),
        "/nowhere": answer("", 302),
        "/bad-location": redirect("http://[oops"),
        "/to-mail": redirect("mailto:a@b.example"),
        "/unasked-304": answer("", 304),
    }
    odd = {"content_type": "text/html; charset=nonsense", "etag": '"ÿ"', "last_modified": "never", "link": "<é;;=,<"}
    refresh = '<meta http-equiv="refresh" content="0;url=http://[">'
    site = serve({**bad, "/odd": answer(page("a", "http://[x", "//", "\0", head=refresh), set_cookie="é=ü;=", **odd)})
    for _ in range(2):
        found = statuses(gather(*(site.url + path for path in site.routes), crawl=True))
        assert found["/odd"] == "ok"
        assert {found[path] for path in bad} == {"unreachable", "corrupt"}


def test_a_dropped_connection_is_tried_once_more(serve, gather):
    assert statuses(gather(serve({"/": in_turn(hang_up, answer(page("a")))}).url)) == {"/": "ok"}


@pytest.mark.parametrize(("charset", "word"), [("iso-8859-2", "Łódź"), ("koi8-r", "Мир"), ("utf-8", "café")])
def test_the_charset_of_the_header_beats_the_page_and_guesses(serve, gather, charset, word):
    body = page("a", head='<meta charset="windows-1252">', extra=f"<p>{word}</p>").encode(charset)
    (document,) = gather(serve({"/": answer(body, content_type=f"text/html; charset={charset}")}).url).documents
    assert text_of(gather.index, document.text_id).endswith(word)
    assert document.digest == hashlib.sha256(body).hexdigest()


def test_a_company_ca_is_trusted_only_once_it_is_named(serve, gather, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    site = serve({"/": page("a")}, tls)
    assert "web.ca_file" in gather(site.url).faults[0].reason
    assert statuses(gather(site.url, ca_file=str(tmp_path / "ca.pem"))) == {"/": "ok"}
    with pytest.raises(UsageError, match="PEM"):
        gather(site.url, ca_file=str(tmp_path / "absent.pem"))


def test_pages_load_from_inside_an_event_loop_as_in_a_notebook(serve, gather):
    async def cell():
        return gather(serve({"/": page("a")}).url)

    assert statuses(asyncio.run(cell())) == {"/": "ok"}


def test_a_proxy_setting_that_cannot_be_used_is_named(serve, gather, monkeypatch):
    site = serve({"/": page("a")})
    monkeypatch.setenv("HTTP_PROXY", site.url.replace("http", "ftp"))
    with pytest.raises(UsageError, match="HTTP_PROXY"):
        gather(site.url)
