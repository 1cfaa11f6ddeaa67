from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer

from dedup.match import cosine, weights
from dedup.match.corpus import corpus_of
from dedup.match.cosine import CosineScorer
from dedup.match.weights import fit_weights, unit_vectors
from dedup.text.features import features_of
from tests.prose import prose


def one_by_one(function, shared, blocks):
    return [function(shared, block) for block in blocks]


def vectors_of(seed, size, terms):
    """Counts with a skewed vocabulary, of which many rows are variations of earlier ones."""
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.choice([1, 6, 30], (size, 1)) / np.arange(1, terms + 1))
    for row in np.flatnonzero(rng.random(size) < 0.6):
        kept = rng.random(terms) >= rng.choice([0, 0.05, 0.3])
        counts[row] = np.where(kept, counts[rng.integers(row + 1)], counts[row])
    return unit_vectors(csr_matrix(counts.astype(np.uint16)), rng.uniform(1, 9, terms).astype(np.float32))


def full_product(vectors):
    dense = vectors.toarray().astype(np.float64)
    return dense @ dense.T


def listed(scored):
    pairs = {(min(a, b), max(a, b)): score for a, b, score in zip(*map(np.ndarray.tolist, scored), strict=True)}
    assert len(pairs) == scored.a.size
    return pairs


def assert_same_pairs(found, scores, threshold):
    """Scores are kept to six places, so a pair is undecided only within the last place below the threshold."""
    assert {(a, b) for a, b in np.argwhere(np.triu(scores >= threshold, 1)).tolist()} <= found.keys()
    for pair, score in found.items():
        assert pair[0] != pair[1] and score >= threshold
        assert score == pytest.approx(scores[pair], abs=1e-6)


corpora = st.builds(vectors_of, st.integers(0, 10**6), st.integers(0, 60), st.sampled_from([1, 3, 20, 200]))
thresholds = st.one_of(st.sampled_from([0.3, 0.5, 0.9, 0.95, 1.0]), st.integers(300, 1000).map(lambda n: n / 1000))


@settings(max_examples=300)
@given(corpora, thresholds, st.sampled_from([3, 1000]))
def test_the_join_equals_the_full_product(vectors, threshold, slab):
    with mock.patch.multiple(cosine, _SLAB_ROWS=(slab, slab), _PRODUCT_CELLS=slab * 10):
        found = CosineScorer(vectors, one_by_one).pairs(np.arange(vectors.shape[0]), None, threshold)
    assert_same_pairs(listed(found), full_product(vectors), threshold)


@given(corpora, st.integers(0, 10**6))
def test_a_pair_exactly_at_the_threshold_is_found(vectors, choice):
    scorer, rows = CosineScorer(vectors, one_by_one), np.arange(vectors.shape[0])
    everything = listed(scorer.pairs(rows, None, 0.3))
    if everything:
        tie = list(everything.values())[choice % len(everything)]
        assert listed(scorer.pairs(rows, None, tie)) == {pair: it for pair, it in everything.items() if it >= tie}


@given(corpora, thresholds)
def test_the_join_between_two_sets_of_rows(vectors, threshold):
    rows, scores = np.arange(vectors.shape[0]), full_product(vectors)
    scores[rows[:, None] % 2 == rows % 2] = 0
    assert_same_pairs(
        listed(CosineScorer(vectors, one_by_one).pairs(rows[::2], rows[1::2], threshold)), scores, threshold
    )


def test_equal_vectors_match_at_one_and_three_quarters_is_not_rounded_away():
    counts = csr_matrix(np.array([[1, 1, 1, 1, 0], [1, 1, 1, 1, 0], [0, 1, 1, 1, 1]], np.uint16))
    scorer = CosineScorer(unit_vectors(counts, np.full(5, 1.7, np.float32)), one_by_one)
    assert listed(scorer.pairs(np.arange(3), None, 1.0)) == {(0, 1): 1.0}
    assert listed(scorer.pairs(np.arange(3), None, 0.75)) == {(0, 1): 1.0, (0, 2): 0.75, (1, 2): 0.75}


@pytest.mark.parametrize("cells", [100, 10**9])
def test_the_vectors_are_those_of_scikit_learn(cells, monkeypatch):
    monkeypatch.setattr(weights, "_FIT_CELLS", cells)
    features = [features_of(f"{prose(n)} {prose(n % 3)} {prose(n % 5)}") for n in range(12)]
    corpus = corpus_of([it.arrays for it in features], [it.terms.words for it in features])
    ours = unit_vectors(corpus.counts, fit_weights(corpus, np.arange(12)).idf)
    theirs = TfidfTransformer(sublinear_tf=True).fit_transform(corpus.counts.astype(float))
    assert np.allclose(ours.toarray(), theirs.toarray(), atol=1e-6)
