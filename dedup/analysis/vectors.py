"""From raw features to what is compared: boilerplate and the user's stopwords out, weights in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match import boilerplate
from dedup.match.corpus import Corpus
from dedup.match.methods import Method
from dedup.match.scorer import Compute, ParallelMap, Scorer, ScorerInputs
from dedup.match.weights import Weights, unit_vectors
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.model.features import CorpusModel
from dedup.model.tasks import Job
from dedup.settings import MatchSettings
from dedup.text.sets import among
from dedup.text.stopwords import terms_of
from dedup.text.trimming import OWN_COUNTS


class TrimmedCorpus(NamedTuple):
    """A corpus whose counts are those of each text's own words."""

    corpus: Corpus
    boilerplate: Hashes
    is_boilerplate: Flags  # for each of the corpus's fingerprints
    own_fingerprints: Integers  # per text
    ignored: Sequence[str]

    @property
    def worth_trimming(self) -> Flags:
        totals = np.diff(self.corpus.passage_starts)
        # A short phrase to ignore leaves no fingerprint, so with any of those every text has to be looked at.
        return bool(self.ignored) | (totals - self.own_fingerprints > np.maximum(1, boilerplate.MIN_SHARE * totals))

    def boilerplate_of(self, row: int) -> bytes:
        starts = self.corpus.passage_starts
        return self.corpus.passages_of(row)[self.is_boilerplate[starts[row] : starts[row + 1]]].tobytes()

    def text_jobs(self) -> list[Job]:
        """Return a job per row. Slight boilerplate stays in, as in the vectors: it would unsettle the cache's keys."""
        trims = enumerate(self.worth_trimming.tolist())
        return [Job((row,), (self.boilerplate_of(row) if worth else b"", self.ignored)) for row, worth in trims]


def trim(
    corpus: Corpus, common: Hashes, ignored: Sequence[str], stopwords: Sequence[str], compute: Compute
) -> TrimmedCorpus:
    """Take boilerplate and the user's stopwords out of the corpus's counts, in place."""
    flags, totals = boilerplate.flag_boilerplate(corpus, common), np.diff(corpus.passage_starts)
    held = boilerplate.count_per_text(corpus, flags)
    trimmed = TrimmedCorpus(corpus, common, flags, totals - held, ignored)
    rows = np.flatnonzero(trimmed.worth_trimming).tolist()
    counts = corpus.counts
    jobs = [Job((row,), (trimmed.boilerplate_of(row), ignored)) for row in rows]
    for row, own in zip(rows, compute(OWN_COUNTS, jobs), strict=True):
        if own:
            counts.data[corpus.cells_of(row)] = np.frombuffer(own, np.uint16)
    if stopwords:
        counts.data[np.append(among(corpus.vocabulary, terms_of(stopwords)), False).take(counts.indices)] = 0
    counts.eliminate_zeros()
    return trimmed


def vectors_by_model(corpus: Corpus, corpus_model: CorpusModel, compute: Compute) -> tuple[TrimmedCorpus, csr_matrix]:
    """Trim and weigh a few texts as the scan that made the corpus model would have."""
    common = np.frombuffer(corpus_model.boilerplate, np.uint32)
    trimmed = trim(corpus, common, corpus_model.ignored, corpus_model.stopwords, compute)
    weights = Weights(np.frombuffer(corpus_model.terms, np.uint32), np.frombuffer(corpus_model.idf, np.float32))
    return trimmed, unit_vectors(corpus.counts, weights.of(corpus.vocabulary))


def default_corpus_model(settings: MatchSettings) -> CorpusModel:
    """Return a model for use without a scan: all terms weigh the same, and only `ignore_text` is boilerplate."""
    named = boilerplate.fingerprints_of_ignored(settings.ignore_text).tobytes()
    return CorpusModel(boilerplate=named, ignored=settings.ignore_text, stopwords=settings.stopwords)


def scorer_for(
    trimmed: TrimmedCorpus,
    vectors: csr_matrix,
    settings: MatchSettings,
    method: Method,
    compute: Compute,
    parallel_map: ParallelMap,
) -> Scorer:
    terms, words = trimmed.corpus.vocabulary, trimmed.corpus.words
    return method.module.build(ScorerInputs(vectors, terms, words, parallel_map, compute, trimmed.text_jobs, settings))
