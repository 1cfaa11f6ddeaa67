"""Text to lines of glyphs, in any script. Nothing in the text is markup."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import uharfbuzz

from dedup.report.pdf.direction import MIRRORED, RIGHT_TO_LEFT, drawing_order
from dedup.report.pdf.embedding import Cluster, Embedder, Glyph
from dedup.report.pdf.typefaces import Typefaces, draws

Line = list[Glyph]

# A line may end after a space, a slash, a hyphen, an underscore, or a Chinese or Japanese character.
_BREAKS = " /\\\\_\\-\u3000-\u9fff"
_WORD = re.compile(f"[^{_BREAKS}]*[{_BREAKS}] *|.+")
_JOINERS_AND_SELECTORS = re.compile("[\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Controls, invisible formatting, halves of surrogate pairs, and private use, where any font's glyph would be a guess.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
# Without these a letter is the same cluster wherever it stands, which keeps the embedded fonts small.
_FEATURES = {"kern": False, "liga": False}
_REMEMBERED_WORDS = 50_000


class Typesetter:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._typefaces = Typefaces()
        self._word = lru_cache(_REMEMBERED_WORDS)(self._shape_word)

    def lines(self, text: str, width: float, bold: bool = False) -> list[Line]:
        """Wrap text to a width in ems. A word that is wider than a line is broken."""
        lines = []
        for paragraph in re.split("\r?\n", unicodedata.normalize("NFC", text).replace("\t", " ")):
            wrapped = self._wrapped(paragraph, width, bold)
            lines += [self._reordered(line, bold) for line in wrapped] if RIGHT_TO_LEFT.search(paragraph) else wrapped
        return lines

    def _wrapped(self, paragraph: str, width: float, bold: bool) -> list[Line]:
        lines: list[Line] = [[]]
        used = 0.0
        for word in _WORD.findall(paragraph):
            glyphs, word_width = self._word(word, bold)
            pieces = [(glyphs, word_width)] if word_width <= width else [([glyph], glyph.width) for glyph in glyphs]
            for piece, piece_width in pieces:
                if used and used + piece_width > width:
                    lines.append([])
                    used = 0.0
                lines[-1] += piece
                used += piece_width
        return lines

    def _reordered(self, line: Line, bold: bool) -> Line:
        drawn: Line = []
        for position, right_to_left in drawing_order([glyph.text for glyph in line]):
            glyph = line[position]
            drawn += self._word(MIRRORED[glyph.text], bold)[0] if right_to_left and glyph.text in MIRRORED else [glyph]
        return drawn

    def _shape_word(self, word: str, bold: bool) -> tuple[Line, float]:
        glyphs: Line = []
        for font, text in self._runs(word, bold):
            if font:
                glyphs += map(self._embedder.glyph, _clusters(font, text))
            else:
                glyphs += self._word(f"[U+{ord(text):04X}]", bold)[0]
        return glyphs, width_of(glyphs)

    def _runs(self, word: str, bold: bool) -> list[tuple[uharfbuzz.Font | None, str]]:
        """Stretches of one font and one script. A character that no font has stands alone."""
        runs: list[tuple[uharfbuzz.Font | None, str]] = []
        last_font, last_script = None, ""
        for character in word:
            if not (last_font and _attaches(character, last_font)):
                printable = unicodedata.category(character) not in _UNPRINTABLE
                font, script = self._typefaces.having(character, bold) if printable else None, _script(character)
                if font is None or font is not last_font or script != last_script:
                    runs.append((font, ""))
                last_font, last_script = font, script
            runs[-1] = last_font, runs[-1][1] + character
        return runs


def width_of(line: Line) -> float:
    return sum(glyph.width for glyph in line)


def _attaches(character: str, font: uharfbuzz.Font) -> bool:
    is_mark = unicodedata.category(character).startswith("M")
    return bool(_JOINERS_AND_SELECTORS.match(character)) or (is_mark and draws(font, character))


def _script(character: str) -> str:
    """A letter's Unicode name begins with that of its script."""
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""


def _clusters(font: uharfbuzz.Font, text: str) -> Iterator[Cluster]:
    """Shape a run, and give its clusters in reading order."""
    buffer = uharfbuzz.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    if not text[0].isalpha():  # Arabic digits belong to a right-to-left script, but run left to right
        buffer.direction = "ltr"
    uharfbuzz.shape(font, buffer, _FEATURES)
    glyphs: dict[int, list[tuple[int, int, int]]] = {}
    advances: dict[int, int] = {}
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        pen = advances.get(info.cluster, 0)
        glyphs.setdefault(info.cluster, []).append((info.codepoint, pen + position.x_offset, position.y_offset))
        advances[info.cluster] = pen + position.x_advance
    for start, end in pairwise([*sorted(glyphs), len(text)]):
        yield Cluster(text[start:end], font, tuple(glyphs[start]), advances[start])
