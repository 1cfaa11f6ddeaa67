"""Cutting long texts and arrays into pieces. Working on a whole text at once takes some fifty times its size."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache

PIECE = 65_536  # characters or elements; most documents fit in one

_JOINING_LETTER = re.compile("[\u1160-\u11ff\U00016d63-\U00016d6a]")  # the only ones that compose as accents do


def slices(length: int) -> Iterator[slice]:
    return (slice(start, start + PIECE) for start in range(0, length, PIECE))


def is_long(length: int) -> bool:
    return length > PIECE


def chunks_of(text: str) -> Iterator[str]:
    return (text[part] for part in slices(len(text)))


def recut(chunks: Iterable[str], can_cut: Callable[[str, int], bool]) -> Iterator[str]:
    """Yield the same text, cut only where `can_cut` allows. It is given the text since the last cut, and a position."""
    rest = ""
    for chunk in chunks:
        start = len(rest)
        rest += chunk
        if start and (cut := next((at for at in range(start, len(rest)) if can_cut(rest, at)), 0)):
            yield rest[:cut]
            rest = rest[cut:]
    yield rest


@cache
def stands_alone(character: str) -> bool:
    """Tell whether a character is visible, and normalising neither changes it nor joins it to the one before."""
    is_visible = unicodedata.category(character)[0] in "LNPS"
    return is_visible and unicodedata.is_normalized("NFKC", character) and not _JOINING_LETTER.match(character)
