import errno
import os
import shutil
import stat
import struct
import sys

import pytest

from dedup.actions import file_moves, rehearsal, safe_rename
from tests.actions.archivist import snapshot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs POSIX permissions and ACLs")

# Owner rwx, user 1234 r-x, group none, mask r-x, others none, as Linux stores it.
ACL = struct.pack("<I" + "HHi" * 5, 2, 1, 7, -1, 2, 5, 1234, 4, 0, -1, 16, 5, -1, 32, 0, -1)


def just_before_the_move(monkeypatch, event):
    real = file_moves.move
    monkeypatch.setattr(file_moves, "move", lambda *arguments: (event(), real(*arguments)))


def failing(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def give_acl(path, name="system.posix_acl_access"):
    try:
        os.setxattr(path, name, ACL)
    except OSError:
        pytest.skip("needs a file system with ACLs")


@pytest.mark.parametrize("edited", [0, 1], ids=["keeper", "copy"])
def test_a_file_that_changes_between_check_and_move_calls_the_move_off(either, monkeypatch, edited):
    files = either.one_copy()
    just_before_the_move(monkeypatch, lambda: files[edited].write_text("new work"))
    assert either.apply() == 1
    assert files[edited].read_text() == "new work" and files[1].exists() and either.archived() == []


def test_a_file_that_is_saved_after_it_was_copied_is_not_removed(distant, monkeypatch):
    _, copy = distant.one_copy()
    just_before_the_move(
        monkeypatch, lambda: monkeypatch.setattr(file_moves, "sync_folder", lambda _: copy.write_text("new work"))
    )
    assert distant.apply() == 1 and copy.read_text() == "new work" and distant.archived() == []


def test_a_keeper_that_vanishes_with_the_copy_brings_it_back(either, monkeypatch):
    keeper, copy = either.one_copy()
    just_before_the_move(monkeypatch, lambda: (keeper.unlink(), keeper.symlink_to(copy)))
    assert either.apply() == 1 and keeper.read_bytes() and either.archived() == []


def test_a_file_that_appears_at_the_destination_is_not_overwritten(either, monkeypatch, renaming_by):
    _, copy = either.one_copy()
    target = either.archive_folder / "team/copy.txt"
    just_before_the_move(monkeypatch, lambda: target.write_text("theirs"))
    assert either.apply() == 1 and target.read_text() == "theirs" and copy.exists()


def test_a_full_disk_leaves_the_file_in_place_and_its_decision_waiting(distant, drive, monkeypatch):
    distant.one_copy()
    before = snapshot(drive.root)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfileobj", failing(errno.ENOSPC))
        assert distant.apply() == 1 and "No space left" in distant.said
    assert snapshot(drive.root) == before and distant.archived() == []
    assert distant.apply() == 0 and distant.archived() == ["drive/team/copy.txt"]


def test_ctrl_c_leaves_no_file_half_way(distant, drive, monkeypatch):
    distant.one_copy()
    before, rename = snapshot(drive.root), os.rename

    def interrupted(*names):
        rename(*names)
        raise KeyboardInterrupt

    just_before_the_move(monkeypatch, lambda: monkeypatch.setattr(os, "rename", interrupted))
    assert distant.apply() == 130 and snapshot(drive.root) == before and distant.archived() == []


def test_nothing_moves_when_the_journal_cannot_be_written(archivist, monkeypatch):
    _, copy = archivist.one_copy()
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert archivist.apply() == 1 and "free space" in archivist.said and copy.exists()


def test_owner_acl_and_date_cross_file_systems_both_ways(distant, drive):
    _, copy = distant.one_copy()
    give_acl(copy)
    give_acl(copy.parent)
    if os.geteuid() == 0:
        os.chown(copy, 1001, 1002)
    before = snapshot(drive.root)
    assert distant.apply() == 0
    assert snapshot(distant.archive_folder)[distant.archive_folder / "team/copy.txt"] == before[copy]
    assert os.getxattr(distant.archive_folder / "team", "system.posix_acl_access") == ACL
    assert distant.run("undo") == 0 and snapshot(drive.root) == before


def test_an_acl_that_cannot_be_kept_refuses_the_move(distant, monkeypatch):
    _, copy = distant.one_copy()
    give_acl(copy)
    monkeypatch.setattr(os, "setxattr", failing(errno.ENOTSUP))
    assert distant.apply() == 1 and "ACL" in distant.said and copy.exists() and distant.archived() == []


def test_the_archives_default_acl_is_not_inherited(distant):
    distant.one_copy()
    distant.archive.mkdir()
    give_acl(distant.archive, "system.posix_acl_default")
    assert distant.apply() == 0
    assert not [
        name for it in (distant.archive_folder, distant.archive_folder / "team/copy.txt") for name in os.listxattr(it)
    ]


def test_hard_links_are_not_split(distant, drive):
    _, copy = distant.one_copy()
    (drive.home / "other name").hardlink_to(copy)
    assert distant.apply() == 1 and "hard links" in distant.said and copy.exists()


def test_folders_in_the_archive_are_no_more_open_than_the_originals(distant, drive):
    _, copy = distant.one_copy()
    distant.archive.parent.chmod(0o755)
    drive.home.chmod(0o700)
    copy.parent.chmod(0o750)
    assert distant.apply() == 0
    assert [stat.S_IMODE(it.stat().st_mode) for it in (distant.archive_folder, distant.archive_folder / "team")] == [
        0o700,
        0o750,
    ]


def test_a_folder_that_has_been_opened_up_takes_no_more_files(distant, drive):
    distant.archive.parent.chmod(0o755)
    drive.home.chmod(0o700)
    keeper, first, copy = distant.copies("k.txt", "one.txt", "two.txt")
    distant.decide(first, keeper)
    distant.apply()
    distant.archive_folder.chmod(0o755)
    distant.decide(copy, keeper)
    assert distant.apply() == 1 and "open to more people" in distant.said and copy.exists()


def test_nothing_is_ever_renamed_onto_an_existing_name(either, drive, monkeypatch, renaming_by):
    either.one_copy()
    before, rename = snapshot(drive.root), os.rename

    def onto_nothing(origin, target):
        assert not os.path.lexists(target)
        rename(origin, target)

    monkeypatch.setattr(os, "rename", onto_nothing)
    assert either.apply("--shortcuts") == 0 and either.archived() == ["drive/team/copy.txt"]
    assert either.run("undo") == 0 and snapshot(drive.root) == before


def test_a_file_that_is_saved_between_link_and_unlink_stays(archivist, monkeypatch):
    _, copy = archivist.one_copy()
    link = os.link

    def link_and_save(origin, target):
        link(origin, target)
        if origin == copy:
            copy.unlink()
            copy.write_text("new work")

    monkeypatch.setattr(safe_rename, "_renamed_exclusively", lambda *_: False)
    monkeypatch.setattr(os, "link", link_and_save)
    assert archivist.apply() == 0 and copy.read_text() == "new work" and archivist.archived() == ["drive/team/copy.txt"]


def emptying(origin, target):
    if target.exists():
        raise FileExistsError
    origin.rename(target)
    target.write_bytes(b"")
    return True


def replacing(origin, target):
    return bool(origin.replace(target))


@pytest.mark.parametrize("rename", [emptying, replacing])
def test_a_file_system_that_harms_a_scratch_file_gets_no_document(archivist, drive, monkeypatch, rename):
    archivist.one_copy()
    before = snapshot(drive.root)
    monkeypatch.setattr(safe_rename, "_renamed_exclusively", rename)
    assert archivist.apply() == 1 and "In a trial" in archivist.said
    assert snapshot(drive.root) == before and archivist.archived() == []


def test_a_move_that_harms_a_document_says_so_and_is_the_last(archivist, monkeypatch):
    keeper, first, second = archivist.copies("a.txt", "b.txt", "c.txt")
    for copy in (first, second):
        archivist.decide(copy, keeper)
    just_before_the_move(monkeypatch, lambda: monkeypatch.setattr(safe_rename, "_renamed_exclusively", emptying))
    assert archivist.apply() == 1 and "does not have the bytes that it had" in archivist.said
    assert second.read_bytes() == keeper.read_bytes()


def test_a_file_that_a_program_has_open_does_not_cross_file_systems(distant):
    _, copy = distant.one_copy()
    with copy.open("a"):
        assert distant.apply() == 1 and "has it open" in distant.said and distant.archived() == []
    assert distant.apply() == 0


def test_a_share_that_hides_its_rights_is_left_only_for_a_private_archive_which_undo_keeps(distant, drive, monkeypatch):
    _, copy = distant.one_copy()
    monkeypatch.setattr(rehearsal, "make_owner_only", lambda file: not file.is_relative_to(drive.root))
    assert distant.apply() == 1 and copy.exists()
    (drive.home / "dedup.toml").write_text(f"[folders]\nprivate = ['{distant.archive}']")
    assert distant.apply() == 0 and not copy.exists()
    assert distant.run("undo") == 0 and "Kept in the archive too" in distant.said
    assert copy.read_bytes() == (distant.archive_folder / "team/copy.txt").read_bytes()
