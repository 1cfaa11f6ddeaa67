"""A small shared drive to edit and scan."""

import os
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import openpyxl

import dedup
from tests.extract.builders import BUILDERS


class Drive:
    def __init__(self, home):
        self.home, self.root = home, home / "drive"
        self.report = home / "dedup-report" / "report.xlsx"
        self.root.mkdir()

    def put(self, name, text, date="2024-01-01"):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else BUILDERS[path.suffix[1:]](text.split("\n")))
        os.utime(path, (datetime.fromisoformat(date).timestamp(),) * 2)
        return path

    def scan(self, *sources, **settings):
        time.sleep(0.06)  # a file stamped a moment ago is rightly not trusted to be unchanged next time
        return dedup.scan(sources or self.root, **{"workers": 1} | settings)

    def fresh_scan(self, name="fresh", **settings):
        return self.scan(state=self.home / f"{name}-state", out=self.home / f"{name}-out", **settings)

    def short(self, name):
        return Path(name).relative_to(self.root).as_posix()

    def relations(self, result):
        return {tuple(sorted(map(self.short, (it.a, it.b)))): it.relation for it in result.pairs.itertuples()}

    def statuses(self, result):
        return {self.short(it.document): it.status for it in result.documents.itertuples()}

    def advice(self, result):
        return {self.short(it.document): (self.short(it.keeper), it.advice) for it in result.review.itertuples()}

    def sheet(self, name, path=None):
        headings, *rows = openpyxl.load_workbook(path or self.report)[name].values
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def decide(self, name, decision):
        book = openpyxl.load_workbook(self.report)
        headings, *rows = book["Review"].rows
        columns = {cell.value: at for at, cell in enumerate(headings)}
        (row,) = (row for row in rows if row[columns["Document"]].value == str(self.root / name))
        row[columns["Decision"]].value = decision
        book.save(self.report)

    def decisions(self):
        return {self.short(row["Document"]): row["Decision"] for row in self.sheet("Review") if row["Decision"]}

    def start(self, *arguments, prelude=""):
        """The command line in a process of its own, after any code that sets its scene."""
        program = f"{prelude}\nfrom dedup.cli import main\nmain()"
        command = [sys.executable, "-c", program, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.home, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def run(self, *arguments, prelude=""):
        process = self.start(*arguments, prelude=prelude)
        out, err = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)
