"""One text inside another: candidates by shared fingerprints, then the exact share by comparing every run."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.boilerplate import layout_of, own_tokens, words_in
from dedup.match.corpus import Scored, blocks, joined
from dedup.match.postings import Postings
from dedup.model.arrays import Flags, Integers
from dedup.model.findings import CROWD, Overlap
from dedup.text.runs import RUN, covered
from dedup.text.sets import among
from dedup.text.tokens import QUARTERS
from dedup.text.words import shortened

MIN_WORDS = 50
MIN_FINGERPRINTS = 4  # 50 words in a row give at least five
MAX_HOLDERS = 1_000  # a fingerprint in more texts than this finds no candidates, which keeps the cost linear
# One changed word spoils eight runs, so a text has a smaller share of its fingerprints in common than of its words.
_FINGERPRINTS_PER_WORD_SHARE = 0.5
_OPENING_LENGTH = 70


def least_shared(own_fingerprints: Integers, share: float) -> Integers:
    """How many of its fingerprints another text must have before it is worth a closer look."""
    return np.maximum(np.ceil(own_fingerprints * share * _FINGERPRINTS_PER_WORD_SHARE).astype(int), MIN_FINGERPRINTS)


def candidates(postings: Postings, own_fingerprints: Integers, words: Integers, share: float) -> Scored:
    """Pairs in which a may hold b. The postings are without boilerplate."""
    postings = postings.of_fingerprints(postings.sizes <= MAX_HOLDERS)
    starts = np.append(postings.starts, postings.rows.size)
    arrays = np.ones(postings.rows.size, np.float32), postings.rows, starts
    holders = csr_matrix(arrays, shape=(postings.sizes.size, words.size))
    held = holders.T.tocsr()
    needed = least_shared(own_fingerprints, share)
    inner = np.flatnonzero((np.diff(held.indptr) >= needed) & (words >= MIN_WORDS))
    found = []
    for block in blocks(np.minimum(held @ postings.sizes, words.size)[inner]):
        shared = (held[inner[block]] @ holders).tocoo()
        a, b = shared.col.astype(np.int64), inner[block][shared.row]
        possible = (a != b) & (shared.data >= needed[b])
        found.append(_closest(Scored(a, b, shared.data).where(possible)))
    return joined(found)


def _closest(pairs: Scored) -> Scored:
    """At most CROWD candidates for each inner text."""
    pairs = pairs.where(np.lexsort((pairs.a, -pairs.score, pairs.b)))
    return pairs.where(np.arange(pairs.b.size) - np.searchsorted(pairs.b, pairs.b) < CROWD)


def overlap(outer: str, inner: str, boilerplate: bytes, ignored: Sequence[str]) -> Overlap:
    """How much of the inner text, its boilerplate aside, lies in runs that the outer one has too."""
    a, b = layout_of(outer), layout_of(inner)
    own = own_tokens(b, np.frombuffer(boilerplate, np.uint32), ignored)
    in_a = covered(b.runs, among(b.runs.hashes, np.sort(a.runs.hashes)), own.size) & own
    own_runs = b.runs.hashes[own[: b.runs.hashes.size] & own[b.runs.ends - 1]]
    in_b = covered(a.runs, among(a.runs.hashes, np.sort(own_runs)), a.tokens.hashes.size)
    words = words_in(b.tokens, in_a)
    if not in_b.any():
        return Overlap(0.0, 0.0, 0, 0, 0, "")
    first, last = _main_stretch(in_b)
    return Overlap(
        share_of_a=words_in(a.tokens, in_b) / max(a.tokens.words, 1),
        share_of_b=words / max(words_in(b.tokens, own), 1),
        words=words,
        first_word=int(a.tokens.offsets[first]) // QUARTERS + 1,
        last_word=int(a.tokens.offsets[last + 1]) // QUARTERS,
        opening=shortened(" ".join(a.sentences[a.tokens.lines[first] :][:3]), _OPENING_LENGTH),
    )


def _main_stretch(flags: Flags) -> tuple[int, int]:
    """From the first to the last flag, leaving aside stray phrases that happen to recur elsewhere."""
    at = np.flatnonzero(flags)
    stretches = np.split(at, np.flatnonzero(np.diff(at) > 4 * RUN) + 1)
    longest = max(map(len, stretches))
    main = [stretch for stretch in stretches if 4 * len(stretch) >= longest]
    return int(main[0][0]), int(main[-1][-1])
