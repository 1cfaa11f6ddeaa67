"""One text inside another: the candidates, by shared fingerprints. `text.overlap` then gives the exact share."""

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.boilerplate import count_per_text
from dedup.match.corpus import BLOCK, Corpus, Scored, blocks, joined, ranges
from dedup.match.postings import Postings
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import CROWD
from dedup.text.sets import among

MIN_CONTAINED_WORDS = 50
MIN_FINGERPRINTS = 4  # 50 words in a row give at least five
MAX_HOLDERS = 1_000  # a fingerprint in more texts than this finds no candidates, which keeps the cost linear
# One changed word spoils eight runs, so a text has a smaller share of its fingerprints in common than of its words.
_FINGERPRINTS_PER_WORD_SHARE = 0.5
_STRETCH = 4  # fingerprints, or about 18 words
_SAMPLING_SLACK = 0.05


def least_shared(own_fingerprints: Integers, share: float) -> Integers:
    """Return how many of a text's fingerprints another must have to be a candidate for containing it."""
    return np.maximum(np.ceil(own_fingerprints * share * _FINGERPRINTS_PER_WORD_SHARE).astype(int), MIN_FINGERPRINTS)


def candidates(corpus: Corpus, postings: Postings, is_boilerplate: Flags, share: float) -> Scored:
    """Find the pairs in which a may contain b. `postings` has no boilerplate; `is_boilerplate` flags the corpus's."""
    words = corpus.words
    own_fingerprints = np.diff(corpus.passage_starts) - count_per_text(corpus, is_boilerplate)
    needed = least_shared(own_fingerprints, share)
    if postings.sizes.max(initial=0) > MAX_HOLDERS:
        postings = postings.of_fingerprints(postings.sizes <= MAX_HOLDERS)
    arrays = np.ones(postings.rows.size, np.int32), postings.rows, np.append(postings.starts, postings.rows.size)
    holders = csr_matrix(arrays, shape=(postings.sizes.size, words.size))
    held = holders.T.tocsr()
    inner = np.flatnonzero((np.diff(held.indptr) >= needed) & (words >= MIN_CONTAINED_WORDS))

    def containers(block: slice) -> Scored:
        shared, rows = held[inner[block]] @ holders, inner[block]
        hits = np.flatnonzero(shared.data >= np.repeat(needed[rows], np.diff(shared.indptr)))
        b = np.repeat(rows, np.diff(np.searchsorted(hits, shared.indptr)))
        pairs = Scored(shared.indices[hits].astype(np.int64), b, shared.data[hits])
        return _closest(pairs.where(pairs.a != pairs.b))

    pairs = joined(map(containers, blocks(np.minimum(held @ postings.sizes, words.size)[inner], 4 * BLOCK)))
    pairs = pairs.where(np.argsort(pairs.a, kind="stable"))  # so that each outer text is sorted for one block only
    doubtful = np.flatnonzero(pairs.score < share * own_fingerprints[pairs.b])
    possible = np.ones(pairs.a.size, bool)
    for block in blocks(np.diff(corpus.passage_starts)[pairs.b[doubtful]], BLOCK // 20):
        possible[doubtful[block]] = _covers_enough(corpus, is_boilerplate, pairs.where(doubtful[block]), share)
    return pairs.where(possible)


def _covers_enough(corpus: Corpus, is_boilerplate: Flags, pairs: Scored, share: float) -> Flags:
    """Flag the pairs that share a fingerprint in nearly every stretch of b. Small edits pass; half a text fails."""
    lengths, starts = np.diff(corpus.passage_starts), corpus.passage_starts
    inner = ranges(starts[pairs.b], lengths[pairs.b])
    own = ~is_boilerplate[inner]
    pair = np.repeat(np.arange(pairs.b.size), lengths[pairs.b])[own]
    outers, outer_of_pair = np.unique(pairs.a, return_inverse=True)
    held = np.repeat(np.arange(outers.size) << 32, lengths[outers])
    held |= corpus.passages[ranges(starts[outers], lengths[outers])]
    shared = among(outer_of_pair[pair] << 32 | corpus.passages[inner[own]], np.sort(held))
    place_in_b = np.arange(pair.size) - np.searchsorted(pair, np.arange(pairs.b.size))[pair]
    begins = np.flatnonzero(place_in_b % _STRETCH == 0)
    touched = np.bincount(pair[begins], np.logical_or.reduceat(shared, begins))
    return touched + 1 >= (share - _SAMPLING_SLACK) * np.bincount(pair[begins])


def _closest(pairs: Scored) -> Scored:
    """Keep the best CROWD candidates for each inner text."""
    pairs = pairs.where(np.lexsort((pairs.a, -pairs.score, pairs.b)))
    return pairs.where(np.arange(pairs.b.size) - np.searchsorted(pairs.b, pairs.b) < CROWD)
