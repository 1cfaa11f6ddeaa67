"""A measure that a cosine bounds from above, so that the exact cosine join finds all of its pairs too."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.corpus import Scored, pair_blocks
from dedup.match.cosine import CosineScorer
from dedup.match.scorer import SCORE_DECIMALS
from dedup.model.arrays import Floats, Integers

_ROUNDING = 1e-5


class BoundedScorer(NamedTuple):
    vectors: csr_matrix
    measure: Callable[[csr_matrix, csr_matrix], Floats]  # of two matrices, row by row
    bound: CosineScorer
    least_cosine: Callable[[float], float]  # that a pair with a given score has in `bound`

    def scores(self, a: Integers, b: Integers) -> Floats:
        scores = np.zeros(len(a))
        for pairs, left, right in pair_blocks(self.vectors, a, b):
            has_terms = (np.diff(left.indptr) > 0) & (np.diff(right.indptr) > 0)
            scores[pairs] = self.measure(left, right) * has_terms
        return scores.round(SCORE_DECIMALS).clip(0, 1)

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        a, b, _ = self.bound.pairs(left, right, self.least_cosine(threshold) - _ROUNDING)
        return Scored(a, b, self.scores(a, b)).at_least(threshold)


def row_sums(matrix: csr_matrix) -> Floats:
    return np.asarray(matrix.astype(np.float64).sum(axis=1)).ravel()
