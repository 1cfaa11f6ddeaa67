"""Nobody is shown a name or a text that they may not read."""

import io
import os
import random
import sys
import zipfile
from pathlib import Path

import pytest
from msgspec import Struct, inspect
from msgspec.structs import fields, replace

import dedup
from dedup import allow_list, pipeline
from dedup.cli import run
from dedup.commands.report import rewrite_report
from dedup.errors import UsageError
from dedup.index import open_index, scans
from dedup.model.decisions import WITHHELD
from dedup.model.findings import Findings
from dedup.model.progress import Progress
from dedup.report import sheets
from dedup.report.table import Column, Table
from dedup.review.notes import SecretNames
from dedup.settings import Reviewer, ReviewSettings, Settings
from dedup.settings.schema import FolderSettings, Origin
from dedup.sources.areas import Area
from dedup.visibility import Policy, Visible
from tests.actions.test_authorisation import Row
from tests.app.reviewing import Office, make_drive, placed
from tests.app.test_guards import everything_shown_to
from tests.prose import policy_version, prose, word
from tests.review.office import fill
from tests.sources.builders import confluence_xml, zipped
from tests.sources.web.server import page, redirect, servers

links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


def every_byte(path):
    with zipfile.ZipFile(io.BytesIO(Path(path).read_bytes())) as package:
        return " ".join(package.read(name).decode() for name in package.namelist()).casefold()


def published(drive):
    return every_byte(max(drive.home.glob("team/*.xlsx"), key=os.path.getmtime))


@pytest.fixture
def office_drive(drive):
    drive.put("HR/Salary review 2026.txt", prose("pay"))
    drive.put("HR/Salary review 2026 copy.txt", prose("pay"))
    drive.put("Open/a.txt", prose(1))
    drive.put("Open/b.txt", prose(1))
    return drive


def configure(drive, kind, folder):
    (drive.home / "dedup.toml").write_text(f"publish = 'team'\nworkers = 1\n[folders]\n{kind} = ['{folder}']")


@pytest.mark.parametrize("hr_comes", ["first", "last"])
def test_a_shared_clause_is_quoted_from_a_document_that_may_be_quoted(drive, hr_comes):
    def contract(seed, figure):
        return f"{prose(seed)}\n{prose('clause', 48)} The yearly amount is {figure} euros in all. {prose('rest', 48)}"

    folder = "A HR" if hr_comes == "first" else "Z HR"
    drive.put(f"{folder}/contract.txt", contract(1, 987654))
    drive.put("Open/one.txt", contract(2, 1000))
    drive.put("Open/two.txt", contract(3, 2000))
    drive.scan(publish="team", folders={"restricted": [drive.root / folder], "quote": [drive.root / "Open"]})
    assert "987654" not in published(drive) and prose("clause", 48).split("\n")[1].casefold() in published(drive)


def test_commands_without_the_settings_file_keep_the_scans_restrictions(office_drive, capsys):
    drive = office_drive
    drive.scan(folders={"restricted": [drive.root / "HR"]})
    assert run(["report", "--top", "5", "--to", "part.xlsx"]) == 0
    assert "salary" not in every_byte("part.xlsx") and "b.txt" in every_byte("part.xlsx")
    drive.scan(publish="team")
    assert "salary" not in published(drive)

    Path("new.txt").write_text(prose("pay"))
    assert run(["check", "new.txt"]) == 0 and "Salary" not in capsys.readouterr().out
    assert run(["check", "new.txt", "--include-restricted"]) == 5

    drive.scan(publish="team", folders={"restricted": []})
    assert "salary" in published(drive)


def test_only_a_scan_that_covers_a_folder_and_states_its_restrictions_lifts_one(office_drive):
    drive = office_drive
    drive.scan(folders={"restricted": [drive.root / "HR"]})
    drive.scan(folders={"master": [drive.root / "Open"]})
    drive.scan(drive.root / "Open", folders={"restricted": []})
    drive.scan(publish="team")
    assert "salary" not in published(drive)
    (drive.root / "HR").rename(drive.root / "People")
    assert run(["scan", "drive", "--publish", "team"]) == 2


