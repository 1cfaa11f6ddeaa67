"""Which stored texts might match one new text, judged by their Bloom filters. No match in the bands is screened out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dedup.match import containment, versions
from dedup.match.corpus import BLOCK
from dedup.match.cosine import MARGIN
from dedup.model.arrays import Floats, Hashes, Integers
from dedup.text.bloom import may_hold

_FALSE_HITS = 1  # most filters give one by chance


class FilterBatch(NamedTuple):
    """Filters of one size."""

    positions: Integers
    filters: NDArray[np.uint8]


class Query(NamedTuple):
    terms: Hashes
    weights: Floats  # of unit length
    fingerprints: Hashes


def batch_filters(filters: Iterable[tuple[int, bytes]]) -> list[FilterBatch]:
    positions: defaultdict[int, list[int]] = defaultdict(list)
    bits: defaultdict[int, bytearray] = defaultdict(bytearray)
    for position, bloom in filters:
        positions[len(bloom)].append(position)
        bits[len(bloom)] += bloom
    return [
        FilterBatch(np.array(positions[size]), np.frombuffer(bits[size], np.uint8).reshape(-1, size)) for size in bits
    ]


def candidates_for(
    batches: list[FilterBatch], query: Query, own_fingerprints: Integers, threshold: float, share: float
) -> Integers:
    """Return the texts that may match. A cosine is at most the length of the part of the query that a text holds."""
    passed = [np.empty(0, np.int64)]
    step = 4 * BLOCK // (query.terms.size + query.fingerprints.size + 1) + 1
    for batch in batches:
        for start in range(0, batch.positions.size, step):
            positions, filters = batch.positions[start : start + step], batch.filters[start : start + step]
            energy = may_hold(filters, query.terms).astype(np.float32) @ np.square(query.weights)
            theirs, ours = own_fingerprints[positions], np.full(positions.size, query.fingerprints.size)
            needed = containment.least_shared(np.minimum(theirs, ours), share)
            as_version = np.minimum(needed, versions.least_shared((theirs + ours) // 2) + _FALSE_HITS)
            needed = np.where(versions.are_of_like_length(theirs, ours), as_version, needed)
            shared = np.count_nonzero(may_hold(filters, query.fingerprints), axis=1)
            passed.append(positions[(energy >= threshold**2 - MARGIN) | (shared >= needed)])
    return np.sort(np.concatenate(passed))
