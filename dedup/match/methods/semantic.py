"""Sentence embeddings of whole texts."""

from __future__ import annotations

import numpy as np

from dedup.match.dense import MeaningSpace
from dedup.match.scorer import Inputs

STORED_AS = np.float16  # moves a score by less than 0.001


def build(inputs: Inputs) -> MeaningSpace:
    assert inputs.embeddings
    found = inputs.embeddings(inputs.text_jobs(), inputs.derive)
    size = max((len(own) for own in found if own), default=STORED_AS().itemsize)
    vectors = np.frombuffer(b"".join(own or bytes(size) for own in found), STORED_AS)
    rows = vectors.reshape(len(found), size // vectors.itemsize).astype(np.float32)
    return MeaningSpace(rows, inputs.words)
