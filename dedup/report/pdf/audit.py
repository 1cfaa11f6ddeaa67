"""What the audit report says, in order."""

import time
from collections.abc import Iterator
from pathlib import Path

from dedup.model.findings import Scan
from dedup.report import styles
from dedup.report.output import output_file
from dedup.report.pdf import rows
from dedup.report.pdf.document import PdfParagraph, PdfRow, PdfTable, PdfText, typeset
from dedup.report.review import audit_table, review_table
from dedup.report.table import Style
from dedup.report.totals import (
    GROUP_MEANING,
    Totals,
    band_meanings,
    remarks,
    role_meanings,
    setting_lines,
    totals,
    warnings,
)
from dedup.report.view import Report, View
from dedup.report.web import web_table

TITLE = "Duplicate documents: audit report"
FIGURES = [("", 18), ("", 10), ("", 72)]
FACTS = [("", 18), ("", 82)]
SIGNATURES = [("Role", 18), ("Name", 30), ("Date", 17), ("Signature", 35)]


def write_pdf(path: Path, report: Report) -> None:
    """Write the report whole or not at all, readable by its owner only."""
    scan = report.findings.scan
    scanned = time.strftime("Scanned on %Y-%m-%d at %H:%M %Z", time.localtime(scan.started))
    with output_file(path) as temporary:
        pdf = typeset(_content(report, scanned), TITLE, f"{TITLE} · {scanned}", f"dedup {scan.version}")
        temporary.write_bytes(pdf)


def _content(report: Report, scanned: str) -> Iterator[PdfParagraph | PdfTable]:
    findings, view = report.findings, report.view
    scan, counts, review = findings.scan, totals(findings), review_table(report)
    yield PdfParagraph(PdfText(TITLE, styles.NAVY, True, 22))
    yield PdfParagraph(PdfText(f"{scanned} by dedup {scan.version}. {view.scope}", styles.GREY, size=9))
    for warning in warnings(scan):
        yield PdfParagraph(PdfText(warning, rows.ALERT, bold=True), styles.WARNING["bg_color"])
    yield PdfTable("Totals", FIGURES, _totals(counts))
    roles = [_figure(PdfText(role.value), counts.roles[role], meaning) for role, meaning in role_meanings().items()]
    yield PdfTable("Documents by role", FIGURES, roles)
    bands = [
        _figure(rows.band(relation), counts.pairs[relation], meaning)
        for relation, meaning in band_meanings(scan).items()
    ]
    yield PdfTable("Matching pairs by band", FIGURES, bands)
    yield from (PdfParagraph(PdfText(remark, styles.GREY)) for remark in remarks(findings))
    yield PdfTable("Groups", rows.GROUP_COLUMNS, rows.group_rows(review))
    yield PdfTable("Matches outside groups", rows.MATCH_COLUMNS, rows.match_rows(review))
    web = web_table(report)
    yield PdfTable("Web pages", rows.printed_columns(web), rows.printed_rows(web))
    none = [PdfRow([[PdfText("No decision has been recorded yet.", styles.GREY)]])]
    decisions = rows.decision_rows(audit_table(report)) if report.trail else none
    yield PdfTable("Decisions", rows.DECISION_COLUMNS, decisions)
    yield PdfTable("Sources and settings", FACTS, _facts(scan, view))
    signers = [PdfRow([[PdfText(f"\n{role}\n ", bold=True)], [], [], []]) for role in ("Reviewed by", "Approved by")]
    yield PdfTable("Approval", SIGNATURES, signers)


def _totals(counts: Totals) -> Iterator[PdfRow]:
    reasons = ", ".join(f"{count:,} {status}" for status, count in counts.statuses.items() if count and status != "ok")
    formats = ", ".join(f"{count:,} {name}" for name, count in counts.formats.items())
    yield _figure(PdfText("Documents found"), counts.found, formats)
    yield _figure(PdfText("Compared"), counts.compared)
    yield _figure(PdfText("Not compared"), counts.not_compared, reasons)
    yield _figure(PdfText("Groups"), counts.groups, f"{GROUP_MEANING} Copies in all: {counts.copies:,}.")
    yield _figure(PdfText("Rows to review"), counts.open_rows)
    yield _figure(PdfText("Rows settled"), counts.settled_rows)
    yield _figure(PdfText("Redundant bytes"), counts.redundant_bytes, "In byte-for-byte copies.", Style.BYTES)


def _figure(label: PdfText, value: int, about: str = "", style: Style = Style.COUNT) -> PdfRow:
    return PdfRow([[label], [PdfText(rows.shown(value, style), bold=True)], [PdfText(about, styles.GREY)]])


def _facts(scan: Scan, view: View) -> Iterator[PdfRow]:
    facts = [*(("Source", source) for source in scan.sources), ("Scores measure", scan.scale)]
    if not view.published:  # the settings name folders and hold text that the team may not read
        facts += _settings_by_section(scan)
    return (PdfRow([[PdfText(name)], [PdfText(value)]]) for name, value in facts)


def _settings_by_section(scan: Scan) -> list[tuple[str, str]]:
    sections: dict[str, list[str]] = {}
    for name, value in setting_lines(scan.settings):
        section, key = name.split(".", 1) if "." in name else ("", name)
        sections.setdefault(f"Settings [{section}]" if section else "Settings", []).append(f"{key} = {value}")
    return [(section, "  ·  ".join(values)) for section, values in sections.items()]
