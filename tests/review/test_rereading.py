"""A better reader edits nothing: decisions stay in force, and a move waits where the two are no longer identical."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from dedup.ingest.file_reader import FileReader
from dedup.ingest.read_task import ExtractedPart, stored_text
from dedup.model.decisions import Choice
from dedup.model.documents import Status, Traits
from dedup.review.rereading import NOW_DIFFERENT, NOW_IN_DOUBT
from dedup.text.packing import unpack
from tests.actions.archivist import TEXT, Archivist
from tests.extract.builders import txt
from tests.prose import prose
from tests.review import office
from tests.sources.builders import mediawiki, zipped
from tests.sources.web.server import page, servers

OTHER = f"{TEXT} It takes 12 days."
KEEPER_SIZE = len(txt(TEXT.split("\n")))


def with_one_more_line(part, text):
    return [(part, f"{text}\nA line not seen before.")]


def fill(path, copy, **cells):
    office.fill(path, SimpleNamespace(name=str(copy)), **cells)


class Readers:
    """Changes what the readers give. A part's size tells files with one text apart: spaces are added to some."""

    def __init__(self, monkeypatch):
        self.change, self.limit, self.version = None, None, 0
        add_part, read = FileReader._add_part, FileReader.read

        def changed(reader, file, found):
            text = found.text and unpack(found.text.packed)
            for part, new in self.change(found.part, text) if self.change else [(found.part, text)]:
                add_part(reader, file, ExtractedPart(part, new and stored_text(new)))

        def stopping_early(reader, source_type, entries, *arguments, **keywords):
            return read(reader, source_type, entries[: self.limit], *arguments, **keywords)

        monkeypatch.setattr(FileReader, "_add_part", changed)
        monkeypatch.setattr(FileReader, "read", stopping_early)

    def upgrade(self, change=with_one_more_line):
        self.change, self.version = change, self.version + 1
        Path("dedup.toml").write_text(f"[read]\nfile_mb = {77 + self.version}\n")  # so all is read again


@pytest.fixture
def readers(drive, monkeypatch):
    return Readers(monkeypatch)


@pytest.fixture
def archivist(drive, capsys):
    return Archivist(drive, drive.home / "archive", capsys)


def statuses(result):
    return {Path(it.document).name: it.status for it in result.review.fillna("").itertuples()}


def pair(drive, text=TEXT + " "):
    keeper, copy = drive.put("keeper.txt", TEXT, "2024-06-01"), drive.put("copy.txt", text)
    drive.scan()
    return copy, keeper


def with_a_chart_if_longer(part, text):
    return [(replace(part, traits=Traits(charts=str(part.size))) if part.size > KEEPER_SIZE else part, text)]


def with_a_box_if_longer(part, text):
    return [(part, f"{text} {'Yes' if part.size > KEEPER_SIZE else 'No'}")]


@pytest.mark.parametrize("choice", list(Choice))
def test_every_choice_outlasts_two_upgrades(drive, readers, archivist, choice):
    archivist.decide(*pair(drive, OTHER), choice)
    before = statuses(drive.scan())
    for line in ("One more line.", "Another line."):
        readers.upgrade(lambda part, text, line=line: [(replace(part, traits=Traits(links=line)), f"{text}\n{line}")])
        result = drive.scan()
        assert (result.summary["extracted"], statuses(result), result.changes.empty) == (2, before, True)
    assert archivist.apply() == 0 and bool(archivist.archived()) == (choice in ("Archive", "Mark as draft", "Merge"))


def test_a_verdict_follows_its_contents_to_files_that_were_saved_again_or_copied(drive, readers, archivist):
    copy, keeper = pair(drive, OTHER)
    archivist.decide(copy, keeper, Choice.KEEP_BOTH, approver="")
    drive.put("copy.txt", OTHER + " ")
    drive.scan()
    readers.upgrade()
    drive.scan()
    drive.put("copy.txt", OTHER + "  ")
    drive.put("new.txt", OTHER + "   ")
    found = statuses(drive.scan())  # of two files with one content, one stands against the keeper
    assert found["new.txt"] == "settled" and found["copy.txt"].endswith("“Keep both” was chosen beside keeper.txt.")
    archivist.decide(copy, keeper, None, approver="")
    assert statuses(drive.scan()) == {"copy.txt": "", "new.txt": ""}


