"""A page's characters: where each stands, and what is to be written in its place."""

import ctypes
import re
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import hypot
from typing import Any

import pypdfium2.raw as pdfium

from dedup.extract.layout.page import BREAK_HYPHEN
from dedup.extract.paragraphs import is_unspaced, join_surrogates
from dedup.extract.pdf.calls import name_from, references, start_of, unchecked
from dedup.extract.pdf.frame import Box, Frame

_SAMPLED = 8
_SMALLEST_TYPE = 2
_SIX_FLOATS, _FOUR_FLOATS = struct.Struct("6f").unpack, struct.Struct("4f").unpack
_SURROGATE = re.compile("[\ud800-\udfff]")
_origin, _matrix = unchecked(pdfium.FPDFText_GetCharOrigin), unchecked(pdfium.FPDFText_GetMatrix)
_box, _code = unchecked(pdfium.FPDFText_GetLooseCharBox), unchecked(pdfium.FPDFText_GetUnicode)
_font_size = unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_object_address = unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)


class Characters:
    """`text` has one character for each of PDFium's indexes. Measuring one takes a call, so measure few."""

    def __init__(self, page: Any) -> None:
        self.raw = pdfium.FPDFText_LoadPage(page)
        self.frame = Frame.of(page)
        self.text = _text(self.raw)
        self.edits: dict[int, str] = {}
        self._point, self._numbers, self._rect = (ctypes.c_double * 2)(), pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._to_x, self._to_y = references(self._point)
        self._to_numbers, self._to_rect = ctypes.byref(self._numbers), ctypes.byref(self._rect)

    def origin(self, index: int) -> tuple[float, float]:
        """Return where a character begins, and its baseline."""
        _origin(self.raw, index, self._to_x, self._to_y)
        return self.frame.place(self._point[0], self._point[1])

    def box(self, index: int) -> Box:
        _box(self.raw, index, self._to_rect)
        return self.frame.box(_FOUR_FLOATS(self._rect))

    def size(self, index: int) -> float:
        return self.run_start(index)[2]

    def run_start(self, index: int) -> tuple[float, float, float]:
        """Return the left end, baseline and type size of the run of text that a character was drawn in."""
        _matrix(self.raw, index, self._to_numbers)
        _, _, slant, scale, x, y = _SIX_FLOATS(self._numbers)
        size = abs(_font_size(self.raw, index)) * hypot(slant, scale)
        if size < _SMALLEST_TYPE:  # a bitmap font, whose scale is inside the font
            box = self.box(index)
            size = max(box.bottom - box.top, _SMALLEST_TYPE)
        left, baseline = self.frame.place(x, y)
        return left, baseline, size

    def run(self, index: int) -> int | None:
        """Identify the run of text that a character was drawn in. A run has one font, size and baseline."""
        return _object_address(self.raw, index)

    def font(self, index: int) -> str:
        font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(self.raw, index))
        return name_from(pdfium.FPDFFont_GetBaseFontName, font)

    def is_inferred(self, index: int) -> bool:
        """Tell whether a space or line end is not in the file, but PDFium's reading of a gap."""
        return bool(pdfium.FPDFText_IsGenerated(self.raw, index) == 1)

    def is_artifact(self, index: int) -> bool:
        item = pdfium.FPDFText_GetTextObject(self.raw, index)
        for number in range(pdfium.FPDFPageObj_CountMarks(item) if item else 0):
            name = bytearray(32)
            mark = pdfium.FPDFPageObj_GetMark(item, number)
            pdfium.FPDFPageObjMark_GetName(mark, start_of(name), len(name), ctypes.c_ulong())
            if name.startswith("Artifact\0".encode("utf-16-le")):
                return True
        return False

    def guessed_share(self) -> float:
        """Estimate the share of characters whose font does not say what they are."""
        sample = self._sample()
        return sum([pdfium.FPDFText_HasUnicodeMapError(self.raw, index) == 1 for index in sample]) / (len(sample) or 1)

    def edited(self, start: int, end: int) -> str:
        text = self.text[start:end]
        if self.edits and not self.edits.keys().isdisjoint(range(start, end)):
            text = "".join(map(self.edits.get, range(start, end), text))
        return text if text.isascii() or not _SURROGATE.search(text) else join_surrogates(text)

    def surround(self, index: int, before: str = "", after: str = "") -> None:
        self.edits[index] = before + self.edits.get(index, self.text[index]) + after

    def upright_turns(self) -> int:
        """Return the quarter turns of the page after which most of its text runs from left to right."""
        votes = Counter(self._turns(index) for index in self._sample() if not self.text[index].isspace())
        if len(votes) > 1:  # a chart's labels can win a small sample by chance
            step = len(self.text) // _SAMPLED**2 + 1
            votes = Counter(self._turns(at) for at in range(0, len(self.text), step) if not self.text[at].isspace())
        return max(range(4), key=votes.__getitem__)

    def _sample(self) -> range:
        return range(0, len(self.text), len(self.text) // _SAMPLED + 1)

    def _turns(self, index: int) -> int:
        _matrix(self.raw, index, self._to_numbers)
        across, up, *_ = _SIX_FLOATS(self._numbers)
        if _font_size(self.raw, index) < 0:
            across, up = -across, -up
        pair = self.text[index : index + 2]
        if len(pair) == 2 and not pair.isascii() and all(map(is_unspaced, pair)):  # upright, but maybe in a column
            _origin(self.raw, index, self._to_x, self._to_y)
            x, y = self._point
            _origin(self.raw, index + 1, self._to_x, self._to_y)
            across, up = self._point[0] - x, self._point[1] - y
        if abs(up) > abs(across) * 2:  # a diagonal watermark turns no page
            return 1 if up > 0 else 3
        return 0 if across >= 0 else 2


@contextmanager
def upright_characters(page: Any) -> Iterator[Characters]:
    """Load a page's characters with the page turned as its text needs, since PDFium orders them as they are shown."""
    characters = Characters(page)
    try:
        if not characters.text.strip():
            characters.frame.turns = 0  # for its fields. The page itself stays as it is shown, for OCR
        elif (turns := characters.upright_turns()) != characters.frame.turns:
            pdfium.FPDFPage_SetRotation(page, turns)
            turned, characters = characters, Characters(page)
            pdfium.FPDFText_ClosePage(turned.raw)
        yield characters
    finally:
        pdfium.FPDFText_ClosePage(characters.raw)


def _text(raw: Any) -> str:
    count = max(pdfium.FPDFText_CountChars(raw), 0)
    buffer = bytearray(4 * count + 4)
    units = pdfium.FPDFText_GetText(raw, 0, count, start_of(buffer)) - 1
    text = buffer[: 2 * max(units, 0)].decode("utf-16-le", "surrogatepass")
    if len(text) == units == count:
        return text
    # PDFium has left out control characters, or some characters take two units.
    codes = [_code(raw, index) for index in range(count)]
    return "".join(
        [
            BREAK_HYPHEN if code == 2 and pdfium.FPDFText_IsHyphen(raw, index) == 1 else chr(code % 0x110000)
            for index, code in enumerate(codes)
        ]
    )
