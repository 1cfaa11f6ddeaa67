"""Real copies among a crowd of forms. With their numbers masked, all invoices on one template look the same."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, pairwise

import numpy as np
from xxhash import xxh32_intdigest

from dedup.model.findings import CROWD
from dedup.model.tasks import CachedTask
from dedup.text.minhash import bands_of, signature_of

_DIGITS = re.compile(r"\d+")
_BANDS, _HASHES_PER_BAND = 8, 6  # forms with nine in ten of their figures in common agree in a band 97 times in 100


def figures(text: str) -> list[int]:
    """MinHash bands over the pairs of neighbouring numbers."""
    neighbours = {f"{one} {other}".encode() for one, other in pairwise(["", *_DIGITS.findall(text)])}
    hashes = np.fromiter(map(xxh32_intdigest, neighbours), np.uint32)
    return bands_of(signature_of(hashes, _BANDS * _HASHES_PER_BAND), _HASHES_PER_BAND).tolist()


FIGURES = CachedTask("figures", figures, list[int], version=2)


def with_like_figures(forms: Iterable[tuple[int, int, list[int]]]) -> list[tuple[int, int]]:
    """From each form's row, hub and bands, the pairs within a crowd that agree in a band."""
    buckets = defaultdict(list)
    for row, hub, bands in forms:
        for band in bands:
            buckets[hub, band].append(row)
    # A band that a whole crowd agrees in comes from the template's own numbers.
    return sorted(
        {
            pair
            for rows in buckets.values()
            if len(rows) <= CROWD
            for pair in combinations(rows, 2)
            if pair[0] != pair[1]
        }
    )
