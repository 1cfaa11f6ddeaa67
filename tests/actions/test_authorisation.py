"""A move reaches only the file that two people approved, against the keeper that it has now."""

import os
import random
import shutil
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from dedup import pipeline
from dedup.commands.apply import apply_decisions
from dedup.commands.undo import undo_apply
from dedup.ingest import document_ids
from dedup.model.decisions import Choice
from dedup.model.progress import Progress
from dedup.settings.schema import FolderSettings
from tests.actions.archivist import TEXT
from tests.app.reviewing import Office, make_drive
from tests.prose import prose
from tests.review.office import fill


def exchange_ids(one, other):
    between = one.with_name("between")
    one.rename(between)
    other.rename(one)
    between.rename(other)


def test_equal_copies_that_exchange_file_ids_stay_who_they_are(archivist, drive):
    keeper, copy = archivist.one_copy()
    exchange_ids(keeper, copy)
    drive.scan()
    assert archivist.apply() == 0 and keeper.exists() and not copy.exists()


@pytest.mark.parametrize("copy_file", [shutil.copy, shutil.copy2])
@pytest.mark.parametrize("id_is_reused", [False, True])
def test_a_new_copy_of_the_keeper_is_not_taken_for_the_deleted_one(
    archivist, drive, copy_file, id_is_reused, monkeypatch
):
    keeper, reviewed = archivist.copies("Policies/travel.txt", "Old/travel.txt")
    archivist.decide(reviewed, keeper)
    new = drive.root / "Board pack/travel.txt"
    new.parent.mkdir()
    if id_is_reused:  # the same id, on a file that was made just now
        reviewed.rename(new)
        monkeypatch.setattr(document_ids, "birth_time", lambda path: new.stat().st_ctime_ns)
    else:
        reviewed.unlink()
    copy_file(keeper, new)
    result = drive.scan()
    assert archivist.apply() == 1 and new.exists() and archivist.archived() == []
    assert result.review.status[0].startswith("Reopened") and result.changes.empty


def test_where_files_have_no_birth_time_a_rename_reopens_the_move(archivist, drive, monkeypatch):
    _, copy = archivist.one_copy()
    monkeypatch.setattr(document_ids, "birth_time", lambda path: 0)
    copy.rename(drive.root / "team/renamed.txt")
    assert drive.scan().review.status[0].startswith("Reopened") and archivist.apply() == 1


def test_a_keeper_that_is_saved_without_its_picture_reopens_the_row(archivist, drive):
    keeper, copy = drive.put("keeper.docx", TEXT), drive.put("Old/copy.docx", TEXT)
    for path in (keeper, copy):
        with ZipFile(path, "a") as package:
            package.writestr("word/media/image1.png", b"\x89PNG picture")
    drive.scan()
    archivist.decide(copy, keeper)
    drive.put("keeper.docx", TEXT)
    assert "what the other file holds beside its text has changed" in drive.scan().review.status[0]
    assert archivist.apply() == 1 and copy.exists()


def test_a_new_keeper_reopens_the_row_and_holds_the_move(archivist, drive):
    c, d, copy = archivist.copies("c.txt", "d.txt", "Old/copy.txt")
    archivist.decide(copy, c)
    archivist.decide(d, c, Choice.KEEP_INSTEAD)
    assert archivist.apply() == 1 and "no longer its keeper" in archivist.said and copy.exists()
    row = drive.scan().review.fillna("").set_index("document").loc[str(copy)]
    assert (row.keeper, row.decision, row.approved_by) == (str(d), "", "") and row.status.startswith("Reopened")


def test_dropping_the_keepers_source_holds_the_move(archivist, drive):
    keeper, _, copy = (drive.put(name, TEXT) for name in ("a/1.txt", "b/other.txt", "b/Old/copy.txt"))
    drive.scan(drive.root / "a", drive.root / "b")
    archivist.decide(copy, keeper)
    assert drive.scan(drive.root / "b").review.status[0].startswith("Reopened")
    assert archivist.apply() == 1 and copy.exists()


def test_the_team_can_archive_against_the_keeper_that_it_sees(archivist, drive):
    folders = {"restricted": [drive.root / "HR"], "master": [drive.root / "HR"]}
    _, keeper, copy = archivist.copies("HR/a.txt", "b.txt", "Old/c.txt", folders=folders)
    archivist.decide(copy, keeper)
    assert "keeper that the team sees" in drive.scan().review.set_index("document").status[str(copy)]
    assert archivist.apply() == 0 and archivist.archived() == ["drive/Old/c.txt"]


class Approval(NamedTuple):
    files: tuple  # the copy and the keeper as the reviewer saw them, each with its bytes
    reviewer: str
    approver: str = ""


class Row(NamedTuple):
    name: str


