"""The Excel workbook."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from dedup.model.decisions import Decision
from dedup.model.findings import Findings
from dedup.report.output import output_file
from dedup.report.sheets import SUMMARY, workbook_tables
from dedup.report.styles import Formats
from dedup.report.summary_sheet import write_summary_sheet
from dedup.report.view import Report, View
from dedup.report.worksheet import write_table
from dedup.rights import OWNER_ONLY


def write_workbook(
    path: Path, findings: Findings, view: View, other_decisions: Sequence[Decision] = (), mode: int = OWNER_ONLY
) -> None:
    with new_workbook(path, mode) as book:
        formats = Formats(book)
        book.add_worksheet(SUMMARY)  # first in the book but written last, as it tells what became of the others
        tables = workbook_tables(Report(findings, view, other_decisions=other_decisions))
        sheets = [sheet for name, table in tables.items() for sheet in write_table(book, formats, name, table)]
        write_summary_sheet(book, formats, findings, view, sheets)
        book.set_properties({"title": "Duplicate documents", "author": "dedup"})


@contextmanager
def new_workbook(path: Path, mode: int = OWNER_ONLY) -> Iterator[Any]:
    """Yield an XlsxWriter workbook that takes its rows in order. The file appears whole or not at all."""
    with (
        output_file(path, mode) as temporary,
        TemporaryDirectory(prefix="dedup-", ignore_cleanup_errors=True) as scratch,
    ):
        whole = Path(scratch, "workbook.xlsx")  # a ZIP file is written with seeks, which some shares refuse
        book = Workbook(str(whole), {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_size(2800, 1600)
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        shutil.copyfile(whole, temporary)
