"""The workbook's first sheet."""

import time
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any

from msgspec import to_builtins

from dedup.model.findings import Findings, Scan
from dedup.report import styles
from dedup.report.cells import MAX_LINK_LENGTH, MAX_LINKS, fit_to_cell
from dedup.report.sheets import SUMMARY
from dedup.report.streamed_sheet import LINE_HEIGHT
from dedup.report.styles import Formats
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
from dedup.report.view import View
from dedup.report.worksheet import WrittenSheet, set_up_page
from dedup.settings import Settings

WIDTHS = (30, 13, 96)
CHART_ROWS = 11
SHOWN_WARNINGS = 8  # any more go to the foot of the sheet, so that the results stay in view
HOW_TO_READ = (
    "1. Open the Review sheet. Each row sets a document beside the one to keep, and gives its role and advice.",
    "2. Choose a Decision in the yellow columns, add your name and save. The next scan takes it in.",
    "3. Nothing is moved or deleted by this report. Sort and filter as you like; the links open the documents.",
)


class _SummaryWriter:
    """A cursor that writes the sheet from the top down, as constant-memory mode requires."""

    def __init__(self, sheet: Any, formats: Formats) -> None:
        self.sheet = sheet
        self.formats = formats
        self.row = 0
        self.text = formats.unruled[Style.TEXT]
        self.aside = formats.add({"font_color": styles.GREY, "text_wrap": True, "valign": "top"})
        self.warning = formats.add({**styles.WARNING, "bold": True, "text_wrap": True, "valign": "top"})
        self._section = formats.add(
            {"bold": True, "font_size": 12, "font_color": styles.NAVY, "bottom": 1, "bottom_color": styles.RULE}
        )

    def wide_row(self, text: str, look: Any, first: int = 0, height: int = LINE_HEIGHT) -> None:
        """Write a row of merged cells, and set its height, which spreadsheet programs do not fit for those."""
        self.sheet.set_row(self.row, height * ceil(len(text) * 1.05 / sum(WIDTHS[first:])) + 1)
        self.sheet.merge_range(self.row, first, self.row, len(WIDTHS) - 1, "", look)
        self.sheet.write_string(self.row, first, fit_to_cell(text), look)
        self.row += 1

    def lines(self, lines: Iterable[str], look: Any) -> None:
        for line in lines:
            self.wide_row(line, look)

    def section(self, title: str) -> None:
        self.row += 1
        self.wide_row(title, self._section, height=18)

    def figure(self, label: str, value: int, about: str = "", style: Style = Style.COUNT, look: Any = None) -> None:
        self.sheet.write_string(self.row, 0, fit_to_cell(label), look or self.text)
        self.sheet.write_number(self.row, 1, value, self.formats.unruled[style])
        self.sheet.write_string(self.row, 2, about, self.aside)
        self.row += 1

    def facts(self, facts: Iterable[tuple[str, str]]) -> None:
        for label, value in facts:
            self.sheet.write_string(self.row, 0, fit_to_cell(label), self.text)
            self.wide_row(value, self.text, first=1)


def write_summary_sheet(
    book: Any, formats: Formats, findings: Findings, view: View, sheets: Sequence[WrittenSheet]
) -> None:
    page = _SummaryWriter(book.get_worksheet_by_name(SUMMARY), formats)
    for at, width in enumerate(WIDTHS):
        page.sheet.set_column(at, at, width)
    page.sheet.hide_gridlines(2)
    set_up_page(page.sheet)
    scan, counts, alerts = findings.scan, totals(findings), warnings(findings.scan)

    page.wide_row("Duplicate documents", formats.add(styles.TITLE), height=30)
    page.lines(alerts[:SHOWN_WARNINGS], page.warning)
    if more_alerts := alerts[SHOWN_WARNINGS:]:
        page.wide_row(f"… and {len(more_alerts):,} more notices at the foot of this sheet.", page.warning)
    page.wide_row(f"Scanned on {_date_and_time(scan.started)}. {view.scope}", page.aside)
    page.section("How to read it")
    page.lines(HOW_TO_READ, page.text)
    _write_results(page, counts)
    page.section("Documents by role")
    for role, meaning in role_meanings().items():
        page.figure(role.value, counts.roles[role], meaning)
    _write_bands(book, page, scan, counts)
    _write_contents(page, sheets)
    page.lines(remarks(findings) + _link_limit_remarks(sheets), page.aside)
    page.section("Documents by format")
    for name, count in counts.formats.items():
        page.figure(name, count)
    _write_scan(page, scan, view)
    if more_alerts:
        page.section("More notices")
        page.lines(more_alerts, page.warning)


