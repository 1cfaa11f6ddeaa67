"""The tokens, terms and fingerprints of a text that comes in pieces. They are exactly those of the whole."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from dedup.model.arrays import Hashes
from dedup.text.runs import RUN, lowest_runs, runs_of
from dedup.text.sets import firsts
from dedup.text.tokens import (
    BASE,
    IDEOGRAPH,
    INNER_HYPHEN,
    LETTER,
    MARK,
    QUARTERS,
    SPACE,
    Tokens,
    characters,
    scramble,
    terms_in_order,
    unscrambled_tokens,
)

_OVERLAP = 6 * RUN  # tokens; more than a fingerprint depends on, which is eight runs of up to 32


def hash_pieces(folded: Iterable[str]) -> tuple[Hashes, Hashes, int]:
    """Return the terms in order, the fingerprints with their repeats, and the number of words."""
    terms, picked, quarters = bytearray(), bytearray(), 0
    hashes, kinds, unused = np.empty(0, np.uint64), np.empty(0, np.uint8), np.empty(0, np.int64)
    for piece in chain(_token_pieces(folded), [None]):
        if piece:
            hashes, kinds = np.concatenate([hashes, scramble(piece.hashes)]), np.concatenate([kinds, piece.kinds])
            quarters += int(piece.offsets[-1])
        done = max(hashes.size - _OVERLAP, 0) if piece else hashes.size
        window = Tokens(hashes, kinds, unused, unused, bool((kinds >= IDEOGRAPH).any()))
        lowest = lowest_runs(runs_of(window))[:done]
        terms += terms_in_order(window)[:done].tobytes()
        picked += lowest[firsts(lowest)].tobytes()
        hashes, kinds = hashes[done:], kinds[done:]
    return np.frombuffer(terms, np.uint32), np.frombuffer(picked, np.uint32), quarters // QUARTERS


def _token_pieces(folded: Iterable[str]) -> Iterator[Tokens]:
    """Yield unscrambled tokens. Of their offsets only the last counts: it is the length that this piece adds.

    A piece's last token may go on in the next one, so it is held back. There its last character stands in for it.
    """
    held, stand_in, length = None, "", 0
    for piece in _without_inner_hyphens(folded):
        codes, kinds = characters(f" {stand_in}{piece} ")
        tokens = unscrambled_tokens(codes, kinds, has_unspaced=bool(kinds.max() >= IDEOGRAPH))
        if not tokens.hashes.size:
            continue
        if held:
            alone = unscrambled_tokens(*characters(f" {stand_in} "), has_unspaced=False)
            added = int(tokens.hashes[0]) - int(alone.hashes[0])
            tokens.hashes[0] = (int(held.hashes[0]) + added * pow(int(BASE), length - 1, 2**64)) % 2**64
            tokens.offsets[-1] -= alone.offsets[-1]
        end = int(np.flatnonzero(kinds >= LETTER)[-1]) + 1
        start = int(np.flatnonzero(kinds[:end] != kinds[end - 1])[-1]) + 1
        length = end - start + (length - 1 if held and start == 1 else 0)
        after = kinds[end:-1]
        stand_in = chr(codes[end - 1]) + (" " if SPACE in after else "." if MARK in after else "")
        held = tokens._replace(hashes=tokens.hashes[-1:], kinds=tokens.kinds[-1:], offsets=np.zeros(1, np.int64))
        yield tokens._replace(hashes=tokens.hashes[:-1], kinds=tokens.kinds[:-1])
    if held:
        yield held


def _without_inner_hyphens(pieces: Iterable[str]) -> Iterator[str]:
    """Drop the hyphens inside words. One at a piece's end waits for the next piece, and one at the very end is lost."""
    before, hyphen = " ", ""
    for piece in pieces:
        text = before + hyphen + piece
        hyphen = "-" if text.endswith("-", 1) else ""
        text = text.removesuffix(hyphen)
        yield INNER_HYPHEN.sub("", text)[1:]
        before = text[-1]
