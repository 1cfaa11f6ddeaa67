import msgspec

from dedup.model.web import Anchor, Fix, Remedy, WebRow
from dedup.site_audit.visibility import visible_rows

OPEN, SECRET = "https://w.example/open", "https://w.example/secret/plan"


def is_secret(url):
    return "/secret/" in url


def test_no_field_of_a_visible_row_gives_a_hidden_page_away():
    rows = [
        WebRow(SECRET, SECRET, group=1),
        WebRow("https://w.example/shortcut", SECRET, hops=[SECRET]),
        WebRow(
            OPEN,
            OPEN,
            group=1,
            canonical_tags=[SECRET],
            canonical_page=SECRET,
            fixes=[Fix(Remedy.REDIRECT, SECRET), Fix(Remedy.SET_HREFLANG)],
            update_on=[SECRET, "https://w.example/shortcut"],
            anchors=[Anchor("The secret plan", 1, ("https://w.example/",))],
            hreflang={"de": SECRET, "en": OPEN},
        ),
    ]
    assert visible_rows(rows, is_secret) == [
        WebRow(OPEN, OPEN, group=1, fixes=[Fix(Remedy.SET_HREFLANG)], hreflang={"en": OPEN})
    ]


def test_an_anchor_text_stays_only_if_a_visible_page_holds_it():
    anchors = [Anchor("Layoffs", 1, (SECRET,)), Anchor("Leave", 2, (SECRET, "https://w.example/"))]
    (row,) = visible_rows([WebRow(OPEN, OPEN, anchors=anchors)], is_secret)
    assert [anchor.text for anchor in row.anchors] == ["Leave"]
    assert b"secret" not in msgspec.json.encode(row)