def _write_results(page: _SummaryWriter, counts: Totals) -> None:
    reasons = ", ".join(f"{count:,} {status}" for status, count in counts.statuses.items() if count and status != "ok")
    flagged = f"Flagged in the Status column: {counts.flagged_rows:,}." if counts.flagged_rows else ""
    page.section("Results")
    page.figure("Documents found", counts.found)
    page.figure("Compared", counts.compared)
    page.figure("Not compared", counts.not_compared, reasons)
    page.figure("Groups", counts.groups, GROUP_MEANING)
    page.figure("Rows to review", counts.open_rows, flagged)
    page.figure("Rows settled", counts.settled_rows)
    page.figure("Redundant bytes", counts.redundant_bytes, "Taken up by byte-for-byte copies.", Style.BYTES)
    page.figure("Size of all copies", counts.bytes_in_copies, "All in groups but keepers and records.", Style.BYTES)


def _write_bands(book: Any, page: _SummaryWriter, scan: Scan, counts: Totals) -> None:
    meanings = band_meanings(scan)
    page.section("Matching pairs by band")
    first = page.row
    for relation, meaning in meanings.items():
        page.figure(relation.value, counts.pairs[relation], meaning, look=page.formats.bands[relation])
    colours = [styles.COLOURS[relation] for relation in meanings]
    chart = book.add_chart({"type": "bar"})
    chart.add_series(
        {
            "categories": [SUMMARY, first, 0, page.row - 1, 0],
            "values": [SUMMARY, first, 1, page.row - 1, 1],
            # Viewers that do not calculate draw the chart from these, which constant-memory mode cannot look up.
            "categories_data": [relation.value for relation in meanings],
            "values_data": [counts.pairs[relation] for relation in meanings],
            "points": [{"fill": {"color": fill}, "border": {"color": ink}} for fill, ink in colours],
            "data_labels": {"value": True},
            "gap": 45,
        }
    )
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True, "line": {"color": styles.RULE}})
    chart.set_x_axis({"visible": False, "min": 0, "major_gridlines": {"visible": False}})
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size({"width": 760, "height": 20 * (CHART_ROWS - 1)})
    page.sheet.insert_chart(page.row, 0, chart, {"y_offset": 10, "description": "Matching pairs by band"})
    page.row += CHART_ROWS - 1


def _write_contents(page: _SummaryWriter, sheets: Sequence[WrittenSheet]) -> None:
    page.section("Sheets and their rows")
    link = page.formats.unruled[Style.LINK]
    for sheet in sheets:
        page.sheet.write_url(page.row, 0, f"internal:'{sheet.name}'!A1", link, sheet.name)
        page.figure(sheet.name, sheet.rows, sheet.about, look=link)


def _link_limit_remarks(sheets: Sequence[WrittenSheet]) -> list[str]:
    return [
        f"Names without a link on “{sheet.name}”: {sheet.unlinked:,}. Excel allows {MAX_LINKS:,} links on a sheet, of "
        f"up to {MAX_LINK_LENGTH:,} characters. The Document column has every full name."
        for sheet in sheets
        if sheet.unlinked
    ]


def _write_scan(page: _SummaryWriter, scan: Scan, view: View) -> None:
    page.section("This scan")
    page.facts(("Source", source) for source in scan.sources)
    previous = _date_and_time(scan.previous) if scan.previous else "none"
    page.facts([("Previous scan", previous), ("Scores measure", scan.scale), ("Made by", f"dedup {scan.version}")])
    if view.published:  # the settings name folders and hold text that the team may not read
        rule = "Only from folders marked for quoting. Elsewhere, differences are given as counts."
        page.facts([("Quotations", rule)])
    else:
        page.section("Settings that differ from the defaults")
        defaults = set(setting_lines(to_builtins(Settings())))
        page.facts(line for line in setting_lines(scan.settings) if line not in defaults)


def _date_and_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d at %H:%M", time.localtime(seconds))
