"""1 − Manhattan distance / (|a| + |b|), where |a| is the sum of a's weights: the distance if they shared no term.

That equals 2 Σ min(aᵢ, bᵢ) / (|a| + |b|). Since min(aᵢ, bᵢ) ≤ √(aᵢ bᵢ) and |a| + |b| ≥ 2 √(|a| |b|), a score is never
above the cosine of the vectors' square roots.
"""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from dedup.match.bounded import BoundedScorer, row_sums
from dedup.match.cosine import CosineScorer
from dedup.match.scorer import ScorerInputs
from dedup.model.arrays import Floats


def build(inputs: ScorerInputs) -> BoundedScorer:
    roots = inputs.vectors.sqrt()
    bound = CosineScorer(normalize(roots, copy=False) if roots.nnz else roots, inputs.parallel_map)
    return BoundedScorer(inputs.vectors, _closeness, bound, lambda score: score)


def _closeness(left: csr_matrix, right: csr_matrix) -> Floats:
    farthest = np.maximum(row_sums(left) + row_sums(right), 1)  # under 1 only without any terms
    return 1 - row_sums(abs(left - right)) / farthest
