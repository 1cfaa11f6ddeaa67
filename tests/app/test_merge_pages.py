import io
import zipfile

import pytest

from dedup.commands.apply import apply_decisions
from dedup.commands.undo import undo_apply
from dedup.model.decisions import ActionProgress, Choice
from dedup.model.progress import Progress as Quiet
from tests.app.reviewing import FILES

GUIDE = "Old/guide.txt"


def test_a_merge_goes_from_pending_to_done_and_the_merged_file_stays_the_keeper(own_office):
    office, person = own_office, own_office.signed_in("first")
    page = person.open(office.pair(GUIDE)).press("Merge")
    assert "Merge: pending" in page.text

    page = page.press("Merge draft")
    assert "Merge: drafted" in page.text
    draft = person.open(page.html.css_first("meta[http-equiv]").attributes["content"].partition("url=")[2]).response
    assert "guide (merge draft).docx" in draft.headers["Content-Disposition"]
    assert b"<w:ins " in zipfile.ZipFile(io.BytesIO(draft.data)).read("word/document.xml")

    merged = office.drive / "Old/guide merged.txt"  # in a place that would never win by itself
    merged.write_text(FILES[GUIDE] + " Agreed by both.")
    assert "No scan has seen this file yet" in page.press("Mark the merge as done", file=f'"{merged}"').text
    assert (office.trail()[-1].progress, office.trail()[-1].result) == (ActionProgress.DONE, str(merged))

    office.scan()
    assert "as it was merged into the keeper" in person.open(office.pair("Policies/guide.txt")).text
    person.open("/merges").press("Archive the ticked")
    archived = {entry.copy.name: entry.keeper.name for entry in office.trail() if entry.choice is Choice.ARCHIVE}
    assert archived == {str(office.drive / name): str(merged) for name in (GUIDE, "Policies/guide.txt")}
    assert "guide merged.txt" in person.open(office.pair(GUIDE)).texts(".heads .name")[0]


def test_naming_the_copy_makes_it_the_keeper_without_a_scan(office):
    page = office.signed_in("first").open(office.pair(GUIDE)).press("Merge")
    page.press("Mark the merge as done", file=str(office.drive / GUIDE)).press("Archive the ticked")
    entry = office.trail()[-1]
    assert (entry.choice, entry.keeper.name) == (Choice.ARCHIVE, str(office.drive / GUIDE))
    assert page.person.open(office.pair("Policies/guide.txt")).texts(".row-status .state") == ["✓ Archive"]


@pytest.mark.parametrize(
    "name",
    ["../Payroll/salaries.txt", "../Payroll/none.txt", "../Nowhere/none.txt", "../../state/index.sqlite", "a\0.b"],
)
def test_a_name_outside_the_folders_shown_gets_one_answer_whether_or_not_it_exists(office, name):
    page = office.signed_in("first").open(office.pair(GUIDE)).press("Merge")
    [warning] = page.press("Mark the merge as done", file=name).texts(".warning")
    assert warning == "Give the merged file's name with its ending, alone or after a folder shown in this app."
    assert office.trail()[-1].progress is ActionProgress.PENDING


def test_a_draft_is_handed_only_to_whoever_asked_for_it(office):
    office.signed_in("first").open(office.pair(GUIDE)).press("Merge draft")
    assert office.signed_in("second").open(f"{office.pair(GUIDE)}/draft").status == 404


def test_the_merged_file_stays_the_keeper_through_an_undone_archiving_and_a_rename(own_office, tmp_path):
    office, person = own_office, own_office.signed_in("first")
    merged = office.drive / "Old/guide merged.txt"
    merged.write_text(FILES[GUIDE] + " Agreed by both.")
    person.open(office.pair(GUIDE)).press("Merge").press("Mark the merge as done", file=str(merged))
    office.scan()
    person.open("/merges").press("Archive the ticked")
    office.signed_in("second").open("/approvals").press("Approve all")
    assert len(apply_decisions(office.settings, str(tmp_path / "archive"), True, Quiet()).plan.moves) == 2
    undo_apply(office.settings, None, None, False, Quiet())
    for name in ("guide merged.txt", "renamed.txt", "renamed again.txt"):
        merged = merged.rename(merged.with_name(name))
        office.scan()
        assert person.open(office.pair(GUIDE)).texts(".heads .name")[0] == name
