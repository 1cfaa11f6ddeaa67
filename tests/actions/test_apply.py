import csv
import hashlib
import os
import shutil
import sys
import zipfile

import pytest

from dedup.index import scan_lock
from dedup.model.decisions import Choice
from tests.actions.archivist import TEXT, snapshot
from tests.extract.mails import Letter, eml
from tests.prose import policy_version

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links, modes and raw names")


def rows(archivist, name="manifest.csv"):
    (path,) = archivist.archive.glob(f"dedup-runs/*/{name}")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def zipped(drive):
    with zipfile.ZipFile(drive.root / "pack.zip", "w") as pack:
        pack.writestr("inner.txt", TEXT)
    return f"{drive.root / 'pack.zip'}!/inner.txt"


def test_without_yes_the_plan_is_shown_and_nothing_changes(archivist, drive):
    archivist.one_copy()
    before = snapshot(drive.root)
    assert archivist.run("apply", "--archive", archivist.archive, "--shortcuts") == 0
    assert "To archive: 1" in archivist.said and "approved by Ben" in archivist.said
    assert snapshot(drive.root) == before and not archivist.archive.exists()


def test_a_mail_is_archived_whole_and_its_attachment_never_alone(archivist, drive):
    mail = eml(Letter(html=TEXT[::-1], files=(("terms.txt", TEXT.encode()),)))
    keeper, copy, terms = (drive.root / name for name in ("a.eml", "b.eml", "terms.txt"))
    for path, data in ((keeper, mail), (copy, mail), (terms, TEXT.encode())):
        path.write_bytes(data)
    drive.scan()
    archivist.decide(copy, keeper)
    archivist.decide(f"{keeper}!/terms.txt", terms)
    assert archivist.apply() == 0
    assert archivist.archived() == ["drive/b.eml"] and keeper.read_bytes() == mail


def test_a_copy_is_archived_once_and_listed_with_hashes_people_and_an_inert_reason(archivist):
    keeper, copy = archivist.copies("keeper.txt", "team/copy.txt")
    archivist.decide(copy, keeper, note="=1+1")
    assert archivist.apply() == 0
    assert archivist.archived() == ["drive/team/copy.txt"] and not copy.exists()
    (row,) = rows(archivist)
    assert row["sha256"] == row["keeper_sha256"] == hashlib.sha256(keeper.read_bytes()).hexdigest()
    assert (row["reviewer"], row["approved_by"], row["reason"]) == ("Ann", "Ben", "'=1+1")
    shutil.copy2(keeper, copy)
    assert archivist.apply() == 0 and copy.exists()


def test_edits_in_the_workbook_count_and_four_eyes_can_be_switched_off(archivist, drive):
    _, copy = archivist.copies("policy.txt", "policy - Copy.txt")
    drive.decide(copy.name, "Archive")
    assert archivist.apply() == 1 and "four_eyes" in archivist.said and copy.exists()
    (drive.home / "dedup.toml").write_text("[review]\nfour_eyes = false")
    assert archivist.apply() == 0 and not copy.exists()


def test_nobody_approves_their_own_move(archivist):
    keeper, copy = archivist.copies("keeper.txt", "copy.txt")
    archivist.decide(copy, keeper, approver=" ANN")
    assert archivist.apply() == 1 and "four_eyes" in archivist.said and copy.exists()


def test_a_master_folder_of_the_scan_is_safe_without_its_settings(archivist, drive):
    masters = [drive.root / "first", drive.root / "master"]
    keeper, copy = archivist.copies("first/keeper.txt", "master/copy.txt", folders={"master": masters})
    archivist.decide(copy, keeper)
    assert archivist.apply() == 1 and "master folder" in archivist.said and copy.exists()


def test_a_renamed_copy_is_followed(archivist, drive):
    _, copy = archivist.one_copy()
    copy.rename(drive.root / "renamed.txt")
    drive.scan()
    assert archivist.apply() == 0 and archivist.archived() == ["drive/renamed.txt"]


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (lambda keeper, copy: copy.write_text("new work"), "It has changed"),
        (lambda keeper, copy: keeper.write_text("new work"), "Its keeper has changed"),
        (lambda keeper, copy: keeper.unlink(), "Its keeper is no longer"),
        pytest.param(lambda keeper, copy: (keeper.unlink(), keeper.symlink_to(copy)), "one file", marks=linux),
        pytest.param(lambda keeper, copy: (keeper.unlink(), keeper.hardlink_to(copy)), "one file", marks=linux),
        pytest.param(lambda keeper, copy: (copy.unlink(), copy.symlink_to(keeper)), "is a link", marks=linux),
    ],
)
def test_a_move_is_held_back_unless_both_files_are_as_reviewed(archivist, drive, mishap, reason):
    mishap(*archivist.one_copy())
    before = snapshot(drive.root)
    assert archivist.apply() == 1 and reason in archivist.said
    assert snapshot(drive.root) == before


