"""What lining up two texts shows about them. Words are held as short hashes: see `text/word_sets.py`."""

from __future__ import annotations

from msgspec import Struct


class TextSide(Struct, frozen=True, array_like=True, gc=False):
    """One of the two texts: what it says of itself, and what the other one lacks."""

    words: int
    title: bytes = b""  # the words of its first line in their order, without version marks
    number: bytes = b""  # its document number
    version: tuple[int, ...] = ()
    revised: float | None = None  # the date of "Last updated" and the like
    dated: float | None = None  # that of a "Date:" line, which records have too
    prose: int = 0  # ordinary words in passages that the other lacks; changed values and swapped words are none
    own_words: bytes = b""  # the first that it has over twice as often as the other, or in place of one of the other's
    is_draft: bool = False


class Resemblance(Struct, frozen=True, array_like=True, gc=False):
    common: int  # words that are the same and in order
    a: TextSide
    b: TextSide
    other_parties: bool = False  # near their start, each has a name where the other has another

    @property
    def share(self) -> float:
        return 2 * self.common / max(self.a.words + self.b.words, 1)

    @property
    def added(self) -> int:
        """The words of a that b lacks."""
        return self.a.words - self.common

    @property
    def is_rewritten(self) -> bool:
        """Tell whether the texts differ in more than values."""
        return bool(self.a.prose or self.b.prose)

    def reversed(self) -> Resemblance:
        return Resemblance(self.common, self.b, self.a, self.other_parties)
