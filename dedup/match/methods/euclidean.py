"""1 − distance / √2, as √2 is the distance between two texts that share no term.

Unit vectors at distance d have the cosine 1 − d² / 2, so a score of s is a cosine of 1 − (1 − s)².
"""

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.bounded import BoundedScorer, row_sums
from dedup.match.cosine import CosineScorer
from dedup.match.scorer import ScorerInputs
from dedup.model.arrays import Floats


def build(inputs: ScorerInputs) -> BoundedScorer:
    bound = CosineScorer(inputs.vectors, inputs.parallel_map)
    return BoundedScorer(inputs.vectors, _closeness, bound, lambda score: 1 - (1 - score) ** 2)


def _closeness(left: csr_matrix, right: csr_matrix) -> Floats:
    return 1 - np.sqrt(row_sums((left - right).power(2)) / 2)
