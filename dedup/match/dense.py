"""The cosine of dense vectors that stand for what texts mean.

Averaging over a long text leaves little but its topic, so two long texts need a higher cosine than two titles to mean
the same: with sentence embeddings, about 0.87 against 0.76. Squaring that of long texts lets one threshold serve both.

A thousand texts on one topic may all resemble each other in meaning, so each keeps only its CROWD closest matches.
"""

import numpy as np

from dedup.match.corpus import Scored, blocks, joined
from dedup.match.scorer import SCORE_DECIMALS
from dedup.model.arrays import Floats, Integers
from dedup.model.findings import CROWD

SHORT, LONG = 30, 200  # words of the shorter text; in between, the power rises from 1 to 2
_PRODUCT_CELLS = 16_000_000
_ROUNDING = 1e-4


class DenseScorer:
    def __init__(self, vectors: Floats, words: Integers) -> None:
        """Take a vector and a word count per text. A row of zeros matches nothing."""
        self._vectors = unit_rows(vectors)
        self._powers = np.interp(words, [SHORT, LONG], [1, 2])

    def scores(self, a: Integers, b: Integers) -> Floats:
        scores = np.zeros(len(a))
        for pairs in blocks(np.full(len(a), self._vectors.shape[1])):
            scores[pairs] = np.einsum("ij,ij->i", self._vectors[a[pairs]], self._vectors[b[pairs]], dtype=np.float64)
        return self._apply_powers(scores, a, b).round(SCORE_DECIMALS)

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        a, b, _ = self._closest(left, left if right is None else right, threshold - _ROUNDING)
        if right is None:
            a, b = np.unique(np.sort([a[a != b], b[a != b]], axis=0), axis=1)
        return Scored(a, b, self.scores(a, b)).at_least(threshold)

    def _apply_powers(self, cosines: Floats, a: Integers, b: Integers) -> Floats:
        return cosines.clip(0, 1) ** np.minimum(self._powers[a], self._powers[b])

    def _closest(self, left: Integers, right: Integers, least: float) -> Scored:
        others, found = self._vectors[right].T, []
        most = CROWD + (left is right)  # then each text meets itself
        for block in blocks(np.full(left.size, right.size), _PRODUCT_CELLS):
            dots = self._vectors[left[block]] @ others
            hits = dots >= least
            for row in np.flatnonzero(hits.sum(axis=1) > most):
                columns = np.flatnonzero(hits[row])
                scores = self._apply_powers(dots[row, columns], left[block][row], right[columns])
                hits[row, columns[np.argpartition(scores, -most)[:-most]]] = False
            rows, columns = np.nonzero(hits)
            found.append(Scored(left[block][rows], right[columns], dots[rows, columns]))
        return joined(found)


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