def test_decisions_against_other_copies_than_the_keeper_move_nothing(archivist):
    a, b, c = archivist.copies("a.txt", "b.txt", "c.txt")
    for copy, keeper in ((a, b), (b, c)):
        archivist.decide(copy, keeper)
    assert archivist.apply() == 1 and "no longer its keeper" in archivist.said and archivist.archived() == []


def test_a_keeper_that_an_earlier_run_archived_justifies_no_move(archivist):
    a, b, c = archivist.copies("a.txt", "b.txt", "c.txt")
    archivist.decide(b, a)
    assert archivist.apply() == 0
    archivist.decide(b, a, Choice.KEEP_INSTEAD)
    archivist.decide(c, b)
    assert archivist.apply() == 1 and c.exists()


def test_one_loose_copy_stays_when_the_keeper_is_in_a_zip(archivist, drive):
    member = zipped(drive)
    loose = archivist.copies("a.txt", "b.txt")
    archivist.decide(member, loose[0], Choice.KEEP_INSTEAD)
    for copy in loose:
        archivist.decide(copy, member)
    for _ in range(2):
        assert archivist.apply() == 1 and "last loose copy" in archivist.said
        assert sum(copy.exists() for copy in loose) == 1


def test_another_record_of_the_series_is_no_loose_copy(archivist, drive):
    lease = {party: f"Lease for {party}\n{TEXT}" for party in ("Acme", "Borax")}
    acme, _ = (drive.put(f"Lease {party}.txt", text) for party, text in lease.items())
    with zipfile.ZipFile(drive.root / "leases.zip", "w") as pack:
        pack.writestr("Lease Acme.txt", acme.read_bytes())
    member = f"{drive.root / 'leases.zip'}!/Lease Acme.txt"
    assert drive.scan().summary["groups"] == 1
    archivist.decide(member, acme, Choice.KEEP_INSTEAD)
    archivist.decide(acme, member)
    assert archivist.apply() == 1 and "last loose copy" in archivist.said and acme.exists()


def test_a_copy_goes_in_favour_of_its_own_record_and_never_of_the_groups_keeper(archivist, drive):
    acme, copy, stray = (drive.put(f"{at}Lease Acme.txt", f"Lease for Acme\n{TEXT}") for at in ("", "Old/", "Temp/"))
    keeper = drive.put("Lease Borax.txt", f"Lease for Borax\n{TEXT}", "2025-01-01")
    assert set(drive.scan().documents.keeper) == {str(keeper)}
    archivist.decide(copy, acme)
    archivist.decide(stray, keeper)
    assert archivist.apply() == 1 and archivist.archived() == ["drive/Old/Lease Acme.txt"]
    assert [row["keeper"] for row in rows(archivist)] == [str(acme)]


def test_a_version_goes_in_favour_of_a_keeper_that_it_matches_only_through_another(archivist, drive):
    first, _, third = (drive.put(f"Travel v{number}.txt", policy_version(number)) for number in (1, 2, 3))
    assert ("Travel v1.txt", "Travel v3.txt") not in drive.relations(drive.scan())
    archivist.decide(first, third)
    assert archivist.apply() == 0 and archivist.archived() == ["drive/Travel v1.txt"]


def test_a_member_of_a_zip_goes_on_the_to_do_list(archivist, drive):
    member = zipped(drive)
    (keeper,) = archivist.copies("keeper.txt")
    archivist.decide(member, keeper)
    before = snapshot(drive.root)
    assert archivist.apply() == 0 and snapshot(drive.root) == before
    assert [row["document"] for row in rows(archivist, "to-do.csv")] == [member]


def test_an_archive_that_is_or_holds_a_source_is_refused(archivist, drive):
    _, copy = archivist.one_copy()
    for archive in (drive.root, drive.home, copy):
        assert archivist.run("apply", "--archive", archive, "--yes") == 2
    assert copy.exists()


def test_later_scans_leave_out_what_was_archived_and_shortcuts_but_not_other_peoples_files(archivist, drive):
    archivist.archive = drive.root / "Old"
    drive.put("Old/drive/theirs.txt", "Someone else's file.")
    keeper, copy = archivist.one_copy()
    assert archivist.apply("--shortcuts") == 0
    assert archivist.archived() == ["drive (2)/team/copy.txt", "drive/theirs.txt"]
    assert keeper.as_posix().lstrip("/") in copy.with_name("copy.txt.url").read_text().replace("\\", "/")
    assert set(drive.statuses(drive.scan())) == {"keeper.txt", "Old/drive/theirs.txt"}


def test_a_shortcut_never_gives_away_a_restricted_name(archivist, drive):
    keeper, copy = archivist.copies("hr/secret.txt", "copy.txt", folders={"restricted": [str(drive.root / "hr")]})
    archivist.decide(keeper, copy, Choice.KEEP_INSTEAD)
    archivist.decide(copy, keeper)
    assert archivist.apply("--shortcuts") == 0 and not list(drive.root.rglob("*.url"))


