"""What a released dedup stored must open, whole, in every later one. `make.py` made each folder beside this file."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import dedup
from dedup.cli import run
from tests.released.make import HERE, MODIFIED
from tests.review.test_rereading import Readers, with_one_more_line

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stored paths go through /proc/self/cwd")


def decided(result):
    rows = result.review.fillna("").itertuples()
    return {it.document.removeprefix(f"{HERE}/drive/"): (it.decision, it.status, it.note) for it in rows if it.decision}


@pytest.mark.parametrize("reading", [None, with_one_more_line])
@pytest.mark.parametrize("first", ["scan", "apply"])
@pytest.mark.parametrize("release", ["0.1.0"])
def test_index_journal_and_workbook_of_a_release_scan_undo_and_apply(release, first, reading, tmp_path, monkeypatch):
    Readers(monkeypatch).change = reading
    shutil.copytree(Path(__file__).parent / release, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for path in [*Path("drive").rglob("*"), *Path("archive").rglob("*")]:
        os.utime(path, (MODIFIED, MODIFIED))
    moved = Path("archive/drive/Old/travel.docx").read_bytes()
    if first == "apply":
        assert run(["apply", "--archive", f"{HERE}/archive"]) == 0

    result = dedup.scan()
    assert result.changes.empty and result.summary["notices"] == []
    assert dedup.scan().summary["extracted"] == 0  # the first scan reads again what today's readers read differently
    assert decided(result) == {
        "Old/guide.txt": ("Keep both", "settled", "two markets"),
        "Old/safety.txt": ("Archive", "settled, approved", "approved before the upgrade"),
        "Old/leave.txt": ("Archive", "settled, approved", "not yet taken in"),
    }

    assert run(["undo"]) == 0
    assert Path("drive/Old/travel.docx").read_bytes() == moved

    assert run(["apply", "--archive", f"{HERE}/archive", "--yes"]) == 0
    assert sorted(os.listdir("archive/drive/Old")) == ["leave.txt", "safety.txt"]
    assert sorted(os.listdir("drive/Old")) == ["guide.txt", "pack.zip", "travel.docx"]


def test_a_move_that_the_first_format_followed_to_another_name_reopens(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "0.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    old, new = f"{HERE}/drive/Old/safety.txt", f"{HERE}/drive/Old/another copy.txt"
    os.rename(old, new)
    with closing(sqlite3.connect("state/index.sqlite")) as index, index:
        index.execute("UPDATE identities SET name = ? WHERE name = ?", (new.encode(), old.encode()))
    assert dedup.scan().review.set_index("document").status[new].startswith("Reopened")
    assert run(["apply", "--archive", f"{HERE}/archive", "--yes"]) == 1 and os.path.exists(new)
