import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from dedup.match.methods import simhash
from tests.match.scorers import assert_joins_find, inputs_of


def flipped(rng, value, count):
    return int(value) ^ sum(1 << int(bit) for bit in rng.choice(64, count, replace=False))


@given(st.integers(0, 10_000), st.integers(1, 300), st.sampled_from([0.1, 0.7, 0.86, 0.875, 0.95, 1.0]))
def test_it_finds_every_pair_within_the_distance(seed, size, threshold):
    rng = np.random.default_rng(seed)
    origins = rng.integers(0, 2**64, 4, np.uint64)
    size = size if threshold > 0.8 else size // 10 + 1
    hashes = np.array([flipped(rng, rng.choice(origins), rng.integers(10)) for _ in range(size)], np.uint64)
    scores = 1 - np.bitwise_count(hashes[:, None] ^ hashes) / 64
    assert_joins_find(simhash.SimhashScorer(hashes, np.ones(size, bool)), scores, threshold, tolerance=0)


@given(st.integers(0, 10_000), st.integers(0, 12), st.sampled_from([10, 10_000, 100_000, 1_000_000]))
def test_some_table_ignores_all_differing_bits_at_any_size_of_corpus(seed, distance, rows):
    differing = flipped(np.random.default_rng(seed), 0, distance)
    assert any(int(mask) & differing == 0 for mask in simhash.masks(distance, rows, rows**2 // 2))


def test_the_share_of_differing_bits_follows_the_angle():
    rng = np.random.default_rng(1)
    first, other = rng.random((2, 200, 3000)) < 0.05
    vectors = csr_matrix(np.concatenate([first, first | other]).astype(np.float32))
    rows = np.arange(200)
    assert simhash.build(inputs_of(vectors)).scores(rows, rows + 200).mean() == pytest.approx(0.75, abs=0.02)


def test_texts_without_terms_match_nothing():
    scorer = simhash.build(inputs_of(csr_matrix((3, 4), dtype=np.float32)))
    assert scorer.pairs(np.arange(3), None, 0.86).a.size == 0
    assert scorer.scores(np.array([0]), np.array([1])) == [0]
