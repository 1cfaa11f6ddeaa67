"""Paragraphs and tables as the data that Typst sets with `template.typ`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pypdfium2

from dedup.files import printable
from dedup.report.pdf.typesetter import Typesetter

INK = "#1D2939"
PART_ROWS = 1_000  # Typst needs some 300 kB for each row, so a longer report is set in parts
_WIDTH, _PADDING = 762, 8  # in points
_USUAL_LETTER = 0.62  # ems
_NARROW = re.compile(r"[a-ln-vx-z0-9.,:/_-]")  # no wider than that
_SPLIT_OVER_LINES = 22  # about half a page; lower rows move to the next page whole
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

Block = dict[str, Any]


class PdfText(NamedTuple):
    text: str
    ink: str = INK
    bold: bool = False
    size: float = 8


class PdfRow(NamedTuple):
    cells: Sequence[Sequence[PdfText]]  # a single cell spans the table
    fill: str = ""
    leads: bool = False  # stays with the next row, and is repeated where the rows under it go on to a new page


class PdfParagraph(NamedTuple):
    text: PdfText
    fill: str = ""


class PdfTable(NamedTuple):
    title: str
    columns: Sequence[tuple[str, float]]  # headings, with relative widths
    rows: Iterable[PdfRow]  # a table without any is left out


def typeset(content: Iterable[PdfParagraph | PdfTable], title: str, footer: str, creator: str) -> bytes:
    """Set the content on numbered pages, and return the PDF."""
    with TemporaryDirectory(prefix="dedup-pdf-") as folder:
        typesetter = Typesetter(Path(folder), title, creator)
        blocks: list[Block] = []
        pages: list[Block] = []
        for item in content:
            for block in _blocks(item, typesetter):
                if sum(len(it.get("rows", ())) for it in (*blocks, block)) > PART_ROWS:
                    pages += _as_pages(typesetter.compile(blocks), Path(folder, f"{len(pages)}.pdf"))
                    blocks = []
                blocks.append(block)
        if pages:
            blocks = pages + _as_pages(typesetter.compile(blocks), Path(folder, "last.pdf"))
        return typesetter.compile(blocks, footer)


def _as_pages(part: bytes, file: Path) -> list[Block]:
    """Save a part, and return the blocks that show its pages in the whole."""
    file.write_bytes(part)
    with pypdfium2.PdfDocument(part) as pdf:
        headings = [(dest.get_index(), mark.get_title()) for mark in pdf.get_toc() if (dest := mark.get_dest())]
        return [
            {"kind": "page", "file": file.name, "number": at + 1, "headings": [it for on, it in headings if on == at]}
            for at in range(len(pdf))
        ]


def _blocks(item: PdfParagraph | PdfTable, typesetter: Typesetter) -> Iterator[Block]:
    if isinstance(item, PdfParagraph):
        typesetter.check_fonts([item.text.text])
        yield {"kind": "paragraph", "text": _text(_printed(item.text, typesetter), _WIDTH), "fill": item.fill}
        return
    names, shares = zip(*item.columns, strict=True)
    widths = [share * _WIDTH / sum(shares) for share in shares]
    table = {"kind": "table", "title": item.title, "headings": names if any(names) else (), "widths": widths}
    for number, rows in enumerate(_batches(item.rows)):
        typesetter.check_fonts(text.text for row in rows for cell in row.cells for text in cell)
        yield table | {"continued": number > 0, "rows": [_row(row, widths, typesetter) for row in rows]}


def _batches(rows: Iterable[PdfRow]) -> Iterator[list[PdfRow]]:
    """Cut the rows into parts. One that begins under a leading row gets that row again."""
    remaining = iter(rows)
    lead: list[PdfRow] = []
    while batch := list(islice(remaining, PART_ROWS - 1)):
        batch = batch if batch[0].leads else lead + batch
        lead = [row for row in batch if row.leads][-1:]
        yield batch[:-1] if batch[-1].leads else batch


def _row(row: PdfRow, widths: Sequence[float], typesetter: Typesetter) -> tuple[object, ...]:
    printed = [[_printed(text, typesetter) for text in cell] for cell in row.cells]
    cells = list(zip(printed, widths if len(printed) > 1 else [_WIDTH], strict=True))
    lines = max(sum(_line_count(text, width) for text in cell) for cell, width in cells)
    shown = [[_text(text, width) for text in cell if text.text] for cell, width in cells]
    is_tall = lines > _SPLIT_OVER_LINES
    return shown, row.fill, row.leads and not is_tall, is_tall


def _printed(text: PdfText, typesetter: Typesetter) -> PdfText:
    return text._replace(text=typesetter.spelt_out(printable(text.text)))


def _line_count(text: PdfText, width: float) -> float:
    """Estimate it. Chinese characters, which take three bytes, are twice as wide as Latin ones."""
    letters = (len(text.text) + len(text.text.encode(errors="replace"))) / 2
    return 0.5 + text.text.count("\n") + letters * _USUAL_LETTER * text.size / (width - _PADDING)


def _text(text: PdfText, width: float) -> tuple[object, ...]:
    shown = "\n".join(map(_with_direction, text.text.split("\n"))) if _RIGHT_TO_LEFT.search(text.text) else text.text
    return _pieces(shown, (width - _PADDING) / text.size), *text[1:]


def _with_direction(line: str) -> str:
    """Keep a path's folders, and "old → new", in their order. Any other line runs as its first letter does."""
    marked, separators = re.subn(r"[/\\→]|\.(?=[a-zA-Z]\w+$)", "\u200e\\g<0>\u200e", line)
    return marked if separators else f"\u2068{line}\u2069"


def _pieces(text: str, room: float) -> list[str]:
    """Cut the words that may be wider than so many ems, which Typst would let run into the next cell."""
    most = max(int(room), 1)  # letters, of which the widest take an em

    def cut(found: re.Match[str]) -> str:
        if len(word := found[0]) - len(_NARROW.findall(word)) * (1 - _USUAL_LETTER) <= room:
            return word
        # After a separator if possible, and never before a combining mark.
        return "\0".join(re.findall(rf"[^/\\_-]{{0,{most - 1}}}[/\\_-]|.{{1,{most}}}(?=\w|$)|.", word))

    # Only a plain space is sure to allow a break, and not before a mark, so ". . . ." is one word too.
    return re.sub(rf"(?:[^ \n]| (?=\W)){{{most},}}", cut, text).split("\0") if len(text) > most else [text]
