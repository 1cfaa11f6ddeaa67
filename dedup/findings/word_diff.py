"""Two whole texts as stretches that are equal, removed or added, for showing them to a person."""

import re
from typing import NamedTuple

from dedup.findings.alignment import align
from dedup.text.words import split_words

_CHUNK = re.compile(r"\S+\s*")


class Stretch(NamedTuple):
    """A run of equal or changed text. One side's stretches join to its text; equal ones may differ in spacing."""

    equal: bool
    a: str
    b: str


def stretches(a: str, b: str) -> list[Stretch]:
    """Diff two texts: first by what lies between spaces, which is quick, then by word and mark where that differs."""
    found: list[Stretch] = []
    for coarse in _align_words(_CHUNK.findall(a), _CHUNK.findall(b)):
        for stretch in [coarse] if coarse.equal else _align_words(_spaced_words(coarse.a), _spaced_words(coarse.b)):
            if found and found[-1].equal == stretch.equal:
                stretch = Stretch(stretch.equal, found[-1].a + stretch.a, found.pop().b + stretch.b)
            found.append(stretch)
    return found


def _spaced_words(text: str) -> list[str]:
    words: list[str] = []
    for piece in split_words(text):
        words.append(words.pop() + piece if words and piece.isspace() else piece)
    return words


def _align_words(a: list[str], b: list[str]) -> list[Stretch]:
    return [
        Stretch(span.equal, "".join(a[span.a_start : span.a_end]), "".join(b[span.b_start : span.b_end]))
        for span in align(list(map(str.rstrip, a)), list(map(str.rstrip, b)))
    ]
