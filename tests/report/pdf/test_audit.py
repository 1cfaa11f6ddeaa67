import os

import pypdfium2
import pytest
from msgspec.structs import replace

from dedup.errors import DedupError
from dedup.model.decisions import Choice, Decision, Reviewed, RowStatus
from dedup.model.differences import Difference, Edits
from dedup.model.documents import Document, Fault
from dedup.model.findings import Findings, Group, Pair, ReviewRow, Scan
from dedup.model.relations import Relation
from dedup.model.roles import Advice, Role
from dedup.model.web import WebRow
from dedup.report.pdf import write_pdf
from dedup.report.view import Report, View, team_view
from dedup.settings import Settings
from dedup.visibility import Policy, Visible

NAMES = ["/drive/Policies/Travel.docx", "/drive/Old/Командировки.docx", "/drive/Manual.pdf", "/drive/Chapter.docx"]
DECISION = Decision(
    Reviewed(2, NAMES[1], "text", "ab" * 32),
    Reviewed(1, NAMES[0], "text", "cd" * 32),
    Choice.ARCHIVE,
    reviewer="Łucja",
    approver="Γιώργος",
    note="Replaced in March",
    at=1_750_000_000,
    number=1,
)


@pytest.fixture
def findings():
    documents = [Document(format="docx", name=name, source="/drive", modified=1_700_049_600) for name in NAMES]
    changed = Pair(0, 1, Relation.DUPLICATE, 0.99999, Difference(numbers=Edits(1, (("4711", "4712"),))))
    other = Pair(2, 3, Relation.SAME_FORM, 0.93, Difference())
    rows = [
        ReviewRow(1, 0, changed, Advice.CHECK, 1, RowStatus(DECISION, DECISION.note)),
        ReviewRow(3, 2, other, Advice.KEEP_BOTH, role=Role.RECORD, evidence="another title"),
    ]
    scan = Scan(["/drive"], 1_750_000_000, "1.0", {"match": {"ignore_text": ["Secret"]}}, "TF-IDF cosine", 0.95, 0.9)
    return Findings(scan, documents, [changed, other], groups=[Group(1, 0, [1], "it is newer")], rows=rows)


def report_text(folder, findings, view=None, trail=()):
    write_pdf(folder / "report.pdf", Report(findings, view or View(), trail))
    pages = pypdfium2.PdfDocument((folder / "report.pdf").read_bytes())
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def test_the_report_gives_totals_groups_and_settings(tmp_path, findings):
    text = report_text(tmp_path, findings)
    for expected in (
        "Documents found 4",
        "Group 1: keep Travel.docx 2023-11-1",
        "in /drive/Policies",
        "Why this keeper: it is newer",
        "Командировки.docx",
        "duplicate 99.99%",
        "4712 → 4711",
        "check the differences",
        "Matches outside groups",
        "Chapter.docx",
        "record another title keep both Nothing to do",
        "unclear 1 The evidence does not decide",
        "Settings [match] ignore_text = Secret",
        "No decision has been recorded yet.",
    ):
        assert expected in text
    assert "Web pages" not in text


def test_decisions_say_who_when_and_why(tmp_path, findings):
    trail = [DECISION, replace(DECISION, number=2, problem="conflicts with entry 1")]
    decisions = report_text(tmp_path, findings, trail=trail).partition("Decisions Entry")[2]
    for expected in ("2025-06-1", NAMES[1], "Archive Reviewer: Łucja Approved by: Γιώργος", "Replaced in March"):
        assert expected in decisions
    assert "Not in force: conflicts with entry 1" in decisions


def test_a_published_report_quotes_neither_texts_nor_settings(tmp_path, findings):
    text = report_text(tmp_path, Visible(findings, Policy(Settings()).team).findings, team_view(Settings()))
    assert "Travel.docx" in text
    assert "4711" not in text
    assert "Secret" not in text


def test_a_source_that_was_not_reached_is_named_before_the_totals(tmp_path, findings):
    findings.scan.faults = [Fault("/drive/Legal", "Permission denied")]
    assert "Could not reach /drive/Legal" in report_text(tmp_path, findings).partition("Totals")[0]


def test_web_pages_are_listed(tmp_path, findings):
    findings.web = [WebRow("https://intranet.example/a")]
    assert "intranet.example/a" in report_text(tmp_path, findings).partition("Web pages")[2]


def test_a_scan_that_found_nothing_gives_a_report(tmp_path, findings):
    assert "Documents found 0" in report_text(tmp_path, Findings(findings.scan, [], []))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_may_read_it(tmp_path, findings):
    report_text(tmp_path, findings)
    assert (tmp_path / "report.pdf").stat().st_mode & 0o777 == 0o600


def test_a_place_that_cannot_be_written_is_a_clear_error(tmp_path, findings):
    with pytest.raises(DedupError, match="Could not write"):
        report_text(tmp_path / "missing", findings)
