"""The cosine of TF-IDF vectors, which is the default."""

from dedup.match.cosine import CosineScorer
from dedup.match.scorer import ScorerInputs


def build(inputs: ScorerInputs) -> CosineScorer:
    return CosineScorer(inputs.vectors, inputs.parallel_map)