def test_a_restricted_wiki_stays_so_through_a_scan_without_settings(drive):
    drive.put("wiki.zip", zipped(confluence_xml({id: (f"Salary {id}", f"<p>{prose(1)}</p>") for id in (1, 2)})))
    drive.scan(wikis={"DOC": "https://wiki.example"}, folders={"restricted": ["https://wiki.example"]})
    drive.scan(publish="team")
    assert "salary" in every_byte(drive.report) and "salary" not in published(drive)


def test_a_settings_file_that_does_not_mention_restrictions_lifts_none(office_drive):
    office_drive.scan(folders={"restricted": [office_drive.root / "HR"]})
    assert run(["init"]) == 0
    assert "restricted = []" in office_drive.scan(publish="team").summary["notices"][0]
    assert "salary" not in published(office_drive)


def test_a_restricted_folder_that_was_renamed_and_made_anew_stops_the_scan(office_drive, capsys):
    configure(office_drive, "restricted", "drive/HR")
    assert run(["scan", "drive"]) == 0
    (office_drive.root / "HR").rename(office_drive.root / "People")
    (office_drive.root / "HR").mkdir()
    assert run(["scan", "drive"]) == run(["scan", "drive"]) == 2 and "People" in capsys.readouterr().err
    assert "salary" not in published(office_drive)
    assert run(["scan", "drive", "--confirm-deleted", "drive/HR"]) == 0


def test_a_folder_can_be_restricted_by_the_address_at_which_readers_open_it(office_drive):
    address = "https://docs.example/sites/Shared Documents"
    folders = {"restricted": [f"{address.replace(' ', '%20')}/HR"]}
    result = office_drive.scan(links={office_drive.root: address}, folders=folders, publish="team")
    assert "salary" not in published(office_drive) and result.summary["notices"] == []


def test_an_address_that_no_exported_page_has_stops_the_scan(drive):
    drive.put("wiki.zip", zipped(confluence_xml({1: ("Salary", f"<p>{prose(1)}</p>")})))
    with pytest.raises(UsageError, match="Name the export"):
        drive.scan(wikis={"DOC": "https://wiki.example"}, folders={"restricted": ["https://wiki.example/display/DOC"]})


@pytest.mark.parametrize(
    ("note", "is_secret"),
    [
        ("see Grievance Patel", True),
        ("dismissal of jorg muller", True),
        ("SalaryReview2026", True),
        ("the review of 2026-03-01", False),
        ("as in the travel policy", False),
    ],
)
def test_a_note_names_a_file_by_a_telling_part_of_its_name(note, is_secret):
    hidden = ["2026-03-01 Grievance Patel v2.txt", "Dismissal of Jörg Müller.doc", "Salary review 2026.xlsx"]
    names = SecretNames(lambda: [*hidden, "HR/Travel policy, draft.txt"], lambda: ["Travel policy.docx"])
    assert names.are_in(note) == is_secret


def test_a_file_name_in_the_cell_for_a_person_is_withheld(office_drive):
    drive, options = office_drive, {"publish": "team", "folders": {"restricted": [office_drive.root / "HR"]}}
    drive.put("HR/Ben Okafor.txt", prose(5))
    drive.scan(**options)
    names = {"reviewer": "Ann (see Salary review 2026)", "approved_by": "Ben Okafor"}
    fill(drive.report, Row(str(drive.root / "Open/b.txt")), decision="Archive", **names)
    (row,) = drive.sheet("Review", drive.scan(**options).summary["published"])
    assert (row["Reviewer"], row["Approved by"]) == (WITHHELD, "Ben Okafor")


