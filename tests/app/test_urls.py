import csv
import io
from pathlib import Path

import pypdfium2
import pytest
from msgspec.structs import replace

from dedup.app import url_check
from dedup.app.access import Address
from dedup.index import open_index, scans
from dedup.settings import WebSettings
from dedup.settings.schema import FolderSettings
from dedup.settings.web import Credentials
from tests.app.reviewing import Office
from tests.sources.web.server import page, redirect, servers, silent


@pytest.fixture
def site():
    routes = {
        "/a": page("one", words=400),
        "/b": page("one", words=400),
        "/c": page("one", words=400, extra="<p>One more step.</p>"),
        "/private/d": page("one", words=400, extra="<p>Confidential figures.</p>"),
        "/door": redirect("/private/d", 302),
        "/slow": silent,
    }
    with servers() as serve:
        yield serve(routes)


def check(office, *urls, **fields):
    return office.signed_in("first").open("/urls").press("Check", urls="\n".join(urls), **{"method": "cosine"} | fields)


def test_pasted_urls_are_grouped_and_exported_without_credentials_or_a_trace(office, site, monkeypatch):
    monkeypatch.setenv("SITE_TOKEN", "secret")
    office.settings = replace(
        office.settings,
        web=WebSettings(credentials={site.url: Credentials(token_env="SITE_TOKEN")}, crawl=True),
        folders=FolderSettings(restricted=(f"{site.url}/private",)),
    )
    result = check(office, *(site.url + path for path in ("/a", "/b?utm_source=mail", "/c", "/door")), threshold="80")
    assert "3 URLs: 1 exact group, 1 near group" in result.text
    assert "One more step" in result.text and "Confidential" not in result.text and "private" not in result.text
    assert not any("Authorization" in request.headers for request in site.requests)

    table = csv.DictReader(io.StringIO(result.person.open("/urls/result.csv").response.data.decode("utf-8-sig")))
    assert sorted(row["url"] for row in table) == [site.url + path for path in ("/a", "/b", "/c")]
    with pypdfium2.PdfDocument(result.person.open("/urls/result.pdf").response.data) as pdf:
        printed = "".join(sheet.get_textpage().get_text_range() for sheet in pdf)
    assert f"{site.url}/c" in printed and "dedup-urls" not in printed
    assert office.signed_in("second").open("/urls/result.csv").status == 404
    with open_index(Path(office.settings.state)) as index:
        assert [scan.scope.sources for scan in scans.every(index)] == [office.settings.sources]
    assert not Path(office.settings.out).exists()


def test_anything_but_a_plain_web_address_is_refused(office, site):
    for line in (str(office.drive), office.drive.as_uri(), site.url.replace("//", "//user:word@"), " "):
        assert check(office, line).texts(".warning")
    assert "1 to 200 URLs" in check(office, *(f"{site.url}/{number}" for number in range(201))).text
    assert "percentage" in check(office, site.url, threshold="0.9").text
    assert site.requests == []


@pytest.mark.parametrize(
    "path", ["/private", "/private?x=1", "/Private/d", "/%70rivate/d", "/a/../private/d", "//private"]
)
def test_a_restricted_url_is_refused_however_it_is_spelt(office, site, path):
    office.settings = replace(office.settings, folders=FolderSettings(restricted=(f"{site.url}/private/",)))
    assert "cannot be checked here" in check(office, site.url + path).text
    assert site.requests == []


def test_an_app_that_colleagues_reach_fetches_from_named_hosts_only(office, site):
    shared = Office(office.settings, Address("https://dedup.test", shared=True))
    assert "web.hosts" in check(shared, f"{site.url}/a").text
    assert site.requests == []
    shared.settings = replace(shared.settings, web=WebSettings(hosts=(site.url,)))
    assert "1 URL:" in check(shared, f"{site.url}/a").text


def test_a_check_that_takes_too_long_is_stopped(office, site, monkeypatch):
    monkeypatch.setattr(url_check, "SECONDS", 1)
    assert "stopped after 1 seconds" in check(office, f"{site.url}/slow").text
