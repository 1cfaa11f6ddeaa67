"""The words of one text that another lacks at their place."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dedup.findings.facts import Words

Place = tuple[int, int]  # of a word: the number of its stretch, and its number in that


class Unmatched(NamedTuple):
    """Neighbouring words of one side that the other lacks at that place."""

    stretch: int
    words: list[int]


def still_unmatched(unmatched: list[Unmatched], explained: set[Place]) -> list[Unmatched]:
    return [
        Unmatched(stretch, list(rest))
        for stretch, words in unmatched
        for is_explained, rest in groupby(words, lambda at: (stretch, at) in explained)  # noqa: B023
        if not is_explained
    ]


def keyed(side: Sequence[Words], unmatched: list[Unmatched]) -> Iterator[tuple[str, Place]]:
    return ((side[stretch].keys[at], (stretch, at)) for stretch, words in unmatched for at in words)
