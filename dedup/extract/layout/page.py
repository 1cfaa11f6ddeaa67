"""A page as lines with their positions."""

from msgspec import Struct

BREAK_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
EDGE_SHARE = 0.2  # headers and footers stand within this share of the page's height from its edge


class TextLine(Struct, gc=False):
    """A line and its position, in points from the top left corner of the page as it is shown."""

    text: str
    left: float
    top: float
    bottom: float
    artifact: bool = False  # the file itself says that it is no part of the content
    cells: tuple[tuple[float, str], ...] = ()  # the left end and text of each part, if wide gaps divide it


class PageLayout(Struct, gc=False):
    height: float
    lines: list[TextLine]
    guessed: float = 0.0  # the share of its characters whose font does not say what they are
    turns: int = 0  # the quarter turns that make its text upright
