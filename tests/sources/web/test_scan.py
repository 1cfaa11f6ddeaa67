"""Whole scans from the command line, read back from their reports."""

import csv
import hashlib
import io
import subprocess
import sys

import docx
import openpyxl
import pytest

from tests.sources.web.server import answer, canonical, page, prose, redirect, servers

TOKEN = "t0ken-that-stays-secret"
NOTE = f"<p>{prose('note', 4)}</p>"


def scan(folder, *arguments):
    command = [sys.executable, "-m", "dedup", "scan", "--export", "csv", "--workers", "1"]
    return subprocess.run([*command, *arguments], cwd=folder, capture_output=True, text=True, check=False)


def table(folder, name, out="dedup-report"):
    with (folder / out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def word_file(topic):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(prose(topic))
    document.save(file)
    return file.getvalue()


def alternate(code, url):
    return f'<link rel="alternate" hreflang="{code}" href="{url}">'


def planted_routes():
    routes = {
        "/guide": page("guide", head=canonical("/guide")),
        "/guide/": page("guide"),
        "/Guide": page("guide", title="Another title"),
        "/guide?sort=asc": page("guide"),
        "/guide?print=1": page("guide", extra=NOTE),
        "/guide-2": page("guide", extra=NOTE.replace("<p>", "<p>Also ")),
        "/old": redirect("/older"),
        "/older": redirect("/guide"),
        "/today": redirect("/news", 302),
        "/latest": redirect("/news", 307),
        "/news": page("news"),
        "/loop": redirect("/round", 302),
        "/round": redirect("/loop", 302),
        "/a": page("tagged", head=canonical("/archive/Long-Name")),
        "/archive/Long-Name": page("tagged", head=canonical("/archive/Long-Name")),
        "/left": page("dispute", head=canonical("/left")),
        "/right": page("dispute", head=canonical("/right")),
        "/two-tags": answer(page("two", head=canonical("/two-tags")), link='</old>; rel="canonical"'),
        "/en-us/terms": page("terms", head=alternate("en-us", "/en-us/terms") + alternate("de", "/de/agb")),
        "/en-gb/terms": page("terms", extra=NOTE),
        "/en-gb/terms/": page("terms", extra=NOTE),
        "/de/agb": page("agb", lang="de"),
        "/terms": page("terms"),
        "/hr/policy": page("policy", lang="en"),
        "/it/policy": page("policy", lang="en"),
        "/thin": page("thin", words=100),
        "/thin-too": page("thin", words=100, extra=NOTE),
        "/leave": page("leave"),
        "/leave.docx": answer(word_file("leave"), content_type="application/octet-stream"),
        "/secret/plan": page("guide", ("/news", "Words from the plan"), "/old"),
    }
    links = [(path, "=Printable" if "print" in path else "more") for path in routes if path not in ("/older", "/round")]
    return routes | {"/": page("home", ("/old", "The old guide"), "/missing", "/leave?utm_source=home", *links)}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scan")
    (folder / "drive").mkdir()
    (folder / "drive" / "Leave.docx").write_bytes(word_file("leave"))
    with servers() as serve, pytest.MonkeyPatch.context() as patch:
        site = serve(planted_routes())
        patch.setenv("WIKI_TOKEN", TOKEN)
        (folder / "urls.txt").write_text(f"URL\n{site.url}/\n")
        (folder / "dedup.toml").write_text(
            f'[folders]\nrestricted = ["{site.url}/secret"]\n[web.credentials."{site.url}"]\ntoken_env = "WIKI_TOKEN"\n'
        )
        result = scan(folder, "drive", "--urls", "urls.txt", "--crawl", "--publish", "team")
    assert result.returncode == 0, result.stderr
    return folder, site, result


def short_rows(folder, site):
    rows = [{key: value.replace(site.url, "") for key, value in row.items()} for row in table(folder, "web")]
    return {row["url"]: row for row in rows}


@pytest.fixture(scope="module")
def rows(scanned):
    return short_rows(*scanned[:2])


def pairs_of(scanned):
    folder, site, _ = scanned
    names = ((pair["a"], pair["b"], pair["relation"]) for pair in table(folder, "pairs"))
    return {frozenset((a.removeprefix(site.url), b.removeprefix(site.url))): relation for a, b, relation in names}


def test_a_page_with_the_same_words_and_another_picture_is_not_redirected_away(tmp_path):
    routes = {f"/{path}": page("plan", extra=f"<img src={picture}.png>") for path, picture in ("aa", "ba", "cb")}
    with servers() as serve:
        site = serve(routes | {"/": page("home", *routes)})
        assert scan(tmp_path, f"{site.url}/", "--crawl").returncode == 0
    rows = short_rows(tmp_path, site)
    assert [rows[url]["recommended_fix"] for url in ("/b", "/c")] == [
        "redirect permanently to /a",
        "set canonical to /a",
    ]


def test_a_page_matches_a_word_file_on_a_drive_and_on_the_site(scanned):
    pairs = pairs_of(scanned)
    assert pairs[frozenset(("/leave", str(scanned[0].resolve() / "drive" / "Leave.docx")))] == "identical"
    assert pairs[frozenset(("/leave", "/leave.docx"))] == "identical"


@pytest.mark.parametrize(
    ("url", "fix"),
    [
        ("/guide", ""),
        ("/guide/", "redirect permanently to /guide"),
        ("/Guide", "redirect permanently to /guide"),
        ("/guide?sort=asc", "strip parameters, leaving /guide"),
        ("/guide?print=1", "noindex the print view"),
        ("/guide-2", "set canonical to /guide"),
    ],
)
def test_each_variant_gets_its_fix(rows, url, fix):
    assert (rows[url]["recommended_fix"], rows[url]["canonical_page"]) == (fix, "/guide")
    assert rows[url]["group"] == rows["/guide"]["group"]
    assert 0.95 < float(rows[url]["average_similarity"]) < 1


def test_a_page_and_its_download_are_not_redirected_to_each_other(rows):
    assert "redirect" not in rows["/leave"]["recommended_fix"] + rows["/leave.docx"]["recommended_fix"]


def test_the_fingerprint_is_the_sha1_of_the_visible_text(rows):
    expected = hashlib.sha1(prose("guide").lower().encode()).hexdigest()
    assert rows["/guide"]["fingerprint"] == rows["/Guide"]["fingerprint"] == expected


def test_a_permanent_redirect_is_no_document_and_its_links_are_listed(scanned, rows):
    assert not [row for row in table(scanned[0], "documents") if row["document"].endswith(("/old", "/older"))]
    old = rows["/old"]
    assert (old["status"], old["final_url"], old["problems"]) == ("permanent-redirect", "/guide", "redirect chain")
    assert old["links_to_update_on"].split() == ["/", "/secret/plan"]
    assert old["redirects_through"].split() == ["/older", "/guide"]


def test_temporary_redirects_are_copies_of_their_target_and_of_each_other(scanned, rows):
    pairs = pairs_of(scanned)
    assert pairs[frozenset(("/today", "/news"))] == pairs[frozenset(("/today", "/latest"))] == "identical"
    assert rows["/today"]["canonical_page"] == "/news"


def test_loops_dead_links_and_tracked_links_are_reported(rows):
    assert rows["/loop"]["status"] == "redirect-loop"
    assert (rows["/missing"]["http_code"], rows["/missing"]["links_to_update_on"]) == ("404", "/")
    assert "strip parameters from links" in rows["/leave"]["recommended_fix"]


def test_thin_pages_are_listed_but_not_scored(rows):
    assert [(rows[url]["status"], rows[url]["group"]) for url in ("/thin", "/thin-too")] == [("too-short", "")] * 2


def test_the_canonical_tag_beats_a_shorter_url_and_names_the_keeper(scanned, rows):
    assert rows["/a"]["canonical_page"] == "/archive/Long-Name"
    (document,) = [row for row in table(scanned[0], "documents") if row["document"].endswith("/a")]
    assert document["keeper"].endswith("/archive/Long-Name")


def test_anchor_texts_of_all_copies_stand_under_the_canonical_page(rows):
    assert {"The old guide (1)", "=Printable (1)"} < set(rows["/guide"]["anchor_texts"].split("; "))
    assert rows["/guide?print=1"]["anchor_texts"] == ""


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("/guide/", "canonical tag missing"),
        ("/a", "canonical tag differs from the final URL"),
        ("/left", "canonical tags conflict"),
        ("/two-tags", "canonical tags conflict"),
        ("/two-tags", "canonical tag names a URL that redirects or fails"),
    ],
)
def test_faulty_canonical_tags_are_flagged(rows, url, problem):
    assert problem in rows[url]["problems"].splitlines()
    assert rows["/guide"]["problems"] == ""


