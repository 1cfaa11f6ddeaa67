"""The files beside the workbook: CSV, JSON and PDF."""

import csv
from collections.abc import Sequence
from pathlib import Path

import msgspec

from dedup.files import FileStamp, file_stamp
from dedup.index import Index, decisions, records
from dedup.model.findings import Findings
from dedup.report.output import output_file, writing
from dedup.report.sheets import export_tables
from dedup.report.table import Table, Value
from dedup.report.view import Report, View
from dedup.settings import Settings

_EXPORTS = "exports"  # the topic under which the index remembers what was written
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def write_csv(path: Path, table: Table) -> None:
    # Excel takes a file for UTF-8 only by its byte order mark.
    with output_file(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.keys)
        writer.writerows(map(_escape_formula, row) for row in table.values())


def _escape_formula(value: Value) -> Value:
    """Put an apostrophe before text that a spreadsheet program would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def write_json(path: Path, table: Table) -> None:
    """Write the table as an array of objects, one to a line."""
    keys, encode = table.keys, msgspec.json.Encoder().encode
    with output_file(path) as temporary, temporary.open("wb") as file:
        file.write(b"[")
        for number, row in enumerate(table.values()):
            file.write((b",\n" if number else b"\n") + encode(dict(zip(keys, row, strict=True))))
        file.write(b"\n]\n")


def write_exports(index: Index, findings: Findings, settings: Settings, out: Path) -> list[Path]:
    view, trail = View.of(settings), decisions.trail(index) if settings.export else []
    paths = []
    for ending in dict.fromkeys(settings.export):
        if ending == "pdf":
            from dedup.report.pdf import write_pdf

            paths.append(out / "report.pdf")
            with writing(paths[-1]):
                write_pdf(paths[-1], Report(findings, view, trail))
            continue
        for name, table in export_tables(Report(findings, view, trail)).items():
            paths.append(out / f"{name}.{ending}")
            (write_csv if ending == "csv" else write_json)(paths[-1], table)
    _remove_stale_exports(index, out, paths)
    return paths


def _remove_stale_exports(index: Index, out: Path, current: Sequence[Path]) -> None:
    """Delete earlier exports that would pass for this run's. A file that someone has saved since is left alone."""
    earlier = records.get(index, _EXPORTS, str(out), dict[str, FileStamp]) or {}
    stamps = {path.name: file_stamp(path) for path in current}
    for name in earlier.keys() - stamps.keys():
        if file_stamp(out / name) == earlier[name]:
            with writing(out / name):
                (out / name).unlink()
    if stamps != earlier:
        records.put(index, _EXPORTS, str(out), {name: stamp for name, stamp in stamps.items() if stamp})
