"""The sample corpus shows every relation, every piece of advice and the usual unreadable files."""

from pathlib import Path

import openpyxl
import pytest

import dedup
from dedup.model.roles import Role
from tests.report.builders import summary_lines

CORPUS = Path(__file__).resolve().parents[1] / "sample_corpus"
TRAVEL = "Policies/Travel and expenses policy.docx"
REMOTE = "Policies/Remote working policy.docx"
COPIED_FOLDER = "Personal/Tom Brennan/Onboarding - Copy"
WIKI_PAGE = "Wiki/Confluence-space-export-SERVICE.html.zip!/SERVICE/Replacing-the-pump_65687.html"
MANUAL, CHAPTER = "Manuals/Alto user manual.pdf", "Manuals/Cleaning the milk system.docx"
PRICE_LISTS = "Sales/Trade price list 2025.pdf", "Sales/Trade price list 2026.pdf"
CHECK, REMOVE = "check the differences", "remove exact copy"

# For each copy: its keeper, the band, the advice, and what the differences must mention.
COPIES = {
    "Personal/Maya Okafor/Travel and expenses policy (1).docx": (TRAVEL, "identical", REMOVE, "same bytes"),
    **{
        f"{COPIED_FOLDER}/{name}": (f"Onboarding/{name}", "identical", REMOVE, "same bytes")
        for name in ("Fire and evacuation.pdf", "Staff benefits.pdf", "Your first week.docx")
    },
    "Marketing/Alto flyer.pdf": ("Marketing/Alto flyer.idml", "identical", "keep both", "same text"),
    "Archive/2023/Travel and expenses policy.docx": (TRAVEL, "duplicate", "archive old version", "£120 → £140"),
    "Archive/2024/Information security policy.docx": (
        "Policies/Information security policy.docx",
        "duplicate",
        "archive old version",
        "date or version",
    ),
    "Drafts/Remote working policy DRAFT.docx": (
        REMOTE,
        "duplicate",
        "mark as draft",
        '"are reimbursed" → "are not reimbursed"',
    ),
    "Archive/2021/Remote working policy.docx": (REMOTE, "version", "archive old version", "only in this copy"),
    "Service/Installing a machine.pdf": ("Service/Installing a machine.docx", "duplicate", "export again", "two weeks"),
    "Drafts/Press release repair workshop draft.docx": (
        "Marketing/Press release repair workshop.docx",
        "duplicate",
        CHECK,
        "biggest",
    ),
    "Website/returns.html": ("Policies/Returns and refunds.docx", "duplicate", "keep both", "2 sentences only in"),
    "People/Offers/Offer Priya Raman.docx": (
        "People/Offers/Offer Callum Reid.docx",
        "duplicate",
        "keep both",
        '"Priya Raman" → "Callum Reid"',
    ),
    "Deutschland/Garantiebedingungen Fachhandel.docx": (
        "Deutschland/Garantiebedingungen.docx",
        "duplicate",
        CHECK,
        "24 → 36",
    ),
    PRICE_LISTS[0]: (PRICE_LISTS[1], "same-form", "keep both", "2025 → 2026"),
    WIKI_PAGE: ("Service/Replacing the pump.docx", "duplicate", CHECK, "Replacing the pump"),
    "Personal/Tom Brennan/Descaling the boiler.docx": (
        "Service/Descaling the boiler.docx",
        "similar",
        "merge",
        "Unclip the level probe",
    ),
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    return dedup.scan(CORPUS, out=folder / "report", state=folder / "state", workers=1)


def short(name):
    return Path(name).relative_to(CORPUS).as_posix()


@pytest.mark.parametrize("copy", COPIES)
def test_each_copy_has_its_keeper_band_and_advice(result, copy):
    [row] = [row for row in result.review.itertuples() if short(row.document) == copy]
    keeper, band, advice, difference = COPIES[copy]
    assert (short(row.keeper), row.band, row.advice) == (keeper, band, advice)
    assert difference in row.differences


def test_every_relation_and_role_is_shown(result):
    assert [name for name, count in result.summary["pairs"].items() if not count] == ["reworded"]
    assert all(result.summary["roles"].values())
    assert sum(result.summary["roles"].values()) == result.summary["groups"] + len(result.review)
    figures = {line[0]: line[1:] for line in summary_lines(result.report)}
    assert all(figures[role][0] == result.summary["roles"][role] and role.meaning in figures[role][1] for role in Role)


def test_the_manual_contains_its_chapter_and_the_price_lists_share_a_form(result):
    relations = {(short(pair.a), short(pair.b)): pair.relation for pair in result.pairs.itertuples()}
    assert relations[MANUAL, CHAPTER] == "contains"
    assert relations.get(PRICE_LISTS, relations.get(PRICE_LISTS[::-1])) == "same-form"


def test_only_copies_and_their_keepers_are_in_groups(result):
    grouped = result.documents.dropna(subset="group")
    assert set(map(short, grouped.document)) == {*COPIES, *(keeper for keeper, *_ in COPIES.values())}


def test_nothing_else_matches(result):
    expected = [(copy, keeper) for copy, (keeper, *_) in COPIES.items()]
    expected += (MANUAL, CHAPTER), *([copy for copy, keeper in expected if keeper == it] for it in (TRAVEL, REMOTE))
    found = [(short(pair.a), short(pair.b)) for pair in result.pairs.itertuples()]
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))


def test_the_safety_warning_is_a_shared_passage(result):
    [warning] = [row for row in result.passages.dropna(subset="text").itertuples() if "risk of scalding" in row.text]
    assert warning.places == 8


def test_the_copied_folder_is_listed(result):
    rows = openpyxl.load_workbook(result.report)["Folders"].iter_rows(min_row=2, values_only=True)
    assert [(short(row[0]), short(row[1])) for row in rows] == [(COPIED_FOLDER, "Onboarding")]


def test_unreadable_files_are_listed_with_their_status(result):
    assert {short(row.document): row.status for row in result.documents.itertuples() if row.status != "ok"} == {
        "Archive/2023/Operations meeting (recovered).docx": "corrupt",
        "Marketing/Alto flyer.indd": "unsupported",
        "Marketing/Photos/Espresso cup.jpg": "unsupported",
        "People/Salary review 2026.pdf": "encrypted",
        "Personal/Maya Okafor/Reminder.docx": "too-short",
        "Scans/Delivery note 4471.pdf": "no-text",
    }
    assert (result.summary["found"], result.summary["compared"], result.exit_code) == (45, 39, 0)


def test_documents_carry_their_own_dates_and_languages(result):
    compared = {short(row.document): row for row in result.documents.itertuples() if row.status == "ok"}
    assert max(row.date for row in compared.values()).startswith("2026-02-16")
    assert {name for name, row in compared.items() if row.language != "en"} == {
        "Deutschland/Garantiebedingungen.docx",
        "Deutschland/Garantiebedingungen Fachhandel.docx",
    }
