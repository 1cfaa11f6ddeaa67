"""Repairs to words that PDFium splits, or whose letters it swaps."""

import re
import unicodedata
from itertools import groupby
from statistics import median_low

from dedup.extract.pdf.characters import Characters

_SHORT_WORDS = re.compile(r" \S \S(?: \S{1,3}(?!\S))+")  # it begins with a space, which is quick to search for
_SHORT_WORD_BEFORE = re.compile(r"(?<!\S)(?:\S{1,3} )*\S{1,3}\Z")
_FEWEST_SPACED_LETTERS = 4
_WIDEST_LETTER_GAP, _NARROWEST_SPACE = 0.7, 0.15  # as shares of the type size
_SOFT_HYPHEN_IN_LINE = re.compile(r"\xad(?=\s?\S)(?![\r\n])")
_ARABIC_WORD = re.compile("[\u0621-\u064a\u0671-\u06d3]{2,}")
_ALEF_LAM = re.compile("[آأإا]ل")
_LONGEST_SYLLABLE = 5
_INDIC = "\u0900-\u0dff"
_INDIC_SPACE = re.compile(f"(?<=[{_INDIC}]) (?=[{_INDIC}])")


def repair_words(characters: Characters) -> None:
    _close_up_spaced_letters(characters)
    if not characters.text.isascii():
        _show_drawn_hyphens(characters)
        _turn_arabic_ligatures(characters)
        _close_up_indic_words(characters)


def _close_up_spaced_letters(characters: Characters) -> None:
    """Read "N o t i c e" as a word. The gaps between words are wider than those between letters."""
    text = characters.text
    for found in _SHORT_WORDS.finditer(text):
        before = _SHORT_WORD_BEFORE.search(text, max(found.start() - 20, 0), found.start())
        start = before.start() if before else found.start() + 1
        words = text[start : found.end()].split()
        letters = sum(len(word) == 1 and word.isalpha() for word in words)
        if letters < _FEWEST_SPACED_LETTERS or sum(map(str.isalnum, words)) < len(words) * 0.7:
            continue
        spaces = [at for at in range(start, found.end()) if text[at] == " " and characters.is_inferred(at)]
        gaps = [characters.box(at + 1).left - characters.box(at - 1).right for at in spaces]
        size = characters.size(start)
        widest = _WIDEST_LETTER_GAP if letters * 2 > len(words) else _NARROWEST_SPACE
        if gaps and (usual := median_low(gaps)) < size * widest:
            characters.edits |= {
                at: "" for at, gap in zip(spaces, gaps, strict=True) if gap < usual + size * _NARROWEST_SPACE
            }


def _show_drawn_hyphens(characters: Characters) -> None:
    """Read 13-24 as that, and not as 1324, in a font that calls its hyphen a soft one."""
    for found in _SOFT_HYPHEN_IN_LINE.finditer(characters.text):
        at = found.start()
        if characters.origin(at + 1)[0] - characters.origin(at)[0] > characters.size(at) * _NARROWEST_SPACE:
            characters.edits[at] = "-"


def _turn_arabic_ligatures(characters: Characters) -> None:
    """Put back the letters of one glyph, which PDFium reverses with the rest of the line.

    It does not if the font names the glyph by a single code. Alef before lam, which is no ligature, shows which it is.
    """
    text = characters.text
    if not any(characters.box(pair.start()) == characters.box(pair.start() + 1) for pair in _ALEF_LAM.finditer(text)):
        return
    for word in _ARABIC_WORD.finditer(text):
        for _, group in groupby(range(*word.span()), characters.box):
            glyph = list(group)
            if len(glyph) > 1 and not _ALEF_LAM.fullmatch(text[glyph[-1]] + text[glyph[0]]):
                characters.edits |= {at: text[other] for at, other in zip(glyph, reversed(glyph), strict=True)}


def _close_up_indic_words(characters: Characters) -> None:
    """Remove the spaces that PDFium infers after a syllable's signs, which are drawn out of their order."""
    text = characters.text
    for at in filter(characters.is_inferred, [found.start() for found in _INDIC_SPACE.finditer(text)]):
        syllable = [characters.box(index) for index in range(max(at - _LONGEST_SYLLABLE, 0), at)]
        after = characters.box(at + 1)
        right = max([box.right for box in syllable if box.left < after.left], default=0)
        is_sign = unicodedata.category(text[at + 1]).startswith("M")
        if is_sign or abs(after.left - right) < characters.size(at + 1) * _NARROWEST_SPACE:
            characters.edits[at] = ""
