"""The Jaccard similarity of shingles: runs of three words, or of five characters where either text is short.

Candidates agree in all r values of one of the 128 // r bands of their MinHash signatures, and are then scored on the
shingles themselves. A pair with the score s is missed with the chance (1 − sʳ)^(128 // r). The longest bands are used
that keep this under MISS at the threshold.
"""

import re
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from dedup.match.buckets import sharing_a_bucket
from dedup.match.corpus import Scored, joined, pair_blocks
from dedup.match.scorer import SCORE_DECIMALS, ScorerInputs
from dedup.model.arrays import Flags, Floats, Integers
from dedup.model.features import SHINGLE_CHARACTERS
from dedup.model.tasks import CachedTask
from dedup.text.folding import fold
from dedup.text.minhash import bands_of, signature_of
from dedup.text.sets import distinct
from dedup.text.tokens import chain_hashes, tokenise, upper_halves
from dedup.text.trimming import own_text

SHINGLE_WORDS = 3
SHORT = 50  # words; under this, one changed word spoils too many word shingles
MISS = 0.001
_PARTNER_OF_SHORT = 3 * SHORT  # up to here texts get both kinds of shingles, so that they can meet shorter ones
_PERMUTATIONS = 128
_SLACK = 0.25  # how far a signature's estimate may lie under the threshold: over five standard deviations
_COLUMNS = (1 << 31) - 1
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~]+")


class Shingles(NamedTuple):
    of_words: bytes = b""  # int32, ascending
    of_characters: bytes = b""
    short: bool = False


class ShingleSets:
    """One kind of shingles: a row per text, and a column per hash."""

    def __init__(self, packed: Sequence[bytes]) -> None:
        self.sizes = np.array([len(own) // 4 for own in packed], np.int64)
        hashes, starts = np.frombuffer(b"".join(packed), np.int32), np.concatenate([[0], np.cumsum(self.sizes)])
        self._sets = csr_matrix((np.ones(hashes.size, bool), hashes, starts), shape=(len(packed), _COLUMNS))
        self._signatures = np.zeros((len(packed), _PERMUTATIONS), np.uint32)
        for row in np.flatnonzero(self.sizes).tolist():
            self._signatures[row] = signature_of(np.frombuffer(packed[row], np.uint32), _PERMUTATIONS)

    def scores(self, a: Integers, b: Integers) -> Floats:
        shared = np.zeros(len(a))
        for pairs, left, right in pair_blocks(self._sets, a, b):
            shared[pairs] = np.diff(left.multiply(right).indptr)
        return (shared / np.maximum(self.sizes[a] + self.sizes[b] - shared, 1)).round(SCORE_DECIMALS)

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        def likely(a: Integers, b: Integers) -> Flags:
            return (self._signatures[a] == self._signatures[b]).sum(axis=1) >= (threshold - _SLACK) * _PERMUTATIONS

        left, right = left[self.sizes[left] > 0], None if right is None else right[self.sizes[right] > 0]
        a, b = sharing_a_bucket(bands_of(self._signatures, band_length(threshold)).T, left, right, likely)
        return Scored(a, b, self.scores(a, b)).at_least(threshold)


class MinhashScorer:
    def __init__(self, shingles: Sequence[Shingles]) -> None:
        self._by_words = ShingleSets([own.of_words for own in shingles])
        self._by_characters = ShingleSets([own.of_characters for own in shingles])
        self._short = np.array([own.short for own in shingles], bool)

    def scores(self, a: Integers, b: Integers) -> Floats:
        return np.where(self._short[a] | self._short[b], self._by_characters.scores(a, b), self._by_words.scores(a, b))

    def pairs(self, left: Integers, right: Integers | None, threshold: float) -> Scored:
        short, longer = left[self._short[left]], left[~self._short[left]]
        sides = (
            [(short, None), (short, longer)] if right is None else [(short, right), (longer, right[self._short[right]])]
        )
        by_characters = [self._by_characters.pairs(one, other, threshold) for one, other in sides]
        return joined([self._by_words.pairs(left, right, threshold), *by_characters])


def build(inputs: ScorerInputs) -> MinhashScorer:
    return MinhashScorer([found or Shingles() for found in inputs.compute(SHINGLES, inputs.text_jobs())])


def band_length(threshold: float) -> int:
    return max((length for length in range(1, 9) if miss_chance(threshold, length) <= MISS), default=1)


def miss_chance(score: float, length: int) -> float:
    return (1 - score**length) ** (_PERMUTATIONS // length)


def shingles_of(text: str, ignored: Sequence[str]) -> Shingles:
    """Hash a text's shingles. Word shingles mask numbers; character ones do not, as in a few words a size matters."""
    folded = fold(own_text(text, ignored))
    tokens = tokenise(folded)
    line = _SEPARATORS.sub(" ", folded).strip() if tokens.words < _PARTNER_OF_SHORT else ""
    characters = np.frombuffer(line.encode("utf-32-le"), np.uint32).astype(np.uint64)
    short = tokens.words < SHORT
    return Shingles(b"" if short else _runs(tokens.hashes, SHINGLE_WORDS), _runs(characters, SHINGLE_CHARACTERS), short)


SHINGLES = CachedTask("shingles", shingles_of, Shingles)


def _runs(items: NDArray[np.uint64], length: int) -> bytes:
    count = max(items.size - length + 1, 0)
    hashes = reduce(chain_hashes, (items[start : start + count] for start in range(length)))
    return distinct(upper_halves(hashes) % _COLUMNS).astype(np.int32).tobytes()
