"""From raw features to what is compared: the user's `ignore_text` and stopwords out, weights in."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.corpus import Corpus
from dedup.match.scorer import Compute
from dedup.match.weights import Weights, unit_vectors
from dedup.model.features import CorpusModel
from dedup.model.tasks import Job
from dedup.settings import MatchSettings
from dedup.text.sets import among
from dedup.text.stopwords import terms_of
from dedup.text.trimming import OWN_COUNTS, fingerprints_of_ignored


def trim(corpus: Corpus, ignored: Sequence[str], stopwords: Sequence[str], compute: Compute) -> Corpus:
    """Take what the user has named out of the corpus: out of its counts in place, and out of its fingerprints."""
    counts = corpus.counts
    if ignored:
        for row, own in enumerate(compute(OWN_COUNTS, text_jobs(corpus, ignored))):
            if own:
                counts.data[corpus.cells_of(row)] = np.frombuffer(own, np.uint16)
        dropped = np.flatnonzero(among(corpus.passages, fingerprints_of_ignored(tuple(ignored))))
        starts = corpus.passage_starts - np.searchsorted(dropped, corpus.passage_starts)
        corpus = corpus._replace(passages=np.delete(corpus.passages, dropped), passage_starts=starts)
    if stopwords:
        counts.data[np.append(among(corpus.vocabulary, terms_of(stopwords)), False).take(counts.indices)] = 0
    counts.eliminate_zeros()
    return corpus


def text_jobs(corpus: Corpus, ignored: Sequence[str]) -> list[Job]:
    return [Job((row,), (ignored,)) for row in range(corpus.size)]


def vectors_by_model(corpus: Corpus, corpus_model: CorpusModel, compute: Compute) -> tuple[Corpus, csr_matrix]:
    """Trim and weigh a few texts as the scan that made the corpus model would have."""
    corpus = trim(corpus, corpus_model.ignored, corpus_model.stopwords, compute)
    weights = Weights(np.frombuffer(corpus_model.terms, np.uint32), np.frombuffer(corpus_model.idf, np.float32))
    return corpus, unit_vectors(corpus.counts, weights.of(corpus.vocabulary))


def default_corpus_model(settings: MatchSettings) -> CorpusModel:
    """Return a model for use without a scan, in which all terms weigh the same."""
    return CorpusModel(ignored=settings.ignore_text, stopwords=settings.stopwords)
