"""Paragraphs from positioned lines on pages, as PDF and OCR give them."""

from dedup.extract.layout.flow import join_lines
from dedup.extract.layout.furniture import drop_furniture
from dedup.extract.layout.line_numbers import drop_line_numbers
from dedup.extract.layout.page import PageLayout, TextLine

__all__ = ["PageLayout", "TextLine", "pages_text"]


def pages_text(pages: list[PageLayout], typeset: bool = True) -> str:
    """Drop the pages' furniture, and join the lines. `typeset` is false if the producer seldom hyphenates."""
    drop_line_numbers(pages)
    drop_furniture(pages)
    return join_lines(pages, typeset)
