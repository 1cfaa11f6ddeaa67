"""What the tests of the methods share."""

from functools import cache

import numpy as np
import pytest

from dedup.errors import UsageError
from dedup.match.methods import METHODS, check_method
from dedup.match.scorer import ScorerInputs
from dedup.model.tasks import Job
from dedup.settings import MatchSettings


@cache
def _why_unavailable(method):
    try:
        return check_method(METHODS[method], MatchSettings(method=method))
    except UsageError as error:
        return str(error)


def skip_unless_available(method):
    if reason := _why_unavailable(method):
        pytest.skip(reason)


def inputs_of(vectors=None, texts=()):
    def compute(task, jobs):
        return [task.function(texts[job.texts[0]], *job.arguments) for job in jobs]

    return ScorerInputs(
        vectors,
        np.arange(0 if vectors is None else vectors.shape[1], dtype=np.uint32),
        np.array([len(text.split()) for text in texts]),
        lambda function, shared, blocks: [function(shared, block) for block in blocks],
        compute,
        lambda: [Job((row,), ((),)) for row in range(len(texts))],
    )


def assert_joins_find(scorer, scores, threshold, tolerance=1e-5):
    """Within all rows and between two halves, the space gives just the pairs that a matrix of all scores does."""
    rows = np.random.default_rng(0).permutation(len(scores))
    left, right = np.array_split(rows, 2)
    for found, wanted in (
        (scorer.pairs(rows, None, threshold), [(a, b) for a in rows for b in rows if a < b]),
        (scorer.pairs(left, right, threshold), [(min(a, b), max(a, b)) for a in left for b in right]),
    ):
        listed = {(min(a, b), max(a, b)): score for a, b, score in zip(*found, strict=True)}
        assert len(listed) == found.a.size
        assert {pair for pair in wanted if scores[pair] >= threshold + tolerance} <= listed.keys() <= set(wanted)
        assert all(threshold <= score and abs(score - scores[pair]) <= tolerance for pair, score in listed.items())