def test_alternates_share_one_complete_set_of_tags(rows):
    urls = {"de": "/de/agb", "en-GB": "/en-gb/terms", "en-US": "/en-us/terms", "x-default": "/terms"}
    tags = "\n".join(f'<link rel="alternate" hreflang="{code}" href="{url}">' for code, url in urls.items())
    assert {url: row["hreflang_tags"] for url, row in rows.items() if row["hreflang_tags"]} == dict.fromkeys(
        urls.values(), tags
    )
    assert rows["/en-gb/terms/"]["recommended_fix"] == "redirect permanently to /en-gb/terms"


def test_alternates_are_kept_but_departments_are_no_countries(scanned, rows):
    sheet = openpyxl.load_workbook(scanned[0] / "dedup-report" / "report.xlsx")["Review"]
    headings, *cells = sheet.values
    reviewed = [dict(zip(headings, row, strict=True)) for row in cells]
    advice = {row["Document"].removeprefix(scanned[1].url): row["Advice"] for row in reviewed}
    assert {advice.get(url, "keeper") for url in ("/terms", "/en-us/terms", "/en-gb/terms")} == {"keeper", "keep both"}
    assert rows["/it/policy"]["recommended_fix"] == "redirect permanently to /hr/policy"


def test_the_token_is_sent_and_written_nowhere(scanned):
    folder, site, result = scanned
    assert site.requests[-1].headers["Authorization"] == f"Bearer {TOKEN}"
    assert TOKEN not in result.stdout + result.stderr
    assert not [path for path in folder.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


def test_the_published_sheet_names_no_restricted_page_and_quotes_no_link(scanned):
    sheet = openpyxl.load_workbook(next((scanned[0] / "team").glob("*.xlsx")))["Web pages"]
    text = " ".join(str(cell) for row in sheet.values for cell in row)
    assert "/guide" in text
    assert not [phrase for phrase in ("secret", "Words from the plan", "The old guide") if phrase in text]


def test_the_canonical_page_changes_only_for_a_clearly_better_one(serve, tmp_path):
    def night(links_to_a, links_to_b):
        hubs = {f"/hub{n}": page(f"hub {n}", *["/a"] * (n < links_to_a), *["/b"] * (n < links_to_b)) for n in range(12)}
        site.routes |= hubs | {"/": page("home", *hubs)}
        assert scan(tmp_path, site.url, "--crawl").returncode == 0
        return short_rows(tmp_path, site)["/a"]["canonical_page"]

    site = serve({"/a": page("copy"), "/b": page("copy")})
    assert [night(2, 1), night(2, 3), night(2, 12)] == ["/a", "/a", "/b"]


def test_metadata_may_count_toward_the_fingerprint_and_a_site_that_is_down_gives_code_3(serve, tmp_path):
    description = '<meta name="description" content="Other">'
    heads = {"/a": "", "/b": "", "/description": description, "/canonical": canonical("/a")}
    site = serve({path: page("a", head=head) for path, head in heads.items()} | {"/title": page("a", title="Other")})
    down = serve({"/robots.txt": answer("", 503)})
    (tmp_path / "dedup.toml").write_text("[web]\nfingerprint_metadata = true\n")
    assert scan(tmp_path, down.url, *(site.url + path for path in site.routes)).returncode == 3
    prints = {path: row["fingerprint"] for path, row in short_rows(tmp_path, site).items() if path in site.routes}
    assert prints["/a"] == prints["/b"]
    assert len(set(prints.values())) == 4


def test_only_a_match_in_the_bands_gets_a_redirect_or_a_canonical_tag(tmp_path):
    def version(number):
        return page("rules", words=300, extra=f"<p>{prose(f'edit {number}', 120)}</p>", head=canonical(f"/v{number}"))

    with servers() as serve:
        site = serve({"/v1": version(1), "/v1-copy": version(1), "/v2": version(2)})
        assert scan(tmp_path, *(f"{site.url.rstrip('/')}/{it}" for it in ("v1", "v1-copy", "v2"))).returncode == 0
    rows = {row["url"].rpartition("/")[2]: row for row in table(tmp_path, "web")}
    assert len({row["group"] for row in rows.values()}) == 1 and rows["v1"]["group"]
    assert {name: row["canonical_page"].rpartition("/")[2] for name, row in rows.items()} == {
        "v1": "v1",
        "v1-copy": "v1",
        "v2": "",
    }
    assert [name for name, row in rows.items() if row["recommended_fix"]] == ["v1-copy"]
