"""One text inside another: the candidates, by shared fingerprints. `text.overlap` then gives the exact share."""

import numpy as np

from dedup.match.corpus import BLOCK, Corpus, Scored, blocks, ranges
from dedup.match.shared_runs import best_for_each
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import CROWD
from dedup.text.sets import among

MIN_CONTAINED_WORDS = 50
MIN_FINGERPRINTS = 4  # 50 words in a row give at least five
# One changed word spoils eight runs, so a text has a smaller share of its fingerprints in common than of its words.
_FINGERPRINTS_PER_WORD_SHARE = 0.5
_STRETCH = 4  # fingerprints, or about 18 words
_SAMPLING_SLACK = 0.05


def least_shared(fingerprints: Integers, share: float) -> Integers:
    """Return how many of a text's fingerprints another must have to be a candidate for containing it."""
    return np.maximum(np.ceil(fingerprints * share * _FINGERPRINTS_PER_WORD_SHARE).astype(int), MIN_FINGERPRINTS)


def likely_containers(corpus: Corpus, sharing: Scored, share: float) -> Scored:
    """Keep the pairs in which a may contain b, of those that are scored by the number of their common fingerprints."""
    sizes = np.diff(corpus.passage_starts)
    enough = (sharing.score >= least_shared(sizes[sharing.b], share)) & (corpus.words[sharing.b] >= MIN_CONTAINED_WORDS)
    pairs = best_for_each(sharing.where(enough), CROWD)
    pairs = pairs.where(np.argsort(pairs.a, kind="stable"))  # so that each outer text is sorted for one block only
    doubtful = np.flatnonzero(pairs.score < share * sizes[pairs.b])
    possible = np.ones(pairs.a.size, bool)
    for block in blocks(sizes[pairs.b[doubtful]], BLOCK // 20):
        possible[doubtful[block]] = _covers_enough(corpus, pairs.where(doubtful[block]), share)
    return pairs.where(possible)


def _covers_enough(corpus: Corpus, pairs: Scored, share: float) -> Flags:
    """Flag the pairs that share a fingerprint in nearly every stretch of b. Small edits pass; half a text fails."""
    lengths, starts = np.diff(corpus.passage_starts), corpus.passage_starts
    pair = np.repeat(np.arange(pairs.b.size), lengths[pairs.b])
    outers, outer_of_pair = np.unique(pairs.a, return_inverse=True)
    held = np.repeat(np.arange(outers.size) << 32, lengths[outers])
    held |= corpus.passages[ranges(starts[outers], lengths[outers])]
    inner = corpus.passages[ranges(starts[pairs.b], lengths[pairs.b])]
    shared = among(outer_of_pair[pair] << 32 | inner, np.sort(held))
    place_in_b = np.arange(pair.size) - np.searchsorted(pair, np.arange(pairs.b.size))[pair]
    begins = np.flatnonzero(place_in_b % _STRETCH == 0)
    touched = np.bincount(pair[begins], np.logical_or.reduceat(shared, begins))
    return touched + 1 >= (share - _SAMPLING_SLACK) * np.bincount(pair[begins])
