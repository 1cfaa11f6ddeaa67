import re
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.comments import Comment

from dedup.review.workbook_reader import read_workbook

PARTS, PROPERTIES = "[Content_Types].xml", "docProps/core.xml"


def workbook(comment_on=None):
    book = openpyxl.Workbook()
    book.active.title = "Review"
    book.active.append(["Row key", "Document", "Keeper", "Decision"])
    book.active.append(["key", "b.txt", "a.txt", "Archive"])
    book.create_sheet("Summary")
    if comment_on:
        book[comment_on]["B2"].comment = Comment("Ask Finance first.", "Ann")
    book.save(file := BytesIO())
    return file.getvalue()


def rewritten(data, part, pattern, replacement):
    with ZipFile(BytesIO(data)) as old, ZipFile(file := BytesIO(), "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, re.sub(pattern, replacement, text) if name == part else text)
    return file.getvalue()


@pytest.mark.parametrize(("sheet", "extras"), [(None, []), ("Review", ["comments"]), ("Summary", ["comments"])])
def test_comments_are_noticed_on_any_sheet(sheet, extras):
    assert read_workbook(workbook(comment_on=sheet)).extras == extras


def test_threaded_comments_are_noticed():
    thread = '<Override PartName="/xl/thread.xml" ContentType="application/vnd.ms-excel.threadedcomments+xml"/></Types>'
    assert read_workbook(rewritten(workbook(), PARTS, "</Types>", thread)).extras == ["comments"]


@pytest.mark.parametrize(
    ("written", "saved"),
    [
        ("2024-01-01T00:00:00Z", 1_704_067_200),
        ("2024-01-01T02:00:00.5+02:00", 1_704_067_200.5),
        ("", None),
        ("yesterday", None),
        ("<", None),
    ],
)
def test_the_time_of_saving_is_read_and_a_bad_one_hides_no_comment(written, saved):
    content = read_workbook(rewritten(workbook("Review"), PROPERTIES, "[^>]+(?=</dcterms:modified>)", written))
    assert (content.saved, content.extras) == (saved, ["comments"])


@pytest.mark.parametrize("damage", ["", "<Unknown/><Override/></Types>"])
def test_a_damaged_list_of_parts_keeps_the_edits_and_the_workbook(damage):
    content = read_workbook(rewritten(workbook(), PARTS, "</Types>", damage))
    assert [row.cells[0] for row in content.rows] == ["Archive"]
    assert content.extras == ["parts that dedup cannot read"]


def test_a_scan_whose_workbook_nobody_touched_does_not_import_openpyxl(tmp_path):
    (tmp_path / "drive").mkdir()
    for name in ("a.txt", "b.txt"):
        (tmp_path / "drive" / name).write_text("The same few words are in both of these files.")
    script = "import sys, dedup.cli; print(dedup.cli.run(['scan', 'drive']), 'openpyxl' in sys.modules)"
    for _ in range(2):
        scan = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
        assert scan.stdout.splitlines()[-1] == "0 False"
