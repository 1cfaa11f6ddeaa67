"""Word vectors, averaged by their terms' TF-IDF weights. They are the user's, or trained on the corpus."""

from collections.abc import Sequence

import numpy as np
from gensim.models import Word2Vec

from dedup.match.dense import DenseScorer, unit_rows
from dedup.match.methods.word_vector_file import WordVectors, read_word_vectors
from dedup.match.scorer import ScorerInputs
from dedup.model.arrays import Floats
from dedup.model.tasks import CachedTask
from dedup.settings import MatchSettings
from dedup.text.folding import fold
from dedup.text.sets import among, locate
from dedup.text.tokens import terms_in_order, tokenise
from dedup.text.trimming import own_text

DIMENSIONS = 200
_TRIAL_WORDS = 100
_TRAINING_TEXTS = 5_000  # and of each the first _TRAINING_TERMS, so that training time has a ceiling
_TRAINING_TERMS = 1_000
_LEAST_KNOWN = 0.25  # of a text's weight; an average of less would not stand for the text
_ENOUGH_TERMS = 500  # to tell what all words have in common from what a few texts are about


def check(settings: MatchSettings) -> None:
    if settings.word_vectors:
        read_word_vectors(settings.word_vectors, _TRIAL_WORDS)


def build(inputs: ScorerInputs) -> DenseScorer:
    if not inputs.vectors.nnz:
        return DenseScorer(np.zeros((inputs.vectors.shape[0], 1)), inputs.words)
    table = read_word_vectors(inputs.settings.word_vectors) if inputs.settings.word_vectors else _train(inputs)
    columns, is_used = locate(table.terms, inputs.terms)
    weights = inputs.vectors[:, columns[is_used]]
    known = np.asarray(weights.power(2).sum(axis=1)) >= _LEAST_KNOWN
    return DenseScorer((weights @ _whiten(table.vectors[is_used])) * known, inputs.words)


def opening_terms(text: str, ignored: Sequence[str]) -> bytes:
    return terms_in_order(tokenise(fold(own_text(text, ignored))))[:_TRAINING_TERMS].tobytes()


OPENING_TERMS = CachedTask("opening terms", opening_terms, bytes)


def _train(inputs: ScorerInputs) -> WordVectors:
    """Train word vectors on the corpus, repeatably: with one thread, one seed and an order that ignores file names."""
    jobs = inputs.text_jobs()
    by_content = np.argsort(inputs.vectors @ inputs.terms.astype(np.float64), kind="stable")
    chosen = [jobs[row] for row in by_content[:: -(-len(jobs) // _TRAINING_TEXTS)]]
    openings = (np.frombuffer(own or b"", np.uint32) for own in inputs.compute(OPENING_TERMS, chosen))
    sentences = [terms[among(terms, inputs.terms)].tolist() for terms in openings]
    if not any(sentences):
        return WordVectors(inputs.terms[:0], np.zeros((0, DIMENSIONS), np.float32))
    trained = Word2Vec(sentences, vector_size=DIMENSIONS, min_count=1, workers=1, seed=1).wv
    return WordVectors(np.array(trained.index_to_key, np.uint32), trained.vectors)


def _whiten(vectors: Floats) -> Floats:
    """Whiten the vectors, since a few strong directions that they all share would make long texts look alike."""
    if len(vectors) >= _ENOUGH_TERMS:
        vectors = vectors - vectors.mean(axis=0)
        variances, directions = np.linalg.eigh(vectors.T @ vectors)
        real = variances > 1e-6 * variances.mean()
        vectors = vectors @ (directions[:, real] / np.sqrt(variances[real]))
    return unit_rows(vectors)
