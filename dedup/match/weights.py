"""TF-IDF with sublinear term frequency, in which a cluster of near-copies counts as one document."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.corpus import Corpus, row_blocks
from dedup.model.arrays import Floats, Hashes, Integers
from dedup.text.sets import locate

_FIT_CELLS = 15_000_000  # scikit-learn needs some 20 bytes a cell, so a larger corpus is fitted in slabs of terms


class Weights(NamedTuple):
    terms: Hashes  # ascending
    idf: Floats

    def of(self, terms: Hashes) -> Floats:
        """Return the IDF of each term. A term that the corpus lacks weighs as its rarest ones do."""
        positions, known = locate(terms, self.terms)
        idf = np.full(terms.size, self.idf.max(initial=1), np.float32)
        idf[known] = self.idf[positions[known]]
        return idf


EQUAL_WEIGHTS = Weights(np.empty(0, np.uint32), np.empty(0, np.float32))


def fit_weights(corpus: Corpus, clusters: Integers) -> Weights:
    if not corpus.counts.nnz:
        return EQUAL_WEIGHTS
    from sklearn.feature_extraction.text import TfidfTransformer

    members = csr_matrix((np.ones(corpus.size, bool), (clusters, np.arange(corpus.size))))
    counts = corpus.counts
    present = csr_matrix((counts.data > 0, counts.indices, counts.indptr), shape=counts.shape)
    columns = counts.shape[1]
    width = -(-columns // -(-counts.nnz // _FIT_CELLS))
    slabs = [present] if width == columns else (present[:, at : at + width] for at in range(0, columns, width))
    idf = [TfidfTransformer(sublinear_tf=True).fit((members @ slab).astype(np.float32)).idf_ for slab in slabs]
    return Weights(corpus.vocabulary, np.concatenate(idf).astype(np.float32))


def unit_vectors(counts: csr_matrix, idf: Floats) -> csr_matrix:
    """Return TF-IDF vectors of unit length, as `TfidfTransformer.transform` would.

    It is spelled out because `dedup check` and `compare` would spend most of their time importing scikit-learn.
    """
    weights = np.empty(counts.nnz, np.float32)
    for rows, cells in row_blocks(counts):
        own = (np.log(counts.data[cells], dtype=np.float32) + 1) * idf.take(counts.indices[cells])
        lengths = np.diff(counts.indptr[rows.start : rows.stop + 1])
        lengths = lengths[lengths > 0]
        if own.size:
            norms = np.sqrt(np.add.reduceat(own * own, np.cumsum(lengths) - lengths, dtype=np.float64))
            weights[cells] = own / np.repeat(norms.astype(np.float32), lengths)
    vectors = csr_matrix((weights, counts.indices, counts.indptr), shape=counts.shape)
    vectors.has_canonical_format = True
    return vectors
