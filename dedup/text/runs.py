"""Runs of eight words, and the sample of them that fingerprints a text's passages.

Runs ignore punctuation, line ends and page breaks, which sentences in a PDF do not survive as well.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.sets import first_occurrences, firsts
from dedup.text.tokens import IDEOGRAPH, UNSPACED_LETTER, Tokens, odd_constants, upper_halves

RUN = 8
_FACTOR_OF_LENGTH = dict(zip((1, 2, 4, 8, 16), odd_constants(5, "run"), strict=True))
# Runs are ranked by their hash times this. Ranked by the hash itself, all fingerprints would crowd at the low end.
_TO_RANK = np.uint32(0x9E3779B1)
_FROM_RANK = np.uint32(pow(int(_TO_RANK), -1, 2**32))


class Runs(NamedTuple):
    """The hash and the end of the run that starts at each token, except the last few tokens, where none fits."""

    hashes: Hashes
    ends: Integers


def runs_of(tokens: Tokens) -> Runs:
    hashes = _double_runs(_double_runs(_double_runs(tokens.hashes, 1), 2), 4)
    ends = np.arange(RUN, RUN + hashes.size)
    if tokens.has_unspaced:
        longer = hashes.copy()
        for kind, half in ((IDEOGRAPH, RUN), (UNSPACED_LETTER, 2 * RUN)):
            longer = _double_runs(longer, half)
            starts = np.flatnonzero(tokens.kinds[: longer.size] == kind)
            hashes[starts], ends[starts] = longer[starts], starts + 2 * half
    return Runs(upper_halves(hashes), ends)


def fingerprints(runs: Runs) -> Hashes:
    """Pick the lowest-ranking hash of every eight neighbouring runs (winnowing), in the order of the text.

    Two texts that share fifteen words in a row share a fingerprint, and a passage's fingerprints cover it without gaps.
    """
    lowest = lowest_runs(runs)
    return first_occurrences(lowest[firsts(lowest)])


def lowest_runs(runs: Runs) -> Hashes:
    """Return the lowest-ranking hash of each run and the seven after it."""
    lowest = runs.hashes * _TO_RANK
    for step in (1, 2, 4):
        if lowest.size > step:
            lowest = np.minimum(lowest[:-step], lowest[step:])
    return lowest * _FROM_RANK


def covered_tokens(runs: Runs, chosen: Flags, token_count: int) -> Flags:
    """Flag the tokens that lie in one of the chosen runs."""
    reach = np.zeros(token_count, np.int64)
    reach[: chosen.size] = runs.ends * chosen
    return np.maximum.accumulate(reach) > np.arange(token_count)


def _double_runs(hashes: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    return hashes[:-length] * _FACTOR_OF_LENGTH[length] + hashes[length:]
