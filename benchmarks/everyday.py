"""Every command on small and large inputs: the second table of docs/performance.md.

    python -m benchmarks.everyday [CASE...]

The manuals are Debian's r-doc-pdf and r-doc-html.
"""

from __future__ import annotations

import csv
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import openpyxl

from benchmarks.measuring import DEDUP, Cost, form_letters, measure, shared_rows, write_texts
from dedup.sources.drive import disk
from dedup.sources.drive.walk import walk
from tests.extract.builders import BUILDERS
from tests.sources.builders import mediawiki, mediawiki_page

SAMPLES = Path(__file__).resolve().parents[1] / "sample_corpus"
MANUALS = Path("/usr/share/R/doc/manual")
Lines = Iterator[tuple[str, Cost]]


def scan(home: Path, source: Path, *flags: str) -> tuple[Cost, dict[str, object]]:
    cost = measure(*DEDUP, "scan", source, *flags, cwd=home)
    return cost, json.loads((home / "dedup-report/summary.json").read_text())


def small(home: Path) -> Lines:
    first, second = sorted(SAMPLES.rglob("*.docx"), key=lambda path: path.stat().st_size)[-2:]
    yield "`--help`", measure(*DEDUP, "--help")
    yield "`extract`, one Word file", measure(*DEDUP, "extract", first)
    yield "`scan sample_corpus`", scan(home, SAMPLES)[0]
    yield "`scan sample_corpus` again", scan(home, SAMPLES)[0]
    api = f"import dedup; dedup.scan({str(SAMPLES)!r}, state='api').pairs"
    yield "`dedup.scan` of sample_corpus, to a DataFrame", measure(sys.executable, "-c", api, cwd=home)
    yield "`check`, one file", measure(*DEDUP, "check", first, cwd=home, codes=(0, 5))
    yield "`compare`, two files", measure(*DEDUP, "compare", first, second, cwd=home)


def languages(home: Path) -> Lines:
    texts = {f"{row['lang']}/{at}.txt": row["text"] for at, row in enumerate(shared_rows("prose-multilingual"))}
    yield f"`scan`, {len(texts)} texts in six languages", scan(home, write_texts(home / "drive", texts))[0]


def manuals(home: Path) -> Lines:
    cost, summary = scan(home, MANUALS, "--include", "R-*", "--include", "fullrefman*")
    yield f"`scan`, the R manuals as PDF and HTML ({summary['found']} files, {summary['groups']} groups)", cost


def revisions(home: Path) -> Lines:
    pairs = shared_rows("revisions")
    texts = {f"prose/{at}.txt": row["text"] for at, row in enumerate(shared_rows("prose"))}
    texts |= {f"{side}/{at}.txt": row[side] for at, row in enumerate(pairs) for side in ("old", "new")}
    cost, _ = scan(home, write_texts(home / "drive", texts), "--export", "csv")
    with (home / "dedup-report/pairs.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {frozenset((row["a"], row["b"])) for row in csv.DictReader(file) if row["relation"] != "version"}
    near = [at for at, row in enumerate(pairs) if row["changed"] < 0.05]
    hits = sum({str(home / f"drive/{side}/{at}.txt") for side in ("old", "new")} in found for at in near)
    yield f"`scan`, {len(texts):,} real texts: {hits} of {len(near)} revisions with under 5% changed found", cost


def letters(home: Path) -> Lines:
    for count in (2_000, 5_000, 20_000):
        cost, summary = scan(home, write_texts(home / str(count), form_letters(count)), "--state", f"state {count}")
        yield f"`scan`, {count:,} form letters ({summary['groups']} group, {summary['open_rows']:,} open rows)", cost


def wiki(home: Path) -> Lines:
    rows = shared_rows("prose")
    pages = "".join(mediawiki_page(at, f"Page {at}", (1, row["text"])) for at, row in enumerate(rows, 1))
    dump = home / "dump.xml"
    dump.write_bytes(mediawiki({}, pages))
    yield f"`scan`, a MediaWiki dump of {len(rows):,} pages ({dump.stat().st_size / 1e6:.0f} MB)", scan(home, dump)[0]


def books(home: Path) -> Lines:
    paragraphs = [line for row in shared_rows("prose")[5_000:5_400] for line in row["text"].split("\n\n")]
    for pages in (50, 500):
        words = 0
        old = [line for line in paragraphs if (words := words + len(line.split())) < 500 * pages]
        new = [line.replace(" the ", " each ", at % 10 == 0) for at, line in enumerate(old) if at % 97]
        for name, book in (("a.docx", old), ("b.docx", new)):
            (home / name).write_bytes(BUILDERS["docx"](book))
        compare = [*DEDUP, "compare", "a.docx", "b.docx"]
        yield f"`compare`, two documents of {pages} pages", measure(*compare, cwd=home)
        yield "… with `--merge-draft`", measure(*compare, "--merge-draft", f"{pages}.docx", cwd=home)


def decisions(top: Path) -> Lines:
    rows = shared_rows("prose")
    for count in (500, 5_000):
        home = top / str(count)
        texts = {f"{side}/{at % 50}/{at}.txt": rows[at]["text"] for side in ("Current", "Old") for at in range(count)}
        scan(home, write_texts(home / "drive", texts))
        book = openpyxl.load_workbook(home / "dedup-report/report.xlsx")
        headings, *lines = book["Review"].rows
        column = {cell.value: at for at, cell in enumerate(headings)}
        decided = [line for line in lines if line[column["Advice"]].value == "remove exact copy"]
        for line in decided:
            for heading, value in (("Decision", "Archive"), ("Reviewer", "First"), ("Approved by", "Second")):
                line[column[heading]].value = value
        book.save(home / "mailed.xlsx")
        yield f"`import`, {len(decided):,} decisions", measure(*DEDUP, "import", "mailed.xlsx", cwd=home)
        yield "… `apply` them", measure(*DEDUP, "apply", "--archive", "archive", "--yes", cwd=home)
        yield "… `undo` that", measure(*DEDUP, "undo", cwd=home)


def latency(home: Path) -> Lines:
    """Each listing and each status call waits, as on a share across a network."""
    root = write_texts(home / "drive", {f"{n % 20}/{n % 400}/{n}.txt": "" for n in range(10_000)})

    def delayed(call: Callable[..., object]) -> Callable[..., object]:
        return lambda *arguments: time.sleep(0.002) or call(*arguments)

    with mock.patch("os.scandir", delayed(os.scandir)), mock.patch.object(disk, "status_of", delayed(disk.status_of)):
        began = time.perf_counter()
        found = len(walk([str(root)]).entries)
    yield f"Listing {found:,} files with 2 ms per call (21 s one by one)", Cost(time.perf_counter() - began, 0, "")


CASES = {
    case.__name__: case for case in (small, languages, manuals, revisions, letters, wiki, books, decisions, latency)
}

if __name__ == "__main__":
    print("| Work | Seconds | Peak MB |\n|---|---|---|")
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            for work, cost in CASES[name](Path(folder).resolve()):
                print(f"| {work} | {cost.seconds:.2f} | {round(cost.megabytes) or ''} |", flush=True)