def test_an_edit_in_the_night_of_an_upgrade_is_still_an_edit(drive, readers, archivist):
    archivist.decide(*pair(drive), Choice.KEEP_BOTH)
    readers.upgrade()
    drive.put("copy.txt", OTHER)
    result = drive.scan()
    assert statuses(result)["copy.txt"].startswith("Reopened: this text") and list(result.changes.change) == ["drift"]


def test_members_and_pages_are_reread_over_several_nights(drive, readers, archivist):
    keeper = drive.put("a.txt", TEXT)
    pack = drive.put("b.zip", zipped({"one.txt": TEXT + " ", "two.txt": OTHER}))
    drive.put("c.xml", mediawiki({1: ("Page", TEXT), 2: ("Empty", ""), 3: ("Blank", "")}))
    drive.scan()
    archivist.decide(f"{pack}!/one.txt", keeper)
    archivist.decide(f"{pack}!/two.txt", keeper, Choice.KEEP_BOTH)
    (wiki_page,) = (name for name in drive.scan().review.document if "c.xml" in name)
    archivist.decide(wiki_page, keeper)
    before = statuses(drive.scan())
    readers.upgrade(lambda part, text: [(replace(part, status=Status.OK), f"{text}\n{prose(9)[:300]}")])
    for readers.limit in (0, 1, 1):
        assert drive.scan().changes.empty
    result = drive.scan()
    assert result.changes.empty and statuses(result).items() >= before.items()
    assert set(before.values()) == {"settled, approved"}


def test_a_copy_that_is_read_a_night_before_its_keeper_does_not_take_its_place(drive, readers, archivist):
    keeper = drive.put("z.txt", TEXT, "2024-06-01")
    drive.put("a.txt", TEXT)
    drive.scan()
    archivist.decide(drive.root / "a.txt", keeper)
    drive.put("b.txt", TEXT, "2024-07-01")
    drive.scan()
    readers.upgrade()
    for readers.limit in (2, 0):
        drive.scan()
    readers.limit = None
    assert statuses(drive.scan()) == {"a.txt": "settled, approved", "b.txt": ""}


def test_a_move_waits_while_its_file_is_not_read(drive, readers, archivist):
    archivist.decide(*pair(drive))
    readers.upgrade()
    drive.scan(stop_after="0s")
    assert archivist.apply() == 1 and "not read by the last scan" in archivist.said
    assert statuses(drive.scan()) == {"copy.txt": "settled, approved"} and archivist.apply() == 0


def test_attachments_that_a_reader_finds_or_loses_were_neither_added_nor_deleted(drive, readers):
    drive.put("letter.txt", prose(2))
    drive.put("report.txt", TEXT)
    drive.scan()
    attached = {"member": "attached.txt", "digest": "0" * 64}
    readers.upgrade(lambda part, text: [(part, text), *[(replace(part, **attached), TEXT)] * (text != TEXT)])
    result = drive.scan()
    assert len(result.pairs) == 1 and result.changes.empty
    readers.upgrade(None)
    assert drive.scan().changes.empty


def test_a_member_added_under_the_old_date_is_new(drive):
    drive.put("a.zip", zipped({"one.txt": TEXT}))
    drive.scan()
    drive.put("a.zip", zipped({"one.txt": TEXT, "two.txt": TEXT}))
    assert list(drive.scan().changes.change) == ["new"]


def test_web_pages_are_reread(drive, readers, archivist):
    with servers() as serve:
        site = serve({"/a": page("a"), "/b": page("a", "/elsewhere")})
        urls = [f"{site.url.rstrip('/')}/{name}" for name in "ab"]
        (row,) = drive.scan(*urls).review.itertuples()
        archivist.decide(row.document, row.keeper, Choice.KEEP_BOTH)
        readers.upgrade()
        result = drive.scan(*urls)
    assert result.summary["extracted"] and result.changes.empty and list(result.review.status) == ["settled, approved"]


