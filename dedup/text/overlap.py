"""What two texts have in common, word for word."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dedup.model.arrays import Flags, Hashes, Integers
from dedup.model.differences import Overlap
from dedup.model.tasks import CachedTask
from dedup.text.folding import fold
from dedup.text.runs import RUN, Runs, covered_tokens, runs_of
from dedup.text.sets import among
from dedup.text.tokens import QUARTERS, Tokens, tokenise
from dedup.text.trimming import own_tokens, tokenise_sentences, whole_sentences
from dedup.text.words import shorten

_OPENING_LENGTH = 70


class PassageText(NamedTuple):
    text: str
    words: int
    fingerprint: int  # the first one in it


def overlap_of(outer: str, inner: str, ignored: Sequence[str]) -> Overlap:
    """Measure how much of the inner text, what is ignored aside, lies in runs that the outer one has too."""
    (a, a_runs, a_sorted), b = _index_runs(outer), tokenise_sentences(inner)
    own = own_tokens(b, ignored)
    own_runs = b.runs.hashes[own[: b.runs.hashes.size] & own[b.runs.ends - 1]]
    shared_runs = among(a_runs.hashes, np.sort(own_runs))
    if not shared_runs.any():
        return Overlap(0.0, 0.0, 0, 0, 0, "")
    of_a = covered_tokens(a_runs, shared_runs, a.hashes.size)
    of_b = covered_tokens(b.runs, among(b.runs.hashes, a_sorted), own.size) & own
    main = _main_stretches(of_a)
    first, last = int(main[0][0]), int(main[-1][-1])
    opening_line = b.tokens.lines[(b.runs.hashes == a_runs.hashes[first]).argmax()]
    return Overlap(
        share_of_a=a.words_in(of_a) / max(a.words, 1),
        share_of_b=b.tokens.words_in(of_b) / max(b.tokens.words_in(own), 1),
        words=b.tokens.words_in(of_b),
        first_word=int(a.offsets[first]) // QUARTERS + 1,
        last_word=int(a.offsets[last + 1]) // QUARTERS,
        opening=shorten(" ".join(b.sentences[opening_line : opening_line + 3]), _OPENING_LENGTH),
    )


OVERLAP = CachedTask("overlap", overlap_of, Overlap)


def wording(text: str, other: str, fingerprints: bytes) -> PassageText:
    """Quote the longest stretch of `text` that has these fingerprints, extended as far as `other` agrees with it."""
    parsed = tokenise_sentences(text)
    runs, size = parsed.runs, parsed.tokens.hashes.size
    picked = among(runs.hashes, np.frombuffer(fingerprints, np.uint32))
    if not picked.any():
        return PassageText("", 0, 0)
    near = np.convolve(picked, np.ones(2 * RUN - 1))[RUN - 1 :][: picked.size] > 0
    near[near] = among(runs.hashes[near], _index_runs(other)[2])
    marked = np.zeros(size, bool)
    marked[max(_stretches(covered_tokens(runs, near | picked, size), 1), key=len)] = True
    inside = whole_sentences(parsed.tokens, marked)
    lines, anchors = parsed.tokens.lines[inside], runs.hashes[picked & marked[: picked.size]]
    if not (lines.size and anchors.size):
        return PassageText("", 0, 0)
    quoted = " ".join(parsed.sentences[lines[0] : lines[-1] + 1])
    return PassageText(quoted, parsed.tokens.words_in(inside), int(anchors[0]))


WORDING = CachedTask("wording", wording, PassageText)


@lru_cache(maxsize=1)  # a manual is asked about several chapters in a row
def _index_runs(text: str) -> tuple[Tokens, Runs, Hashes]:
    tokens = tokenise(fold(text))
    runs = runs_of(tokens)
    return tokens, runs, np.sort(runs.hashes)


def _main_stretches(flags: Flags) -> list[Integers]:
    """Return the long stretches of flagged tokens, without stray phrases that happen to recur elsewhere."""
    stretches = _stretches(flags, 4 * RUN)
    longest = max(map(len, stretches))
    return [stretch for stretch in stretches if 4 * len(stretch) >= longest]


def _stretches(flags: Flags, longest_step: int) -> list[Integers]:
    at = np.flatnonzero(flags)
    return np.split(at, np.flatnonzero(np.diff(at) > longest_step) + 1)
