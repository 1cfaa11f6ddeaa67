"""Passages that otherwise different texts share: the ones worth keeping in a single place."""

from typing import NamedTuple

import numpy as np

from dedup.match.corpus import Corpus
from dedup.match.postings import Postings
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.sets import among, firsts
from dedup.text.tokens import chain_hashes

LISTED = 200
_CANDIDATES = 300  # some turn out too short, or to be parts of others
MIN_PASSAGE_WORDS = 15
_MIN_FINGERPRINTS = 2


class Repeat(NamedTuple):
    """Fingerprints that exactly the same texts hold."""

    fingerprints: Hashes
    rows: Integers


def repeats(postings: Postings, different: Flags) -> list[Repeat]:
    """Find the repeats that would save the most words, best first. `different` flags one of each set of near-copies."""
    shared = postings.of_rows(different)
    if not shared.sizes.size:
        return []
    rows, starts = np.arange(different.size, dtype=np.uint64), shared.starts
    holders = np.add.reduceat(chain_hashes(chain_hashes(rows, rows), rows).take(shared.rows), starts)
    order = np.argsort(holders)
    begins = np.flatnonzero(firsts(holders[order]))
    lengths = np.diff(begins, append=order.size)
    savings = lengths * (shared.sizes[order[begins]] - 1) * (lengths >= _MIN_FINGERPRINTS)
    found = []
    for best in np.argsort(-savings, kind="stable")[: min(_CANDIDATES, np.count_nonzero(savings))]:
        members = np.sort(order[begins[best] :][: lengths[best]])
        own_rows = shared.rows[starts[members[0]] :][: shared.sizes[members[0]]]
        found.append(Repeat(shared.fingerprints[members], own_rows))
    return found


def places(corpus: Corpus, postings: Postings, starts: Integers, repeat: Repeat, anchor: int) -> dict[int, int]:
    """Map every text that holds the passage, near-copies too, to about how many words come before it."""
    entries = np.searchsorted(postings.fingerprints, repeat.fingerprints[:: repeat.fingerprints.size // 8 + 1])
    holders = np.concatenate([postings.rows[starts[entry] :][: postings.sizes[entry]] for entry in entries])
    rows, hits = np.unique(holders, return_counts=True)
    found = {}
    for row in rows[hits == entries.size].tolist():
        own = corpus.passages_of(row)
        is_anchor = own == anchor
        first = int(is_anchor.argmax() if is_anchor.any() else among(own, repeat.fingerprints).argmax())
        found[row] = first * int(corpus.words[row]) // own.size // 10 * 10
    return found
