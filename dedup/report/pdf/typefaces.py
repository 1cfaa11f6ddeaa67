"""Finding a typeface that has a given character.

Two are installed with dedup: FiraGO for Latin, Cyrillic, Greek, Arabic, Hebrew, Thai, Georgian and Devanagari, and Noto
Sans CJK for Chinese, Japanese and Korean. The system's fonts are opened only for what these lack. PDF's standard CJK
fonts are no substitute, as a viewer without them shows nothing at all.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import noto_cjk_sans_jp_regular
import pymupdf_fonts
import uharfbuzz

UNITS_PER_EM = 1000
FONT_SUFFIXES = {".ttf", ".otf", ".ttc", ".otc"}
# Words in a font's file name that mark it as a poor match for upright sans-serif text.
UNLIKE_BODY_TEXT = ("bold", "italic", "oblique", "light", "thin", "black", "serif", "mono", "condensed", "unifont")


class Typefaces:
    def __init__(self) -> None:
        self._regular = _font(uharfbuzz.Blob(pymupdf_fonts.myfont("figo")))
        self._bold = _font(uharfbuzz.Blob(pymupdf_fonts.myfont("figbo")))
        self._found: dict[tuple[str, bool], uharfbuzz.Font | None] = {}

    def having(self, character: str, bold: bool) -> uharfbuzz.Font | None:
        key = character, bold
        if key not in self._found:
            self._found[key] = next((font for font in self._candidates(bold) if draws(font, character)), None)
        return self._found[key]

    def _candidates(self, bold: bool) -> Iterator[uharfbuzz.Font]:
        yield self._bold if bold else self._regular
        yield self._cjk
        yield from self._system

    @cached_property
    def _cjk(self) -> uharfbuzz.Font:
        return _font(uharfbuzz.Blob(noto_cjk_sans_jp_regular.FONT_PATH.read_bytes()))

    @cached_property
    def _system(self) -> list[uharfbuzz.Font]:
        fonts = []
        for path in sorted(system_font_files(), key=_preference):
            try:
                fonts.append(_font(uharfbuzz.Blob.from_file_path(path)))
            except uharfbuzz.HarfBuzzError:  # a dangling link, or a file that this account may not read
                continue
        return fonts


def draws(font: uharfbuzz.Font, character: str) -> bool:
    """Colour and bitmap fonts list characters for which they have no outline."""
    glyph = font.get_nominal_glyph(ord(character))
    return bool(glyph) and (character.isspace() or bool(outline(font, glyph)))


def outline(font: uharfbuzz.Font, glyph: int) -> str:
    """The glyph's shape as PDF path operators."""
    path: list[str] = []
    pen = uharfbuzz.DrawFuncs()
    pen.set_move_to_func(lambda x, y, _: path.append(f"{x:.0f} {y:.0f} m"))
    pen.set_line_to_func(lambda x, y, _: path.append(f"{x:.0f} {y:.0f} l"))
    # HarfBuzz turns quadratic curves into these, which are the only kind that PDF has.
    pen.set_cubic_to_func(lambda *points: path.append(" ".join(f"{value:.0f}" for value in points[:6]) + " c"))
    pen.set_close_path_func(lambda _: path.append("h"))
    font.draw_glyph(glyph, pen, None)
    return " ".join(path)


def system_font_files() -> Iterator[Path]:
    folders = (
        "/usr/share/fonts",
        "/usr/local/share/fonts",
        "~/.local/share/fonts",
        "~/.fonts",
        "/System/Library/Fonts",
        "/Library/Fonts",
        "~/Library/Fonts",
        "$WINDIR/Fonts",
        "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    )
    for folder in folders:
        for path in Path(os.path.expanduser(os.path.expandvars(folder))).rglob("*"):
            # Last Resort claims every character, and draws a box for each.
            if path.suffix.lower() in FONT_SUFFIXES and "lastresort" not in path.name.lower():
                yield path


def _preference(path: Path) -> tuple[int, int, str]:
    """Windows marks a style with an added letter (msyh, msyhbd), so the shorter name goes first."""
    name = path.stem.lower()
    return sum(word in name for word in UNLIKE_BODY_TEXT), len(name), name


def _font(blob: uharfbuzz.Blob) -> uharfbuzz.Font:
    font = uharfbuzz.Font(uharfbuzz.Face(blob))
    font.scale = UNITS_PER_EM, UNITS_PER_EM
    return font
