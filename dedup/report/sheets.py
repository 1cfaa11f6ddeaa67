"""The table of sheets and exports. The workbook, CSV, JSON and the reader of workbooks follow it."""

from collections.abc import Callable
from typing import NamedTuple

from dedup.report.document_tables import documents_table, not_compared_table, pairs_table, similar_table
from dedup.report.overviews import changes_table, folders_table, passages_table
from dedup.report.review import audit_table, other_decisions_table, review_table
from dedup.report.table import Table
from dedup.report.view import Report
from dedup.report.web import web_table


class Sheet(NamedTuple):
    name: str  # in the workbook; empty for a table that is only exported
    export: str  # of its CSV and JSON files, without the ending; empty for one that is not exported
    table: Callable[[Report], Table]
    for_team: bool = False  # published workbooks have it too
    is_needed: Callable[[Report], object] = lambda _: True


REVIEW = Sheet("Review", "review", review_table, for_team=True)
SHEETS = [
    Sheet("", "documents", documents_table),
    Sheet("", "pairs", pairs_table),
    Sheet("Similar to", "", similar_table, for_team=True),
    REVIEW,
    Sheet("Changes", "changes", changes_table, for_team=True),
    Sheet("Folders", "folders", folders_table, for_team=True),
    Sheet("Passages", "passages", passages_table, for_team=True),
    Sheet("Not compared", "", not_compared_table, for_team=True),
    Sheet("", "decisions", audit_table),
    Sheet("Web pages", "web", web_table, for_team=True, is_needed=lambda report: report.findings.web),
    Sheet("Other decisions", "", other_decisions_table, is_needed=lambda report: report.other_decisions),
]
SUMMARY = "Summary"  # the first sheet, which is no table


def workbook_tables(report: Report) -> dict[str, Table]:
    """Return the tables that this report's readers get, by the name of their sheet."""
    allowed = (it for it in SHEETS if it.for_team or not report.view.published)
    return {it.name: it.table(report) for it in allowed if it.name and it.is_needed(report)}


def export_tables(report: Report) -> dict[str, Table]:
    """Return the exported tables, by the name of their file without its ending."""
    return {it.export: it.table(report) for it in SHEETS if it.export and it.is_needed(report)}
