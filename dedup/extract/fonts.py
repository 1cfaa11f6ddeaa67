"""What a font does to the meaning of a text: it shows symbols, raises or lowers it, or strikes it out."""

from typing import NamedTuple

from dedup.extract.symbol_fonts import is_symbol_font, shown_in
from dedup.text import marks

RAISED, LOWERED = "raised", "lowered"
HEIGHT_BY_NAME = {"superscript": RAISED, "subscript": LOWERED}
HEIGHT_BY_NUMBER = {1: RAISED, 2: LOWERED}  # in Microsoft's binary formats
_LEAST_SHIFT = 4  # half points; converters shift whole lines by less, only to align them


class Font(NamedTuple):
    symbols: str = ""  # its name, which counts only if it is a symbol font
    struck: bool = False
    height: str = ""

    def show(self, text: str) -> str:
        text = shown_in(self.symbols, text) if self.symbols else text
        text = marks.raised(text) if self.height == RAISED else text
        return marks.struck(text) if self.struck else text


PLAIN = Font()


def font_of(name: str, struck: bool, height: str) -> Font:
    font = Font(name if is_symbol_font(name) else "", struck, height)
    return PLAIN if font == PLAIN else font


def height_of_shift(half_points: float) -> str:
    """Return the height of text that Word shifts up or down by a distance."""
    return "" if abs(half_points) < _LEAST_SHIFT else RAISED if half_points > 0 else LOWERED


def height_of_position(position: str) -> str:
    """Return the height for a position such as "super 58%", "-25000" or "0%"."""
    if position.startswith(("sub", "-")):
        return LOWERED
    return RAISED if position.partition(" ")[0].strip("0.%") else ""
