"""The fonts that stand in for those a PDF does not embed. They are the same on every machine.

PDFium measures text by its glyphs, and leaves out text that has none. So it gets its own built-in fonts, ours for
Chinese, Japanese and Korean, and none of the system's.
"""

import ctypes
from functools import cache
from typing import Any

import pypdfium2.raw as pdfium

_CJK_CHARSETS = (
    pdfium.FXFONT_SHIFTJIS_CHARSET,
    pdfium.FXFONT_HANGEUL_CHARSET,
    pdfium.FXFONT_GB2312_CHARSET,
    pdfium.FXFONT_CHINESEBIG5_CHARSET,
)
_HANDLE = 1  # of the only font


@cache
def use_own_fonts() -> object:
    """Replace PDFium's source of system fonts. The cache keeps the callbacks alive."""
    source = pdfium.FPDF_SYSFONTINFO(version=1)
    for name, callback in (("MapFont", _choose), ("GetFontData", _copy)):
        setattr(source, name, type(getattr(source, name))(callback))
    pdfium.FPDF_SetSystemFontInfo(source)
    return source


def _choose(_source: Any, _weight: int, _italic: int, charset: int, *_: Any) -> int | None:
    return _HANDLE if charset in _CJK_CHARSETS else None


def _copy(_source: Any, _font: int, table: int, buffer: Any, room: int) -> int:
    """Return the size of the font file, and copy it if there is room. Table 0 stands for the whole file."""
    from dedup.extract.cjk_font import CJK_FONT

    size = 0 if table else CJK_FONT.stat().st_size
    if buffer and 0 < size <= room:
        ctypes.memmove(buffer, CJK_FONT.read_bytes(), size)
    return size
