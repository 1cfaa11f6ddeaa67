"""One text inside another: candidates by shared fingerprints, then the exact share by comparing every run."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from dedup.match.boilerplate import count_per_text, layout_of, own_tokens, words_in
from dedup.match.corpus import Corpus, Scored, blocks, joined, ranges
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
_STRETCH = 4  # fingerprints, or about 18 words
_SAMPLING_SLACK = 0.05
_OPENING_LENGTH = 70


def least_shared(own_fingerprints: Integers, share: float) -> Integers:
    """How many of its fingerprints another text must have before it is worth a closer look."""
    return np.maximum(np.ceil(own_fingerprints * share * _FINGERPRINTS_PER_WORD_SHARE).astype(int), MIN_FINGERPRINTS)


def candidates(corpus: Corpus, postings: Postings, is_boilerplate: Flags, share: float) -> Scored:
    """Pairs in which a may hold b. The postings are without boilerplate, which is flagged in the corpus."""
    words = corpus.words
    own_fingerprints = np.diff(corpus.passage_starts) - count_per_text(corpus, is_boilerplate)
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
    pairs = joined(found)
    doubtful = np.flatnonzero(pairs.score < share * own_fingerprints[pairs.b])
    possible = np.ones(pairs.a.size, bool)
    for block in blocks(np.diff(corpus.passage_starts)[pairs.b[doubtful]]):
        possible[doubtful[block]] = _spread_enough(corpus, is_boilerplate, pairs.where(doubtful[block]), share)
    return pairs.where(possible)


def _spread_enough(corpus: Corpus, is_boilerplate: Flags, pairs: Scored, share: float) -> Flags:
    """Small edits all over b leave some fingerprint in nearly every stretch of it. A shared half does not."""
    lengths, starts = np.diff(corpus.passage_starts), corpus.passage_starts
    inner = ranges(starts[pairs.b], lengths[pairs.b])
    own = ~is_boilerplate[inner]
    pair = np.repeat(np.arange(pairs.b.size), lengths[pairs.b])[own]
    outers, outer_of_pair = np.unique(pairs.a, return_inverse=True)
    held = (
        np.repeat(np.arange(outers.size) << 32, lengths[outers])
        | corpus.passages[ranges(starts[outers], lengths[outers])]
    )
    shared = among(outer_of_pair[pair] << 32 | corpus.passages[inner[own]], np.sort(held))
    begins = np.flatnonzero(
        (np.arange(pair.size) - np.searchsorted(pair, np.arange(pairs.b.size))[pair]) % _STRETCH == 0
    )
    touched = np.bincount(pair[begins], np.logical_or.reduceat(shared, begins))
    return touched + 1 >= (share - _SAMPLING_SLACK) * np.bincount(pair[begins])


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
