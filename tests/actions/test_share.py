"""apply and undo on a mounted share, judged by the bytes on its server."""

import shutil
import tempfile
from pathlib import Path

import pytest

from tests.actions import samba
from tests.actions.archivist import Archivist
from tests.prose import prose

pytestmark = pytest.mark.skipif(not samba.IS_AVAILABLE, reason="needs root, FUSE, Samba and rclone")


@pytest.fixture
def share():
    with tempfile.TemporaryDirectory() as home, samba.Share(Path(home)).served() as share:  # sockets need short paths
        for number in range(5):
            for folder in ("Policies", "Old"):
                (share.server / "docs" / folder).mkdir(parents=True, exist_ok=True)
                (share.server / "docs" / folder / f"{number}.txt").write_text(prose(number))
        yield share


@pytest.fixture
def archivist(share, drive, capsys):
    drive.root = share.mount / "docs"
    return Archivist(drive, share.mount / "archive", capsys)


def approve_five(archivist, **settings):
    archivist.drive.scan(**settings)
    for number in range(5):
        archivist.decide(*(archivist.drive.root / folder / f"{number}.txt" for folder in ("Old", "Policies")))


@pytest.mark.parametrize("cache_mode", ["off", "writes", "full"])
def test_five_archives_and_their_undo_keep_every_byte(share, archivist, cache_mode):
    before = share.documents()
    with share.mounted(cache_mode):
        approve_five(archivist)
        assert archivist.apply() == 0, archivist.said
    assert share.documents() == {name.replace("docs/Old", "archive/docs/Old"): it for name, it in before.items()}
    records = b"".join(it.read_bytes() for it in share.server.glob("archive/dedup-runs/*/*"))
    assert b"Old/0.txt" in records and b"Ann" not in records and b"Policies" not in records
    if cache_mode == "full":
        shutil.rmtree(archivist.state)
    with share.mounted(cache_mode):
        assert archivist.run("undo", "--archive", archivist.archive) == 0, archivist.said
    assert share.documents() == before


def test_undo_does_not_replace_a_file_that_the_mount_has_not_seen_yet(share, archivist):
    with share.mounted("writes", "--dir-cache-time", "1h"):
        approve_five(archivist)
        archivist.apply()
        (share.server / "docs/Old/0.txt").write_text("saved from another PC")
        assert archivist.run("undo") == 1
    found = share.documents()
    assert (found["docs/Old/0.txt"], found["archive/docs/Old/0.txt"]) == (b"saved from another PC", prose(0).encode())


@pytest.mark.parametrize("direction", ["from the share", "to the share"])
def test_no_document_crosses_between_a_disk_and_a_share_that_hides_its_rights(share, archivist, drive, direction):
    if direction == "from the share":
        archivist.archive = drive.home / "archive"
    else:
        drive.root = Path(shutil.copytree(share.server / "docs", drive.home / "docs"))
    with share.mounted("writes"):
        approve_five(archivist)
        assert archivist.apply() == 1 and "Held back: 5" in archivist.said
        assert archivist.archived() == [] and len(list(drive.root.rglob("*.txt"))) == 10


def test_restricted_documents_enter_the_shares_archive_only_if_someone_vouches_for_it(share, archivist, drive):
    with share.mounted("writes"):
        approve_five(archivist, folders={"restricted": [drive.root / "Old"]})
        assert archivist.apply() == 1 and "private" in archivist.said and archivist.archived() == []
        (drive.home / "dedup.toml").write_text(f"[folders]\nprivate = ['{archivist.archive}']")
        assert archivist.apply() == 0 and len(archivist.archived()) == 5


@pytest.mark.parametrize("options", [(), ("--file-perms", "0600")], ids=["open", "only seeming private"])
def test_no_report_or_index_is_written_where_chmod_does_nothing(share, archivist, drive, options):
    with share.mounted("writes", *options) as mount:
        for option in ("--out", "--state"):
            assert archivist.run("scan", drive.root, option, mount / "ours") == 2
            assert option in archivist.said and "private" in archivist.said
        drive.scan()
        assert archivist.run("report", "--to", mount / "all.xlsx") == 2
        assert archivist.run("report", "--out", mount / "ours") == 2
        assert not list((mount / "ours").iterdir()) and not (mount / "all.xlsx").exists()
        assert drive.scan(out=mount / "ours", folders={"private": [mount / "ours"]}).report.stat().st_size


def test_a_workbook_is_published_to_a_mount_without_a_write_cache(share, archivist, drive):
    with share.mounted("off") as mount:
        assert drive.scan(publish=mount / "team").exit_code == 0
    (published,) = (share.server / "team").iterdir()
    assert len(drive.sheet("Review", published)) == 5
