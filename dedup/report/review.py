"""The tables that hold decisions: the Review sheet and the audit trail."""

from collections.abc import Iterator

from dedup.findings.summaries import summarise
from dedup.model.decisions import ActionProgress, RowStatus
from dedup.model.findings import Findings, ReviewRow
from dedup.model.relations import shown_score
from dedup.report.document_tables import BAND, DOCUMENT, NAME, OPEN, SCORE
from dedup.report.linked_from import inbound_links, link_marks, links_summary
from dedup.report.row_key import write_key
from dedup.report.table import NOTHING_TO_DO, Column, Row, Style, Table
from dedup.report.view import Report, View

KEEPER = DOCUMENT._replace(heading="Keeper")
KEY = Column("Row key", Style.HIDDEN, printed=False)
INPUTS = (
    Column("Decision", Style.CHOICE, 20),
    Column("Reviewer", Style.INPUT, 11),
    Column("Approved by", Style.INPUT, 11),
    Column("Note", Style.INPUT, 18),
)
REVIEW_COLUMNS = (
    Column("Group", Style.NUMBER, 7),
    NAME._replace(width=29),
    OPEN._replace(width=6),
    Column("Date", Style.DATE, 11),
    NAME._replace(heading="Keeper or closest match", width=29),
    OPEN._replace(heading="Keeper link"),
    Column("Keeper date", Style.DATE, 11),
    BAND._replace(width=10),
    SCORE,
    Column("Differences", width=36),
    Column("Role", width=11),
    Column("Evidence", width=26),
    Column("Advice", width=13),
    *INPUTS,
    Column("Status", Style.STATUS, 20),
    Column("Why this keeper", width=40, printed=False),
    Column("Linked from", width=30, printed=False),
    Column("Size", Style.BYTES, 10, printed=False),
    Column("Keeper size", Style.BYTES, 10, printed=False),
    DOCUMENT,
    KEEPER,
    KEY,
)


def review_table(report: Report) -> Table:
    findings, view = report.findings, report.view

    def rows() -> Iterator[Row]:
        reasons = {group.keeper: group.reason for group in findings.groups}
        for row in findings.rows:
            reason = reasons.get(row.other, "it is kept too, beside the group's keeper")
            yield _review_row(findings, view, row, reason if row.group else "No keeper: this is its closest match.")

    about = "Start here. Each document beside the one to keep, with the columns for your decision."
    return Table(REVIEW_COLUMNS, rows, about, frozen=2)


def _review_row(findings: Findings, view: View, row: ReviewRow, reason: str) -> Row:
    copy, keeper, pair = findings.documents[row.document], findings.documents[row.other], row.pair
    (name, link), inputs = view.located(copy), _input_cells(row.status)
    links = inbound_links(findings, row.document)
    return (
        row.group or None,
        name,
        link,
        copy.date,
        *view.located(keeper),
        keeper.date,
        pair.relation.value,
        shown_score(pair.score, pair.relation) if pair.is_scored else None,
        summarise(pair, findings.documents, row.document, not row.is_later),
        row.role.value,
        row.evidence,
        row.advice.value,
        *inputs,
        _status_text(row.status) or ("" if row.is_open else NOTHING_TO_DO),
        reason,
        links_summary(links),
        copy.size,
        keeper.size,
        copy.name,
        keeper.name,
        write_key(view.identity, copy, keeper, row.status.revision, name, inputs, view.published, link_marks(links)),
    )


def _input_cells(status: RowStatus) -> tuple[str, str, str, str]:
    decision = status.decision
    if decision is None:
        return "", "", "", status.note
    return str(decision.choice or ""), decision.reviewer, decision.approver, status.note


def _status_text(status: RowStatus) -> str:
    decision = status.decision
    if decision is None or not status.settled:
        return status.flag
    if decision.progress is not ActionProgress.PENDING:
        return f"settled, {decision.progress}"
    if decision.approver and not decision.approved:
        return "An approval counts only with two different names, under Reviewer and Approved by."
    return "settled, approved" if decision.approved else "settled"


def audit_table(report: Report) -> Table:
    """List who decided what, when and why, with the hashes of what they saw."""

    def rows() -> Iterator[Row]:
        for entry in report.trail:
            yield (
                entry.number,
                entry.at,
                entry.copy.name,
                entry.keeper.name,
                str(entry.choice or ""),
                entry.reviewer,
                entry.approver,
                entry.note,
                entry.problem,
                entry.origin,
                entry.progress.value,
                entry.result,
                entry.copy.digest,
                entry.keeper.digest,
            )

    columns = [
        Column("Entry", Style.NUMBER, 8),
        Column("Recorded", Style.DATE, 12),
        *(Column(heading, width=44) for heading in ("Document", "Keeper")),
        *(Column(column.heading, width=column.width + 4) for column in INPUTS),
        Column("Problem", width=40),
        *(Column(heading, width=22, printed=False) for heading in ("Origin", "Progress", "Result")),
        *(Column(heading, width=68, printed=False) for heading in ("Document SHA256", "Keeper SHA256")),
    ]
    return Table(columns, rows)


def other_decisions_table(report: Report) -> Table:
    about = "Decisions and problems whose pair has no Review row now. They stay on record; edits here are not read."
    return audit_table(report._replace(trail=report.other_decisions))._replace(about=about)
