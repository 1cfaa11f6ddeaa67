import httpx2
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.index.codec import decode, encode
from dedup.model.web import FetchOutcome, Visit
from dedup.sources.web.answers import visit_of
from dedup.sources.web.download import Reply

URL = "https://w.example/sitemap"
SCRAPS = [
    *(b"<a href='", b"'>", b"</a>", b"<title>", b"<base href=", b"<link rel=canonical href=", b"<!--", b"<![CDATA["),
    *(b"<link rel=alternate hreflang=de href=", b"<meta http-equiv=refresh content='0;url=", b"<meta charset=utf-16>"),
    *(b"<urlset>", b"<url><loc>", b"</loc><lastmod>", b"</lastmod></url>", b"</urlset>", b"<?xml encoding='x'?>"),
    *(b"http://", b"[", b":", b"/", b"%", b"&#xD800;", b"&", b"0001-01-01", b"\0", b"\xff\xfe", b"\xe9", b"\x1f\x8b"),
]


def visit(folder, body, content_type="text/html", **headers):
    (folder / "body").write_bytes(body)
    reply = Reply(200, httpx2.Headers({"content-type": content_type, **headers}), [], folder / "body")
    return visit_of(URL, reply, None)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(SCRAPS)), st.sampled_from(["text/html", "text/xml", "text/html; charset=utf-16", ""]))
def test_any_jumble_of_markup_gives_a_visit_that_can_be_stored(tmp_path_factory, scraps, content_type):
    found = visit(tmp_path_factory.getbasetemp(), b"".join(scraps), content_type)
    assert decode(encode(found), Visit) == found


def test_only_a_meta_refresh_without_delay_is_a_redirect(tmp_path):
    moved = visit(tmp_path, b'<meta http-equiv="refresh" content="0; url=/new">')
    assert (moved.outcome, moved.target) == (FetchOutcome.MOVED, "https://w.example/new")
    assert visit(tmp_path, b'<meta http-equiv="refresh" content="600; url=/new">').outcome is FetchOutcome.LOADED


def test_a_page_about_sitemaps_is_no_sitemap(tmp_path):
    assert visit(tmp_path, b"<html><body><xmp><urlset></urlset></xmp>").sitemap is None


def test_a_date_from_the_second_of_the_answer_is_not_relied_on(tmp_path):
    now = "Sat, 02 Jan 2027 05:00:00 GMT"
    assert visit(tmp_path, b"<p>new", **{"date": now, "last-modified": now}).last_modified == ""
