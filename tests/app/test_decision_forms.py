import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from dedup.app import decision_forms, selection
from dedup.index import decisions, open_index, scans
from dedup.model.decisions import Choice, Reviewed
from dedup.review.audit_trail import record_all
from dedup.review.edits import Edit, SeenRow
from dedup.review.ledger import Ledger
from tests.app.reviewing import FILES

GUIDE, TRAVEL, CHAPTER = "Old/guide.txt", "Backup/travel.txt", "Manuals/chapter.txt"


def queued(person, query=""):
    return sorted(person.open(f"/queue?{query}").texts("tbody a.name"))


def open_pairs(person):
    return int(person.open("/").texts(".figures b")[0])


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("q=GUIDE", ["guide.txt"]),
        ("q=old+more", ["travel & more.txt"]),
        ("folder=Manuals&show=all", ["chapter.txt"]),
        ("folder=Manual&show=all", []),
        ("band=contains&show=all", ["chapter.txt"]),
        ("band=contains", []),
        ("show=idle", ["chapter.txt"]),
        ("band=identical&folder=drive/Old", ["travel & more.txt"]),
        ("source=unknown", []),
        ("show=settled", []),
    ],
)
def test_the_queue_is_searched_and_filtered(office, query, names):
    assert queued(office.signed_in("first"), query) == names


def test_queue_and_members_come_a_page_at_a_time(office, monkeypatch):
    person = office.signed_in("first")
    everything = queued(person)
    last = len(everything)
    monkeypatch.setattr(selection, "PAGE_SIZE", 1)
    assert sorted(name for page in range(1, last + 1) for name in queued(person, f"page={page}")) == everything
    assert queued(person, "page=999") == queued(person, f"page={last}")
    assert person.open(office.pair("Old/travel & more.txt")).texts("tbody a.name") == ["travel & more.txt"]


def test_a_decision_is_recorded_with_its_note_and_leads_to_the_next_pair(office):
    person = office.signed_in("first")
    page = person.open(office.pair(GUIDE)).press("Archive", note="Superseded")
    assert page.path.startswith("/review/") and page.path != office.pair(GUIDE)
    [entry] = office.trail()
    assert (entry.choice, entry.reviewer, entry.note) == (Choice.ARCHIVE, "first", "Superseded")
    assert queued(person, "show=settled") == ["guide.txt"]


def test_undo_goes_back_step_by_step(office):
    person = office.signed_in("first")
    person.open(office.pair(GUIDE)).press("Keep both")
    page = person.open(office.pair(GUIDE)).press("Archive").press("Undo")
    assert (page.path, page.texts(".row-status .state")) == (office.pair(GUIDE), ["✓ Keep both"])
    assert page.press("Undo").texts(".row-status") == []


def test_undo_leaves_a_colleagues_later_decision_alone(office):
    page = office.signed_in("first").open(office.pair(GUIDE)).press("Archive")
    office.signed_in("second").open(office.pair(GUIDE)).press("Keep both")
    assert "Not undone" in page.press("Undo").text
    assert office.trail()[-1].choice is Choice.KEEP_BOTH


def test_a_new_keeper_turns_the_pair_round_at_once(office):
    page = office.signed_in("first").open(office.pair(GUIDE)).press("Keep this one instead")
    assert page.path == office.pair("Policies/guide.txt")
    assert "chosen by a reviewer" in page.text
    assert page.press("Undo").path == office.pair(GUIDE)


def test_a_row_with_nothing_to_do_can_still_be_decided(office):
    person = office.signed_in("first")
    page = person.open(office.pair(CHAPTER)).press("Archive")
    assert (queued(person, "show=idle"), queued(person, "show=settled")) == ([], ["chapter.txt"])
    assert "1 of 5 pairs settled" in person.open("/").text
    page.press("Undo")
    assert (queued(person, "show=idle"), queued(person, "show=settled")) == (["chapter.txt"], [])


@pytest.mark.parametrize("button", ["Archive the exact", "Keep them"])
def test_one_action_settles_a_groups_exact_copies_and_one_undoes_it(office, button):
    person = office.signed_in("first")
    before = open_pairs(person)
    page = person.open(office.pair(TRAVEL)).press(button)
    assert {Path(entry.copy.name).name for entry in office.trail()} == {"travel.txt", "travel & more.txt"}
    assert open_pairs(person) == before - 2
    page.press("Undo")
    assert open_pairs(person) == before


def test_one_action_settles_a_folder_pair_but_overrides_no_decision(office):
    page = office.signed_in("first").open("/folders")
    office.signed_in("second").open(office.pair(TRAVEL)).press("Mark as draft")
    page.press("Archive 2 files")
    archived = [entry.copy.name for entry in office.trail() if entry.choice is Choice.ARCHIVE]
    assert archived == [str(office.drive / "Backup/leave.txt")]


def test_only_a_second_person_approves_and_a_change_voids_it(office):
    first, second = office.signed_in("first"), office.signed_in("second")
    first.open(office.pair(GUIDE)).press("Archive")
    address, fields = second.open("/approvals").form("Approve all")
    own = first.open(office.pair(GUIDE)).form("Archive")[1]
    first.open(address, method="POST", data=fields | {"token": own["token"]})
    first.open(f"{office.pair(GUIDE)}/approve", method="POST", data=own)
    assert len(office.trail()) == 1
    second.open("/approvals").press("Approve all")
    second.open(office.pair(GUIDE)).press("Archive")  # agreeing takes nothing away
    assert (office.trail()[-1].reviewer, office.trail()[-1].approved) == ("first", True)
    first.open(office.pair(GUIDE)).press("Mark as draft")
    assert not office.trail()[-1].approved
    assert second.open("/approvals").texts("tbody a.name") == ["guide.txt"]


