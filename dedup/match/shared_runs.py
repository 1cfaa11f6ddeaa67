"""Pairs of texts that share many fingerprints: the candidates for containment and for versions."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.corpus import BLOCK, Scored, blocks
from dedup.match.postings import Postings
from dedup.model.arrays import Integers

MAX_HOLDERS = 1_000  # a fingerprint in more texts than this finds no candidates, which keeps the cost linear


def sharing_fingerprints(postings: Postings, needed: Integers) -> Iterator[Scored]:
    """Yield the pairs in which a has at least `needed[b]` of b's fingerprints, scored by their number.

    All pairs of one b come in the same block.
    """
    if postings.sizes.max(initial=0) > MAX_HOLDERS:
        postings = postings.of_fingerprints(postings.sizes <= MAX_HOLDERS)
    arrays = np.ones(postings.rows.size, np.int32), postings.rows, np.append(postings.starts, postings.rows.size)
    holders = csr_matrix(arrays, shape=(postings.sizes.size, needed.size))
    held = holders.T.tocsr()
    possible = np.flatnonzero(np.diff(held.indptr) >= needed)
    for block in blocks(np.minimum(held @ postings.sizes, needed.size)[possible], 4 * BLOCK):
        shared, rows = held[possible[block]] @ holders, possible[block]
        hits = np.flatnonzero(shared.data >= np.repeat(needed[rows], np.diff(shared.indptr)))
        b = np.repeat(rows, np.diff(np.searchsorted(hits, shared.indptr)))
        pairs = Scored(shared.indices[hits].astype(np.int64), b, shared.data[hits])
        yield pairs.where(pairs.a != pairs.b)


def best_for_each(pairs: Scored, count: int) -> Scored:
    """Keep the best pairs of each b."""
    pairs = pairs.where(np.lexsort((pairs.a, -pairs.score, pairs.b)))
    return pairs.where(np.arange(pairs.b.size) - np.searchsorted(pairs.b, pairs.b) < count)
