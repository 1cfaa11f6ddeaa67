"""What goes wrong at night, each really caused."""

import json
import signal
import sqlite3
import sys
import threading
from contextlib import closing, contextmanager

import openpyxl
import pytest

from dedup.index import scan_lock
from dedup.ingest import file_reader
from dedup.sources.drive import walk as walking
from tests.prose import prose

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="causes its faults with Linux's means")

# Root reads everything, unless it gives up the capabilities to. The workers inherit the loss.
AS_ORDINARY_USER = """
import ctypes, os, sys
if os.geteuid() == 0 and not os.environ.get("DROPPED"):
    for capability in (1, 2):  # CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH
        ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP, which takes effect on exec
    os.execve(sys.executable, sys.orig_argv, os.environ | {"DROPPED": "1"})
"""
fcntl = pytest.importorskip("fcntl")
DECIDED = {"team/b.txt": "Archive"}


@pytest.fixture
def reviewed(drive):
    drive.put("team/a.txt", prose(1))
    drive.put("team/b.txt", prose(1), date="2020-01-01")
    drive.put("other.txt", prose(2))
    drive.scan()
    drive.decide("team/b.txt", "Archive")
    return drive


def summary(drive):
    return json.loads((drive.report.parent / "summary.json").read_text())


def assert_kept_with_a_notice(drive, place):
    top = [
        str(cell)
        for row in openpyxl.load_workbook(drive.report)["Summary"].iter_rows(1, 5, values_only=True)
        for cell in row
    ]
    assert any(f"Could not reach {place}" in cell for cell in top)
    assert (summary(drive)["found"], drive.decisions(), drive.sheet("Changes")) == (3, DECIDED, [])


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_share_that_is_not_mounted(reviewed, mount_point_stays):
    away = reviewed.root.rename(reviewed.home / "away")
    if mount_point_stays:
        reviewed.root.mkdir()
    assert [reviewed.scan().exit_code for _ in range(2)] == [3, 3]
    assert_kept_with_a_notice(reviewed, reviewed.root)
    away.replace(reviewed.root)
    back = reviewed.scan()
    assert (back.exit_code, back.summary["extracted"], reviewed.decisions()) == (0, 0, DECIDED)


def test_a_real_deletion_is_confirmed_once(reviewed):
    reviewed.root.rename(reviewed.home / "away")
    reviewed.root.mkdir()
    confirmed = reviewed.scan(confirm_deleted=[reviewed.root])
    assert (confirmed.exit_code, confirmed.summary["found"], confirmed.summary["changes"]["resolved"]) == (0, 0, 1)
    assert reviewed.scan().exit_code == 0


def test_a_folder_that_is_denied_until_that_is_accepted(reviewed):
    (reviewed.root / "team").chmod(0)
    assert reviewed.run("scan", "drive", prelude=AS_ORDINARY_USER).returncode == 3
    assert_kept_with_a_notice(reviewed, reviewed.root / "team")
    (reviewed.home / "dedup.toml").write_text("[folders]\nalways_denied = ['drive/team']")
    assert reviewed.run("scan", "drive", prelude=AS_ORDINARY_USER).returncode == 0
    (reviewed.root / "team").chmod(0o700)


def test_a_file_that_cannot_be_opened_is_retried_and_then_listed(drive):
    locked, denied = drive.put("locked.txt", prose(1)), drive.put("denied.txt", prose(2))
    locked.chmod(0)
    denied.chmod(0)
    unlock_in_the_pause = f"""
import time
def sleep(seconds): os.chmod({str(locked)!r}, 0o600)
time.sleep = sleep
"""
    assert drive.run("scan", "drive", prelude=AS_ORDINARY_USER + unlock_in_the_pause).returncode == 0
    assert {name: count for name, count in summary(drive)["statuses"].items() if count} == {"ok": 1, "unreachable": 1}
    assert "Permission denied" in str(drive.sheet("Not compared"))


