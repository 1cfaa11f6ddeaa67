"""Every pair of unit vectors with a cosine at or over a threshold, without multiplying every pair.

Terms are put in tiers from rare to common, and each vector is cut after the first tier at which its squared length
reaches cos²α. With θ = arccos(threshold) and α + θ < 90°, two vectors within θ of each other have a prefix dot product
of at least cos α · cos(α + θ). Prefixes hold rare terms, so their product is sparse. What follows the shorter prefix
can add at most the product of the two remaining lengths, which rules out nearly all other candidates. The few that
are left are scored in full. The idea is that of L2AP (Anastasiu and Karypis, ICDE 2014).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.corpus import Scored, blocks, joined, pair_blocks, row_blocks
from dedup.match.scorer import SCORE_DECIMALS, ParallelMap
from dedup.model.arrays import Floats, Integers

ANGLE_SHARE = 0.9  # α as a share of 90° − θ: more means shorter prefixes, and a weaker first bound
MARGIN = 1e-3  # far above any single-precision error, so rounding never loses a pair
_TIERS_PER_DOUBLING = 3
_SLABS = 8  # slices of the rows; pairs within one are multiplied twice, so more slabs waste less
_SLAB_ROWS = (1_000, 25_000)
_PRODUCT_CELLS = 2_000_000


class Prefixes(NamedTuple):
    """The vectors, with their prefixes (`heads`) and the bounds for one threshold."""

    vectors: csr_matrix
    heads: csr_matrix
    last_tier: Integers
    rest: Floats  # per row and tier, the length of what follows that tier
    least_dot: float
    threshold: float


class Tile(NamedTuple):
    rows: Integers
    slab: Integers
    ends_with_slab: bool  # then the slab meets itself, and gives each of its own pairs in both orders


class CosineScorer:
    def __init__(self, vectors: csr_matrix, parallel_map: ParallelMap) -> None:
        self._vectors, self._parallel_map = vectors, parallel_map
        self._prefixes: Prefixes | None = None

    def scores(self, a: Integers, b: Integers) -> Floats:
        return cosines(self._vectors, a, b)

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        if self._prefixes is None or self._prefixes.threshold != threshold:
            self._prefixes = _cut_prefixes(self._vectors, threshold)
        left = np.sort(left)
        slabbed = left if right is None else right
        size = int(np.clip(slabbed.size // _SLABS + 1, *_SLAB_ROWS))
        tiles = [
            Tile(left[: start + size] if right is None else left, slabbed[start : start + size], right is None)
            for start in range(0, slabbed.size, size)
        ]
        return joined(self._parallel_map(_join_tile, self._prefixes, tiles[::-1]))


def cosines(vectors: csr_matrix, a: Integers, b: Integers) -> Floats:
    scores = np.zeros(len(a))
    for pairs, left, right in pair_blocks(vectors, a, b):
        scores[pairs] = np.asarray(left.multiply(right).astype(np.float64).sum(axis=1)).ravel()
    return np.minimum(scores.round(SCORE_DECIMALS), 1.0)


def _cut_prefixes(vectors: csr_matrix, threshold: float) -> Prefixes:
    theta = math.acos(max(threshold - MARGIN, 0.0))
    alpha = ANGLE_SHARE * (math.pi / 2 - theta)
    holders = np.zeros(vectors.shape[1], np.int64)
    for _, cells in row_blocks(vectors):
        holders += np.bincount(vectors.indices[cells], minlength=holders.size)
    tier_of_term = (_TIERS_PER_DOUBLING * np.log2(np.maximum(holders, 1))).astype(np.uint8)
    tier_count = int(tier_of_term.max(initial=0)) + 1

    rest = np.zeros((vectors.shape[0], tier_count), np.float32)
    last_tier = np.zeros(vectors.shape[0], np.uint8)
    kept = [np.empty(0, np.intp)]
    for rows, cells in row_blocks(vectors):
        starts = vectors.indptr[rows.start : rows.stop + 1] - cells.start
        tiers = tier_of_term.take(vectors.indices[cells])
        shape = (starts.size - 1, tier_count)
        energy = csr_matrix((np.square(vectors.data[cells]), tiers, starts), shape=shape).toarray()
        after = np.cumsum(energy[:, :0:-1], axis=1)[:, ::-1]
        rest[rows, :-1] = np.sqrt(after)
        last_tier[rows] = (after > math.sin(alpha) ** 2).sum(axis=1)
        # A term of tier 0 is in one text only: it adds to that text's length, and to no product.
        kept.append(cells.start + np.flatnonzero((tiers <= np.repeat(last_tier[rows], np.diff(starts))) & (tiers > 0)))
    head = np.concatenate(kept)
    arrays = vectors.data.take(head), vectors.indices.take(head), np.searchsorted(head, vectors.indptr)
    least_dot = math.cos(alpha) * math.cos(alpha + theta) - MARGIN
    return Prefixes(vectors, csr_matrix(arrays, shape=vectors.shape), last_tier, rest, least_dot, threshold)


def _join_tile(prefixes: Prefixes, tile: Tile) -> Scored:
    heads, holders = prefixes.heads[tile.rows], prefixes.heads[tile.slab].T.tocsr()
    touched = np.concatenate([[0], np.cumsum(np.diff(holders.indptr).take(heads.indices))])
    expected = np.minimum(np.diff(touched[heads.indptr]), tile.slab.size)
    found = []
    for block in blocks(expected, _PRODUCT_CELLS):
        dots = heads[block] @ holders
        hits = np.flatnonzero(dots.data >= prefixes.least_dot)
        a = np.repeat(tile.rows[block], np.diff(np.searchsorted(hits, dots.indptr)))
        b = tile.slab.take(dots.indices.take(hits))
        tier = np.minimum(prefixes.last_tier.take(a), prefixes.last_tier.take(b))
        possible = dots.data.take(hits) + prefixes.rest[a, tier] * prefixes.rest[b, tier] >= prefixes.threshold - MARGIN
        if tile.ends_with_slab:
            possible &= a < b
        a, b = a[possible], b[possible]
        found.append(Scored(a, b, cosines(prefixes.vectors, a, b)).at_least(prefixes.threshold))
    return joined(found)
