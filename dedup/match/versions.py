"""Candidates for versions: texts that may have half their words in common. Aligning them then decides."""

import numpy as np

from dedup.match.corpus import Corpus, Scored, pair_blocks
from dedup.match.shared_runs import best_for_each
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import VERSION_SHARE

NEAREST = 12  # candidates for each text; a longer history is linked step by step
# One changed word spoils eight runs, and many of the words in order are stopwords. So a version has a far smaller
# share of its fingerprints in common, and a somewhat smaller share of its terms.
_FINGERPRINT_SHARE = 0.12
_TERM_SHARE = 0.4
LONGEST = 2 / VERSION_SHARE - 1  # times the length of the shorter text


def least_shared(fingerprints: Integers) -> Integers:
    """Return how many of a text's fingerprints another must have to be a candidate."""
    return np.maximum(np.ceil(fingerprints * _FINGERPRINT_SHARE).astype(int), 1)


def are_of_like_length(a: Integers, b: Integers) -> Flags:
    return np.maximum(a, b) <= LONGEST * np.minimum(a, b)


def nearest(corpus: Corpus, sharing: Scored) -> Scored:
    """Keep each text's best candidates, of pairs that are scored by the number of their common fingerprints."""
    sizes = np.diff(corpus.passage_starts)
    pairs = Scored(sharing.a, sharing.b, 2 * sharing.score / (sizes[sharing.a] + sizes[sharing.b]))
    likely = (pairs.score >= _FINGERPRINT_SHARE) & are_of_like_length(corpus.words[pairs.a], corpus.words[pairs.b])
    return best_for_each(pairs.where(likely), NEAREST)


def share_enough_terms(corpus: Corpus, a: Integers, b: Integers) -> Flags:
    shares = np.zeros(a.size)
    for pairs, left, right in pair_blocks(corpus.counts, a, b):
        common, totals = (np.asarray(it.sum(axis=1)).ravel() for it in (left.minimum(right), left.maximum(right)))
        shares[pairs] = 2 * common / np.maximum(common + totals, 1)
    return (shares >= _TERM_SHARE) & are_of_like_length(corpus.words[a], corpus.words[b])
