"""The workbook's tables, rearranged for paper."""

import os
import time
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from rich.filesize import decimal

from dedup.report import styles
from dedup.report.pdf.document import INK, PdfRow, PdfText
from dedup.report.table import NOTHING_TO_DO, Cell, Link, Style, Table, is_date

BANNER = "#EAF0F7"
ALERT = styles.WARNING["font_color"]
_VERDICT = [("Band", 9), ("Differences", 28), ("Role and evidence", 22), ("Advice", 11), ("Decision", 16)]
GROUP_COLUMNS = [("Document", 30), *_VERDICT]
MATCH_COLUMNS = [("Document", 26), ("Closest match", 26), *_VERDICT]
DECISION_COLUMNS = [("Entry", 5), ("Recorded", 13), ("Document", 29), ("Keeper", 29), ("Decision", 20), ("Why", 22)]
SHOWN_DIGITS = 16
CELL_MARGINS = 10  # in characters; without them, narrow columns would break their headings

Record = dict[str, str]


def group_rows(review: Table) -> Iterator[PdfRow]:
    """List each row under the file that is kept in its place. A group can have several such files."""
    for _, records in groupby((it for it in _records(review) if it["Group"]), itemgetter("Group")):
        by_keeper: dict[str, list[Record]] = {}
        for record in records:
            by_keeper.setdefault(record["Keeper"], []).append(record)
        for own in by_keeper.values():
            yield _banner(own[0])
            yield from (PdfRow([_document(it["Name"], it["Document"], it["Date"]), *_verdict(it)]) for it in own)


def _banner(record: Record) -> PdfRow:
    name, *place = _document(record["Keeper or closest match"], record["Keeper"], record["Keeper date"])
    title = PdfText(f"Group {record['Group']}: keep {name.text}", styles.NAVY, True, 9)
    return PdfRow([[title, *place, PdfText(f"Why this keeper: {record['Why this keeper']}")]], BANNER, leads=True)


def match_rows(review: Table) -> Iterator[PdfRow]:
    for record in _records(review):
        if not record["Group"]:
            other = _document(record["Keeper or closest match"], record["Keeper"], record["Keeper date"])
            yield PdfRow([_document(record["Name"], record["Document"], record["Date"]), other, *_verdict(record)])


def decision_rows(audit: Table) -> Iterator[PdfRow]:
    for record in _records(audit, dates="%Y-%m-%d %H:%M %Z"):
        documents = [[PdfText(record[side]), _digest(record[f"{side} SHA256"])] for side in ("Document", "Keeper")]
        outcome = _aside(": ".join(filter(None, (record["Progress"], record["Result"]))))
        yield PdfRow(
            [
                [PdfText(record["Entry"])],
                [PdfText(record["Recorded"]), _aside(record["Origin"])],
                *documents,
                [*_decision(record, "No decision"), *([outcome] if record["Decision"] else [])],
                [PdfText(record["Note"]), PdfText(record["Problem"] and f"Not in force: {record['Problem']}", ALERT)],
            ]
        )


def printed_columns(table: Table) -> list[tuple[str, float]]:
    return [(column.heading, column.width + CELL_MARGINS) for column in table.columns if column.printed]


def printed_rows(table: Table) -> Iterator[PdfRow]:
    """Any table, with the columns that the workbook prints."""
    columns = [column for column in table.columns if column.printed]
    for record in _records(table):
        yield PdfRow([[(band if c.style is Style.BAND else PdfText)(record[c.heading])] for c in columns])


def band(word: str) -> PdfText:
    return PdfText(word, styles.COLOURS[word][1] if word in styles.COLOURS else INK, bold=True)


def shown(cell: Cell, style: Style, dates: str = "%Y-%m-%d") -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, Link):
        return cell.text
    if style is Style.DATE:
        return time.strftime(dates, time.localtime(cell)) if is_date(cell) else ""
    if style is Style.BYTES:
        return decimal(int(cell))
    return format(cell, {Style.SCORE: ".2%", Style.COUNT: ","}.get(style, ""))


def _records(table: Table, dates: str = "%Y-%m-%d") -> Iterator[Record]:
    for row in table.rows():
        yield {
            column.heading: shown(cell, column.style, dates) for column, cell in zip(table.columns, row, strict=True)
        }


def _document(located: str, full_name: str, date: str) -> list[PdfText]:
    """An approval is about one file, so its whole path is given."""
    name = located.rpartition("\nin ")[0]
    folder, last = os.path.split(full_name)
    place = f"in {folder}" if last == name else full_name
    return [PdfText(name, bold=True), _aside(f"{date} · {place}" if date else place)]


def _verdict(record: Record) -> list[list[PdfText]]:
    is_idle = record["Status"] == NOTHING_TO_DO
    status = "" if is_idle else record["Status"]
    flag = _aside(status) if status.startswith("settled") else PdfText(status, ALERT)
    return [
        [band(record["Band"]), PdfText(record["Score"])],
        [PdfText(record["Differences"])],
        [PdfText(record["Role"], bold=True), _aside(record["Evidence"])],
        [PdfText(record["Advice"])],
        [*_decision(record, "Nothing to do" if is_idle else "Open"), PdfText(record["Note"]), flag],
    ]


def _decision(record: Record, otherwise: str) -> list[PdfText]:
    people = [PdfText(f"{role}: {record[role]}") for role in ("Reviewer", "Approved by") if record[role]]
    return [PdfText(record["Decision"], bold=True) if record["Decision"] else _aside(otherwise), *people]


def _digest(digest: str) -> PdfText:
    return _aside(digest and f"SHA-256 {digest[:SHOWN_DIGITS]}…")


def _aside(text: str) -> PdfText:
    return PdfText(text, styles.GREY, size=7.5)
