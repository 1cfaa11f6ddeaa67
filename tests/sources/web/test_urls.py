import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dedup.settings import WebSettings
from dedup.sources.web.shapes import is_print_view, stem_of
from dedup.sources.web.urls import host_of, normalise, resolve, stripped


@pytest.mark.parametrize(
    ("url", "normal"),
    [
        ("HTTP://Wiki.Example:80", "http://wiki.example/"),
        ("https://wiki.example:443/a/../B/#top", "https://wiki.example/B/"),
        ("https://wiki.example:8443/a?z=1&a=2&a=1", "https://wiki.example:8443/a?a=2&a=1&z=1"),
        ("https://wiki.example/a?print", "https://wiki.example/a?print"),
        ("https://wiki.example/?p=x;a=log", "https://wiki.example/?p=x;a=log"),
        ("https://bücher.example/Shared Documents/é", "https://xn--bcher-kva.example/Shared%20Documents/%C3%A9"),
        ("https://wiki.example/%7Euser/a%2fb", "https://wiki.example/~user/a%2Fb"),
        ("https://ann:secret@wiki.example/", "https://wiki.example/"),
        ("http://[::1]:8000/a", "http://[::1]:8000/a"),
    ],
)
def test_spellings_of_one_url_get_one_form(url, normal):
    assert normalise(url) == normal


@pytest.mark.parametrize(
    "link", ["mailto:a@b.example", "javascript:void(0)", "file:///a", "http://[bad", "http://a:99999/", "http://a b/"]
)
def test_a_link_that_is_no_web_address_gives_nothing(link):
    assert resolve("https://wiki.example/", link) == ""


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({}, "https://w.example/a?id=3"),
        ({"strip_tracking": False}, "https://w.example/a;jsessionid=F0?UTM_source=x&fbclid=y&id=3"),
        ({"strip_parameters": True}, "https://w.example/a"),
    ],
)
def test_the_two_stripping_options(options, name):
    url = normalise("https://w.example/a;jsessionid=F0?id=3&UTM_source=x&fbclid=y#part")
    assert stripped(url, WebSettings(**options)) == name


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*"/\\@:#?&=.%; \t[]aZé", "..", "%2e", "%2F", "w.example", "http://", "80"])))
def test_the_normal_form_is_stable_and_names_the_host_that_the_client_would_ask(pieces):
    if url := resolve("http://w.example/a/", "".join(pieces)):
        assert normalise(url) == url
        assert httpx2.URL(url).netloc.decode() == host_of(url)


@pytest.mark.parametrize(
    "path", ["/a?print=1", "/a?printable=yes", "/a?view=print", "/a/print", "/print/a", "/a-print.html"]
)
def test_print_views_are_known_and_share_the_stem_of_their_page(path):
    assert is_print_view(f"https://w.example{path}")
    assert stem_of(f"https://w.example{path}") == stem_of("https://w.example/A/index.html") == "/a"


@pytest.mark.parametrize("path", ["/blueprint.html", "/printers/", "/a?print=0", "/pprint.html", "/a?printer_id=4"])
def test_other_pages_about_printing_are_no_print_views(path):
    assert not is_print_view(f"https://w.example{path}")
