import shutil
import subprocess
from datetime import datetime
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from dedup.errors import DedupError
from dedup.index import open_index
from dedup.model.decisions import Choice
from dedup.report import cells
from dedup.review import workbook_import
from dedup.review.audit_trail import read_ledger
from dedup.review.workbook_import import import_workbook
from tests.report.builders import document, findings, sheet_rows, summary_lines
from tests.review.office import COPY, KEEPER, THIRD, Office, column, edit, fill


@pytest.fixture
def office(tmp_path):
    with open_index(tmp_path / "state", create=True) as index:
        office = Office(index, tmp_path, publish=str(tmp_path / "team"))
        office.published = office.scan().published
        yield office


def saved_on(path, day):
    """Sets the date that the workbook itself gives for its last save."""
    with ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    head, _, tail = parts["docProps/core.xml"].partition(b"</dcterms:modified>")
    date = datetime(2100, 1, day).isoformat().encode()
    parts["docProps/core.xml"] = head.rpartition(b">")[0] + b">" + date + b"Z</dcterms:modified>" + tail
    with ZipFile(path, "w") as package:
        for name, data in parts.items():
            package.writestr(name, data)


def test_decisions_come_back_once_and_settled_rows_move_down(office):
    fill(office.report, decision="  ARCHIVE ", reviewer="Ana", approved_by=1042, note="1/2 is outdated")
    office.scan()
    office.scan()
    [entry] = office.trail
    assert (entry.choice, entry.reviewer, entry.approver) == (Choice.ARCHIVE, "Ana", "1042")
    _, last = sheet_rows(office.report, "Review")
    assert (last["Document"], last["Decision"], last["Note"]) == (COPY.name, "Archive", "1/2 is outdated")
    assert last["Status"] == "settled, approved"


def test_a_newly_chosen_keeper_heads_the_next_report(office):
    fill(office.report, decision="Keep this one instead")
    office.scan()
    assert (office.row(KEEPER)["Keeper"], office.row(KEEPER)["Decision"]) == (COPY.name, None)
    assert office.row(KEEPER)["Why this keeper"] == "chosen by a reviewer"


def test_an_unchanged_workbook_is_not_read(office, monkeypatch):
    fill(office.published, decision="Archive")
    office.take_in()
    monkeypatch.setattr(workbook_import, "read_workbook", lambda data: pytest.fail("read again"))
    assert office.take_in() == []


def sort_backwards(sheet, columns=None):
    for first, second in list(zip(sheet[2], sheet[3], strict=True))[:columns]:
        first.value, second.value = second.value, first.value


def move_decision_first(sheet):
    sheet.insert_cols(1)
    at = column(sheet, "Decision")
    sheet.move_range(f"{sheet.cell(1, at).coordinate}:{sheet.cell(3, at).coordinate}", cols=1 - at)


def add_title(sheet):
    sheet.insert_rows(1, 3)
    sheet["B2"] = "Spring clean"


def shout_headings(sheet):
    for cell in sheet[1]:
        cell.value = f" {cell.value.upper()} "


REARRANGEMENTS = {
    "sorted": sort_backwards,
    "filtered": lambda sheet: setattr(sheet.row_dimensions[2], "hidden", True),
    "column moved": move_decision_first,
    "column deleted": lambda sheet: sheet.delete_cols(column(sheet, "Note")),
    "row deleted": lambda sheet: sheet.delete_rows(3),
    "row pasted twice": lambda sheet: sheet.append([cell.value for cell in sheet[2]]),
    "title rows": add_title,
    "capitals": shout_headings,
    "renamed": lambda sheet: setattr(sheet, "title", "Ana's rows"),
}


@pytest.mark.parametrize("change", REARRANGEMENTS.values(), ids=REARRANGEMENTS)
def test_a_rearranged_sheet_gives_the_same_decision(office, change):
    fill(office.report, decision="keep both")
    edit(office.report, change)
    assert office.take_in() == []
    assert [(entry.copy.id, entry.choice) for entry in office.trail] == [(COPY.id, Choice.KEEP_BOTH)]


