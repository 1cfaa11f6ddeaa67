"""64 bits per text, each a vote of its terms by their weights. The score is 1 − Hamming distance / 64.

Cut the bits into d + k blocks: two hashes within distance d agree in k of the blocks at least. So a table for every
choice of k blocks finds every pair (Manku, Jain and Das Sarma, WWW 2007).
"""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from dedup.match.buckets import sharing_a_bucket
from dedup.match.corpus import Scored
from dedup.match.scorer import ScorerInputs
from dedup.model.arrays import Flags, Floats, Hashes, Integers
from dedup.text.tokens import chain_hashes, odd_constants

BITS = 64
_SORTING_COST = 10  # of a row in one table, in comparisons of two hashes


class SimhashScorer(NamedTuple):
    hashes: NDArray[np.uint64]
    has_terms: Flags

    def scores(self, a: Integers, b: Integers) -> Floats:
        return (1 - self._distances(a, b) / BITS) * (self.has_terms[a] & self.has_terms[b])

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        left, right = left[self.has_terms[left]], None if right is None else right[self.has_terms[right]]
        farthest = math.floor((1 - threshold) * BITS)
        rows = left.size if right is None else left.size + right.size
        pairs = left.size**2 // 2 if right is None else left.size * right.size
        tables = (self.hashes & mask for mask in masks(farthest, rows, pairs))
        a, b = sharing_a_bucket(tables, left, right, lambda a, b: self._distances(a, b) <= farthest)
        return Scored(a, b, self.scores(a, b))

    def _distances(self, a: Integers, b: Integers) -> Integers:
        return np.bitwise_count(self.hashes.take(a) ^ self.hashes.take(b))


def build(inputs: ScorerInputs) -> SimhashScorer:
    return SimhashScorer(simhashes(inputs.vectors, inputs.terms), np.diff(inputs.vectors.indptr) > 0)


def simhashes(vectors: csr_matrix, terms: Hashes) -> NDArray[np.uint64]:
    hashes = np.zeros((vectors.shape[0], BITS // 8), np.uint8)
    if vectors.nnz:
        for at, salt in enumerate(odd_constants(BITS // 8, "simhash")):  # a byte at a time, to spare memory
            own = (chain_hashes(terms.astype(np.uint64), salt) >> np.uint64(56)).astype(np.uint8)
            votes = np.unpackbits(own[:, None], axis=1).astype(np.float32) * 2 - 1
            hashes[:, at] = np.packbits(vectors @ votes > 0, axis=1).ravel()
    return hashes.view(np.uint64).ravel()


def masks(distance: int, rows: int, pairs: int) -> Iterator[np.uint64]:
    """Return each table's bit mask, at the least cost: longer keys mean fewer chance collisions but more tables."""

    def cost(agreeing: int) -> float:
        key_bits = BITS * agreeing / max(distance + agreeing, 1)
        return math.comb(distance + agreeing, agreeing) * (_SORTING_COST * rows + pairs / 2**key_bits)

    agreeing = min(range(5), key=cost)
    count = distance + agreeing
    parts = [sum(1 << bit for bit in range(first, BITS, count)) for first in range(count)]
    return (np.uint64(sum(chosen)) for chosen in combinations(parts, agreeing))