@pytest.mark.parametrize("sources", ["", "sources = ['drive']"])
def test_a_trial_on_one_folder_of_the_sources_is_no_mistake(office_drive, sources):
    office_drive.put("Open/HR/notes.txt", prose(2))
    Path("dedup.toml").write_text(f"{sources}\n[folders]\nrestricted = ['drive/HR']")
    assert run(["scan", "drive/Open"]) == 0


def test_a_withheld_note_stays_so_when_a_verdict_carries_it_to_another_pair(tmp_path):
    near = f"{prose(1, 600)} One more."  # as earlier versions, both its files stand against the keeper
    current = dict.fromkeys(("Payroll/guide.txt", "guide.txt"), prose(1, 600))
    one, other = "Old/guide.txt", "Old/guide copy.txt"
    settings = make_drive(tmp_path, current | {one: near, other: near})
    masters = (*settings.folders.restricted, str(tmp_path / "drive/guide.txt"))
    pipeline.scan(settings := replace(settings, folders=replace(settings.folders, master=masters)), Progress())
    office = Office(settings)
    office.signed_in("hr").open(office.pair(one)).press("Save note", note="the bid is 9 million")
    outsider = office.signed_in("first")
    outsider.open(office.pair(one)).press("Keep both")
    outsider.open(office.pair(other)).press("Archive").press("Undo")
    assert "9 million" not in everything_shown_to(outsider)
    assert WITHHELD in outsider.open(office.pair(other)).text


def test_evidence_names_no_hidden_version_and_no_row_runs_through_one(drive):
    for number, name in enumerate(["Open/Travel v1.txt", "Zebra/Travel v2.txt", "Open/Travel v3.txt"], 1):
        drive.put(name, policy_version(number))
    open_review = drive.scan().review.set_index("document")
    assert "before Travel v2.txt" in open_review.evidence[str(drive.root / "Open/Travel v1.txt")]
    result = drive.scan(publish="team", folders={"restricted": [drive.root / "Zebra"]})
    assert drive.sheet("Review", result.summary["published"]) == []
    assert "zebra" not in published(drive) and "travel v2" not in published(drive)


def test_a_team_sees_evidence_and_indirect_rows_but_nothing_of_their_texts(drive):
    for number in (1, 2, 3):
        drive.put(f"Travel v{number}.txt", f"{policy_version(number)}\nLast updated: {number} May 2019. Xq{number}z.")
    result = drive.scan(publish="team", folders={"quote": []})
    assert all('"' in it for it in result.review.differences)  # the owner's rows quote
    rows = drive.sheet("Review", result.summary["published"])
    assert [row["Role"] for row in rows] == ["superseded"] * 2 and all("by name" in row["Evidence"] for row in rows)
    words = {word for number in (1, 2, 3) for word in policy_version(number).casefold().split() if len(word) == 6}
    text = published(drive)
    assert [it for it in (*words - {"travel", "policy"}, "xq1z", "may 2019") if it in text] == []

    with open_index(drive.home / ".dedup") as index:
        whole = scans.findings_of(index, scans.every(index)[0].scope)
    shown = Visible(whole, Policy(Settings(), whole.scan).team).findings
    assert whole.indirect and any(pair.resemblance for pair in whole.pairs)
    assert not shown.indirect and not any(it.resemblance for it in (*shown.pairs, *(row.pair for row in shown.rows)))


def test_a_pair_that_only_the_teams_grouping_makes_shows_no_score(drive):
    for number in (1, 2, 3):
        drive.put(f"Travel v{number}.txt", policy_version(number))
    drive.put("Zebra/Travel v4.txt", policy_version(4))
    result = drive.scan(
        publish="team", folders={"restricted": [drive.root / "Zebra"], "master": [drive.root / "Zebra"]}
    )
    rows = {drive.short(row["Document"]): row for row in drive.sheet("Review", result.summary["published"])}
    assert (rows["Travel v1.txt"]["Score"], rows["Travel v1.txt"]["Differences"]) == (None, "they match through others")
    assert rows["Travel v2.txt"]["Score"] and result.review.score.notna().all()