def test_a_second_scan_at_once_is_refused_but_check_works(reviewed):
    new = reviewed.put("new.txt", prose(2))
    with scan_lock(reviewed.home / ".dedup"), closing(sqlite3.connect(".dedup/index.sqlite")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        second, check = reviewed.run("scan", "drive"), reviewed.run("check", new)
    assert (second.returncode, check.returncode) == (4, 5)
    assert "Another scan" in second.stderr


def stored_files():
    with closing(sqlite3.connect(".dedup/index.sqlite")) as index:
        assert index.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return index.execute("SELECT count(*) FROM files").fetchone()[0]


@pytest.mark.parametrize("stop, code", [(signal.SIGKILL, -9), (signal.SIGTERM, 130), (signal.SIGINT, 130)])
def test_a_scan_that_is_stopped_leaves_the_report_and_is_resumed(reviewed, stop, code):
    for n in range(300):
        reviewed.put(f"new/{n}.txt", prose(f"new {n}", 60))
    report = reviewed.report.read_bytes()
    stall_after_first_commit = """
import signal, time, dedup.cli.progress, dedup.ingest.file_reader
signal.signal(signal.SIGINT, signal.default_int_handler)
dedup.ingest.file_reader._COMMIT_MESSAGES = 90
dedup.cli.progress._LogProgress.reach = lambda self, done: done > 1 and (print(flush=True), time.sleep(60))
"""
    with reviewed.start("scan", "drive", prelude=stall_after_first_commit) as scan:
        scan.stdout.readline()
        scan.send_signal(stop)
        assert "Traceback" not in scan.communicate()[1] and scan.returncode == code
    done = stored_files() - 3
    assert reviewed.report.read_bytes() == report and 0 < done < 300
    assert (reviewed.scan().summary["extracted"], reviewed.decisions()) == (300 - done, DECIDED)


@pytest.mark.parametrize("largest_file", [0, 9_000, 100_000, 600_000])
def test_a_disk_that_takes_no_more(reviewed, largest_file):
    for n in range(200):
        reviewed.put(f"new/{n}.txt", prose(f"new {n}"))
    report = reviewed.report.read_bytes()
    limited = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({largest_file}, {largest_file}))"
    failed = reviewed.run("scan", "drive", prelude=limited)
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert reviewed.report.read_bytes() == report
    assert (reviewed.scan().summary["compared"], reviewed.decisions(), stored_files()) == (203, DECIDED, 203)


@contextmanager
def growing(path):
    stop = threading.Event()

    def grow():
        while not stop.wait(0.001):
            with path.open("a") as file:
                file.write(" more")

    writer = threading.Thread(target=grow)
    writer.start()
    try:
        yield
    finally:
        stop.set()
        writer.join()


def test_a_file_that_changes_while_it_is_read_is_not_cached(drive, monkeypatch):
    monkeypatch.setattr(file_reader, "RETRY_PAUSES", (0.1,))
    path = drive.put("a.txt", prose(1))
    with growing(path):
        assert drive.scan().summary["extracted"] == 0
    result = drive.scan()
    assert (result.summary["extracted"], result.documents.words[0]) == (1, len(path.read_text().split()))


def test_a_cloud_placeholder_is_listed_and_never_opened(drive, monkeypatch):
    def walk(*arguments):
        listing = walking.walk(*arguments)
        listing.entries[0].cloud_only = True  # only Windows and macOS can make a real one
        path.unlink()  # so that opening it would give another status
        return listing

    path = drive.put("a.txt", prose(1))
    monkeypatch.setattr("dedup.sources.drive.source.walk", walk)
    assert drive.statuses(drive.scan()) == {"a.txt": "cloud-only"}


def test_a_file_that_hangs_its_reader_is_listed_and_tried_again_next_time(drive):
    path, _ = drive.put("a.txt", prose(1)), drive.put("b.txt", prose(2))
    ignoring = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with path.open("rb") as file:
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)  # as a file server holds one: opening it waits
        assert drive.statuses(drive.scan(read={"seconds": 4})) == {"a.txt": "timed-out", "b.txt": "ok"}
    signal.signal(signal.SIGIO, ignoring)
    assert drive.statuses(drive.scan()) == {"a.txt": "ok", "b.txt": "ok"}


def test_a_publishing_folder_out_of_reach_fails_the_scan_but_keeps_its_result(reviewed):
    (reviewed.home / "team").write_text("not a folder")
    result = reviewed.scan(publish="team/reports")
    assert result.exit_code == 1 and "Nothing was published" in result.summary["publishing_failure"]
    assert reviewed.decisions() == DECIDED
