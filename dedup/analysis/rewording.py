"""Telling, among texts that mean the same, the plain near-copies from those in other words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from dedup.findings.pairs import TextMatch, relation_of
from dedup.match.corpus import Scored
from dedup.match.cosine import cosines
from dedup.match.methods import METHODS
from dedup.model.arrays import Integers
from dedup.model.features import MIN_WORDS
from dedup.model.findings import Relation


def by_wording(
    matches: Sequence[TextMatch], vectors: csr_matrix, words: Integers
) -> tuple[list[TextMatch], list[TextMatch], Scored]:
    """The near-copies in the bands that the default method gives them, the rest, and the near-copies' rows."""
    a, b = np.array([(match.a, match.b) for match in matches], np.int64).reshape(-1, 2).T
    bands, scores = METHODS["cosine"], cosines(vectors, a, b)
    is_copy = (scores >= bands.similar) & (np.minimum(words[a], words[b]) >= MIN_WORDS)
    copies, reworded = [], []
    for match, score, copy in zip(matches, scores.tolist(), is_copy.tolist(), strict=True):
        if copy:
            copies.append(match._replace(relation=relation_of(score, match.difference, bands.duplicate)))
        else:
            reworded.append(match._replace(relation=Relation.REWORDED))
    return copies, reworded, Scored(a, b, scores).where(is_copy)


def besides(reworded: Sequence[TextMatch], contained: Sequence[TextMatch]) -> list[TextMatch]:
    """A chapter that stands word for word in a manual is contained in it, and not reworded."""
    taken = {frozenset((match.a, match.b)) for match in contained} if reworded else set()
    return [match for match in reworded if frozenset((match.a, match.b)) not in taken]