class Story:
    """People work on a drive while a model, which knows which file is which, notes what they have approved."""

    def __init__(self, home, seed):
        self.rng, self.numbers, self.archive = random.Random(seed), count(), home / "archive"
        files = {f"{folder}/{text}.txt": prose(text) for folder in ("A", "B", "Old") for text in range(2)}
        settings = replace(make_drive(home, files), folders=FolderSettings())
        pipeline.scan(settings, Progress())
        self.office = Office(settings)
        self.people = {name: self.office.signed_in(name) for name in ("first", "second")}
        self.files = {self.office.drive / name: next(self.numbers) for name in files}
        self.approvals, self.undoable, self.moves = {}, {name: [] for name in self.people}, 0
        self.scan()

    def scan(self):
        self.office.scan()
        self.seen = {path: (file, path.read_bytes()) for path, file in self.files.items()}

    def page(self, person, path):
        return self.people[person].open(self.office.pair(path))

    def keeper_of(self, path):
        page = self.page("first", path)
        return Path(page.texts(".heads .aside bdi")[0]) if page.status == 200 else None

    def act(self, person, path, button, approval):
        entries, file = len(self.office.trail()), self.seen[path][0]
        page = self.page(person, path)
        if page.status == 200 and any(text.startswith(button) for text in page.texts(".decide button")):
            page.press(button)
        if len(self.office.trail()) > entries:
            self.undoable[person].append((file, self.approvals.get(file)))
            self.approvals[file] = approval

    def decide(self, button="Archive"):
        person, path = self.rng.choice(list(self.people)), self.rng.choice(list(self.seen))
        if keeper := self.keeper_of(path):
            pair = self.seen[path], self.seen[keeper]
            self.act(person, path, button, Approval(pair, person) if button == "Archive" else None)

    def overrule(self):
        self.decide(self.rng.choice(["Clear", "Keep both", "Keep this one"]))

    def approve(self):
        for path, (file, _) in self.seen.items():
            if (approval := self.approvals.get(file)) and self.rng.random() < 0.8:
                person = self.rng.choice(list(self.people))
                is_as_decided = (keeper := self.keeper_of(path)) and approval.files[1] == self.seen[keeper]
                self.act(person, path, "Approve", approval._replace(approver=person) if is_as_decided else None)

    def decide_in_the_workbook(self):
        self.scan()
        path = self.rng.choice(list(self.seen))
        if (keeper := self.keeper_of(path)) and "Clear" not in self.page("first", path).text:
            report = Path(self.office.settings.out, "report.xlsx")
            fill(report, Row(str(path)), decision="Archive", reviewer="Ann", approved_by="Ben")
            self.approvals[self.seen[path][0]] = Approval((self.seen[path], self.seen[keeper]), "Ann", "Ben")
            self.scan()

    def undo_in_the_app(self):
        person = self.rng.choice(list(self.people))
        if self.undoable[person]:
            file, before = self.undoable[person].pop()
            if "Undone: 1" in self.people[person].open("/").press("Undo").text:
                self.approvals[file] = before

    def any_file(self):
        return self.rng.choice(list(self.files))

    def new_name(self, like):
        folder = self.office.drive / f"{self.rng.choice(['', 'Old/'])}folder {next(self.numbers)}"
        folder.mkdir(parents=True)
        return folder / like.name

    def edit(self):
        with self.any_file().open("a") as file:
            file.write(self.rng.choice(["\n", " One more sentence."]))

    def rename(self):
        old = self.any_file()
        self.files[old.rename(self.new_name(old))] = self.files.pop(old)

    def copy(self):
        original = self.any_file()
        self.files[Path(shutil.copy2(original, self.new_name(original)))] = next(self.numbers)

    def delete_and_copy_a_twin(self):
        gone = self.any_file()
        if twins := [path for path in self.files if path != gone and path.read_bytes() == gone.read_bytes()]:
            new = self.new_name(gone)
            gone.unlink()
            del self.files[gone]
            self.files[Path(shutil.copy2(twins[0], new))] = next(self.numbers)

    def remount(self):
        self.scan()
        one = self.any_file()
        if twins := [path for path in self.files if path != one and path.read_bytes() == one.read_bytes()]:
            exchange_ids(one, twins[0])
            self.scan()

    def apply(self):
        before = {path: (file, path.read_bytes()) for path, file in self.files.items()}
        keepers = {path: self.keeper_of(path) for path in before}
        apply_decisions(self.office.settings, str(self.archive), True, Progress())
        moved = {path: self.files.pop(path) for path in before if not path.exists()}
        for path, file in moved.items():
            approval = self.approvals.pop(file)
            assert approval.approver not in ("", approval.reviewer)
            assert approval.files == (before[path], before[keepers[path]]) and keepers[path].exists()
        self.moves += len(moved)
        if moved and self.rng.random() < 0.4:
            undo_apply(self.office.settings, None, None, False, Progress())
            self.files |= moved
        assert {path: path.read_bytes() for path in self.files} == {path: before[path][1] for path in self.files}


STEPS = {
    "decide": 6,
    "approve": 6,
    "decide_in_the_workbook": 2,
    "overrule": 3,
    "undo_in_the_app": 3,
    "edit": 1,
    "rename": 2,
    "copy": 2,
    "delete_and_copy_a_twin": 2,
    "remount": 1,
    "scan": 3,
    "apply": 3,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("DEDUP_STORIES", 6))))
def test_whatever_people_do_only_files_approved_against_their_present_keeper_move(tmp_path, seed):
    story = Story(tmp_path, seed)
    for step in story.rng.choices(list(STEPS), list(STEPS.values()), k=70):
        getattr(story, step)()
    while not story.moves:  # so that it cannot pass by moving nothing
        assert next(story.numbers) < 200
        for step in ("copy", "decide_in_the_workbook", "apply"):
            getattr(story, step)()


def test_nothing_moves_while_a_workbook_with_edits_cannot_be_read(archivist, drive):
    keeper, copy = archivist.copies("keeper.txt", "Old/copy.txt", publish="team")
    archivist.decide(copy, keeper)
    (published,) = drive.home.glob("team/*.xlsx")
    published.write_bytes(published.read_bytes()[:3000])
    assert archivist.apply() == 1 and published.name in archivist.said and copy.exists()
    published.unlink()
    assert archivist.apply() == 0
