"""A new type of source is one module and one row."""

import shutil

import openpyxl
import pytest

from dedup.errors import UsageError
from dedup.model.documents import Document
from dedup.sources import table
from tests.actions.archivist import Archivist
from tests.prose import prose
from tests.sources import store

ROOT, COPY = "store://library", "store://library/copy.txt"


@pytest.fixture
def library(drive):
    table.SOURCE_TYPES.append(store.ROW)
    drive.put("keeper.txt", prose(1), date="2025-01-01")
    drive.put("../library/copy.txt", prose(1))
    drive.put("../library/other.docx", prose(2))
    yield drive.home / "library"
    table.SOURCE_TYPES.remove(store.ROW)


def test_its_entries_are_matched_linked_and_read_only_when_their_token_changes(drive, library):
    result = drive.scan(drive.root, ROOT)
    assert result.review[["document", "band"]].values.tolist() == [[COPY, "identical"]]
    links = {cell.hyperlink.target for cell in openpyxl.load_workbook(drive.report)["Review"][2] if cell.hyperlink}
    assert "https://store.example/library/copy.txt" in links
    assert drive.scan(drive.root, ROOT).summary["extracted"] == 0
    drive.put("../library/copy.txt", prose(3), date="2024-06-01")
    result = drive.scan(drive.root, ROOT)
    assert (result.summary["extracted"], result.pairs.empty, result.changes.change.tolist()) == (1, True, ["drift"])


def test_its_documents_stand_while_it_is_down_and_go_once_that_is_confirmed(drive, library):
    drive.scan(drive.root, ROOT)
    shutil.rmtree(library)
    result = drive.scan(drive.root, ROOT)
    assert (result.exit_code, result.summary["found"]) == (3, 3)
    result = drive.scan(drive.root, ROOT, confirm_deleted=[ROOT])
    assert (result.exit_code, result.summary["found"]) == (0, 1)


def test_it_can_be_restricted(drive, library):
    drive.scan(drive.root, ROOT, publish="team", folders={"restricted": [ROOT]})
    (published,) = (drive.home / "team").iterdir()
    assert [row["Document"] for row in drive.sheet("Similar to", published)] == [str(drive.root / "keeper.txt")]


def test_its_files_are_not_moved_unless_its_row_says_so(drive, library, capsys):
    drive.scan(drive.root, ROOT)
    archivist = Archivist(drive, drive.home / "archive", capsys)
    archivist.decide(COPY, drive.root / "keeper.txt")
    assert archivist.apply() == 0 and "To do by hand: 1" in archivist.said
    assert archivist.archived() == [] and (library / "copy.txt").exists()


@pytest.mark.parametrize("name", ["smb://server/share/a.txt", "S3://bucket/a.txt"])
def test_a_name_of_no_known_type_is_neither_scanned_nor_moved(drive, name):
    assert not Document("txt", name=name, source=name).is_loose_file
    with pytest.raises(UsageError, match=f"begin with {name[:3]}"):
        drive.scan(name)


@pytest.mark.parametrize("name", ["/srv/a.zip!/http://x/a.txt", "C://Docs/a.txt", "docs/a.txt", r"\\server\share\a"])
def test_a_path_is_a_path_whatever_it_holds(name):
    assert table.source_type_of(name) is table.DRIVE
