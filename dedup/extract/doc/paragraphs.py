"""A DOC file's text in reading order: it is stored in pieces, and its properties by their place in the file."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from dedup.extract.doc import properties as codes
from dedup.extract.doc.file import DocFile, DocTable, number, ranges
from dedup.extract.doc.properties import Properties, changed, changes_in

_PAGE = 512
_ONE_BYTE_EACH = 1 << 30
_UP_TO_A_MARK = re.compile("[^\r\x07\x0c]*[\r\x07\x0c]|.+", re.DOTALL)  # a paragraph's, a cell's or a section's
_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", "replace") for code in range(0x80, 0xA0)}


class DocRun(NamedTuple):
    position: int
    text: str  # with a character for each position, so that surrogate pairs are not yet joined
    properties: Properties


class DocParagraph(NamedTuple):
    runs: list[DocRun]
    properties: Properties


class _TextPiece(NamedTuple):
    first: int
    end: int
    offset: int
    width: int
    changes: Properties  # made by a fast save


class _ChangesByOffset:
    """The changes to characters or to paragraphs, by their offset in the main stream."""

    def __init__(self, file: DocFile, which: DocTable) -> None:
        self._ranges: list[tuple[int, int, Properties]] = []
        for page_number in {number(entry, 0, 4) & 0x3FFFFF for _, _, entry in ranges(file.table(which), 4)}:
            page = file.main[page_number * _PAGE : (page_number + 1) * _PAGE]
            size, read = (1, _of_characters) if which is DocTable.CHARACTER_PAGES else (13, _of_paragraph)
            for first, end, entry in ranges(page[: 4 + (4 + size) * number(page, _PAGE - 1, 1)], size):
                self._ranges.append((first, end, read(page[2 * entry[0] :], file) if entry[0] else {}))
        self._ranges.sort(key=lambda entry: entry[1])
        self._ends = [end for _, end, _ in self._ranges]

    def at(self, offset: int) -> tuple[Properties, int]:
        """Return the changes at this offset, and where they end."""
        index = bisect_right(self._ends, offset)
        first, end, changes = self._ranges[index] if index < len(self._ranges) else (1 << 32, 0, {})
        return (changes, end) if first <= offset else ({}, first)


def _of_characters(data: bytes, file: DocFile) -> Properties:
    return changes_in(data[1 : 1 + number(data, 0, 1)])


def _of_paragraph(data: bytes, file: DocFile) -> Properties:
    data = data[1 : 2 * data[0]] if number(data, 0, 1) else data[2 : 2 + 2 * number(data, 1, 1)]
    changes = {codes.STYLE: number(data, 0)} | changes_in(data[2:])
    if (at := changes.get(codes.MORE_IN_DATA)) is not None:
        changes |= changes_in(file.data[at + 2 : at + 2 + number(file.data, at)])
    return changes


class DocText:
    def __init__(self, file: DocFile) -> None:
        self._file, self._pieces, self._styles = file, _pieces_in(file), codes.styles_in(file)
        self._characters, self._paragraphs = (
            _ChangesByOffset(file, DocTable.CHARACTER_PAGES),
            _ChangesByOffset(file, DocTable.PARAGRAPH_PAGES),
        )

    def paragraphs(self, story: str) -> Iterator[DocParagraph]:
        runs: list[DocRun] = []
        for piece, offset, run in self._runs(*self._file.stories[story]):
            for part in _UP_TO_A_MARK.finditer(run.text):
                runs.append(DocRun(run.position + part.start(), part[0], run.properties))
                after = offset + part.end() * piece.width
                changes, end = self._paragraphs.at(after - piece.width)
                if part[0][-1] in "\r\x07" or (part[0][-1] == "\x0c" and end == after):  # else it only breaks the page
                    yield self._styled(runs, changes | piece.changes)
                    runs = []
        if runs:
            yield self._styled(runs, {})

    def _styled(self, runs: list[DocRun], changes: Properties) -> DocParagraph:
        style = self._styles.get(changes.get(codes.STYLE, 0), {})
        for at, (position, text, own) in enumerate(runs):
            base = (
                changed(style, self._styles.get(own[codes.CHARACTER_STYLE], {}))
                if codes.CHARACTER_STYLE in own
                else style
            )
            runs[at] = DocRun(position, text, changed(base, own) if own else base)
        return DocParagraph(runs, style | changes)

    def _runs(self, first: int, end: int) -> Iterator[tuple[_TextPiece, int, DocRun]]:
        for piece in self._pieces if first < end else ():
            position, last = max(first, piece.first), min(end, piece.end)
            while position < last:
                offset = piece.offset + (position - piece.first) * piece.width
                changes, until = self._characters.at(offset)
                count = min(last - position, max((until - offset) // piece.width, 1))
                data = self._file.main[offset : offset + count * piece.width]
                if len(data) < count * piece.width:
                    raise ValueError("a part of its text is missing")
                yield piece, offset, DocRun(position, _decoded(data, piece.width), changes | piece.changes)
                position += count


def _decoded(data: bytes, width: int) -> str:
    if width == 1:
        return data.decode("latin-1").translate(_WINDOWS_1252)
    text = data.decode("utf-16-le", "surrogatepass")
    return text if 2 * len(text) == len(data) else "".join(map(chr, struct.unpack(f"<{len(data) // 2}H", data)))


def _pieces_in(file: DocFile) -> list[_TextPiece]:
    table, at, later_changes = file.table(DocTable.PIECES), 0, dict[int, Properties]()
    while table[at : at + 1] == b"\1":
        end = at + 3 + number(table, at + 1)
        later_changes[2 * len(later_changes) + 1], at = changes_in(table[at + 3 : end]), end
    pieces = []
    for first, end, entry in ranges(table[at + 5 : at + 5 + number(table, at + 1, 4)], 8):
        offset = number(entry, 2, 4)
        offset, width = ((offset - _ONE_BYTE_EACH) // 2, 1) if offset & _ONE_BYTE_EACH else (offset, 2)
        pieces.append(_TextPiece(first, end, offset, width, later_changes.get(number(entry, 6), {})))
    if not pieces or sum(max(piece.end - piece.first, 0) for piece in pieces) > len(file.main):
        raise ValueError("the list of its text's pieces is damaged")
    return pieces
