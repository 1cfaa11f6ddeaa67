"""The removal of `ignore_text` from one text. What remains is called the text's own."""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from dedup.model.arrays import Flags, Hashes
from dedup.model.features import MIN_WORDS
from dedup.model.tasks import CachedTask
from dedup.text.features import count_terms, pack_counts
from dedup.text.folding import fold
from dedup.text.runs import RUN, Runs, covered_tokens, runs_of
from dedup.text.sets import among, distinct, locate
from dedup.text.tokens import Tokens, terms_in_order, tokenise
from dedup.text.words import sentence_per_line

_LONGEST_SENTENCE = 80  # tokens; beyond this the text has no sentence marks to go by


class TokenisedText(NamedTuple):
    """A text's tokens, with the sentence that each stands in."""

    sentences: list[str]
    tokens: Tokens
    runs: Runs


def tokenise_sentences(text: str) -> TokenisedText:
    lines = sentence_per_line(text)
    tokens = tokenise(fold(lines), with_lines=True)
    return TokenisedText(lines.split("\n"), tokens, runs_of(tokens))


def own_counts(text: str, ignored: Sequence[str]) -> bytes:
    """Count each of the text's terms outside what is ignored. Return no bytes if too little text would be left."""
    parsed = tokenise_sentences(text)
    if (own := _enough_own_tokens(parsed, ignored)) is None:
        return b""
    sequence = terms_in_order(parsed.tokens)
    hashes = np.frombuffer(count_terms(sequence, parsed.tokens.words)[0].hashes, np.uint32)
    positions, is_term = locate(np.sort(sequence[own]), hashes)
    return pack_counts(np.bincount(positions[is_term], minlength=hashes.size))


OWN_COUNTS = CachedTask("own counts", own_counts, bytes)


def own_text(text: str, ignored: Sequence[str]) -> str:
    """Drop the sentences that are mostly ignored, unless too little would be left."""
    if not ignored:
        return text
    parsed = tokenise_sentences(text)
    if (own := _enough_own_tokens(parsed, ignored)) is None:
        return text
    balance = np.bincount(parsed.tokens.lines, np.where(own, 1, -1), minlength=len(parsed.sentences))
    return "\n".join(compress(parsed.sentences, balance >= 0))


def own_tokens(parsed: TokenisedText, ignored: Sequence[str]) -> Flags:
    tokens = parsed.tokens
    removed = np.zeros(tokens.hashes.size, bool)
    if ignored:
        chosen = among(parsed.runs.hashes, fingerprints_of_ignored(tuple(ignored)))
        removed = whole_sentences(tokens, covered_tokens(parsed.runs, chosen, removed.size))
    for phrase in ignored:
        removed |= _occurrences(tokens, tokenise(fold(phrase)))
    return ~removed


@cache
def fingerprints_of_ignored(texts: tuple[str, ...]) -> Hashes:
    found = [runs_of(tokenise(fold(text))).hashes for text in texts]
    return distinct(np.concatenate([np.empty(0, np.uint32), *found]))


def whole_sentences(tokens: Tokens, marked: Flags) -> Flags:
    """Round the marked tokens to whole sentences, since fingerprints can miss seven words at each end of a passage."""
    lengths, hits = np.bincount(tokens.lines), np.bincount(tokens.lines, marked)
    taken = (2 * hits >= lengths) | ((hits >= RUN // 2) & (lengths - hits < RUN))
    return np.where(lengths[tokens.lines] > _LONGEST_SENTENCE, marked, taken[tokens.lines])


def _enough_own_tokens(parsed: TokenisedText, ignored: Sequence[str]) -> Flags | None:
    own = own_tokens(parsed, ignored)
    return own if parsed.tokens.words_in(own) >= MIN_WORDS else None


def _occurrences(tokens: Tokens, phrase: Tokens) -> Flags:
    found, length = np.zeros(tokens.hashes.size, bool), phrase.hashes.size
    for start in np.flatnonzero(tokens.hashes == phrase.hashes[0]) if length else ():
        if np.array_equal(tokens.hashes[start : start + length], phrase.hashes):
            found[start : start + length] = True
    return found
