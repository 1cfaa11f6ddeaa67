"""The lines of a page, from PDFium's characters."""

from __future__ import annotations

import ctypes
from typing import Any

import pypdfium2.raw as pdfium
from msgspec import Struct

from dedup.extract.layout.page import BREAK_HYPHEN, EDGE_SHARE, Line, Page

_SAMPLED_CHARACTERS = 8
_ARTIFACT = "Artifact\0".encode("utf-16-le")


class Frame(Struct, gc=False):
    """The visible part of a page in the file's own coordinates, and how many quarter turns it is shown with."""

    left: float
    top: float
    right: float
    bottom: float
    turns: int

    @classmethod
    def of(cls, page: Any) -> Frame:
        box = pdfium.FS_RECTF()
        pdfium.FPDF_GetPageBoundingBox(page, box)
        return cls(box.left, box.top, box.right, box.bottom, pdfium.FPDFPage_GetRotation(page))

    @property
    def height(self) -> float:
        return self.right - self.left if self.turns % 2 else self.top - self.bottom

    def line(self, text: str, first: Any, last: Any) -> Line:
        """Place a line by the boxes of its first and last character."""
        if self.turns == 0:
            left, top = self.left, self.top
            return Line(text, first.left - left, top - first.top, last.right - left, top - first.bottom)
        if self.turns == 1:
            left, top = self.bottom, self.left
            return Line(text, first.bottom - left, first.left - top, last.top - left, first.right - top)
        if self.turns == 2:
            left, top = self.right, self.bottom
            return Line(text, left - first.right, first.bottom - top, left - last.left, first.top - top)
        left, top = self.top, self.right
        return Line(text, left - first.top, top - first.right, left - last.bottom, top - first.left)


def page_of(page: Any, frame: Frame, tagged: bool) -> Page:
    characters = pdfium.FPDFText_LoadPage(page)
    try:
        count = pdfium.FPDFText_CountChars(characters)
        if count <= 0:
            return Page(frame.height, [])
        sample = range(0, count, count // _SAMPLED_CHARACTERS + 1)
        guessed = sum([pdfium.FPDFText_HasUnicodeMapError(characters, index) == 1 for index in sample])
        return Page(frame.height, _lines(characters, count, frame, tagged), guessed / len(sample))
    finally:
        pdfium.FPDFText_ClosePage(characters)


def _lines(characters: Any, count: int, frame: Frame, tagged: bool) -> list[Line]:
    buffer = ctypes.create_string_buffer(4 * count + 4)
    units = pdfium.FPDFText_GetText(characters, 0, count, ctypes.cast(buffer, pdfium.FPDF_WIDESTRING)) - 1
    text = buffer.raw[: 2 * max(units, 0)].decode("utf-16-le", "surrogatepass")
    aligned = len(text) == count  # not where PDFium has left characters out, or some take two units
    edge = frame.height * EDGE_SHARE
    first, last, box_of = pdfium.FS_RECTF(), pdfium.FS_RECTF(), pdfium.FPDFText_GetLooseCharBox
    lines, position = [], 0
    for piece in text.replace(BREAK_HYPHEN, BREAK_HYPHEN + "\r\n").split("\r\n"):
        length = len(piece) if aligned else len(piece.encode("utf-16-le", "surrogatepass")) // 2
        if shown := piece.strip():
            start = position + piece.index(shown[0])
            end = start + len(shown) - 1 + length - len(piece)
            if not aligned:
                start, end = (pdfium.FPDFText_GetCharIndexFromTextIndex(characters, at) for at in (start, end))
            box_of(characters, start, first)
            box_of(characters, end, last)
            line = frame.line(shown, first, last)
            if tagged and not edge < line.top < frame.height - edge:
                line.artifact = _is_artifact(characters, start) and _is_artifact(characters, end)
            lines.append(line)
        position += length if piece[-1:] == BREAK_HYPHEN else length + 2
    return lines


def _is_artifact(characters: Any, index: int) -> bool:
    item = pdfium.FPDFText_GetTextObject(characters, index)
    name, size = ctypes.create_string_buffer(len(_ARTIFACT)), ctypes.c_ulong()
    for number in range(pdfium.FPDFPageObj_CountMarks(item) if item else 0):
        mark = pdfium.FPDFPageObj_GetMark(item, number)
        pdfium.FPDFPageObjMark_GetName(mark, ctypes.cast(name, pdfium.FPDF_WIDESTRING), len(name), size)
        if name.raw == _ARTIFACT:
            return True
    return False
