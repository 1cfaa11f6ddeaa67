from pathlib import Path

import pytest
from msgspec.structs import replace

from dedup import pipeline
from dedup.errors import UsageError
from dedup.index import open_index, records
from dedup.model.decisions import WITHHELD
from dedup.model.progress import Progress
from dedup.settings import Reviewer, ReviewSettings
from dedup.settings.schema import FolderSettings, Origin
from tests.app.reviewing import MARKUP, Office, Person

GUIDE, SALARIES, STRAY = "Old/guide.txt", "Payroll/salaries copy.txt", "Old/stray copy.txt"


def routes(office, method, name=GUIDE):
    """Every address of the app but its stylesheets and its entrance."""
    values = {"handle": office.pair(name).rpartition("/")[2], "number": 0, "ending": "csv"}
    return [
        rule.build(values, append_unknown=False)[1]
        for rule in office.app.url_map.iter_rules()
        if method in rule.methods and rule.endpoint not in ("static", "enter")
    ]


def everything_shown_to(person):
    waiting, pages = ["/", "/queue?show=all"], {}
    while waiting:
        if (address := waiting.pop()) not in pages:
            pages[address] = page = person.open(address)
            assert page.status == 200
            waiting += [link for link in page.links() if "?" not in link]
    return "".join(page.response.text for page in pages.values())


def test_without_a_link_every_route_is_closed(office):
    stranger = Person(office.app.test_client(), office.address.url)
    assert {stranger.open(f"/enter?key={key}").status for key in ("", "wrong", "é")} == {403}
    for method in ("GET", "POST"):
        assert {stranger.open(address, method=method).status for address in routes(office, method)} == {403}


def test_the_link_is_traded_for_a_cookie_that_does_not_hold_it(office):
    response = office.app.test_client().get(f"/enter?key={office.secrets['first']}")
    assert (response.status_code, response.location) == (303, "/")
    assert office.secrets["first"] not in str(response.headers)
    assert "HttpOnly" in response.headers["Set-Cookie"] and "SameSite=Lax" in response.headers["Set-Cookie"]


def test_links_last_until_they_are_renewed(office):
    first, second = office.signed_in("first"), office.signed_in("second")
    assert office.issue() == office.secrets
    office.issue(renew=["First"])
    assert (first.open("/").status, second.open("/").status) == (403, 200)
    with pytest.raises(UsageError, match="no reviewer 'third'"):
        office.issue(renew=["third"])


def test_a_reviewer_taken_out_of_the_settings_loses_access_at_once(office):
    person, review = office.signed_in("first"), office.settings.review
    office.settings = replace(office.settings, review=replace(review, reviewers=review.reviewers[1:]))
    assert person.open("/").status == person.open(f"/enter?key={office.secrets['first']}").status == 403


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "[", "127.0.0.1.other.test:80"])
def test_another_host_name_is_refused(office, host):
    client = office.app.test_client()
    assert client.get(f"/enter?key={office.secrets['first']}", environ_overrides={"HTTP_HOST": host}).status_code == 400


def test_every_form_needs_the_reviewers_own_token_and_page(office):
    person = office.signed_in("first")
    fields = person.open(office.pair(GUIDE)).form("Archive")[1]
    foreign = office.signed_in("second").open(office.pair(GUIDE)).form("Archive")[1]
    attempts = [(fields | {"token": ""}, {}), (foreign, {}), (fields, {"Sec-Fetch-Site": "same-site"})]
    for address in routes(office, "POST"):
        for data, headers in attempts:
            assert person.open(address, method="POST", data=data, headers=headers).status == 403
    assert office.trail() == []


def test_texts_notes_and_searches_stay_text(office):
    person = office.signed_in("first")
    page = person.open(office.pair(GUIDE)).press("Save note", note=f"</textarea>{MARKUP}")
    assert MARKUP in "".join(page.texts("ins"))
    assert "<script>" not in everything_shown_to(person) + person.open(f'/queue?q=">{MARKUP}').response.text
    assert "default-src 'none'" in page.response.headers["Content-Security-Policy"]
    assert page.response.headers["Cache-Control"] == "no-store"


def test_no_file_is_served_by_its_path(office):
    person = office.signed_in("first")
    for address in ("/static/../site.py", "/static/..%2Fsite.py", f"/review/{office.drive / GUIDE}"):
        assert person.open(address).status == 404


