"""Damaged bytes anywhere in the index."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import dedup
from dedup.cli import run
from dedup.index import decisions, open_index
from dedup.index.connection import SPARE_FILE
from dedup.model.decisions import Choice
from tests.actions.archivist import Archivist
from tests.prose import prose
from tests.released.make import MODIFIED
from tests.test_nightly import facts

INDEX = Path(".dedup/index.sqlite")
BLOBS = [
    *(
        ("packed_texts", "packed"),
        ("features", "terms"),
        ("filters", "bloom"),
        ("derived", "value"),
        ("parts", "record"),
    ),
    *(("scan_pieces", "value"), ("decisions", "record"), ("records", "value"), ("texts", "text_hash")),
]


@pytest.fixture
def archivist(drive, capsys):
    for number in range(6):
        drive.put(f"{number}.txt", f"{prose(number, 600)} It takes 12 days.")
        drive.put(f"Old/{number}.txt", f"{prose(number, 600)} It takes {12 + number % 2} days.")
    drive.scan()
    archivist = Archivist(drive, drive.home / "archive", capsys)
    for number, choice in enumerate((Choice.ARCHIVE, Choice.KEEP_BOTH)):
        archivist.decide(drive.root / f"Old/{number}.txt", drive.root / f"{number}.txt", choice)
    archivist.facts, archivist.trail = facts(drive.scan()), trail()
    return archivist


def trail():
    with open_index(INDEX.parent) as index:
        return decisions.trail(index)


def damage(table, column, condition="true", path=INDEX):
    with closing(sqlite3.connect(path)) as index, index:
        kind = "TEXT" if column == "text_hash" else "BLOB"
        changed = f"CAST(substr({column}, 1, 8) || 'xxx' || substr({column}, 12) AS {kind})"
        assert index.execute(f"UPDATE {table} SET {column} = {changed} WHERE {condition}").rowcount


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(("table", "column"), BLOBS)
def test_a_scan_gives_the_same_findings_and_decisions_after_damage(archivist, drive, table, column, full):
    damage(table, column)
    result = drive.scan(full=full)
    assert (facts(result), trail()) == (archivist.facts, archivist.trail) and result.changes.empty
    assert "repaired" in "".join(result.summary["notices"]) or (not full and table in ("packed_texts", "filters"))
    assert archivist.apply() == 0 and archivist.archived() == ["drive/Old/0.txt"]


def test_another_command_names_the_remedy_and_the_next_scan_repairs(archivist, drive):
    damage("filters", "bloom")
    Path("new.txt").write_text(prose(0, 600))
    assert archivist.run("check", "new.txt") == 1 and "Run `dedup scan`" in archivist.said
    assert drive.scan().summary["extracted"] == 9  # each different text
    assert archivist.run("check", "new.txt") == 5


def test_only_the_file_whose_text_is_damaged_is_read_again(archivist, drive):
    damage("features", "counts", "text = 1")
    assert drive.scan().summary["extracted"] == 1


def test_an_entry_that_is_lost_is_named_and_holds_the_moves_that_it_may_have_withdrawn(archivist, drive):
    archivist.decide(drive.root / "Old/0.txt", drive.root / "0.txt", None, approver="")
    damage("decisions", "record", "number = 5")
    assert "Lost from the audit trail: entry 5." in drive.scan().summary["notices"][0]
    assert trail()[:4] == archivist.trail and len(list(INDEX.parent.glob("index-damaged-*"))) == 1
    assert archivist.apply() == 1 and archivist.archived() == []


@pytest.mark.parametrize("start", [0, 100], ids=["header", "list of tables"])
def test_decisions_outlast_the_loss_of_the_whole_file(archivist, drive, start):
    with INDEX.open("rb+") as file:
        file.seek(start)
        file.write(b"\xff" * 16)
    result = drive.scan()
    assert (facts(result), trail()[:4]) == (archivist.facts, archivist.trail)
    assert "since the last scan may be missing" in result.summary["notices"][0]
    assert drive.decisions() == {"Old/0.txt": "Archive", "Old/1.txt": "Keep both"} and archivist.apply() == 1


def test_a_damaged_spare_copy_does_no_harm(archivist, drive):
    INDEX.with_name(SPARE_FILE).write_bytes(b"not a database" * 100)
    damage("parts", "record")
    assert (facts(drive.scan()), trail()) == (archivist.facts, archivist.trail)


def test_random_damage_never_changes_findings_or_decisions(archivist, drive):
    rng, sound = random.Random(0), INDEX.read_bytes()
    spare, used = INDEX.with_name(SPARE_FILE).read_bytes(), [at for at, byte in enumerate(sound) if byte]
    for _ in range(int(os.environ.get("DEDUP_STORIES", 12))):
        at = rng.choice(used)
        INDEX.write_bytes(sound[:at] + rng.randbytes(4) + sound[at + 4 :])
        INDEX.with_name(SPARE_FILE).write_bytes(spare)
        assert (facts(drive.scan()), trail()[:4]) == (archivist.facts, archivist.trail), at


@pytest.mark.skipif(not os.path.exists("/proc/self/cwd"), reason="the stored paths go through /proc/self/cwd")
@pytest.mark.parametrize(("table", "column"), [("bodies", "packed"), ("scan_pieces", "value"), ("features", "terms")])
def test_full_mends_an_index_that_was_damaged_before_the_upgrade(tmp_path, monkeypatch, table, column):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for path in Path("drive").rglob("*"):
        os.utime(path, (MODIFIED, MODIFIED))
    damage(table, column, path="state/index.sqlite")
    result = dedup.scan(full=True)
    assert (result.summary["settled_rows"], len(result.pairs)) == (3, 6)
    assert run(["compare", "drive/Old/guide.txt", "drive/Policies/guide.txt"]) == 0


@pytest.mark.parametrize("start", [18, 60], ids=["may not be written", "format"])
def test_a_damaged_header_is_repaired(archivist, drive, start):
    with INDEX.open("rb+") as file:
        file.seek(start)
        file.write(b"\x55" if start == 18 else b"\x55" * 4)
    assert (facts(drive.scan()), trail()) == (archivist.facts, archivist.trail)


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["deleted", "emptied"])
def test_decisions_and_restrictions_come_back_from_the_spare_copy(archivist, drive, lose):
    drive.scan(folders={"restricted": [drive.root / "Old"]})
    lose(INDEX)
    assert archivist.run("report") == 1 and "Run `dedup scan`" in archivist.said
    result = drive.scan(publish="team")
    assert trail()[:4] == archivist.trail and result.changes.empty
    assert drive.sheet("Review", result.summary["published"]) == []


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE sqlite_sequence SET seq = 900000000 WHERE name = 'decisions'",
        "UPDATE decisions SET number = 900000000 WHERE number = 2",
        "UPDATE parts SET extraction = 999 WHERE extraction = 1",
    ],
)
def test_a_damaged_number_loses_no_document_and_no_decision(archivist, drive, change):
    with closing(sqlite3.connect(INDEX)) as index, index:
        index.execute(change)
    assert (facts(drive.scan()), trail()) == (archivist.facts, archivist.trail)
