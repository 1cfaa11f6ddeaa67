"""An index with its outputs, and reviewers who edit the workbooks."""

import os
from pathlib import Path

import openpyxl
from msgspec.structs import replace

from dedup.commands.report import write_outputs
from dedup.index import decisions
from dedup.review.audit_trail import read_ledger
from dedup.review.workbook_import import import_saved_workbooks
from dedup.settings import Settings
from tests.report.builders import document, findings, sheet_rows

KEEPER, COPY, THIRD = document(1), document(2), document(3)


class Office:
    def __init__(self, index, folder, **settings):
        self.index = index
        self.folder = folder
        self.settings = Settings(out=str(folder / "out"), **settings)
        self.report = folder / "out" / "report.xlsx"
        self.findings = findings([KEEPER, COPY, THIRD])

    def set(self, **settings):
        self.settings = replace(self.settings, **settings)

    def scan(self, found=None):
        self.findings = found or self.findings
        return write_outputs(self.index, self.findings, self.settings)

    def take_in(self):
        return import_saved_workbooks(self.index, self.settings)

    @property
    def trail(self):
        return decisions.trail(self.index)

    def status(self, copy=COPY):
        return read_ledger(self.index).status(copy, KEEPER)

    def row(self, copy=COPY):
        return next(row for row in sheet_rows(self.report, "Review") if row["Document"] == copy.name)

    def mailed(self, name, source=None):
        (self.folder / name).write_bytes((source or self.report).read_bytes())
        return self.folder / name


def edit(path: Path, change, sheet="Review"):
    before = path.stat().st_mtime_ns
    book = openpyxl.load_workbook(path)
    change(book[sheet])
    book.save(path)
    os.utime(path, ns=(before + 10**9,) * 2)


def fill(path, copy=COPY, **cells):
    def change(sheet):
        headings = [cell.value for cell in sheet[1]]
        row = next(row for row in sheet if row[headings.index("Document")].value == copy.name)
        for heading, value in cells.items():
            row[headings.index(heading.replace("_", " ").capitalize())].value = value

    edit(path, change)


def column(sheet, heading):
    return next(cell.column for cell in sheet[1] if cell.value == heading)
