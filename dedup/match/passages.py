"""Passages that otherwise different texts share: the ones worth keeping in a single place."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dedup.match.boilerplate import layout_of, whole_sentences, words_in
from dedup.match.corpus import Corpus
from dedup.match.postings import Postings
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.runs import RUN, covered, possible_fingerprints
from dedup.text.sets import among, firsts
from dedup.text.tokens import chained

LISTED = 200
MIN_WORDS = 15
_MIN_FINGERPRINTS = 2


class Repeat(NamedTuple):
    """Fingerprints that exactly the same texts hold."""

    fingerprints: Hashes
    rows: Integers


class Wording(NamedTuple):
    text: str
    words: int
    fingerprint: int  # the first one in it


def repeats(postings: Postings, different: Flags) -> list[Repeat]:
    """Those that would save the most words first. `different` flags one text of each set of near-copies."""
    shared = postings.of_rows(different)
    if not shared.sizes.size:
        return []
    rows, starts = np.arange(different.size, dtype=np.uint64), shared.starts
    holders = np.add.reduceat(chained(chained(rows, rows), rows).take(shared.rows), starts)
    order = np.argsort(holders)
    begins = np.flatnonzero(firsts(holders[order]))
    lengths = np.diff(begins, append=order.size)
    savings = lengths * (shared.sizes[order[begins]] - 1) * (lengths >= _MIN_FINGERPRINTS)
    found = []
    for best in np.argsort(-savings, kind="stable")[: min(2 * LISTED, np.count_nonzero(savings))]:
        members = np.sort(order[begins[best] :][: lengths[best]])
        own_rows = shared.rows[starts[members[0]] :][: shared.sizes[members[0]]]
        found.append(Repeat(shared.fingerprints[members], own_rows))
    return found


def wording(text: str, other: str, fingerprints: bytes) -> Wording:
    """The longest stretch of the text that has these fingerprints, out to where the other text parts from it."""
    layout = layout_of(text)
    runs, size = layout.runs, layout.tokens.hashes.size
    own_fingerprints = possible_fingerprints(runs)
    picked = among(own_fingerprints, np.frombuffer(fingerprints, np.uint32))
    if not picked.any():
        return Wording("", 0, 0)
    near = np.convolve(picked, np.ones(2 * RUN - 1))[RUN - 1 :][: picked.size] > 0
    in_both = among(runs.hashes, np.sort(layout_of(other).runs.hashes))
    at = np.flatnonzero(covered(runs, near & in_both | picked, size))
    longest = max(np.split(at, np.flatnonzero(np.diff(at) > 1) + 1), key=len)
    marked = np.zeros(size, bool)
    marked[longest] = True
    inside = whole_sentences(layout.tokens, marked)
    lines, anchors = layout.tokens.lines[inside], own_fingerprints[picked & marked[: picked.size]]
    if not (lines.size and anchors.size):
        return Wording("", 0, 0)
    quoted = " ".join(layout.sentences[lines[0] : lines[-1] + 1])
    return Wording(quoted, words_in(layout.tokens, inside), int(anchors[0]))


def places(corpus: Corpus, postings: Postings, starts: Integers, repeat: Repeat, anchor: int) -> dict[int, int]:
    """Every text that holds the passage, near-copies too, with about how many words come before it."""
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
