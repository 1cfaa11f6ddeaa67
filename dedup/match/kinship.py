"""A cheap first look at which texts are near-copies, taken before any weight is known.

A family is one text in slight variations, such as a form letter. It counts once wherever documents are counted.
A clan is a looser circle of families that share most of their terms, as different notes on one long template do.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix

from dedup.match.corpus import Corpus, pair_blocks
from dedup.model.arrays import Integers
from dedup.text.sets import distinct

FAMILY_OWN_TERMS = 10  # about 20 words, the least that counts as a text of its own
FAMILY_OWN_SHARE = 0.05
CLAN_OWN_SHARE = 0.35


class Kinship(NamedTuple):
    """Labels per row, counted from zero."""

    families: Integers
    clans: Integers


def kinship_of(corpus: Corpus) -> Kinship:
    sizes = np.diff(corpus.counts.indptr)
    a, b = _neighbours(corpus, sizes)
    shared = np.zeros(a.size, np.int64)
    for pairs, left, right in pair_blocks(corpus.counts, a, b):
        shared[pairs] = np.diff(left.minimum(right).indptr)
    larger = np.maximum(sizes[a], sizes[b])
    own = larger - shared
    in_clan = own < CLAN_OWN_SHARE * larger
    in_family = in_clan & (own < np.maximum(FAMILY_OWN_TERMS, FAMILY_OWN_SHARE * larger))
    return Kinship(*(components(corpus.size, a[linked], b[linked]) for linked in (in_family, in_clan)))


def components(size: int, a: Integers, b: Integers) -> Integers:
    """Label the rows so that those linked, directly or through others, have the same label."""
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(a.size, bool), (a, b)), shape=(size, size))
    return connected_components(links, directed=False)[1].astype(np.int64)


def _neighbours(corpus: Corpus, sizes: Integers) -> tuple[Integers, Integers]:
    """Among texts that agree in a band, each is paired with the next in size only, so the cost stays linear."""
    links = []
    for band in corpus.sketches.T:
        order = np.argsort(band.astype(np.uint64) << np.uint64(32) | sizes.astype(np.uint64), kind="stable")
        agree = np.flatnonzero(band[order[1:]] == band[order[:-1]])
        links.append(order[agree] * corpus.size + order[agree + 1])
    return np.divmod(distinct(np.concatenate(links)), max(corpus.size, 1))
