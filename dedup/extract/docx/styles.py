"""What a document's styles do to its text: they number it, strike it out, raise it, hide it or set it in symbols."""

import re
from typing import NamedTuple

from dedup.extract import ooxml, xml
from dedup.extract.docx.elements import OFF, VALUE, W, number_of, value_of
from dedup.extract.fonts import HEIGHT_BY_NAME, height_of_shift
from dedup.extract.package import Package
from dedup.extract.symbol_fonts import is_symbol_font

EFFECT_TAGS = tuple(W + name for name in ("strike", "dstrike", "vanish", "vertAlign", "position", "rFonts"))

_MOST_REMEMBERED = 64
_SHIFT = re.compile(r"(-?\d+(?:\.\d+)?)(pt)?")  # in half points, unless it says otherwise

Effects = dict[str, str]  # by tag: "on", a height, a symbol font's name, or "" for one that is switched off


class WordStyle(NamedTuple):
    effects: Effects = {}
    list_id: int | None = None
    level: int | None = None


_recent: dict[tuple[int, int], dict[str, WordStyle]] = {}  # most documents on a drive share a few templates


def styles_in(package: Package, part: str) -> dict[str, WordStyle]:
    """Return the styles that do any of this, by id, with what they inherit."""
    key = package.checksum(part), package.size(part)
    if (styles := _recent.get(key)) is None:
        if len(_recent) >= _MOST_REMEMBERED:
            _recent.clear()
        styles = _recent[key] = _parse(package.read(part))
    return styles


def _parse(part: bytes) -> dict[str, WordStyle]:
    root = xml.parse_optional(ooxml.as_transitional(part))
    elements = {style.get(W + "styleId"): style for style in root.iterchildren(W + "style")}
    styles = {}
    for name, element in elements.items():
        line = [element]
        while (base := elements.get(value_of(line[-1], "basedOn") or "")) is not None and base not in line:
            line.append(base)
        style = WordStyle()
        for own in reversed(line):
            numbering = own.find(f"{W}pPr/{W}numPr")
            list_id, level = number_of(numbering, "numId"), number_of(numbering, "ilvl")
            style = WordStyle(
                style.effects | effects_of(own.find(W + "rPr")),
                style.list_id if list_id is None else list_id,
                style.level if level is None else level,
            )
        if style.list_id or any(style.effects.values()):
            styles[name] = style
    return styles


def effects_of(properties: xml.Element | None) -> Effects:
    found = () if properties is None else properties.iterchildren(*EFFECT_TAGS)
    return {it.tag: effect for it in found if (effect := effect_of(it)) is not None}


def effect_of(element: xml.Element) -> str | None:
    if element.tag == W + "rFonts":
        font = element.get(W + "ascii")
        return font and (font if is_symbol_font(font) else "")
    if element.tag == W + "vertAlign":
        return HEIGHT_BY_NAME.get(element.get(VALUE), "")
    if element.tag == W + "position":
        shift = _SHIFT.fullmatch(element.get(VALUE, ""))
        return height_of_shift(float(shift[1]) * (2 if shift[2] else 1)) if shift else ""
    return "" if element.get(VALUE) in OFF else "on"
