import json
import os
from pathlib import Path
from zipfile import ZipFile

import pytest

from dedup.commands.report import write_summary, write_team_report
from dedup.errors import DedupError, UsageError
from dedup.index import open_index
from dedup.model.documents import Fault, Status
from dedup.model.findings import Change, ChangeKind, FolderPair, Passage, PassageLocation
from dedup.review import report_file
from dedup.settings.schema import FolderSettings
from tests.report.builders import document, findings, on_share, scan, sheet_rows
from tests.review.office import COPY, KEEPER, THIRD, Office, fill


@pytest.fixture
def office(tmp_path):
    with open_index(tmp_path / "state", create=True) as index:
        yield Office(index, tmp_path)


def outputs(office):
    return {path.name for path in office.report.parent.iterdir()}


def everything_in(path):
    with ZipFile(path) as package:
        return " ".join(package.read(name).decode() for name in package.namelist()).casefold()


def test_the_summary_accounts_for_every_document(office):
    facts = scan(extracted=2, faults=[Fault("/mnt/caf\udce9", "denied")], seconds={"read": 1.23456})
    found = findings([KEEPER, COPY], others=[document(3, status=Status.CORRUPT)], scan=facts)
    summary = json.loads(write_summary(found, office.settings, office.scan(found)).read_text())
    assert [summary[key] for key in ("found", "compared", "not_compared", "extracted")] == [3, 2, 1, 2]
    assert (summary["statuses"]["corrupt"], summary["pairs"]["duplicate"], summary["changes"]["new"]) == (1, 1, 0)
    assert summary["faults"] == [{"place": "/mnt/caf\\xe9", "reason": "denied"}]
    assert summary["seconds"] == {"read": 1.235}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_outputs_are_for_the_owner_and_published_copies_for_the_team(office):
    office.set(export=("csv", "json"), publish=str(office.folder / "team"))
    written = office.scan()
    assert {path.stat().st_mode & 0o077 for path in (written.report.parent, written.report, *written.exports)} == {0}
    assert written.published.stat().st_mode & 0o060 == 0o060


def test_stale_exports_are_removed_unless_someone_has_saved_them(office):
    office.set(export=("csv", "pdf"))
    office.scan()
    assert {"documents.csv", "pairs.csv", "decisions.csv", "report.pdf"} <= outputs(office)
    (office.report.parent / "pairs.csv").write_text("my own version")
    office.set(export=())
    office.scan()
    assert outputs(office) == {"report.xlsx", "pairs.csv"}


@pytest.mark.parametrize("lock", ["~$report.xlsx", ".~lock.report.xlsx#"])
def test_an_open_report_gets_a_sibling_and_edits_in_both_come_back(office, lock):
    office.scan()
    office.report.with_name(lock).touch()
    before = office.report.read_bytes()
    unused, sibling = office.scan().report, office.scan().report
    assert office.report.read_bytes() == before
    assert (unused.exists(), sibling.name[:7]) == (False, "report-")
    fill(office.report, decision="Archive")
    fill(sibling, THIRD, decision="Merge")
    office.report.with_name(lock).unlink()
    assert office.scan().report == office.report
    assert (office.row()["Decision"], office.row(THIRD)["Decision"]) == ("Archive", "Merge")
    assert sibling.exists()


def test_a_report_that_the_system_will_not_replace_gets_a_sibling(office, monkeypatch):
    office.scan()
    replace = Path.replace

    def refuse(path, target):
        if target == office.report:
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse)
    written = office.scan()
    assert len(sheet_rows(written.report, "Review")) == 2
    assert written.report.name in written.findings.scan.notices[0]


@pytest.mark.parametrize("saves", [1, report_file.ATTEMPTS])
def test_a_save_while_the_new_report_is_written_is_not_lost(office, monkeypatch, saves):
    office.scan()
    write, notes = report_file.write_workbook, [f"note {number}" for number in range(saves)]

    def write_while_someone_saves(*arguments):
        write(*arguments)
        if notes:
            fill(office.report, note=notes.pop())

    monkeypatch.setattr(report_file, "write_workbook", write_while_someone_saves)
    assert (office.scan().report == office.report) is (saves == 1)
    assert office.row()["Note"] == "note 0"