def test_a_continued_sheet_is_read(office, monkeypatch):
    monkeypatch.setattr(cells, "MAX_ROWS", 2)
    office.scan()
    edit(office.report, lambda sheet: sheet.cell(2, column(sheet, "Decision"), "Merge"), "Review (2)")
    office.take_in()
    assert office.status(THIRD).decision.choice is Choice.MERGE


def add_column(sheet):
    sheet.insert_cols(3)
    sheet["C1"], sheet["C2"] = "Owner", "Finance"


def test_an_added_column_is_no_obstacle_and_is_kept_in_a_copy(office):
    fill(office.report, decision="Archive")
    edit(office.report, add_column)
    office.scan()
    assert office.row()["Decision"] == "Archive"
    [kept] = office.report.parent.glob("set-aside-*.xlsx")
    assert sheet_rows(kept, "Review")[0]["Owner"] == "Finance"


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:3000]),
    "emptied": lambda path: path.write_bytes(b""),
    "key deleted": lambda path: edit(path, lambda sheet: sheet.delete_cols(column(sheet, "Row key"))),
    "visible part sorted": lambda path: edit(path, lambda sheet: sort_backwards(sheet, column(sheet, "Note"))),
    "all but the key sorted": lambda path: edit(path, lambda sheet: sort_backwards(sheet, -1)),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_workbook_whose_edits_cannot_be_read_is_set_aside(office, damage):
    fill(office.report, decision="Archive")
    damage(office.report)
    before = office.report.read_bytes()
    office.scan()
    [kept] = office.report.parent.glob("set-aside-*.xlsx")
    assert kept.read_bytes() == before
    assert kept.name in summary_lines(office.report)[1][0]
    assert office.trail == []


def test_a_damaged_published_workbook_is_left_alone_and_reported_until_it_is_mended(office):
    sound = office.published.read_bytes()
    office.published.write_bytes(b"not a workbook")
    assert office.published.name in office.take_in()[0]
    assert office.published.name in office.take_in()[0]
    assert office.published.read_bytes() == b"not a workbook"
    office.published.write_bytes(sound)
    assert office.take_in() == []


def test_one_published_workbook_can_be_edited_night_after_night(office):
    fill(office.published, decision="Archive", reviewer="Ana")
    office.scan()
    fill(office.published, approved_by="Ben")
    office.scan()
    assert office.status().decision.approved
    fill(office.published, decision="Mark as draft")
    office.scan()
    assert (office.row()["Decision"], office.row()["Approved by"]) == ("Mark as draft", None)
    fill(office.published, decision=None)
    office.scan()
    assert (office.row()["Decision"], office.row()["Status"]) == (None, None)


def test_changing_an_issued_decision_voids_the_approval_beside_it(office):
    fill(office.report, decision="Mark as draft", reviewer="Ana", approved_by="Ben")
    office.scan()
    fill(office.report, decision="Archive")
    office.scan()
    assert [office.row()[heading] for heading in ("Decision", "Reviewer", "Approved by")] == ["Archive", "Ana", None]


def test_an_older_copy_never_overrides_a_newer_decision(office):
    untouched = office.mailed("untouched.xlsx", office.published)
    fill(office.published, decision="Archive", reviewer="Ana")
    first = office.mailed("first.xlsx", office.published)
    office.scan()
    fill(office.published, decision="Keep both")
    office.scan()
    for older in (untouched, first):
        assert import_workbook(office.index, older).taken == 0
        shutil.copyfile(older, office.published)
        office.scan()
        assert (office.row()["Decision"], office.row()["Status"]) == ("Keep both", "settled")


def test_two_mailed_copies_that_disagree_give_a_conflict_which_a_note_answers(office):
    path = office.mailed("copy.xlsx")
    fill(path, decision="Archive", reviewer="Ana")
    fill(path, THIRD, decision="Merge", reviewer="Ana")
    assert import_workbook(office.index, path).taken == 2
    fill(office.mailed("copy.xlsx"), decision="Keep both", reviewer="Ben")
    [problem] = import_workbook(office.index, path).problems
    assert problem.startswith("Review row 2: Conflict: Ben")
    assert import_workbook(office.index, path).problems == []
    office.scan()
    assert (office.row()["Decision"], office.row(THIRD)["Decision"]) == ("Archive", "Merge")
    assert "Ben chose “Keep both”" in office.row()["Status"]
    fill(office.report, note="agreed with Ben")
    office.scan()
    assert office.row()["Status"] == "settled"