def test_sources_with_the_same_name_and_inner_paths_stay_apart(archivist, drive):
    keeper, *copies = (drive.put(name, TEXT) for name in ("a/docs/k.txt", "a/docs/x.txt", "b/docs/x.txt"))
    drive.scan(drive.root / "a/docs", drive.root / "b/docs")
    for copy in copies:
        archivist.decide(copy, keeper)
    assert archivist.apply() == 0 and archivist.archived() == ["docs (2)/x.txt", "docs/x.txt"]


def test_a_name_that_is_taken_in_the_archive_gets_a_number(archivist):
    for _ in range(2):
        archivist.one_copy("copy.txt")
        assert archivist.apply() == 0
        archivist.drive.scan()
        archivist.drive.put("copy.txt", TEXT, "2025-01-01")
        archivist.drive.scan()
    assert archivist.archived() == ["drive/copy (2).txt", "drive/copy.txt"]


@linux
def test_names_that_are_not_utf8_go_there_and_back(either, drive):
    either.one_copy(os.fsdecode(b"caf\xe9/r\xe9sum\xe9\n.txt"))
    before = snapshot(drive.root)
    assert either.apply("--shortcuts") == 0 and r"caf\xe9" in rows(either)[0]["document"]
    assert either.run("undo") == 0 and snapshot(drive.root) == before


def test_drafts_merges_and_variants_are_carried_out_once_and_undone(archivist, drive):
    drive.put("b/merge.txt", TEXT + "\nOne more sentence is here.", "2020-01-01")
    keeper, draft, variant = archivist.copies("a/keeper.txt", "draft.txt", "c/variant.txt")
    archivist.decide(draft, keeper, Choice.MARK_AS_DRAFT)
    archivist.decide(drive.root / "b/merge.txt", keeper, Choice.MERGE, approver="")
    archivist.decide(variant, keeper, Choice.KEEP_BOTH, approver="")
    before = snapshot(drive.root)
    for _ in range(2):
        assert archivist.apply("--shortcuts") == 0
        assert archivist.archived() == ["Drafts/Merge drafts/keeper (merge draft).docx", "Drafts/drive/draft.txt"]
        assert sorted(map(drive.short, drive.root.rglob("*.url"))) == [
            "a/See also variant.txt.url",
            "c/See also keeper.txt.url",
        ]
    assert archivist.run("undo") == 0 and snapshot(drive.root) == before
    assert os.listdir(archivist.archive) == ["dedup-runs"]
    assert {decision.choice for decision in archivist.waiting()} == {Choice.MERGE, Choice.KEEP_BOTH}


def test_apply_and_undo_wait_for_a_scan(archivist):
    archivist.one_copy()
    with scan_lock(archivist.state):
        assert archivist.apply() == archivist.run("undo") == 4


def test_undo_never_overwrites_a_newer_file_and_can_be_repeated(either):
    keeper, copy = either.one_copy()
    either.apply()
    copy.write_text("newer")
    assert either.run("undo") == 1 and copy.read_text() == "newer" and either.archived() == ["drive/team/copy.txt"]
    copy.unlink()
    copy.parent.rmdir()
    assert either.run("undo", "--dry-run") == 0 and not copy.exists()
    assert either.run("undo") == 0 and copy.read_bytes() == keeper.read_bytes()
    assert rows(either)[0]["undone"] and not either.waiting()


def test_undo_keeps_what_people_have_edited_since(archivist):
    _, copy = archivist.one_copy()
    archivist.apply("--shortcuts")
    for edited in (archivist.archive_folder / "team/copy.txt", copy.with_name("copy.txt.url")):
        edited.write_text("edited")
    assert archivist.run("undo") == 0
    assert copy.read_text() == copy.with_name("copy.txt.url").read_text() == "edited"


def test_undo_needs_no_index(archivist):
    _, copy = archivist.one_copy()
    archivist.apply()
    shutil.rmtree(archivist.state)
    assert archivist.run("undo") == 2 and "--archive" in archivist.said
    assert archivist.run("undo", "--archive", archivist.archive) == 0 and copy.exists()


def test_a_journal_may_end_in_half_a_line_but_not_be_of_a_newer_format(archivist):
    _, copy = archivist.one_copy()
    archivist.apply()
    (journal,) = archivist.archive.glob("dedup-runs/*/journal.jsonl")
    written = journal.read_text()
    journal.write_text(written.replace('"format": 2', '"format": 3'))
    assert archivist.run("undo") == 1 and "newer dedup" in archivist.said
    journal.write_text(written + '{"type": "st')
    assert archivist.run("undo") == 0 and copy.exists()
    assert archivist.run("undo") == 0 and "no run to undo" in archivist.said


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs root")
def test_a_journal_of_another_account_is_followed_only_when_it_is_named(archivist):
    _, copy = archivist.one_copy()
    archivist.apply()
    (journal,) = archivist.archive.glob("dedup-runs/*/journal.jsonl")
    os.chown(journal, 1234, -1)
    assert archivist.run("undo") == 2 and journal.parent.name in archivist.said and not copy.exists()
    assert archivist.run("undo", journal.parent.name) == 0 and copy.exists()
