"""CSV and JSON."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path

import msgspec

from dedup.model.decisions import Decision
from dedup.model.findings import Findings
from dedup.report.document_tables import documents_table, pairs_table
from dedup.report.output import output_file
from dedup.report.overviews import changes_table, folders_table, passages_table
from dedup.report.review import audit_table, review_table
from dedup.report.table import Table, Value
from dedup.report.view import View
from dedup.report.web import web_table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def export_tables(findings: Findings, view: View, trail: Sequence[Decision]) -> dict[str, Table]:
    """The tables by the name of their file, without its ending."""
    tables = {
        "documents": documents_table(findings, view),
        "pairs": pairs_table(findings, view),
        "review": review_table(findings, view),
        "changes": changes_table(findings, view),
        "folders": folders_table(findings, view),
        "passages": passages_table(findings, view),
        "decisions": audit_table(trail),
    }
    return {**tables, "web": web_table(findings, view)} if findings.web else tables


def write_csv(path: Path, table: Table) -> None:
    # Excel takes a file for UTF-8 only by its byte order mark.
    with output_file(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.keys)
        writer.writerows(map(_inert, row) for row in table.values())


def _inert(value: Value) -> Value:
    """An apostrophe keeps a spreadsheet program from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def write_json(path: Path, table: Table) -> None:
    """An array of objects, one to a line."""
    keys, encode = table.keys, msgspec.json.Encoder().encode
    with output_file(path) as temporary, temporary.open("wb") as file:
        file.write(b"[")
        for number, row in enumerate(table.values()):
            file.write((b",\n" if number else b"\n") + encode(dict(zip(keys, row, strict=True))))
        file.write(b"\n]\n")
