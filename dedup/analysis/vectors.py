"""From raw features to what is compared: boilerplate and the user's stopwords out, weights in."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match import boilerplate
from dedup.match.corpus import Corpus
from dedup.match.methods import Method
from dedup.match.scorer import Derive, Inputs, Space, Spread
from dedup.match.weights import Weights, unit_vectors
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.model.features import Background
from dedup.model.tasks import Job
from dedup.settings import Matching
from dedup.text.sets import among
from dedup.text.stopwords import terms_of
from dedup.text.trimming import OWN_COUNTS


class Trimmed(NamedTuple):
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


def trim(corpus: Corpus, common: Hashes, ignored: Sequence[str], stopwords: Sequence[str], derive: Derive) -> Trimmed:
    """Changes the corpus's counts in place."""
    flags, totals = boilerplate.flag_boilerplate(corpus, common), np.diff(corpus.passage_starts)
    held = boilerplate.count_per_text(corpus, flags)
    trimmed = Trimmed(corpus, common, flags, totals - held, ignored)
    rows = np.flatnonzero(trimmed.worth_trimming).tolist()
    counts = corpus.counts
    jobs = [Job((row,), (trimmed.boilerplate_of(row), ignored)) for row in rows]
    for row, own in zip(rows, derive(OWN_COUNTS, jobs), strict=True):
        if own:
            counts.data[corpus.cells_of(row)] = np.frombuffer(own, np.uint16)
    if stopwords:
        counts.data[np.append(among(corpus.vocabulary, terms_of(stopwords)), False).take(counts.indices)] = 0
    counts.eliminate_zeros()
    return trimmed


def like_the_scan(corpus: Corpus, background: Background, derive: Derive) -> tuple[Trimmed, csr_matrix]:
    """Treat a few texts as an earlier scan would have."""
    common = np.frombuffer(background.boilerplate, np.uint32)
    trimmed = trim(corpus, common, background.ignored, background.stopwords, derive)
    weights = Weights(np.frombuffer(background.terms, np.uint32), np.frombuffer(background.idf, np.float32))
    return trimmed, unit_vectors(corpus.counts, weights.of(corpus.vocabulary))


def plain_background(settings: Matching) -> Background:
    """For want of a scan: all terms weigh the same, and only the text that the user names is boilerplate."""
    named = boilerplate.fingerprints_of_ignored(settings.ignore_text).tobytes()
    return Background(boilerplate=named, ignored=settings.ignore_text, stopwords=settings.stopwords)


def space_of(
    trimmed: Trimmed, vectors: csr_matrix, settings: Matching, method: Method, derive: Derive, spread: Spread
) -> Space:
    corpus, text_jobs = trimmed.corpus, partial(_text_jobs, trimmed)
    return method.module.build(Inputs(vectors, corpus.vocabulary, corpus.words, spread, derive, text_jobs, settings))


def _text_jobs(trimmed: Trimmed) -> list[Job]:
    """A little boilerplate stays in, as it does in the vectors. Results are cached by it, and would not last."""
    return [
        Job((row,), (trimmed.boilerplate_of(row) if much else b"", trimmed.ignored))
        for row, much in enumerate(trimmed.worth_trimming.tolist())
    ]
