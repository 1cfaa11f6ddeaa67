"""A move breaks no link that its reviewer was not shown."""

import openpyxl
import pytest

from dedup.actions import file_moves
from dedup.model.decisions import Choice
from dedup.report import linked_from
from tests.actions.archivist import TEXT
from tests.prose import prose

COPY = "team/copy.txt"


def page(drive, name="index.html", target=COPY, text=""):
    return drive.put(name, f'<!DOCTYPE html><html><body><p>{text}</p><a href="{target}">Policy</a>'.encode())


def fill(drive, name=COPY, workbook=None, **cells):
    book = openpyxl.load_workbook(workbook or drive.report)
    headings, *rows = book["Review"].rows
    at = {cell.value: column for column, cell in enumerate(headings)}
    (row,) = (row for row in rows if row[at["Document"]].value == str(drive.root / name))
    for heading, value in cells.items():
        row[at[heading.replace("_", " ")]].value = value
    book.save(workbook or drive.report)


def archive(drive, name=COPY, workbook=None):
    fill(drive, name, workbook, Decision="Archive", Reviewer="Ann", Approved_by="Ben")


def row(drive, workbook=None):
    return next(it for it in drive.sheet("Review", workbook) if it["Document"] == str(drive.root / COPY))


@pytest.fixture
def master(drive):
    """Settings under which the keeper stays the keeper, whatever links to the copy."""
    drive.put("master/keeper.txt", TEXT)
    drive.put(COPY, TEXT)
    (drive.home / "dedup.toml").write_text(f"[folders]\nmaster = ['{drive.root / 'master'}']\n")


pytestmark = pytest.mark.usefixtures("master")


@pytest.mark.parametrize("most_marks", [100, 1])
def test_a_link_that_the_row_showed_does_not_hold_a_move_back(drive, archivist, monkeypatch, most_marks):
    monkeypatch.setattr(linked_from, "_MOST_MARKS", most_marks)
    page(drive)
    page(drive, "other.html", text="More")
    drive.scan()
    assert row(drive)["Linked from"] == "index.html, other.html"
    archive(drive)
    archivist.apply()
    assert archivist.archived() == [f"drive/{COPY}"]


def test_a_later_link_holds_a_move_back_until_a_note_confirms_it(drive, archivist):
    drive.scan()
    fill(drive, Decision="Archive", Reviewer="Ann")
    page(drive)
    drive.scan()
    assert row(drive)["Decision"] == "Archive" and "Linked from" in row(drive)["Status"]
    fill(drive, Approved_by="Ben")
    archivist.apply()
    assert not archivist.archived() and "index.html" in archivist.said
    drive.scan()
    fill(drive, Note="That page is obsolete.")
    archivist.apply()
    assert archivist.archived() == [f"drive/{COPY}"]


@pytest.mark.parametrize(("choice", "is_moved"), [(Choice.ARCHIVE, True), (Choice.MARK_AS_DRAFT, False)])
def test_a_move_goes_ahead_if_a_shortcut_takes_its_place(drive, archivist, choice, is_moved):
    page(drive)
    drive.scan()
    archivist.decide(drive.root / COPY, drive.root / "master/keeper.txt", choice)
    archivist.apply("--shortcuts")
    assert bool(archivist.archived()) == is_moved
    assert ".url" not in str(drive.scan().documents.linked_from.tolist())


def test_a_link_from_a_hidden_document_holds_a_move_back_and_is_not_named(drive, archivist):
    page(drive, "Payroll/layoffs.html", f"../{COPY}")
    with (drive.home / "dedup.toml").open("a") as settings:
        settings.write(f"restricted = ['{drive.root / 'Payroll'}']\n")
    drive.scan(publish=drive.home / "published")
    (published,) = (drive.home / "published").glob("*.xlsx")
    assert row(drive)["Linked from"] == "layoffs.html" and not row(drive, published)["Linked from"]
    archive(drive, workbook=published)
    archivist.apply()
    assert not archivist.archived() and "a restricted file" in archivist.said and "layoffs" not in archivist.said


@pytest.mark.parametrize("is_page_needed", [False, True])
def test_a_link_from_a_file_that_goes_in_the_same_run_does_not_count(drive, archivist, is_page_needed):
    pages = [page(drive, f"{folder}/a.html", "copy.txt", prose(2)) for folder in ("team", "master")]
    if is_page_needed:
        page(drive, target="team/a.html")
    drive.scan()
    archivist.decide(*pages)
    archivist.decide(drive.root / COPY, drive.root / "master/keeper.txt")
    archivist.apply()
    assert len(archivist.archived()) == (0 if is_page_needed else 2)


def test_a_shortcut_holds_a_move_back_while_it_is_there(drive, archivist):
    shortcut = drive.put("Policy.url", f"[InternetShortcut]\r\nURL={(drive.root / COPY).as_uri()}\r\n".encode())
    drive.scan()
    assert row(drive)["Linked from"] == "Policy.url"
    archivist.decide(drive.root / COPY, drive.root / "master/keeper.txt")
    archivist.apply()
    assert not archivist.archived()
    shortcut.unlink()
    archivist.apply()
    assert archivist.archived()


def test_a_file_stays_if_the_page_that_links_to_it_fails_to_move(drive, archivist, monkeypatch):
    pages = [page(drive, f"{folder}/z.html", "copy.txt", prose(2)) for folder in ("team", "master")]
    drive.scan()
    archivist.decide(*pages)
    archivist.decide(drive.root / COPY, drive.root / "master/keeper.txt")
    move = file_moves.move

    def move_all_but_pages(origin, *arguments):
        if origin.suffix == ".html":
            raise PermissionError(13, "It is open")
        move(origin, *arguments)

    monkeypatch.setattr(file_moves, "move", move_all_but_pages)
    archivist.apply()
    assert not archivist.archived() and "links to it could not be moved" in archivist.said