@pytest.mark.parametrize(("day", "choice"), [(3, Choice.KEEP_BOTH), (1, Choice.ARCHIVE)])
def test_a_reviewer_can_correct_their_own_decision_only_in_a_later_copy(office, day, choice):
    for name, decision, saved in (("one.xlsx", "Archive", 2), ("two.xlsx", "Keep both", day)):
        path = office.mailed(name)
        fill(path, decision=decision, reviewer="Ana")
        saved_on(path, saved)
        import_workbook(office.index, path)
    assert office.status().decision.choice is choice


def test_twin_rows_of_one_workbook_may_be_decided_differently(office):
    twin = document(3, text="text 2")
    office.scan(findings([KEEPER, COPY, twin]))
    fill(office.report, decision="Keep both")
    fill(office.report, twin, decision="Archive")
    assert office.take_in() == []
    assert office.status(twin).decision.choice is Choice.ARCHIVE


def test_an_unknown_value_is_shown_until_it_is_corrected(office):
    fill(office.published, decision="Delete", note="ask Finance")
    assert "unknown values" in office.take_in()[0]
    office.scan()
    assert all(word in office.row()["Status"] for word in ("Delete", "ask Finance"))
    fill(office.published, decision="Archive")
    office.scan()
    assert (office.row()["Status"], office.row()["Note"]) == ("settled", "ask Finance")


def test_a_decision_on_an_outdated_text_is_flagged(office):
    fill(office.report, decision="Archive", note="old")
    office.scan(findings([KEEPER, document(2, text="edited"), THIRD]))
    assert (office.row()["Decision"], office.row()["Note"]) == (None, "old")
    assert office.row()["Status"].startswith("Reopened")


def test_decisions_and_problems_without_a_row_stay_in_sight(office):
    fill(office.report, decision="Keep both")
    fill(office.report, THIRD, decision="Bin it")
    office.scan(findings(others=[KEEPER]))
    problem, decision = sheet_rows(office.report, "Other decisions")
    assert "Bin it" in problem["Problem"]
    assert decision["Decision"] == "Keep both"
    office.scan(findings([KEEPER, COPY]))
    assert office.row()["Decision"] == "Keep both"


def test_after_losing_the_index_verdicts_are_recovered_and_moves_are_only_shown(office, tmp_path):
    fill(office.report, decision="Keep both", note="two markets")
    fill(office.report, THIRD, decision="Archive", reviewer="Ana", approved_by="Ben")
    office.scan()
    with open_index(tmp_path / "new state", create=True) as office.index:
        office.scan(findings([replace(KEEPER, id=3), replace(COPY, id=1), replace(THIRD, id=2)]))
        assert read_ledger(office.index).actions() == []
        assert len(office.trail) == 2
    assert (office.row()["Decision"], office.row()["Note"]) == ("Keep both", "two markets")
    assert office.row(THIRD)["Decision"] is None
    assert "“Archive” was chosen in a workbook of another index" in office.row(THIRD)["Status"]


