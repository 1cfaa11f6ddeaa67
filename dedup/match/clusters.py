"""The one notion of "alike" that needs no weights: two texts share two thirds of the terms of each.

A cluster is a set of texts that this links. It counts once in document frequencies, and a large one is joined at linear
cost. It never keeps two texts from matching.
"""

import numpy as np
from scipy.sparse import coo_matrix

from dedup.match.corpus import Corpus, pair_blocks
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import ALIKE
from dedup.text.sets import distinct


def clusters_of(corpus: Corpus) -> Integers:
    """Label each row with its cluster, counted from zero."""
    a, b = _sketch_neighbours(corpus)
    alike = are_alike(corpus, a, b)
    return components(corpus.size, a[alike], b[alike])


def are_alike(corpus: Corpus, a: Integers, b: Integers) -> Flags:
    sizes, shared = np.diff(corpus.counts.indptr), np.zeros(a.size, np.int64)
    for pairs, left, right in pair_blocks(corpus.counts, a, b):
        shared[pairs] = np.diff(left.minimum(right).indptr)
    return shared > ALIKE * np.maximum(sizes[a], sizes[b])


def components(size: int, a: Integers, b: Integers) -> Integers:
    """Label the rows so that those linked, directly or through others, have the same label."""
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(a.size, bool), (a, b)), shape=(size, size))
    return connected_components(links, directed=False)[1].astype(np.int64)


def _sketch_neighbours(corpus: Corpus) -> tuple[Integers, Integers]:
    """Pair each text with the next larger one that agrees with it in a band, so that the cost stays linear."""
    sizes, links = np.diff(corpus.counts.indptr), []
    for band in corpus.sketches.T:
        order = np.argsort(band.astype(np.uint64) << np.uint64(32) | sizes.astype(np.uint64), kind="stable")
        agree = np.flatnonzero(band[order[1:]] == band[order[:-1]])
        links.append(order[agree] * corpus.size + order[agree + 1])
    return np.divmod(distinct(np.concatenate(links)), max(corpus.size, 1))
