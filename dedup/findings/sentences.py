"""A text as sentences, and what is measured on all of it. The last few are kept, as one text is in many pairs."""

from functools import cached_property, lru_cache

from dedup.findings.facts import decimal_mark
from dedup.findings.numbering import Numbering, numbering_of
from dedup.text.marks import EMPTY_CELL, NOTES_HEADING, STRUCK, STRUCK_TEXT, split_notes
from dedup.text.words import sentence_per_line, word_count

_LONGEST_KEPT = 300_000  # characters


class SplitText:
    """A text and its sentences. It is shared between pairs, and must not be changed."""

    def __init__(self, text: str, drops_notes: bool, drops_empty_cells: bool) -> None:
        self.text = text
        if drops_notes:
            text = split_notes(text)[0]
        if drops_empty_cells:
            text = text.replace(EMPTY_CELL, "")
        if STRUCK in text:
            text = STRUCK_TEXT.sub(lambda it: sentence_per_line(it[0]).replace("\n", f"{STRUCK}\n{STRUCK}"), text)
        self.sentences = sentence_per_line(text).split("\n")

    @cached_property
    def numbering(self) -> Numbering:
        return numbering_of(self.sentences)

    @cached_property
    def decimal_mark(self) -> str:
        return decimal_mark(self.text)

    @cached_property
    def word_count(self) -> int:
        return word_count(self.text)


_recent = lru_cache(maxsize=32)(SplitText)


def split_beside(text: str, other: str) -> SplitText:
    """Split a text into sentences, without what the other text's format may be unable to show."""
    drops_notes, drops_empty_cells = (mark in text and mark not in other for mark in (NOTES_HEADING, EMPTY_CELL))
    return (_recent if len(text) <= _LONGEST_KEPT else SplitText)(text, drops_notes, drops_empty_cells)