def test_restricted_folders_leave_no_name_count_or_note(office):
    hr, outsider = office.signed_in("hr"), office.signed_in("first")
    hr.open(office.pair(SALARIES)).press("Archive")
    hr.open(office.pair(STRAY)).press("Merge").press("Mark the merge as done", file="bonus.txt")
    hr.open(office.pair(GUIDE)).press("Save note", note="As in salaries.txt")
    assert "salaries" in everything_shown_to(hr)
    shown = everything_shown_to(outsider).casefold()
    assert not any(word in shown for word in ("payroll", "salaries", "bonus", "stray"))
    assert "10 documents found" in outsider.open("/").text
    assert outsider.open("/").texts(".figures b")[:3] == ["4", "0", "0"]
    assert outsider.open("/queue?show=all&folder=Payroll").texts("tbody tr") == []

    outsider.open(office.pair(GUIDE)).press("Archive")
    assert office.trail()[-1].note == "As in salaries.txt"


def test_a_restricted_row_answers_as_one_that_does_not_exist(office):
    outsider, hr = office.signed_in("first"), office.signed_in("hr")
    hr.open(office.pair(SALARIES)).press("Merge")
    own = outsider.open("/folders").form("Archive")[1]
    handle = office.pair(SALARIES).rpartition("/")[2]
    fields = hr.open(office.pair(SALARIES)).form("Archive")[1] | own | {"row": handle, "file": "new.txt"}
    for method in ("GET", "POST"):
        for real, absent in zip(routes(office, method, SALARIES), routes(office, method, "none"), strict=True):
            if real != absent:
                one, other = (outsider.open(address, method=method, data=fields) for address in (real, absent))
                assert one.status in (404, 409) and (one.status, one.text) == (other.status, other.text)
    for address in ("/approvals", "/merges/archive"):
        assert outsider.open(address, method="POST", data=fields).status == 404
    assert len(office.trail()) == 1


def test_what_the_scan_restricted_stays_so_when_served_without_its_settings(office):
    bare = Office(replace(office.settings, folders=FolderSettings()))
    assert "salaries" not in everything_shown_to(bare.signed_in("first"))


@pytest.mark.parametrize("noticed_by", ["a request", "a scan", "a start"])
def test_a_removed_reviewers_link_and_cookie_stay_dead_when_the_name_is_added_back(office, noticed_by):
    person, before = office.signed_in("first"), office.settings
    office.settings = replace(before, review=replace(before.review, reviewers=before.review.reviewers[1:]))
    {"a request": lambda: person.open("/"), "a scan": office.scan, "a start": office.issue}[noticed_by]()
    office.settings = before
    renewed = office.issue()
    assert person.open("/").status == person.open(f"/enter?key={office.secrets['first']}").status == 403
    assert renewed["second"] == office.secrets["second"]


def test_starting_without_the_settings_file_or_scanning_with_another_ends_nobodys_link(office):
    Office(replace(office.settings, review=ReviewSettings(), origin=Origin()))
    pipeline.scan(replace(office.settings, review=ReviewSettings(), origin=Origin("another.toml")), Progress())
    assert office.issue() == office.secrets


def note_shown_to(office, name):
    return office.signed_in(name).open(office.pair(GUIDE)).html.css_first("textarea").text()


@pytest.mark.parametrize(
    ("author", "note", "is_shown"),
    [
        ("hr", "compare with Salaries copy", False),
        ("hr", "compare with SALARIES_COPY.TXT", False),
        ("hr", "ask Payroll", False),
        ("hr", "compare with the travel guide", True),
        ("first", "compare with Salaries copy", False),
        ("first", "it is in ..\\Payroll", False),
        ("first", "Payroll staff use this", True),
    ],
)
def test_a_note_that_names_something_restricted_is_withheld_but_never_from_its_author(office, author, note, is_shown):
    office.signed_in(author).open(office.pair(GUIDE)).press("Save note", note=note)
    assert note_shown_to(office, author) == note_shown_to(office, "hr") == note
    assert note_shown_to(office, "second") == (note if is_shown else WITHHELD)


def test_adding_to_a_withheld_note_keeps_it(office):
    office.signed_in("hr").open(office.pair(GUIDE)).press("Save note", note="see salaries.txt")
    for typed in (f"{WITHHELD} too old", f"{WITHHELD}\nfar too old"):
        office.signed_in("first").open(office.pair(GUIDE)).press("Save note", note=typed)
    assert note_shown_to(office, "hr") == "see salaries.txt\nfar too old"
    assert note_shown_to(office, "second") == f"{WITHHELD}\nfar too old"
    office.signed_in("first").open(office.pair(GUIDE)).press("Save note", note="")
    assert note_shown_to(office, "hr") == "see salaries.txt"


def test_a_link_of_the_first_format_ends_when_its_reviewer_is_taken_out_and_added_back(office):
    with open_index(Path(office.settings.state)) as index:
        records.put(index, "reviewers", "ben", "his old secret")
    office.scan()
    review = office.settings.review
    office.settings = replace(office.settings, review=replace(review, reviewers=(*review.reviewers, Reviewer("Ben"))))
    assert office.issue()["Ben"] != "his old secret"