def test_the_judgement_of_check_rests_on_no_hidden_version(drive):
    drive.put("Zebra/Travel v2.txt", policy_version(2))
    drive.put("Open/Travel v4.txt", f"{policy_version(2)}\n{prose('more', 120)}")
    drive.put("Zebra/Travel v5.txt", f"{policy_version(2)}\n{prose('more', 240)}")
    drive.scan(folders={"restricted": [drive.root / "Zebra"], "master": [drive.root / "Zebra"]})
    (match,) = dedup.check(drive.put("../new/Travel v1.txt", policy_version(1))).itertuples()
    assert match.judgement.startswith("an earlier version of Travel v4.txt")
    assert not any(word in repr(match) for word in ("Zebra", "v2", "v5"))


def test_the_calibration_workbook_has_no_restricted_pair(office_drive):
    drive = office_drive
    drive.put("HR/Salary review 2027.txt", f"{prose('pay')} It is 987654.")
    drive.put("Open/c.txt", f"{prose(1)} It is 12.")
    drive.scan(folders={"restricted": [drive.root / "HR"]})
    assert run(["calibrate"]) == 0
    text = every_byte(drive.report.with_name("calibration.xlsx"))
    assert "c.txt" in text and "salary" not in text and "987654" not in text


@pytest.mark.parametrize("spelling", ["DRIVE/hr", "drive\\HR", "drive/HR/", "drive//Open/../HR"])
def test_other_spellings_of_a_restricted_folder_hold(office_drive, spelling):
    configure(office_drive, "restricted", spelling)
    assert run(["scan", "drive"]) == 0 and "salary" not in published(office_drive)


@pytest.mark.parametrize("kind", ["restricted", "master"])
@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("HR", "Did you mean"),
        ("elsewhere/HR", "Did you mean"),
        ("\\\\server\\share\\HR", "Did you mean"),
        ("drive/Personnel", "does not exist"),
        ("/no/such/folder", "does not exist"),
    ],
)
def test_a_folder_that_would_protect_nothing_stops_every_command(office_drive, capsys, kind, spelling, cause):
    drive = office_drive
    (drive.home / "elsewhere/HR").mkdir(parents=True)
    drive.scan()
    configure(drive, kind, spelling)
    for command in ("scan drive", "serve --port 0", "report --top 5", "report", "apply --archive archive"):
        assert run(command.split()) == 2 and cause in capsys.readouterr().err
    assert not (drive.home / "team").exists()


def test_a_folder_on_a_share_that_this_scan_leaves_alone_is_no_mistake(office_drive):
    (office_drive.home / "other share/Board").mkdir(parents=True)
    configure(office_drive, "restricted", "other share/Board")
    assert run(["scan", "drive"]) == 0


@links
@pytest.mark.parametrize("link", ["source", "folder", "file", "setting"])
def test_a_restriction_holds_through_links(office_drive, link):
    drive, source, folder = office_drive, "drive", "drive/HR"
    if link == "source":
        Path(source := "linked").symlink_to("drive")
    elif link == "setting":
        Path(folder := "linked").symlink_to("drive/HR")
    else:
        (drive.root / "HR").rename(folder := "vault")
        for name in [""] if link == "folder" else os.listdir(folder):
            (drive.root / "Open" / (name or "Staff")).symlink_to(drive.home / folder / name)
    assert run(["scan", source]) == 0
    configure(drive, "restricted", folder)
    assert run(["report", "--top", "9", "--to", "part.xlsx"]) == run(["scan", source]) == 0
    assert "salary" in every_byte(drive.report) and "salary" not in published(drive) + every_byte("part.xlsx")


