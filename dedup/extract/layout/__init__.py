"""From lines at their places on pages, as PDF and OCR give them, to paragraphs."""

from dedup.extract.layout.flow import flowed_text
from dedup.extract.layout.furniture import drop_furniture
from dedup.extract.layout.page import EDGE_SHARE, PageLayout, TextLine

__all__ = ["EDGE_SHARE", "PageLayout", "TextLine", "pages_text"]


def pages_text(pages: list[PageLayout], typeset: bool = True) -> str:
    """`typeset` is false where the program that made the pages does not usually hyphenate."""
    drop_furniture(pages)
    return flowed_text(pages, typeset)
