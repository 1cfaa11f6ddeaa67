"""An inverted index: which texts hold each fingerprint that more than one text has."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dedup.match.corpus import Corpus, blocks
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.sets import firsts


class Postings(NamedTuple):
    fingerprints: Hashes  # ascending
    sizes: Integers
    rows: Integers  # each fingerprint's holders in ascending order, end to end

    @property
    def starts(self) -> Integers:
        return np.cumsum(self.sizes) - self.sizes

    def of_fingerprints(self, wanted: Flags) -> Postings:
        return Postings(self.fingerprints[wanted], self.sizes[wanted], self.rows[np.repeat(wanted, self.sizes)])

    def of_rows(self, wanted: Flags) -> Postings:
        """Keep only these texts, and only the fingerprints that several of them share."""
        kept = wanted[self.rows]
        sizes = np.add.reduceat(kept, self.starts, dtype=np.int32) if kept.size else self.sizes
        return Postings(self.fingerprints, sizes, self.rows[kept]).of_fingerprints(sizes > 1)


def postings_of(corpus: Corpus) -> Postings:
    lengths = np.diff(corpus.passage_starts)
    keys = np.empty(corpus.passages.size, np.uint64)
    for rows in blocks(lengths):
        cells = slice(corpus.passage_starts[rows.start], corpus.passage_starts[rows.stop])
        holders = np.repeat(np.arange(rows.start, rows.stop, dtype=np.uint64), lengths[rows])
        keys[cells] = corpus.passages[cells].astype(np.uint64) << np.uint64(32) | holders
    keys.sort()
    rows_of_keys, fingerprints = keys.view("<u4").reshape(-1, 2).T
    begins = firsts(fingerprints)
    shared = ~begins
    shared[:-1] |= ~begins[1:]
    starts = np.flatnonzero(begins[shared])
    holders = rows_of_keys[shared].view(np.int32)
    return Postings(fingerprints[shared][starts], np.diff(starts, append=holders.size).astype(np.int32), holders)
