"""What a page draws beside its text: shapes, rules and pictures."""

import ctypes
import struct
from typing import Any
from zlib import crc32

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from dedup.extract.pdf.calls import name_from, references, unchecked
from dedup.extract.pdf.frame import Corners
from dedup.extract.pdf.open_symbol import is_open_symbol
from dedup.extract.pdf.pictures import Pictures
from dedup.extract.symbol_fonts import is_symbol_font

Colour = tuple[int, ...]  # red, green, blue and opacity
INVISIBLE: Colour = (0, 0, 0, 0)
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_HAIRLINE, _THICKEST_RULE, _LARGEST_BOX = 1, 3, 24  # in points
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0, 255)
_FOUR_FLOATS, _FOUR_INTEGERS = struct.Struct("4f").unpack, struct.Struct("4I").unpack
_page_object = unchecked(pdfium.FPDFPage_GetObject, pdfium.FPDF_PAGEOBJECT)
_form_object = unchecked(pdfium.FPDFFormObj_GetObject, pdfium.FPDF_PAGEOBJECT)
_kind, _bounds = unchecked(pdfium.FPDFPageObj_GetType), unchecked(pdfium.FPDFPageObj_GetBounds)
_font_address = unchecked(pdfium.FPDFTextObj_GetFont, ctypes.c_void_p)
_paint, _count_segments = unchecked(pdfium.FPDFPath_GetDrawMode), unchecked(pdfium.FPDFPath_CountSegments)
_fill, _stroke = unchecked(pdfium.FPDFPageObj_GetFillColor), unchecked(pdfium.FPDFPageObj_GetStrokeColor)
_segment = unchecked(pdfium.FPDFPath_GetPathSegment, pdfium.FPDF_PATHSEGMENT)
_render_mode = unchecked(pdfium.FPDFTextObj_GetTextRenderMode)
_point = unchecked(pdfium.FPDFPathSegment_GetPoint)


class Drawings:
    """The objects of one page or annotation. Places count, since a tick means the box that it stands in."""

    def __init__(self, pictures: Pictures) -> None:
        self.shapes: list[object] = []
        self.pictures: list[object] = []
        self.rules: list[Corners] = []  # borders and underlines, which are layout unless they cross text
        self.symbol_runs: dict[int, str] = {}  # the font of each run of text in a symbol font, by its address
        self.coloured_runs: dict[int, Colour] = {}
        self.small_outlines: dict[int, tuple[Corners, int]] = {}  # place and number of points, by index in `shapes`
        self._checksum = pictures.checksum
        self._symbol_fonts: dict[int, str] = {}
        self._is_blank = True
        self._floats, self._integers = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
        self._to_floats, self._to_integers = references(self._floats), references(self._integers)

    def add_page(self, page: Any) -> None:
        self._add([_page_object(page, at) for at in range(pdfium.FPDFPage_CountObjects(page))], None, False)

    def add_annotation(self, annotation: Any) -> None:
        count = pdfium.FPDFAnnot_GetObjectCount(annotation)
        self._add([pdfium.FPDFAnnot_GetObject(annotation, at) for at in range(count)], None, True)

    def _add(self, items: list[Any], matrix: PdfMatrix | None, text_as_shapes: bool) -> None:
        for item in items:
            kind = _kind(item)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT and not text_as_shapes:
                self._is_blank = False
                if self._symbol_fonts.get(_font_address(item)) != "":
                    self._add_run(item)
                colour = INVISIBLE if _render_mode(item) in _UNPAINTED else self._colour(_fill, item)
                if colour != _BLACK:
                    self.coloured_runs[ctypes.addressof(item.contents)] = colour
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(item, self._corners(item, matrix))
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                own = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(item, own)
                inner = PdfMatrix.from_raw(own)
                parts = [_form_object(item, at) for at in range(pdfium.FPDFFormObj_CountObjects(item))]
                self._add(parts, inner.multiply(matrix) if matrix else inner, text_as_shapes)
            else:
                self._is_blank = False
                place = rounded(self._corners(item, matrix))
                if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                    self.pictures.append((place, self._checksum(item)))
                else:
                    self.shapes.append((place, kind))

    def _add_run(self, item: Any) -> None:
        address = _font_address(item)
        if address not in self._symbol_fonts:
            name = name_from(pdfium.FPDFFont_GetBaseFontName, pdfium.FPDFTextObj_GetFont(item))
            self._symbol_fonts[address] = name if is_symbol_font(name) or is_open_symbol(name) else ""
        if font := self._symbol_fonts[address]:
            self.symbol_runs[ctypes.addressof(item.contents)] = font

    def _add_path(self, item: Any, corners: Corners) -> None:
        thickness, length = corners[2] - corners[0], corners[3] - corners[1]
        if thickness > length:
            thickness, length = length, thickness
        if thickness <= _HAIRLINE or (thickness <= _THICKEST_RULE and length > thickness * 3):
            self.rules.append(corners)
            return
        _paint(item, *self._to_integers[:2])
        filled, stroked = self._integers[:2]
        colours = [self._colour(getter, item) for getter, used in ((_fill, filled), (_stroke, stroked)) if used]
        if self._is_blank and all(colour[:3] == _WHITE for colour in colours):
            return  # the paper
        self._is_blank = False
        if not filled and length < min(_LARGEST_BOX, thickness + _HAIRLINE):
            self.small_outlines[len(self.shapes)] = corners, _count_segments(item)
        self.shapes.append((rounded(corners), colours, self._outline(item)))

    def _colour(self, getter: Any, item: Any) -> Colour:
        return _FOUR_INTEGERS(self._integers) if getter(item, *self._to_integers) else ()

    def _outline(self, item: Any) -> int:
        """Return a checksum of a path's points: two curves of a chart can have the same bounds."""
        floats, (to_x, to_y, *_), checksum = self._floats, self._to_floats, 0
        floats[2] = floats[3] = 0
        for at in range(_count_segments(item)):
            _point(_segment(item, at), to_x, to_y)
            checksum = crc32(floats, checksum)
        return checksum

    def _corners(self, item: Any, matrix: PdfMatrix | None) -> Corners:
        _bounds(item, *self._to_floats)
        corners = _FOUR_FLOATS(self._floats)
        return matrix.on_rect(*corners) if matrix else corners


def rounded(corners: Corners) -> str:
    return "{:.0f} {:.0f} {:.0f} {:.0f}".format(*corners)