@pytest.mark.parametrize("choice", ["Archive", "Keep both"])
def test_workbooks_from_before_and_after_an_upgrade_agree(drive, readers, archivist, choice):
    copy, _ = pair(drive, OTHER)
    first, second = (Path(shutil.copy(drive.report, drive.home / name)) for name in ("first.xlsx", "second.xlsx"))
    readers.upgrade()
    drive.scan()
    fill(first, copy, decision=choice, reviewer="Ann")
    assert archivist.run("import", first) == 0 and statuses(drive.scan()) == {"copy.txt": "settled"}
    fill(drive.report, copy, approved_by="Ben")
    fill(second, copy, decision=choice, note="I agree")
    drive.scan()
    assert archivist.run("import", second) == 0 and statuses(drive.scan()) == {"copy.txt": "settled, approved"}


def test_the_same_choice_in_an_old_workbook_is_no_conflict(drive, readers, archivist):
    copy, keeper = pair(drive, OTHER)
    old = Path(shutil.copy(drive.report, drive.home / "old.xlsx"))
    readers.upgrade()
    drive.scan()
    archivist.decide(copy, keeper)
    fill(old, copy, decision="Archive")
    assert archivist.run("import", old) == 0 and statuses(drive.scan()) == {"copy.txt": "settled, approved"}


@pytest.mark.parametrize("is_late", [False, True])
def test_a_move_of_what_only_seemed_identical_waits_for_an_answer(drive, readers, archivist, is_late):
    copy, _ = pair(drive, TEXT + "   ")
    old = Path(shutil.copy(drive.report, drive.home / "old.xlsx"))
    fill(old if is_late else drive.report, copy, decision="Archive", reviewer="Ann", approved_by="Ben")
    readers.upgrade(with_a_box_if_longer)
    drive.scan()
    archivist.run("import", old)
    assert archivist.apply() == 1 and copy.exists()
    assert [statuses(drive.scan())["copy.txt"].count(NOW_DIFFERENT) for _ in range(2)] == [1, 1]
    fill(drive.report, copy, note="The other one is right.")
    assert statuses(drive.scan()) == {"copy.txt": "settled, approved"}
    assert archivist.apply() == 0 and not copy.exists()


def test_a_verdict_does_not_pass_to_the_same_text_with_other_extras(drive, readers, archivist):
    readers.upgrade(with_a_chart_if_longer)
    archivist.decide(*pair(drive, OTHER), Choice.KEEP_BOTH, approver="")
    drive.put("b.txt", OTHER + " ", "2023-01-01")
    assert statuses(drive.scan()) == {"copy.txt": "settled", "b.txt": ""}


@pytest.mark.parametrize("choice", [Choice.ARCHIVE, Choice.KEEP_BOTH])
def test_an_edit_of_the_extras_alone_reopens(drive, readers, archivist, choice):
    readers.upgrade(with_a_chart_if_longer)
    copy, keeper = pair(drive, OTHER)
    archivist.decide(copy, keeper, choice)
    drive.put("copy.txt", OTHER + " ")
    assert statuses(drive.scan())["copy.txt"].startswith("Reopened: what this file holds beside its text has changed")
    archivist.apply()
    assert copy.exists()


def test_a_move_waits_where_a_new_reading_shows_a_changed_number(drive, readers, archivist):
    copy, _ = pair(drive, TEXT.replace(".", "!", 1) + "   ")
    fill(drive.report, copy, decision="Archive", reviewer="Ann", approved_by="Ben")
    readers.upgrade(lambda part, text: [(part, f"{text}\nIt costs {part.size} euros.")])
    assert [statuses(drive.scan())["copy.txt"].count(NOW_IN_DOUBT) for _ in range(2)] == [1, 1]
    assert archivist.apply() == 1 and copy.exists()
