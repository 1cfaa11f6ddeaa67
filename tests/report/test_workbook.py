import os
import re
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from dedup.errors import DedupError
from dedup.model.documents import Fault, Status
from dedup.model.findings import Change, ChangeKind, FolderPair, Passage, PassageLocation
from dedup.model.relations import Relation
from dedup.model.web import WebRow
from dedup.report import cells
from dedup.report.view import View
from dedup.report.workbook import write_workbook
from dedup.sources.areas import Area
from dedup.visibility import Audience, Visible
from tests.report.builders import NUMBERS, document, findings, on_share, scan, sheet_rows, summary_lines

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX names, modes or limits")


@pytest.fixture
def write(tmp_path):
    def write(found, published=False, quotable=(), **view):
        if published:
            found, view = Visible(found, Audience(Area(), quotable)).findings, {"published": True}
        write_workbook(tmp_path / "report.xlsx", found, View(**view))
        return tmp_path / "report.xlsx"

    return write


def summary_text(path):
    return " ".join(str(cell) for line in summary_lines(path) for cell in line)


def test_an_empty_scan_gives_every_sheet_with_frozen_headings_and_filters(write):
    book = openpyxl.load_workbook(write(findings()))
    assert book.sheetnames == ["Summary", "Similar to", "Review", "Changes", "Folders", "Passages", "Not compared"]
    for sheet in book.worksheets[1:]:
        assert (sheet.max_row, sheet.freeze_panes[1:]) == (1, "2")
        assert sheet.auto_filter.ref == sheet.dimensions


def test_every_document_is_on_one_of_two_sheets_and_media_are_counted(write):
    photos = [document(id, format="image", status=Status.UNSUPPORTED) for id in (5, 6)]
    locked = document(4, status=Status.ENCRYPTED)
    path = write(findings([document(2), document(3)], others=[document(1), locked, *photos]))
    assert [row["Name"] for row in sheet_rows(path, "Similar to")] == ["doc2.docx", "doc3.docx", "doc1.docx"]
    listed, counted = sheet_rows(path, "Not compared")
    assert (listed["Document"], listed["Status"]) == (locked.name, "encrypted")
    assert "password" in listed["Remedy"]
    assert (counted["Format"], counted["Files"]) == ("image", 2)
    figures = {line[0]: line[1] for line in summary_lines(path) if len(line) > 1}
    assert (figures["Documents found"], figures["Compared"], figures["duplicate"]) == (6, 3, 1)


def test_a_readers_message_is_split_into_reason_and_remedy_and_not_published_for_a_damaged_file(write):
    found = findings(others=[document(1, status=Status.CORRUPT, detail="Bad tag <salary>. Export it again.")])
    [row] = sheet_rows(write(found), "Not compared")
    assert (row["Reason"], row["Remedy"]) == ("Bad tag <salary>.", "Export it again.")
    assert sheet_rows(write(found, published=True), "Not compared")[0]["Reason"] == "It is damaged."


def test_only_equal_bytes_count_as_redundant(write):
    group = [document(1, text="a"), document(2, text="a"), document(3, text="a", saved="again")]
    figures = {line[0]: line[1] for line in summary_lines(write(findings(group))) if len(line) > 1}
    assert (figures["Redundant bytes"], figures["Size of all copies"]) == (1000, 2000)


def test_a_review_row_sets_the_copy_against_its_keeper(write):
    keeper, copy = document(1), document(2, "Old/doc.docx")
    path = write(findings([keeper, copy]))
    [row] = sheet_rows(path, "Review")
    assert (row["Document"], row["Keeper"], row["Why this keeper"]) == (copy.name, keeper.name, "newer")
    assert row["Name"] == f"doc.docx\nin share{os.sep}Old"
    assert row["Date"] == datetime(2025, 3, 4, 12)
    assert "4712 → 4711" in row["Differences"]
    [drop_down] = openpyxl.load_workbook(path)["Review"].data_validations.dataValidation
    assert drop_down.formula1 == '"Keep both,Not a duplicate,Archive,Merge,Mark as draft,Keep this one instead"'


def test_rows_are_as_tall_as_their_text_and_can_still_grow(write):
    with ZipFile(write(findings([document(id) for id in range(1, 5)]))) as package:
        rows = re.findall("<row [^>]*>", package.read("xl/worksheets/sheet2.xml").decode())
    assert rows[1:3] == ['<row r="2" ht="47">', '<row r="3">']


def test_a_score_just_under_one_is_not_shown_as_100_percent(write):
    cell = openpyxl.load_workbook(write(findings([document(1), document(2)], score=0.999996)))["Similar to"]["D2"]
    assert (cell.value, cell.number_format) == (0.9999, "0.00%")


def test_matches_past_twenty_are_counted(write):
    keeper = sheet_rows(write(findings([document(id) for id in range(1, 27)])), "Similar to")[0]
    *listed, rest = keeper["Similar to"].splitlines()
    assert (keeper["Matches"], len(listed)) == (25, 20)
    assert rest.startswith("… and 5 more")


def test_crowds_faults_and_unread_files_are_announced(write):
    found = findings([document(1), document(2)], scan=scan(faults=[Fault("/mnt/hr", "Not mounted")], unread=7))
    found.pairs[0].crowd = True
    path = write(found)
    fault, unread = (line[0] for line in summary_lines(path)[1:3])
    assert "/mnt/hr: Not mounted" in fault
    assert "next scan: 7" in unread
    assert "listed against one of them only" in summary_text(path)