def test_importing_something_else_says_what_is_wrong(office):
    path = office.folder / "notes.xlsx"
    with pytest.raises(DedupError, match="Check the path"):
        import_workbook(office.index, path)
    path.write_text("Decision,Archive")
    with pytest.raises(DedupError, match="not a workbook"):
        import_workbook(office.index, path)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_saving_from_libreoffice_changes_nothing_but_the_edits(office, tmp_path, ending):
    odd = document(3, "Größe/日本  語 _x0041_\x07.docx")
    office.scan(findings([KEEPER, COPY, odd]))
    edit(office.report, lambda sheet: sheet.cell(3, column(sheet, "Note"), "two\r\nlines  & a “quote” 007"))
    office.scan()
    edit(office.report, lambda sheet: sheet.cell(2, column(sheet, "Decision"), "Archive"))
    edit(office.report, lambda sheet: sheet.cell(3, column(sheet, "Decision"), "Merge"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", tmp_path, office.report]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    note = office.status(odd).note
    result = import_workbook(office.index, tmp_path / f"report.{ending}")
    assert (result.taken, result.problems, result.unread) == (2, [], [])
    assert office.status().decision.choice is Choice.ARCHIVE
    assert office.status(odd).note == note != ""


def test_a_withdrawal_saved_by_a_slower_clock_is_a_conflict_that_holds_the_move(office):
    fill(office.published, decision="Archive", reviewer="Ana", approved_by="Ben")
    saved_on(office.published, 2)
    office.scan()
    fill(office.published, decision=None, reviewer=None, approved_by=None)
    office.scan()
    assert "Conflict: another save of the workbook has no decision" in office.row()["Status"]
    assert read_ledger(office.index).actions() == []


def test_an_approval_added_by_a_slower_clock_is_taken_in(office):
    fill(office.published, decision="Archive", reviewer="Ana")
    saved_on(office.published, 2)
    office.scan()
    fill(office.published, approved_by="Ben")
    office.scan()
    assert office.row()["Status"] == "settled, approved"


@pytest.mark.parametrize("day", [1, 3])
@pytest.mark.parametrize(("name", "reviewer"), [("one.xlsx", None), ("one.xlsx", "Ana"), ("two.xlsx", "Ana")])
def test_a_withdrawal_by_mail_holds_the_move_whatever_the_clocks(office, name, reviewer, day):
    first = office.mailed("one.xlsx")
    fill(first, decision="Archive", reviewer="Ana", approved_by="Ben")
    saved_on(first, 2)
    import_workbook(office.index, first)
    second = office.mailed(name, first)
    fill(second, decision=None, reviewer=reviewer, approved_by=None)
    saved_on(second, day)
    import_workbook(office.index, second)
    assert read_ledger(office.index).actions() == []


def test_going_back_to_ones_first_decision_in_a_third_copy_is_not_taken_for_a_repeat(office):
    for day, decision in enumerate(("Keep both", "Archive", "Keep both"), 1):
        path = office.mailed(f"{day}.xlsx")
        fill(path, decision=decision, reviewer="Ana")
        saved_on(path, day)
        import_workbook(office.index, path)
    assert office.status().flag.startswith("Conflict")


def test_what_was_typed_on_other_sheets_is_kept_in_a_copy(office):
    edit(office.report, lambda sheet: sheet.cell(2, 12, "ask Finance"), "Similar to")
    saved = office.report.read_bytes()
    office.scan()
    office.scan()
    assert [path.read_bytes() for path in office.report.parent.glob("saved-reports/*.xlsx")] == [saved]


@pytest.mark.parametrize("cleared", [("approved_by",), ("decision", "reviewer", "approved_by")])
@pytest.mark.parametrize("way", ["mailed", "renamed", "saved over the new report"])
def test_a_withdrawal_in_another_copy_of_the_workbook_holds_the_move(office, way, cleared):
    original = office.report if way == "saved over the new report" else office.published
    fill(original, decision="Archive", reviewer="Ana", approved_by="Ben")
    copy = office.mailed("copy.xlsx", original)
    office.scan()
    fill(copy, **dict.fromkeys(cleared))
    if way == "mailed":
        import_workbook(office.index, copy)
    else:
        copy.replace(original.with_stem(f"{original.stem} (checked)") if way == "renamed" else original)
    office.scan()
    assert office.row()["Status"].startswith("Conflict") and read_ledger(office.index).actions() == []


def test_colleagues_copies_that_lack_a_move_do_not_dispute_it(office):
    fill(office.published, decision="Archive", reviewer="Ana", approved_by="Ben")
    edit(office.report, sort_backwards)
    colleagues = office.mailed("copy.xlsx")
    fill(colleagues, THIRD, decision="Keep both", reviewer="Cy")
    office.scan()
    assert import_workbook(office.index, colleagues).problems == []
    assert office.status().settled