def test_documents_that_go_with_their_restriction_are_not_named_as_resolved(office_drive):
    drive = office_drive
    drive.scan(folders={"restricted": [drive.root / "HR"]})
    (drive.root / "HR").rename(drive.home / "HR")
    assert drive.scan(publish="team", folders={"restricted": []}).changes.change.tolist() == ["resolved"]
    assert "salary" not in published(drive)


def test_a_note_in_a_workbook_is_withheld_can_be_added_to_and_stays_so_when_its_file_is_gone(office_drive):
    drive, row = office_drive, Row(str(office_drive.root / "Open/b.txt"))
    options = {"publish": "team", "folders": {"restricted": [drive.root / "HR"]}}
    drive.scan(**options)
    fill(drive.report, row, note="compare with Salary review 2026")
    fill(Path(drive.scan(**options).summary["published"]), row, note="HR people use this")
    for path in (drive.root / "HR").iterdir():
        path.unlink()
    result = drive.scan(**options)
    assert result.review.note[0] == "compare with Salary review 2026\nHR people use this"
    assert drive.sheet("Review", result.summary["published"])[0]["Note"] == f"{WITHHELD}\nHR people use this"


@pytest.mark.parametrize(
    "url",
    [
        "http://wiki.example/hr",
        "HTTPS://Wiki.Example.:443//HR//pay?x=1",
        "https://user@wiki.example/a/../%68r;jsessionid=1/pay",
        "https://wiki.example/hr\\pay.zip!/a.txt",
        "https://wiki.example/index.php?a=1&title=Human+resources/Pay",
    ],
)
def test_a_restricted_address_holds_however_it_is_spelt(url):
    area = Area(["https://wiki.example/hr/", "https://wiki.example/index.php?title=Human%20resources"])
    others = ("https://wiki.example/hrm", "https://wiki.example:8443/hr", "https://wiki.example/index.php?title=Help")
    assert area.holds(url) and not any(map(area.holds, others))