@posix_only
def test_odd_names_stay_text(write):
    names = ["=1+1.docx", "{=A1}", "caf\udce9.txt", "bell\x07 \ufffe.txt", "<r>x<r>", "a#b 100%41.txt"]
    path = write(findings([document(id, name) for id, name in enumerate(names, 1)]))
    book = openpyxl.load_workbook(path)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n", "d", "inlineStr"}
    assert {"=1+1.docx", "caf\\xe9.txt", "<r>x<r>"} <= {row["Name"] for row in sheet_rows(path, "Similar to")}
    targets = {cell.hyperlink.target.rpartition("/")[2] for cell in book["Similar to"]["A"][1:]}
    assert {"a%23b%20100%2541.txt", "caf%E9.txt"} <= targets


@pytest.mark.parametrize(
    ("base", "target"),
    [
        ("\\\\server\\share", "file:///\\\\server\\share\\Größe\\a%20b.docx"),
        ("https://docs.example/Shared Files/", "https://docs.example/Shared%20Files/Gr%C3%B6%C3%9Fe/a%20b.docx"),
    ],
)
def test_links_lead_to_where_readers_find_the_file(write, base, target):
    links = {on_share(".."): "X:\\", on_share(""): base, on_share("Grö"): "Y:\\"}
    path = write(findings(others=[document(1, "Größe/a b.docx")]), links=links)
    assert openpyxl.load_workbook(path)["Similar to"]["A2"].hyperlink.target == target


def test_a_member_links_to_its_archive():
    member = replace(document(1), name=on_share("old.zip") + "!/a/b.docx", member="a/b.docx")
    assert View().link(member, "open").target.endswith("old.zip")


def test_rows_past_the_limit_continue_on_another_sheet(write, monkeypatch):
    monkeypatch.setattr(cells, "MAX_ROWS", 4)
    path = write(findings([document(id) for id in range(1, 9)]))
    assert [len(sheet_rows(path, name)) for name in ("Review", "Review (2)", "Review (3)")] == [3, 3, 1]


def test_names_past_the_limits_for_links_keep_their_text(write, monkeypatch):
    monkeypatch.setattr(cells, "MAX_LINKS", 2)
    path = write(findings(others=[document(1, "A" * 3000), document(2), document(3), document(4)]))
    column = openpyxl.load_workbook(path)["Similar to"]["A"][1:]
    assert [(bool(cell.value), bool(cell.hyperlink)) for cell in column] == [(1, 0), (1, 1), (1, 1), (1, 0)]
    assert "without a link on “Similar to”: 2" in summary_text(path)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("a\n😀é\udce9", min_size=1, max_size=5), st.sampled_from([1, 100, 254, 7000, 16384, 32767, 32768]))
def test_any_text_is_fitted_to_a_cell_and_a_cut_says_so(piece, times):
    text = piece * times
    fitted = cells.fit_to_cell(text)
    assert len(fitted.encode("utf-16-le")) <= 2 * 32_767
    assert fitted.count("\n") <= 253
    assert fitted.endswith(cells.CUT) or fitted.split() == cells.printable(text).split()


def test_impossible_dates_are_left_empty(write):
    [row] = sheet_rows(write(findings([document(1, dated=-1e11), document(2, dated=1e15)])), "Review")
    assert (row["Date"], row["Keeper date"]) == (None, None)


def overview_findings():
    a, b = document(1, "Open/a.docx"), document(2, "HR/b.docx")
    return findings(
        [a, b],
        changes=[
            Change(ChangeKind.DRIFT, a.name, b.name, Relation.DUPLICATE, 0.97, "edited", NUMBERS),
            Change(ChangeKind.RESOLVED, a.name, on_share("gone.docx"), None, None, "removed"),
        ],
        folders=[FolderPair(on_share("Open"), on_share("HR"), 4, 3, 2, 2, 1, 1000)],
        passages=[
            Passage(
                "Wear gloves near 4711.", 40, [PassageLocation(0, 0, is_source=True), PassageLocation(1, 9)], 40, False
            )
        ],
    )


def test_changes_folders_and_every_place_of_a_passage_are_listed(write):
    path = write(overview_findings())
    drift, resolved = sheet_rows(path, "Changes")
    assert "4711 → 4712" in drift["Differences"]
    assert (resolved["Change"], resolved["Other name"]) == ("resolved", "gone.docx")
    assert sheet_rows(path, "Folders")[0]["Redundant size"] == 1000
    places = [(row["Passage"], row["Words saved"], row["Near word"]) for row in sheet_rows(path, "Passages")]
    assert places == [(1, 40, 1), (1, None, 10)]


@pytest.mark.parametrize(("quotable", "quoted"), [((), False), (("Open",), False), (("Open", "HR"), True)])
def test_a_published_copy_quotes_only_when_every_document_allows_it(write, quotable, quoted):
    path = write(overview_findings(), published=True, quotable=tuple(map(on_share, quotable)))
    for sheet, column in (("Review", "Differences"), ("Changes", "Differences"), ("Passages", "Text")):
        assert ("4711" in sheet_rows(path, sheet)[0][column]) is quoted


def test_web_pages_get_a_sheet_of_their_own(write):
    path = write(findings(web=[WebRow("https://intranet.example/a")]))
    assert [row["URL"] for row in sheet_rows(path, "Web pages")] == ["https://intranet.example/a"]


@posix_only
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("room", [2_000, 6_000, 40_000])
def test_running_out_of_space_leaves_the_last_workbook(write, tmp_path, room):
    import resource

    path = write(findings())
    before = path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(DedupError, match="free space"):
            write(findings([document(id) for id in range(1, 2 + room // 400)]))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
