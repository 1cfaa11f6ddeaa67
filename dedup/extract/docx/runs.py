"""Runs of text as they are shown: struck out, raised, in symbols, hidden or coloured."""

import re
from collections import defaultdict
from collections.abc import Mapping

from lxml import etree

from dedup.extract.docx.elements import NAMESPACE, VALUE, Looks, W, show_as, text_of, value_of
from dedup.extract.docx.styles import EFFECT_TAGS, WordStyle, effect_of, effects_of
from dedup.extract.extras import Extras
from dedup.extract.fonts import Font
from dedup.extract.symbol_fonts import is_symbol_font, shown_in
from dedup.extract.xml import Element

_FONT_NAMES = etree.XPath("descendant::w:rFonts/@w:ascii", namespaces={"w": NAMESPACE}, smart_strings=False)
_NO_COLOUR = (None, "auto", "none", "000000")
_PAPER = "FFFFFF"  # no colour behind a text, but letters in it vanish


def show_effects(root: Element, styles: Mapping[str, WordStyle], looks: Looks, extras: Extras) -> None:
    for symbol in list(root.iter(W + "sym")):
        show_as(symbol, shown_in(symbol.get(W + "font", ""), _character(symbol.get(W + "char", ""))))
    for run in _affected_runs(root, styles):
        properties, paragraph = run.find(W + "rPr"), next(run.iterancestors(W + "p"), run)
        names = value_of(paragraph.find(W + "pPr"), "pStyle"), value_of(properties, "rStyle")
        of_paragraph, of_run = (styles.get(name or "", WordStyle()).effects for name in names)
        effects = of_paragraph | {W + "position": ""} | of_run | effects_of(properties)  # a whole line is not raised
        if effects.get(W + "vanish"):
            extras.add("other", text_of(run).split())
            run.clear()
        is_struck = bool(effects.get(W + "strike") or effects.get(W + "dstrike"))
        height = effects.get(W + "vertAlign") or effects[W + "position"]
        for piece in run.iterchildren(W + "t"):
            piece.text = Font(effects.get(W + "rFonts", ""), is_struck, height).show(piece.text or "")
            if height:
                looks[piece].append(height)


def _character(code: str) -> str:
    """Return a symbol's character. For a code that is none, or that XML cannot hold, Word shows nothing."""
    number = int(code[-4:], 16) if re.fullmatch("[0-9A-Fa-f]+", code) else 0
    return chr(number) if 0x20 <= number < 0xD800 or 0xE000 <= number < 0xFFFE else ""


def add_colours(root: Element, extras: Extras) -> None:
    """Add which text and cells have which colour, since red and green can be all that a status table says."""
    coloured: defaultdict[str, list[str]] = defaultdict(list)
    for mark in root.iter(W + "color", W + "highlight", W + "shd"):
        colour = mark.get(W + "fill" if mark.tag == W + "shd" else VALUE)
        if colour in _NO_COLOUR or (colour.upper() == _PAPER and mark.tag != W + "color"):
            continue
        if (owner := mark.getparent().getparent()) is not None:
            is_cell = owner.tag == W + "tc"
            place = f"{owner.getparent().index(owner)}{text_of(owner.getparent())}" if is_cell else text_of(owner)
            coloured[colour.upper()] += place.split()
    extras.add("formatting", (colour + "".join(words) for colour, words in coloured.items() if words))


def _affected_runs(root: Element, styles: Mapping[str, WordStyle]) -> list[Element]:
    has_symbols = any(map(is_symbol_font, set(_FONT_NAMES(root))))  # some programs name a font for every run
    tags = [tag for tag in EFFECT_TAGS if has_symbols or tag != W + "rFonts"]
    owners = [it.getparent().getparent() for it in root.iter(*tags) if effect_of(it)]
    if names := {name for name, style in styles.items() if any(style.effects.values())}:
        owners += [it.getparent().getparent() for it in root.iter(W + "rStyle", W + "pStyle") if it.get(VALUE) in names]
    return list(dict.fromkeys(run for owner in owners if owner is not None for run in owner.iter(W + "r")))