def test_a_page_that_redirects_to_a_restricted_one_is_hidden_with_it(drive, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    routes = {"/": page("home", "/go", "/hr/pay"), "/go": redirect("/hr/pay", 302), "/hr/pay": page(1, title="Salary")}
    with servers() as serve:
        site = serve(routes)
        folders = {"restricted": [site.url.replace("http:", "https:") + "//hr"], "quote": [site.url]}
        drive.scan(site.url, web={"crawl": True}, publish="team", folders=folders)
    assert "salary" in every_byte(drive.report) and "salary" not in published(drive)


def test_a_new_field_or_sheet_is_hidden_until_it_is_listed(office_drive, monkeypatch):
    class Grown(Struct):
        count: int
        excerpt: str

    monkeypatch.setitem(allow_list.FIELDS, Grown, ("count", ""))
    assert allow_list.allowed(Grown(3, "secret"), quoted=True) == Grown(3, "")
    new = sheets.Sheet("New", "", lambda _: Table([Column("Text")], lambda: [("secret",)]))
    monkeypatch.setattr(sheets, "SHEETS", [*sheets.SHEETS, new])
    office_drive.scan(publish="team")
    assert "secret" in every_byte(office_drive.report) and "secret" not in published(office_drive)


def test_the_allow_list_names_real_fields_and_every_record_that_they_hold():
    for kind, listed in allow_list.FIELDS.items():
        assert set(" ".join(listed).split()) <= {field.name for field in fields(kind)}
    held = repr(inspect.type_info(Findings))
    assert all(kind.__name__ in held for kind in allow_list.FIELDS)


def test_only_visibility_reads_the_two_settings():
    package = Path(dedup.__file__).parent
    readers = {
        it.name for it in package.rglob("*.py") if any(map(it.read_text().__contains__, (".restricted", ".quote")))
    }
    assert readers == {"visibility.py"}


class Corpus:
    """Copies, versions, excerpts and shared clauses over three folders, with a marker in all that is secret."""

    def __init__(self, drive, seed):
        self.drive, self.rng = drive, random.Random(seed)
        self.restricted, self.unquotable, self.names = [], [], []
        self.vault = f"{self.marker(self.restricted)} unit"

    def marker(self, markers):
        markers.append(f"zq{word(self.rng)}{word(self.rng)}")
        return markers[-1].title()

    def write(self, folder, name=None):
        rng, family = self.rng, self.rng.randrange(4)
        markers = {self.vault: self.restricted, "Closed": self.unquotable}.get(folder, [])
        markers.append(number := str(rng.randrange(10**8, 10**9)))
        own = f"It pays {number} euros to {self.marker(markers)} in March.\nThe {self.marker(markers)} rule is final."
        clause = f"{prose('clause', 36)} The fee is {number} euros for it. {prose('rest', 36)}"
        text = rng.choice(
            [
                f"{prose(family, 600)}\n{own}",
                f"{own}\n{prose(family, 600)}",
                f"{own}\n{prose(family, 240)}",
                f"{prose(rng.random())}\n{clause}\n{own}",
                prose(family, 600),
            ]
        )
        if name is None:
            inner, stem = (self.marker(self.restricted if folder == self.vault else []) for _ in range(2))
            self.names.append(name := f"{folder}/{inner}/{stem}.{rng.choice(['txt', 'docx', 'html'])}")
        self.drive.put(
            name, text if rng.random() < 0.9 else f"PK\x03\x04{own}".encode(), f"202{rng.randrange(5)}-01-01"
        )

    def change(self):
        for name in self.rng.sample(self.names, 8):
            if self.rng.random() < 0.4:
                (self.drive.root / name).unlink()
            else:
                self.write(name.partition("/")[0], name)


@pytest.mark.parametrize("seed", range(int(os.environ.get("DEDUP_STORIES", 4))))
def test_no_marker_reaches_an_audience_that_may_not_read_it(drive, seed):
    corpus = Corpus(drive, seed)
    for folder in [corpus.vault, "Closed", "Quoted"] * 9:
        corpus.write(folder)
    vault = (str(drive.root / corpus.vault),)
    folders = FolderSettings(restricted=vault, quote=(str(drive.root / "Quoted"),), master=vault[: seed % 2])
    review = ReviewSettings(reviewers=(Reviewer("first"), Reviewer("hr", vault)))
    settings = Settings((str(drive.root),), workers=1, publish=str(drive.home / "team"), folders=folders, review=review)
    pipeline.scan(settings := placed(settings, drive.home), Progress())
    office = Office(settings)
    hr, outsider, in_the_app = office.signed_in("hr"), office.signed_in("first"), ""
    for night in range(2):
        for name in corpus.names:
            if (pair := hr.open(office.pair(name))).status == 200:
                secret = corpus.rng.choice([it for it in corpus.names if it.startswith(corpus.vault)])
                is_on_secret = any(corpus.vault in side for side in pair.texts(".heads .aside bdi"))
                note = corpus.marker(corpus.restricted) if is_on_secret else f"as in {Path(secret).stem}"
                pair.press(corpus.rng.choice(["Archive", "Keep both", "Merge", "Keep this one"]), note=note)
        in_the_app += everything_shown_to(outsider)
        corpus.change() if night == 0 else None
        office.scan()
        for folder in (None, str(drive.root / "Quoted")):
            rewrite_report(
                replace(settings, folders=FolderSettings(), origin=Origin(unstated=("restricted", "quote"))),
                folder,
                50,
                None,
            )
    in_the_app = (in_the_app + everything_shown_to(outsider)).casefold()
    workbooks = "".join(map(every_byte, drive.home.glob("*/duplicates-*.xlsx")))
    assert [it for it in corpus.restricted if it in in_the_app + workbooks] == []
    assert [it for it in corpus.unquotable if it in workbooks] == []
    assert any(it in in_the_app for it in corpus.unquotable)
    assert any(it in every_byte(drive.home / "out/report.xlsx") for it in corpus.restricted)
