import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from dedup.match.methods import euclidean
from tests.match.scorers import assert_joins_find, inputs_of
from tests.match.test_cosine import vectors_of


@given(st.integers(0, 10_000), st.integers(1, 40), st.sampled_from([3, 30, 200]), st.floats(0.05, 1))
def test_it_finds_what_comparing_every_pair_does(seed, size, terms, threshold):
    vectors = vectors_of(seed, size, terms)
    dense = vectors.toarray().astype(float)
    scores = 1 - cdist(dense, dense) / np.sqrt(2)
    assert_joins_find(euclidean.build(inputs_of(vectors)), scores * np.outer(dense.any(1), dense.any(1)), threshold)
