"""The cosine of TF-IDF vectors, which is the default."""

from __future__ import annotations

from dedup.match.cosine import CosineSpace
from dedup.match.scorer import Inputs


def build(inputs: Inputs) -> CosineSpace:
    return CosineSpace(inputs.vectors, inputs.spread)
