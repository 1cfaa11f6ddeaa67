"""Runs of text as they are shown: struck out, raised, in symbols, hidden or coloured."""

from collections import defaultdict
from collections.abc import Mapping

from lxml import etree

from dedup.extract.docx.elements import NAMESPACE, VALUE, W, show_as, text_of, value_of
from dedup.extract.docx.styles import EFFECT_TAGS, WordStyle, effect_of, effects_of
from dedup.extract.extras import Extras
from dedup.extract.symbol_fonts import is_symbol_font, shown_in
from dedup.extract.xml import Element
from dedup.text.marks import raised, struck

_FONT_NAMES = etree.XPath("descendant::w:rFonts/@w:ascii", namespaces={"w": NAMESPACE}, smart_strings=False)
_NO_COLOUR = (None, "auto", "none", "000000", "FFFFFF", "ffffff")


def show_effects(root: Element, styles: Mapping[str, WordStyle], extras: Extras) -> None:
    for symbol in list(root.iter(W + "sym")):
        show_as(symbol, shown_in(symbol.get(W + "font", ""), chr(int(symbol.get(W + "char", "20")[-4:], 16))))
    for run in _affected_runs(root, styles):
        properties, paragraph = run.find(W + "rPr"), next(run.iterancestors(W + "p"), run)
        names = value_of(paragraph.find(W + "pPr"), "pStyle"), value_of(properties, "rStyle")
        of_paragraph, of_run = (styles.get(name or "", WordStyle()).effects for name in names)
        effects = of_paragraph | of_run | effects_of(properties)
        if effects.get(W + "vanish"):
            extras.add("other", text_of(run).split())
            run.clear()
        for piece in run.iterchildren(W + "t"):
            text = shown_in(effects.get(W + "rFonts", ""), piece.text or "")
            text = raised(text) if effects.get(W + "vertAlign") else text
            piece.text = struck(text) if effects.get(W + "strike") or effects.get(W + "dstrike") else text


def add_colours(root: Element, extras: Extras) -> None:
    """Add which text and cells have which colour, since red and green can be all that a status table says."""
    coloured: defaultdict[str, list[str]] = defaultdict(list)
    for mark in root.iter(W + "color", W + "highlight", W + "shd"):
        colour = mark.get(W + "fill" if mark.tag == W + "shd" else VALUE)
        if colour not in _NO_COLOUR and (owner := mark.getparent().getparent()) is not None:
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
