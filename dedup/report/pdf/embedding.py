"""The fonts inside the PDF.

Each shaped cluster, such as a letter with its accents or an Indic conjunct, becomes one character of a Type 3 font
that maps back to the cluster's text. That works for every kind of outline, where ReportLab's own embedding takes
TrueType only, and joined scripts can still be searched and copied.
"""

from __future__ import annotations

from typing import NamedTuple

import uharfbuzz
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFDocument, PDFName, PDFStream

from dedup.report.pdf.typefaces import UNITS_PER_EM, outline

CODES_PER_FONT = 256
MAPPINGS_PER_BLOCK = 100  # the most that a CMap allows
BOUNDS = (-1500, -1000, 4000, 2000)  # room for the widest cluster and the tallest stack of marks


class Cluster(NamedTuple):
    text: str
    font: uharfbuzz.Font
    glyphs: tuple[tuple[int, int, int], ...]  # the glyph's number, x and y
    advance: int


class Glyph(NamedTuple):
    """A character of one of the PDF's fonts."""

    text: str
    font: str
    code: str  # hexadecimal
    width: float  # in ems


class Embedder:
    def __init__(self) -> None:
        self._glyphs: dict[Cluster, Glyph] = {}

    def glyph(self, cluster: Cluster) -> Glyph:
        if cluster not in self._glyphs:
            font, code = divmod(len(self._glyphs), CODES_PER_FONT)
            self._glyphs[cluster] = Glyph(cluster.text, f"/T{font}", f"{code:02x}", cluster.advance / UNITS_PER_EM)
        return self._glyphs[cluster]

    def write_fonts(self, document: PDFDocument) -> None:
        """Call once, when all text has been set."""
        clusters = list(self._glyphs)
        resources = document.idToObject["BasicFonts"].dict
        for number, start in enumerate(range(0, len(clusters), CODES_PER_FONT)):
            resources[f"T{number}"] = document.Reference(_type3_font(clusters[start : start + CODES_PER_FONT]))


def _type3_font(clusters: list[Cluster]) -> PDFDictionary:
    drawings = {f"g{code}": PDFStream(content=_drawing(cluster)) for code, cluster in enumerate(clusters)}
    return PDFDictionary(
        {
            "Type": PDFName("Font"),
            "Subtype": PDFName("Type3"),
            "FontBBox": PDFArray(BOUNDS),
            "FontMatrix": PDFArray([1 / UNITS_PER_EM, 0, 0, 1 / UNITS_PER_EM, 0, 0]),
            "CharProcs": PDFDictionary(drawings),
            "Encoding": PDFDictionary({"Differences": PDFArray([0, *map(PDFName, drawings)])}),
            "FirstChar": 0,
            "LastChar": len(clusters) - 1,
            "Widths": PDFArray([cluster.advance for cluster in clusters]),
            "Resources": PDFDictionary({}),
            "ToUnicode": PDFStream(content=_unicode_map(clusters)),
        }
    )


def _drawing(cluster: Cluster) -> str:
    shapes = []
    xs: list[int] = []
    ys: list[int] = []
    for glyph, x, y in cluster.glyphs:
        if path := outline(cluster.font, glyph):
            shapes.append(f"q 1 0 0 1 {x} {y} cm {path} f Q")
            box = cluster.font.get_glyph_extents(glyph)
            xs += x + box.x_bearing, x + box.x_bearing + box.width
            ys += y + box.y_bearing, y + box.y_bearing + box.height
    bounds = f"{min(xs)} {min(ys)} {max(xs)} {max(ys)}" if shapes else "0 0 0 0"
    return "\n".join([f"{cluster.advance} 0 {bounds} d1", *shapes])


def _unicode_map(clusters: list[Cluster]) -> str:
    mappings = [f"<{code:02x}> <{cluster.text.encode('utf-16-be').hex()}>" for code, cluster in enumerate(clusters)]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <00> <ff> endcodespacerange",
    ]
    for start in range(0, len(mappings), MAPPINGS_PER_BLOCK):
        block = mappings[start : start + MAPPINGS_PER_BLOCK]
        lines += f"{len(block)} beginbfchar", *block, "endbfchar"
    return "\n".join([*lines, "endcmap CMapName currentdict /CMap defineresource pop end end"])
