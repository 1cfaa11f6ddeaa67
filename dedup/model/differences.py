"""How two texts differ, and how much of one lies in the other."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from dedup.model.excerpts import Excerpt


class Edits(Struct, frozen=True, omit_defaults=True, gc=False):
    """Changes of one kind: how many, and the first few as (in a, in b). One side may be empty."""

    count: int = 0
    examples: tuple[tuple[str, str], ...] = ()
    places: int = 0  # as a reader counts: a date is one, and a change of several kinds belongs to the weightiest
    excerpts: tuple[Excerpt, ...] = ()  # of those places, the weightiest first

    def reversed(self) -> Edits:
        if not self.count:
            return self
        excerpts = tuple(replace(it, a=it.b, b=it.a) for it in self.excerpts)
        return Edits(self.count, tuple((b, a) for a, b in self.examples), self.places, excerpts)


class Difference(Struct, frozen=True, omit_defaults=True, gc=False):
    """How text b differs from text a."""

    numbers: Edits = Edits()
    labels: Edits = Edits()  # the document's date or version label
    negations: Edits = Edits()
    names: Edits = Edits()
    marks: Edits = Edits()  # ticks, symbols and struck-out words
    only_in_a: Edits = Edits()  # whole sentences
    only_in_b: Edits = Edits()
    wording: Edits = Edits()
    moved: int = 0  # sentences that only changed their place
    columns: bool = False  # a value stands in another column of its table
    renumbered: int = 0  # labels of paragraphs and notes, and page numbers in a table of contents
    laid_out: bool = False  # one is a PDF, and the order or repetition of some words was put down to its layout
    notes_in_a: bool = False  # only a has speaker notes or hidden slides
    notes_in_b: bool = False
    number_share: float = 0.0  # the share of the words that are numbers that differ
    other_rows: bool = False  # two long tables with next to no row in common: only whole rows were compared

    def reversed(self) -> Difference:
        """Return how a differs from b."""
        return replace(
            self,
            numbers=self.numbers.reversed(),
            labels=self.labels.reversed(),
            negations=self.negations.reversed(),
            names=self.names.reversed(),
            marks=self.marks.reversed(),
            notes_in_a=self.notes_in_b,
            notes_in_b=self.notes_in_a,
            only_in_a=self.only_in_b.reversed(),
            only_in_b=self.only_in_a.reversed(),
            wording=self.wording.reversed(),
        )


class Overlap(Struct, frozen=True, gc=False):
    """The share of each text that the other also has, and where b's passages lie in a."""

    share_of_a: float
    share_of_b: float
    words: int
    first_word: int
    last_word: int
    opening: str  # the first shared words, quoted from the text
