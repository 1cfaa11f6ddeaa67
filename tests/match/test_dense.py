import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dedup.match.dense import DenseScorer, unit_rows
from dedup.model.findings import CROWD
from tests.match.scorers import assert_joins_find


@given(st.integers(0, 10_000), st.integers(1, CROWD), st.floats(0.05, 1))
def test_it_finds_what_comparing_every_pair_does(seed, size, threshold):
    rng = np.random.default_rng(seed)
    vectors, words = unit_rows(rng.normal(size=(size, 3)) * (rng.random((size, 1)) > 0.1)), rng.choice([4, 900], size)
    scores = (vectors @ vectors.T).clip(0, 1) ** np.where(np.minimum.outer(words, words) == 900, 2, 1)
    assert_joins_find(DenseScorer(vectors, words), scores, threshold)


def test_where_all_texts_match_each_keeps_its_closest():
    vectors = unit_rows(np.random.default_rng(0).normal(1, 0.2, (400, 16)))
    found = DenseScorer(vectors, np.ones(400)).pairs(np.arange(400), None, 0.5)
    closest = np.argsort(-(vectors @ vectors.T), axis=1)[:, 1 : CROWD + 1]
    assert set(zip(found.a, found.b, strict=True)) == {(min(a, b), max(a, b)) for a in range(400) for b in closest[a]}