def test_approve_all_covers_only_what_the_page_was_based_on(office):
    first, second = office.signed_in("first"), office.signed_in("second")
    first.open(office.pair(GUIDE)).press("Archive")
    page = second.open("/approvals")
    first.open(office.pair(TRAVEL)).press("Archive")
    page = page.press("Approve all")
    assert [entry.copy.name for entry in office.trail() if entry.approved] == [str(office.drive / GUIDE)]
    page.press("Undo")
    assert (office.trail()[-1].choice, office.trail()[-1].approver) == (Choice.ARCHIVE, "")


def test_two_reviewers_at_once_get_a_conflict_and_lose_nothing(office):
    pages = [office.signed_in(name).open(office.pair(GUIDE)) for name in ("first", "second")]
    together = threading.Barrier(2)

    def press(page, label):
        together.wait()
        return page.press(label, note=f"why {label}")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(press, pages, ["Archive", "Keep both"]))
    assert [bool(entry.problem) for entry in office.trail()] == [False, True]
    page = pages[0].person.open(office.pair(GUIDE))
    assert all(words in page.text for words in ("Conflict", "why Archive", "why Keep both"))
    page.press("Not a duplicate")
    assert queued(page.person, "show=flagged") == []


def test_decisions_made_during_a_scan_are_kept_and_a_changed_text_is_not_decided_unseen(own_office):
    office, person = own_office, own_office.signed_in("first")
    stale = person.open(office.pair(GUIDE))
    (office.drive / GUIDE).write_text(FILES[GUIDE] + " One more sentence.")
    (office.drive / "Old/leave again.txt").write_text(FILES["Policies/leave.txt"])
    notes = []
    with ThreadPoolExecutor(1) as pool:
        scan = pool.submit(office.scan)
        while not notes or not scan.done():
            notes.append(f"note {len(notes)}")
            person.open(office.pair(TRAVEL)).press("Archive", note=notes[-1])
        scan.result()
    assert [entry.note for entry in office.trail()] == notes
    assert queued(person, "new=1") == ["leave again.txt"]
    refused = stale.press("Archive", note="my reason")
    assert (refused.status, len(office.trail())) == (409, len(notes))
    assert "my reason" in refused.text


def test_a_decision_reads_neither_the_whole_trail_nor_every_row(office, monkeypatch):
    person = office.signed_in("first")
    person.open(office.pair(TRAVEL)).press("Archive")
    looked_at, read, status, trail = set(), [], Ledger.status, decisions.trail
    monkeypatch.setattr(Ledger, "status", lambda self, a, b: looked_at.add(a.name) or status(self, a, b))
    monkeypatch.setattr(decisions, "trail", lambda index, after=0: read.append(after) or trail(index, after))
    person.open(office.pair(GUIDE)).press("Archive")
    assert str(office.drive / GUIDE) in looked_at and len(looked_at) == 2  # and the row that is shown next
    assert min(read) == 1


def test_a_write_that_fails_leaves_no_trace(office, monkeypatch):
    person, record = office.signed_in("first"), decision_forms.record
    page = person.open(office.pair(GUIDE))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(decision_forms, "record", lambda *arguments: record(*arguments) and 1 / 0)
        page.press("Archive")
    assert queued(person, "show=settled") == office.trail() == []


def test_a_purged_text_is_explained(office):
    with open_index(Path(office.settings.state)) as index:
        index.connection.executescript("DELETE FROM packed_texts; DELETE FROM texts")
    assert "A newer scan" in office.signed_in("first").open(office.pair(GUIDE)).text


def test_undo_restores_the_earlier_entry_with_its_author_and_approval(office):
    first, second = office.signed_in("first"), office.signed_in("second")
    first.open(office.pair(GUIDE)).press("Archive", note="outdated")
    second.open(office.pair(GUIDE)).press("Keep both").press("Undo")
    assert first.open("/approvals").texts("tbody a.name") == []
    office.signed_in("hr").open("/approvals").press("Approve all")
    second.open(office.pair(GUIDE)).press("Clear", note="").press("Undo")
    entry = office.trail()[-1]
    assert (entry.choice, entry.reviewer, entry.approver, entry.note) == (Choice.ARCHIVE, "first", "hr", "outdated")
    assert entry.origin == "review app (undo by second)"


def test_undo_restores_a_conflict_and_a_move_on_the_reversed_pair(office):
    first, second = office.signed_in("first"), office.signed_in("second")
    stale = second.open(office.pair(GUIDE))
    first.open(office.pair(GUIDE)).press("Archive")
    stale.press("Keep both")
    assert "Conflict" in first.open(office.pair(GUIDE)).press("Merge").press("Undo").text

    with open_index(Path(office.settings.state)) as index:  # as on the second row that such a pair once had
        named = {it.name: Reviewed.of(it) for it in scans.documents_of(index, scans.every(index)[0].scope)}
        manual, chapter = (named[str(office.drive / name)] for name in ("Manuals/manual.txt", CHAPTER))
        record_all(index, [Edit(SeenRow(manual, chapter, 0), Choice.ARCHIVE, "first")], "")
    marked = "The other document is marked “Archive”"
    page = second.open(office.pair(CHAPTER)).press("Keep both")
    assert marked not in first.open(office.pair(CHAPTER)).text
    assert marked in page.press("Undo").text
