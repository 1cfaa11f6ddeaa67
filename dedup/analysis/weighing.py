"""What depends on the corpus as a whole: its clusters, its inverted index, the terms' weights and the scorer."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.analysis.vectors import text_jobs, trim
from dedup.findings.pairs import DistinctTexts
from dedup.index import Index
from dedup.index.texts import features
from dedup.match.clusters import clusters_of
from dedup.match.corpus import Corpus, corpus_of
from dedup.match.methods import Method
from dedup.match.postings import Postings, postings_of
from dedup.match.scorer import Compute, ParallelMap, Scorer, ScorerInputs
from dedup.match.weights import fit_weights, unit_vectors
from dedup.model.arrays import Integers
from dedup.model.features import CorpusModel
from dedup.settings import MatchSettings


class WeightedCorpus(NamedTuple):
    corpus: Corpus
    clusters: Integers
    postings: Postings
    vectors: csr_matrix
    scorer: Scorer
    corpus_model: CorpusModel


def weigh_corpus(
    index: Index,
    texts: DistinctTexts,
    settings: MatchSettings,
    method: Method,
    compute: Compute,
    parallel_map: ParallelMap,
) -> WeightedCorpus:
    corpus = corpus_of(features(index, texts.text_ids), texts.words)
    corpus = trim(corpus, settings.ignore_text, settings.stopwords, compute)
    clusters, postings = clusters_of(corpus), postings_of(corpus)
    weights = fit_weights(corpus, clusters)
    corpus_model = CorpusModel(
        terms=weights.terms.tobytes(),
        idf=weights.idf.tobytes(),
        text_ids=np.array(texts.text_ids, np.int64).tobytes(),
        own_fingerprints=np.diff(corpus.passage_starts).astype(np.int64).tobytes(),
        ignored=settings.ignore_text,
        stopwords=settings.stopwords,
    )
    vectors, jobs = unit_vectors(corpus.counts, weights.idf), partial(text_jobs, corpus, settings.ignore_text)
    inputs = ScorerInputs(vectors, corpus.vocabulary, corpus.words, parallel_map, compute, jobs, settings)
    return WeightedCorpus(corpus, clusters, postings, vectors, method.module.build(inputs), corpus_model)
