"""What a released dedup stored must open, whole, in every later one. `make.py` made each folder beside this file."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from operator import itemgetter
from pathlib import Path

import pytest

import dedup
from dedup.cli import run
from dedup.review.rereading import NO_LONGER_ADVISED
from tests.released.make import HERE, MODIFIED
from tests.report.builders import sheet_rows
from tests.review.test_rereading import Readers, fill, with_one_more_line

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


@pytest.fixture
def judged(tmp_path, monkeypatch):
    """Decisions of 0.1.0 on pairs that had two rows, and against keepers that are no longer picked."""
    shutil.copytree(Path(__file__).parent / "0.1.0-judged", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for path in Path("drive").rglob("*"):
        os.utime(path, (MODIFIED, MODIFIED))


def rows_of(path):
    return {row["Document"].removeprefix(f"{HERE}/drive/"): row for row in sheet_rows(path, "Review")}


def archive():
    code = run(["apply", "--archive", f"{HERE}/archive", "--yes"])
    return code, sorted(path.name for path in Path("archive/drive").rglob("*.txt"))


def group_numbers(rows):
    return {row[side]: row["Group"] for row in rows.values() for side in ("Document", "Keeper") if row["Group"]}


def test_before_the_first_scan_a_releases_rows_and_decisions_stand_as_they_were(judged):
    def shown():
        columns = itemgetter("Group", "Keeper", "Band", "Advice", "Decision", "Status")
        return {name: columns(row) for name, row in rows_of("out/report.xlsx").items()}

    before = shown()
    assert run(["report"]) == run(["report", "--top", "20", "--to", "part.xlsx"]) == 0 and shown() == before
    assert archive() == (0, ["checklist-1.2.txt", "power 1.txt", "pump manual.txt", "round 2.txt"])


def test_group_numbers_carry_over_and_newly_found_versions_are_no_change(judged):
    before = group_numbers(rows_of("out/report.xlsx"))
    result = dedup.scan()
    rows = rows_of(result.report)
    after = group_numbers(rows)
    assert len(before) == 7 and after.items() >= before.items()
    assert min(number for name, number in after.items() if name not in before) > max(before.values())
    assert rows["Rules/rules v1.txt"]["Band"] == "version" and result.changes.empty


def test_each_decision_of_a_release_stays_in_force_or_is_flagged_on_a_row(judged):
    rows = rows_of(dedup.scan().report)
    in_force = {name: row["Decision"] for name, row in rows.items() if row["Status"] == "settled, approved"}
    assert in_force == {
        "Books/valve chapter.txt": "Keep both",
        "Bills/rent 2.txt": "Not a duplicate",
        "Terms/b.txt": "Keep both",
    }
    for name in ("Books/pump chapter.txt", "Bills/power 2.txt", "Lists/checklist-1.0.txt"):
        assert rows[name]["Status"].startswith("The other document is marked “Archive”")
    assert rows["Rounds/round 2.txt"]["Status"].startswith(NO_LONGER_ADVISED)
    assert rows["Terms/c.txt"]["Status"].endswith("“Keep both” was chosen beside a.txt.")
    assert archive() == (1, ["pump manual.txt"])  # no keeper goes, and no record on advice that was withdrawn


def test_a_releases_workbook_can_be_handed_in_with_a_decision_on_a_row_that_is_gone(judged):
    old = Path(shutil.copy("out/report.xlsx", "old.xlsx"))
    dedup.scan()
    fill(old, f"{HERE}/drive/Books/valve manual.txt", decision="Not a duplicate")
    assert run(["import", "old.xlsx"]) == 0
    assert rows_of(dedup.scan().report)["Books/valve chapter.txt"]["Decision"] == "Not a duplicate"


def test_a_move_that_the_first_format_followed_to_another_name_reopens(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "0.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    old, new = f"{HERE}/drive/Old/safety.txt", f"{HERE}/drive/Old/another copy.txt"
    os.rename(old, new)
    with closing(sqlite3.connect("state/index.sqlite")) as index, index:
        index.execute("UPDATE identities SET name = ? WHERE name = ?", (new.encode(), old.encode()))
    assert dedup.scan().review.set_index("document").status[new].startswith("Reopened")
    assert run(["apply", "--archive", f"{HERE}/archive", "--yes"]) == 1 and os.path.exists(new)
