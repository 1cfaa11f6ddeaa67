"""The lines of a page, from PDFium's characters."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from math import hypot
from typing import Any

import pypdfium2.raw as pdfium
from msgspec import Struct

from dedup.extract.layout.page import BREAK_HYPHEN, EDGE_SHARE, PageLayout, TextLine

_SAMPLED_CHARACTERS = 8
_ASCENT, _DESCENT = 0.9, 0.25  # as shares of the type size. What fonts say of themselves is often wrong
_SIX_FLOATS = struct.Struct("6f").unpack
_SMALLEST_TYPE = 2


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

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Return how far from the left edge and from the top a point is shown."""
        if self.turns == 0:
            return x - self.left, self.top - y
        if self.turns == 1:
            return y - self.bottom, x - self.left
        if self.turns == 2:
            return self.right - x, y - self.bottom
        return self.top - y, self.right - x


def page_of(page: Any, frame: Frame, tagged: bool) -> PageLayout:
    characters = pdfium.FPDFText_LoadPage(page)
    try:
        count = pdfium.FPDFText_CountChars(characters)
        if count <= 0:
            return PageLayout(frame.height, [])
        sample = range(0, count, count // _SAMPLED_CHARACTERS + 1)
        guessed = sum([pdfium.FPDFText_HasUnicodeMapError(characters, index) == 1 for index in sample])
        return PageLayout(frame.height, _lines(characters, count, frame, tagged), guessed / len(sample))
    finally:
        pdfium.FPDFText_ClosePage(characters)


def string_from(getter: Callable[..., int], *arguments: object) -> str:
    """Return a string from a PDFium getter, which is called twice: for the size, and then to fill a buffer."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = bytearray(size)
    getter(*arguments, _start_of(buffer), size)
    return buffer[:-2].decode("utf-16-le", "replace").strip()


def _start_of(buffer: bytearray) -> Any:
    return ctypes.byref(ctypes.c_ushort.from_buffer(buffer))  # an array would make a new type for every size


def _lines(characters: Any, count: int, frame: Frame, tagged: bool) -> list[TextLine]:
    """Split a page's characters into lines. Only a line's first character is measured, as PDFium calls are slow."""
    buffer = bytearray(4 * count + 4)
    units = pdfium.FPDFText_GetText(characters, 0, count, _start_of(buffer)) - 1
    text = buffer[: 2 * max(units, 0)].decode("utf-16-le", "surrogatepass")
    aligned = len(text) == count  # not where PDFium has left characters out, or some take two units
    matrix, matrix_of, size_of = pdfium.FS_MATRIX(), pdfium.FPDFText_GetMatrix, pdfium.FPDFText_GetFontSize
    to_matrix, place = ctypes.byref(matrix), frame.place
    lines, position = [], 0
    for piece in text.replace(BREAK_HYPHEN, BREAK_HYPHEN + "\r\n").split("\r\n"):
        if shown := piece.strip():
            start = position + piece.index(shown[0])
            if not aligned:
                start = pdfium.FPDFText_GetCharIndexFromTextIndex(characters, start)
            matrix_of(characters, start, to_matrix)
            _, _, slant, scale, x, y = _SIX_FLOATS(matrix)
            size = abs(size_of(characters, start)) * hypot(slant, scale)
            if size < _SMALLEST_TYPE:
                size = _drawn_size(characters, start)
            left, baseline = place(x, y)
            line = TextLine(shown, left, baseline - size * _ASCENT, baseline + size * _DESCENT)
            if tagged and not EDGE_SHARE < baseline / frame.height < 1 - EDGE_SHARE:
                line.artifact = _is_artifact(characters, start) and _is_artifact(characters, start + len(shown) - 1)
            lines.append(line)
        position += len(piece) if aligned else len(piece.encode("utf-16-le", "surrogatepass")) // 2
        position += 0 if piece[-1:] == BREAK_HYPHEN else 2
    return lines


def _drawn_size(characters: Any, index: int) -> float:
    """Measure a character's height by its box, for bitmap fonts, whose scale is inside the font."""
    box = pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(characters, index, box)
    return float(max(box.top - box.bottom, _SMALLEST_TYPE))


def _is_artifact(characters: Any, index: int) -> bool:
    item = pdfium.FPDFText_GetTextObject(characters, index)
    for number in range(pdfium.FPDFPageObj_CountMarks(item) if item else 0):
        name = bytearray(32)
        mark = pdfium.FPDFPageObj_GetMark(item, number)
        pdfium.FPDFPageObjMark_GetName(mark, _start_of(name), len(name), ctypes.c_ulong())
        if name.startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False
