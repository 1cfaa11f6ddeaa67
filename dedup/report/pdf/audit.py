"""What the audit report says, in order."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path

from dedup.model.decisions import Decision
from dedup.model.findings import Findings, Scan
from dedup.model.relations import Relation
from dedup.report import styles
from dedup.report.output import output_file
from dedup.report.pdf import rows
from dedup.report.pdf.pages import Pages, Row, Text
from dedup.report.review import audit_table, review_table
from dedup.report.table import Style
from dedup.report.totals import Totals, band_meanings, remarks, setting_lines, totals, warnings
from dedup.report.view import Report, View
from dedup.report.web import web_table

TITLE = "Duplicate documents: audit report"
FIGURES = [("", 18), ("", 10), ("", 72)]
FACTS = [("", 18), ("", 82)]
SIGNATURES = [("Role", 18), ("Name", 30), ("Date", 17), ("Signature", 35)]


def write_pdf(path: Path, findings: Findings, view: View, trail: list[Decision]) -> None:
    """Write the report whole or not at all, readable by its owner only."""
    scan = findings.scan
    scanned = time.strftime("Scanned on %Y-%m-%d at %H:%M %Z", time.localtime(scan.started))
    with output_file(path) as temporary, temporary.open("wb") as file:
        pages = Pages(file, TITLE, footer=f"{TITLE} · {scanned}", creator=f"dedup {scan.version}")
        pages.paragraph(Text(TITLE, styles.NAVY, True, 22))
        pages.paragraph(Text(f"{scanned} by dedup {scan.version}. {view.scope}", styles.GREY, size=9))
        _write_summary(pages, findings)
        _write_findings(pages, findings, view)
        pages.table(
            "Decisions",
            rows.DECISION_COLUMNS,
            rows.decision_rows(audit_table(Report(findings, view, trail))) if trail else _none(),
        )
        pages.table("Sources and settings", FACTS, _facts(scan, view))
        signers = [Row([[Text(f"\n{role}\n", bold=True)], [], [], []]) for role in ("Reviewed by", "Approved by")]
        pages.table("Approval", SIGNATURES, signers)
        pages.finish()


def _write_summary(pages: Pages, findings: Findings) -> None:
    counts = totals(findings)
    for warning in warnings(findings.scan):
        pages.paragraph(Text(warning, rows.ALERT, bold=True), fill=styles.WARNING["bg_color"])
    pages.table("Totals", FIGURES, _totals(counts))
    bands = [
        _figure(rows.band(relation), counts.pairs[relation], meaning)
        for relation, meaning in band_meanings(findings.scan).items()
        if counts.pairs[relation] or relation is not Relation.REWORDED
    ]
    pages.table("Matching pairs by band", FIGURES, bands)
    for remark in remarks(findings):
        pages.paragraph(Text(remark, styles.GREY))


def _write_findings(pages: Pages, findings: Findings, view: View) -> None:
    review = review_table(Report(findings, view))
    pages.table("Groups", rows.GROUP_COLUMNS, rows.group_rows(review))
    pages.table("Matches outside groups", rows.MATCH_COLUMNS, rows.match_rows(review))
    if findings.web:
        web = web_table(Report(findings, view))
        pages.table("Web pages", rows.printed_columns(web), rows.printed_rows(web))


def _totals(counts: Totals) -> Iterator[Row]:
    reasons = ", ".join(f"{count:,} {status}" for status, count in counts.statuses.items() if count and status != "ok")
    formats = ", ".join(f"{count:,} {name}" for name, count in counts.formats.items())
    yield _figure(Text("Documents found"), counts.found, formats)
    yield _figure(Text("Compared"), counts.compared)
    yield _figure(Text("Not compared"), counts.not_compared, reasons)
    yield _figure(Text("Groups"), counts.groups, f"Each has one document to keep. Copies in all: {counts.copies:,}.")
    yield _figure(Text("Rows to review"), counts.open_rows)
    yield _figure(Text("Rows settled"), counts.settled_rows)
    yield _figure(Text("Redundant bytes"), counts.redundant_bytes, "In byte-for-byte copies.", Style.BYTES)


def _figure(label: Text, value: int, about: str = "", style: Style = Style.COUNT) -> Row:
    return Row([[label], [Text(rows.shown(value, style), bold=True)], [Text(about, styles.GREY)]])


def _none() -> list[Row]:
    return [Row([[Text("No decision has been recorded yet.", styles.GREY)]])]


def _facts(scan: Scan, view: View) -> Iterator[Row]:
    facts = [*(("Source", source) for source in scan.sources), ("Scores measure", scan.scale)]
    if not view.published:  # the settings name folders and hold text that the team may not read
        facts += _settings_by_section(scan)
    return (Row([[Text(name)], [Text(value)]]) for name, value in facts)


def _settings_by_section(scan: Scan) -> list[tuple[str, str]]:
    sections: dict[str, list[str]] = {}
    for name, value in setting_lines(scan.settings):
        section, key = name.split(".", 1) if "." in name else ("", name)
        sections.setdefault(f"Settings [{section}]" if section else "Settings", []).append(f"{key} = {value}")
    return [(section, "  ·  ".join(values)) for section, values in sections.items()]