def test_an_output_folder_that_cannot_be_made_is_named(office):
    office.report.parent.write_text("a file")
    with pytest.raises(DedupError, match="Could not write"):
        office.scan()


def test_a_workbook_is_published_only_when_findings_or_decisions_change(office):
    office.set(publish=str(office.folder / "team"))
    first = office.scan().published
    assert office.scan(findings([KEEPER, COPY, THIRD], score=0.96, scan=scan(started=1.8e9))).published is None
    fill(first, decision="Archive")
    before = first.read_bytes()
    second = office.scan().published
    third = office.scan(findings([KEEPER, COPY])).published
    assert len({first, second, third} - {None}) == 3
    assert first.read_bytes() == before
    assert "4711" not in sheet_rows(third, "Review")[0]["Differences"]


def test_restricted_folders_are_absent_from_every_part_of_a_published_workbook(office):
    folder = on_share("Boardroom")
    secret = document(9, "Boardroom/Takeover plan.docx")
    broken = document(8, "Boardroom/x.docx", status=Status.CORRUPT)
    facts = scan(sources=[on_share(""), folder], settings={"restricted": [folder]}, faults=[Fault(folder, "denied")])
    found = findings([secret, COPY, THIRD], [KEEPER, document(4)], others=[broken], scan=facts)
    found.changes.append(Change(ChangeKind.RESOLVED, COPY.name, on_share("Boardroom/gone.docx"), None, None, "gone"))
    found.folders.append(FolderPair(folder, on_share("Docs"), 2, 4, 1, 2, 0, 0))
    found.passages.append(Passage("A shared passage", 30, [PassageLocation(0, 0), PassageLocation(3, 0)], 30, False))
    found.pairs.extend(findings([KEEPER, COPY], others=[secret, broken]).pairs)
    office.set(publish=str(office.folder / "team"), folders=FolderSettings(restricted=(folder,), quote=(on_share(""),)))
    office.scan(found)
    fill(office.report, decision="Archive", note="the bid is 9 million")
    fill(office.report, document(4), decision="ask the boardroom", note="see Takeover plan.docx")
    published = office.scan().published
    text = everything_in(published)
    assert not [word for word in ("boardroom", "takeover", "9 million", secret.digest) if word in text]
    assert len(sheet_rows(published, "Review")) == 2
    fill(published, reviewer="Ana")
    office.scan()
    assert office.row()["Note"] == "the bid is 9 million"


@pytest.fixture
def teams(office):
    sales = [[document(id, f"Docs/{id}.docx"), document(id + 1, f"Sales/{id}.docx")] for id in (11, 21)]
    office.scan(findings([KEEPER, COPY], *sales, others=[document(31, "Sales/alone.docx")]))
    return lambda folder=None, top=None, target=None: write_team_report(
        office.index, office.findings, office.settings, folder and on_share(folder), top, target
    )


def test_a_teams_part_has_its_rows_with_their_keepers_and_its_decisions_come_back(office, teams):
    path = teams("Sales")
    rows = sheet_rows(path, "Review")
    assert [(row["Group"], row["Keeper"]) for row in rows] == [
        (2, on_share("Docs/11.docx")),
        (3, on_share("Docs/21.docx")),
    ]
    assert "4711" not in rows[0]["Differences"]
    assert len(sheet_rows(path, "Similar to")) == 5
    copy = document(12, "Sales/11.docx")
    fill(path, copy, decision="Archive")
    office.scan()
    assert office.row(copy)["Decision"] == "Archive"
    assert [row["Group"] for row in sheet_rows(teams("Sales", top=1), "Review")] == [3]


def test_the_whole_report_is_the_owners(office, teams):
    assert teams() == office.report
    assert "4711" in sheet_rows(teams(target=office.folder / "all.xlsx"), "Review")[0]["Differences"]


def test_a_part_is_refused_for_a_wrong_folder_or_an_existing_file(office, teams):
    with pytest.raises(UsageError, match="no document in"):
        teams("Sale")
    with pytest.raises(UsageError, match="exists"):
        teams("Sales", target=office.report)
    office.set(folders=FolderSettings(restricted=(on_share("Sales"),)))
    with pytest.raises(UsageError, match="restricted"):
        teams("Sales")
