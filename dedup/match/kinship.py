"""A cheap first look at which texts are near-copies, taken before any weight is known.

Three circles, from narrow to wide:
Versions of one document count once when boilerplate is looked for.
A family, such as a form letter to many addresses, counts once in document frequencies.
A clan shares most of its terms, as different notes on one long template do.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix

from dedup.match.corpus import Corpus, pair_blocks
from dedup.model.arrays import Integers
from dedup.text.sets import distinct, firsts

# How many terms the larger of two texts may have for itself.
VERSION_OWN_TERMS = 7  # fewer than 20 words have, which are the least that count as a text of their own
LONG_VERSION_OWN_SHARE, LONG_TERMS = 0.10, 500  # some 1,500 words: more than a disclaimer has
FAMILY_OWN_TERMS, FAMILY_OWN_SHARE = 12, 0.05
CLAN_OWN_SHARE = 0.35
_LOST_TERMS = 3  # a text that another only adds to may still have these for itself


class Kinship(NamedTuple):
    """Labels per row, counted from zero."""

    versions: Integers
    families: Integers
    clans: Integers


def kinship_of(corpus: Corpus) -> Kinship:
    sizes = np.diff(corpus.counts.indptr)
    a, b = _neighbours(corpus, sizes)
    shared = _shared_terms(corpus, a, b)
    in_clan = sizes[b] - shared < CLAN_OWN_SHARE * sizes[b]
    a, b, shared = a[in_clan], b[in_clan], shared[in_clan]
    clans = components(corpus.size, a, b)

    # The shortest text of a clan may be the original, to which each of the others adds something else.
    by_size = np.lexsort((sizes, clans))
    shortest = by_size[firsts(clans[by_size])][clans]
    others = np.flatnonzero((np.bincount(clans)[clans] > 2) & (shortest != np.arange(corpus.size)))
    a, b = np.concatenate([a, shortest[others]]), np.concatenate([b, others])
    shared = np.concatenate([shared, _shared_terms(corpus, shortest[others], others)])

    own, size = sizes[b] - shared, sizes[b]
    extends = (sizes[a] - shared < _LOST_TERMS) & (_openings(corpus, a) == _openings(corpus, b))
    is_long_version = (size >= LONG_TERMS) & (own < LONG_VERSION_OWN_SHARE * size)
    alike = own < CLAN_OWN_SHARE * size
    is_version = alike & ((own < VERSION_OWN_TERMS) | extends | is_long_version)
    # A lone pair hardly distorts a frequency, and there an extra step should weigh as the new text that it is.
    in_family = is_version | (alike & (own < np.maximum(FAMILY_OWN_TERMS, FAMILY_OWN_SHARE * size)))
    in_family &= (own < VERSION_OWN_TERMS) | (np.bincount(clans)[clans[a]] > 2)
    versions, families = (components(corpus.size, a[linked], b[linked]) for linked in (is_version, in_family))
    return Kinship(versions, families, clans)


def _shared_terms(corpus: Corpus, a: Integers, b: Integers) -> Integers:
    shared = np.zeros(a.size, np.int64)
    for pairs, left, right in pair_blocks(corpus.counts, a, b):
        shared[pairs] = np.diff(left.minimum(right).indptr)
    return shared


def _openings(corpus: Corpus, rows: Integers) -> Integers:
    """Each text's first fingerprint."""
    return corpus.passages.take(corpus.passage_starts[rows], mode="clip") if corpus.passages.size else rows


def components(size: int, a: Integers, b: Integers) -> Integers:
    """Label the rows so that those linked, directly or through others, have the same label."""
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(a.size, bool), (a, b)), shape=(size, size))
    return connected_components(links, directed=False)[1].astype(np.int64)


def _neighbours(corpus: Corpus, sizes: Integers) -> tuple[Integers, Integers]:
    """Among texts that agree in a band, each is paired with the next larger one only, so the cost stays linear."""
    links = []
    for band in corpus.sketches.T:
        order = np.argsort(band.astype(np.uint64) << np.uint64(32) | sizes.astype(np.uint64), kind="stable")
        agree = np.flatnonzero(band[order[1:]] == band[order[:-1]])
        links.append(order[agree] * corpus.size + order[agree + 1])
    return np.divmod(distinct(np.concatenate(links)), max(corpus.size, 1))
