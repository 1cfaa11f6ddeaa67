"""The features of all distinct texts as a few large arrays, a row per text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.model.arrays import Floats, Hashes, Integers
from dedup.text.features import SKETCH_BANDS
from dedup.text.sets import distinct, locate

BLOCK = 1_000_000  # array elements worked on at a time, which bounds the temporary arrays
_FEW = 200_000  # up to here, searching the vocabulary costs less than importing pandas for its hash table


class Corpus(NamedTuple):
    vocabulary: Hashes  # ascending
    counts: csr_matrix  # a column per term of the vocabulary
    words: Integers
    passages: Hashes  # all texts' fingerprints, end to end
    passage_starts: Integers
    sketches: Hashes

    @property
    def size(self) -> int:
        return len(self.words)

    def passages_of(self, row: int) -> Hashes:
        return self.passages[self.passage_starts[row] : self.passage_starts[row + 1]]

    def cells_of(self, row: int) -> slice:
        """Return where a text's terms and counts lie in the arrays of `counts`."""
        return slice(self.counts.indptr[row], self.counts.indptr[row + 1])


class Scored(NamedTuple):
    """Pairs of rows with their scores, as three parallel arrays."""

    a: Integers
    b: Integers
    score: Floats

    def where(self, wanted: Integers | np.ndarray) -> Scored:
        return Scored(self.a[wanted], self.b[wanted], self.score[wanted])

    def at_least(self, threshold: float) -> Scored:
        return self.where(self.score >= threshold)


def joined(parts: Iterable[Scored]) -> Scored:
    nothing = Scored(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    return Scored(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def corpus_of(features: Iterable[tuple[bytes, bytes, bytes, bytes]], words: Iterable[int]) -> Corpus:
    """Build a corpus from each text's packed terms, counts, fingerprints and sketch."""
    terms, counts, passages, sketches = bytearray(), bytearray(), bytearray(), bytearray()
    term_starts, passage_starts = [0], [0]
    for own_terms, own_counts, own_passages, sketch in features:
        terms += own_terms
        counts += own_counts
        passages += own_passages
        sketches += sketch
        term_starts.append(len(terms) // 4)
        passage_starts.append(len(passages) // 4)
    hashes = np.frombuffer(terms, np.uint32)
    vocabulary = distinct(hashes)
    arrays = np.frombuffer(counts, np.uint16), _to_columns(hashes, vocabulary), np.array(term_starts)
    return Corpus(
        vocabulary=vocabulary,
        counts=csr_matrix(arrays, shape=(len(term_starts) - 1, max(vocabulary.size, 1))),
        words=np.fromiter(words, np.int64),
        passages=np.frombuffer(passages, np.uint32),
        passage_starts=np.array(passage_starts),
        sketches=np.frombuffer(sketches, np.uint32).reshape(-1, SKETCH_BANDS),
    )


def blocks(costs: Integers | Floats, budget: int = BLOCK) -> Iterator[slice]:
    """Cut consecutive items into slices that each cost about the budget, or hold one item."""
    ends = np.flatnonzero(np.diff(np.cumsum(costs) // budget, prepend=0)) + 1
    for start, end in pairwise([0, *ends.tolist(), len(costs)]):
        if start < end:
            yield slice(start, end)


def row_blocks(matrix: csr_matrix) -> Iterator[tuple[slice, slice]]:
    """Yield slices of rows, each with the slice of the matrix's arrays that holds them."""
    for rows in blocks(np.diff(matrix.indptr)):
        yield rows, slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])


def pair_blocks(matrix: csr_matrix, a: Integers, b: Integers) -> Iterator[tuple[slice, csr_matrix, csr_matrix]]:
    """Yield a bounded slice of the pairs at a time, with the rows of their `a` and of their `b`."""
    lengths = np.diff(matrix.indptr)
    for pairs in blocks(lengths[a] + lengths[b]):
        yield pairs, matrix[a[pairs]], matrix[b[pairs]]


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """Return the positions in several ranges, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def _to_columns(hashes: Hashes, vocabulary: Hashes) -> Integers:
    """Turn hashes into column numbers, in place if they are many: a million documents' copy would take a gigabyte."""
    if hashes.size <= _FEW:
        return locate(hashes, vocabulary)[0].astype(np.int32)
    import pandas

    table = pandas.Index(vocabulary)
    for start in range(0, hashes.size, BLOCK):
        hashes[start : start + BLOCK] = table.get_indexer(hashes[start : start + BLOCK])
    return hashes.view(np.int32)
