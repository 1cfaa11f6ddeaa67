"""Typst with our template and fonts. The system's fonts serve only for the scripts that ours lack."""

import json
import unicodedata
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import cast

import pymupdf_fonts
import typst

from dedup.errors import DedupError
from dedup.extract.cjk_font import CJK_FONT

# Controls, invisible formatting, halves of surrogate pairs, and private use, where any font's glyph would be a guess.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
_CACHED_COMPILATIONS = 10  # Typst frees a document's layout only after so many others
_HARMLESS = "\n\u200c\u200d"  # the joiners shape words
# Typst draws a box for a character that no font has, so such a character measures the same as an unassigned one.
_MISSING = """
#set text(font: ("FiraGO", "Noto Sans CJK JP"), top-edge: "bounds", bottom-edge: "bounds")
#context [#metadata(json(bytes(sys.inputs.characters)).filter(it => measure(it) == measure("\\u{378}"))) <missing>]
"""


class Typesetter:
    def __init__(self, folder: Path, title: str, creator: str) -> None:
        """Typst can read files in `folder` only."""
        for name in ("figo", "figbo"):
            (folder / f"{name}.ttf").write_bytes(pymupdf_fonts.myfont(name))
        (folder / "template.typ").write_bytes(files(__package__).joinpath("template.typ").read_bytes())
        self._folder, self._about = folder, {"title": title, "creator": creator}
        self._fonts = typst.Fonts(include_embedded_fonts=False, font_paths=[folder, CJK_FONT.parent])
        self._checked = {*map(chr, range(32, 127)), *_HARMLESS}
        self._spellings = {ord("\t"): " "}

    def check_fonts(self, texts: Iterable[str]) -> None:
        """Find the characters of these texts that cannot be printed, for `spelt_out`."""
        new = set().union(*texts) - self._checked
        self._checked |= new
        missing = {it for it in new if unicodedata.category(it) in _UNPRINTABLE}
        if visible := [it for it in new - missing if not it.isspace()]:
            inputs = {"characters": json.dumps(visible)}
            probe = typst.Compiler(_MISSING.encode(), font_paths=self._fonts, sys_inputs=inputs)
            missing.update(json.loads(probe.query("<missing>", "value", one=True)))
        self._spellings = {ord(it): f"[U+{ord(it):04X}]" for it in missing} | self._spellings

    def spelt_out(self, text: str) -> str:
        return text.translate(self._spellings)

    def compile(self, blocks: object, footer: str | None = None) -> bytes:
        inputs = {"report": json.dumps(self._about | {"footer": footer, "blocks": blocks})}
        compiler = typst.Compiler(self._folder / "template.typ", self._folder, self._fonts, sys_inputs=inputs)
        try:
            pdf = cast(bytes, compiler.compile(format="pdf", pdf_tags=False))
        except typst.TypstError as error:  # a system font may be damaged
            raise DedupError(f"The PDF could not be made: {error.message}. The workbook has the same rows.") from error
        for _ in range(_CACHED_COMPILATIONS + 1):
            typst.compile(b"", font_paths=self._fonts)
        return pdf
