"""The one interface that every method of comparison has."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from scipy.sparse import csr_matrix

from dedup.match.corpus import Scored
from dedup.model.arrays import Floats, Hashes, Integers
from dedup.model.tasks import CachedTask, Job, Result
from dedup.settings import MatchSettings

SCORE_DECIMALS = 6  # weights are single precision; rounding to this makes a tie at a threshold a tie


class Scorer(Protocol):
    """The texts of one scan as a method sees them, a row per text."""

    def scores(self, a: Integers, b: Integers) -> Floats:
        """Return the score of each given pair, at most 1."""

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        """Find every pair at or over the threshold, once: within `left`, or between it and other rows in `right`."""


class ParallelMap(Protocol):
    def __call__(self, function: Callable[[Any, Any], Any], shared: Any, blocks: Sequence[Any]) -> Iterable[Any]:
        """Return `function(shared, block)` for each block, in order, computed on all cores or on a cluster."""


class Compute(Protocol):
    def __call__(self, task: CachedTask[Result], jobs: Sequence[Job], /) -> list[Result | None]:
        """Return the task's result for each job, from the cache or the workers, or None where a job failed."""


class ScorerInputs(NamedTuple):
    """What a method may build its scorer from. The callables stand for the index and the workers."""

    vectors: csr_matrix  # TF-IDF of unit length, without stopwords and `ignore_text`
    terms: Hashes  # of the columns, ascending
    words: Integers
    parallel_map: ParallelMap
    compute: Compute  # its jobs name texts by row
    text_jobs: Callable[[], list[Job]]  # one for each row, with the arguments of `own_text`
    settings: MatchSettings = MatchSettings()
