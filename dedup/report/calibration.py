"""The workbook in which a team says which of some pairs are duplicates."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dedup.findings.summaries import summarise
from dedup.model.documents import Document
from dedup.model.findings import Pair, Scan
from dedup.model.relations import shown_score
from dedup.report import styles
from dedup.report.document_tables import DOCUMENT, NAME, OPEN, SCORE
from dedup.report.styles import Formats
from dedup.report.table import Column, Row, Style, Table
from dedup.report.view import View
from dedup.report.workbook import new_workbook
from dedup.report.worksheet import set_up_page, write_table

RANGE_WIDTH = 5  # in hundredths, as are the starts of ranges
SHEET = "Pairs"
ANSWER = Column("Duplicates?", Style.INPUT, 14)
SCALE = Column("Scale", Style.HIDDEN, printed=False)  # so that answers can be read without the index
BANDS = Column("Bands of the scan", Style.HIDDEN, printed=False)
_COLUMNS = (
    NAME,
    OPEN,
    NAME._replace(heading="The other"),
    OPEN._replace(heading="Its link"),
    Column("Differences", width=80),
    ANSWER,
    SCORE,
    DOCUMENT,
    DOCUMENT._replace(heading="Other document"),
    SCALE,
    BANDS,
)
_INSTRUCTIONS = (
    f"1. On the {SHEET} sheet, choose yes if a report should list the two documents as duplicates, and no if not.",
    "2. The pairs are in random order, and some score under today's bands. Leave a row empty if you cannot tell.",
    "3. Save the workbook, and run dedup calibrate with its file name. That suggests bands, and changes nothing.",
)


class ScoreRange(NamedTuple):
    start: int
    pairs: int  # in the whole corpus; under the bands, an estimate if the corpus is large
    drawn: list[Pair]


class CalibrationSample(NamedTuple):
    scan: Scan
    documents: Sequence[Document]
    ranges: list[ScoreRange]
    pairs: list[Pair]  # all those drawn, in the order to show them in
    estimated: bool


def range_of(score: float) -> int:
    return min(int(score * 100 + 1e-6), 99) // RANGE_WIDTH * RANGE_WIDTH


def range_label(start: int) -> str:
    return f"{start}–{start + RANGE_WIDTH}%"


def write_calibration(path: Path, sample: CalibrationSample, view: View) -> None:
    with new_workbook(path) as book:
        formats = Formats(book)
        _write_overview(book, formats, sample)
        write_table(book, formats, SHEET, Table(_COLUMNS, lambda: _rows(sample, view), frozen=1))
        at = _COLUMNS.index(ANSWER)
        # People may type y, ja or x as well.
        choices = {"validate": "list", "source": ["yes", "no"], "show_error": False}
        book.get_worksheet_by_name(SHEET).data_validation(1, at, len(sample.pairs), at, choices)


def _rows(sample: CalibrationSample, view: View) -> Iterator[Row]:
    scan = sample.scan
    for pair in sample.pairs:
        this, other = sample.documents[pair.b], sample.documents[pair.a]
        yield (
            *view.located(this),
            *view.located(other),
            summarise(pair, sample.documents, pair.a),
            None,
            shown_score(pair.score, pair.relation),
            this.name,
            other.name,
            scan.scale,
            f"{scan.similar} to {scan.duplicate}",
        )


def _write_overview(book: Any, formats: Formats, sample: CalibrationSample) -> None:
    sheet, scan = book.add_worksheet("Summary"), sample.scan
    sheet.hide_gridlines(2)
    sheet.set_column(0, 2, 18)
    sheet.set_column(3, 3, 50)
    set_up_page(sheet)
    sheet.set_row(0, 30)
    sheet.write_string(0, 0, "Choosing the bands", formats.add(styles.TITLE))
    scale = f"Scores measure: {scan.scale}. The last scan listed pairs from {scan.similar * 100:g}% up."
    lines = [*_INSTRUCTIONS, "", scale]
    if sample.estimated:
        lines.append("Under that, the numbers of pairs are estimated from a sample of the documents.")
    for row, line in enumerate(lines, 1):
        sheet.write_string(row, 0, line)
    top = len(lines) + 2
    sheet.write_string(top, 0, "Score", formats.headings[Style.TEXT])
    sheet.write_row(top, 1, ["Pairs of texts", "Drawn for you"], formats.headings[Style.COUNT])
    for row, scores in enumerate(sample.ranges, top + 1):
        sheet.write_string(row, 0, range_label(scores.start), formats.cells[Style.TEXT])
        sheet.write_row(row, 1, [scores.pairs, len(scores.drawn)], formats.cells[Style.COUNT])
    chart = _histogram(book, sample, top + 1)
    sheet.insert_chart(top + len(sample.ranges) + 2, 0, chart, {"description": "Pairs by score"})


def _histogram(book: Any, sample: CalibrationSample, first: int) -> Any:
    last, listed = first + len(sample.ranges) - 1, range_of(sample.scan.similar)
    chart = book.add_chart({"type": "column"})
    chart.add_series(
        {
            "categories": ["Summary", first, 0, last, 0],
            "values": ["Summary", first, 1, last, 1],
            "categories_data": [range_label(it.start) for it in sample.ranges],
            "values_data": [it.pairs for it in sample.ranges],
            "points": [{"fill": {"color": styles.NAVY if it.start >= listed else styles.RULE}} for it in sample.ranges],
            "data_labels": {"value": True},
            "gap": 10,
        }
    )
    chart.set_title({"name": "Pairs by score (grey: under today's bands)", "name_font": {"size": 12}})
    chart.set_legend({"none": True})
    chart.set_y_axis({"visible": False, "min": 0, "major_gridlines": {"visible": False}})
    chart.set_size({"width": 740, "height": 300})
    return chart
