"""Disclaimers and templates: finding them across the corpus, and taking them out of one text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dedup.match.corpus import BLOCK, Corpus, blocks
from dedup.match.kinship import Kinship
from dedup.match.postings import Postings
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.model.features import MIN_WORDS
from dedup.text.features import count_terms
from dedup.text.folding import fold
from dedup.text.runs import RUN, Runs, covered, possible_fingerprints, runs_of
from dedup.text.sets import among, distinct, firsts, located
from dedup.text.tokens import QUARTERS, Tokens, terms_in_order, tokenise
from dedup.text.words import sentence_per_line

# On a large drive, ordinary passages are reused dozens of times and still say what their documents are about.
WIDESPREAD_SHARE = 0.001
MIN_SHARE = 0.04  # of a text's fingerprints; less boilerplate than this moves a score too little to fetch the text for
_LONGEST_SENTENCE = 80  # tokens; beyond this the text has no sentence marks to go by


class Layout(NamedTuple):
    """A text's tokens, with the sentence that each stands in."""

    sentences: list[str]
    tokens: Tokens
    runs: Runs


def layout_of(text: str) -> Layout:
    lines = sentence_per_line(text)
    tokens = tokenise(fold(lines), with_lines=True)
    return Layout(lines.split("\n"), tokens, runs_of(tokens))


def find_boilerplate(postings: Postings, kinship: Kinship, min_documents: int) -> Hashes:
    """Fingerprints in many documents, or in enough of one clan to make those look alike. Versions count once."""
    frequent = postings.of_fingerprints(postings.sizes >= min_documents)
    document_count = int(kinship.versions.max(initial=0)) + 1
    clan_of_document = np.zeros(document_count, np.int64)
    clan_of_document[kinship.versions] = kinship.clans
    is_boilerplate, starts = np.zeros(frequent.sizes.size, bool), frequent.starts
    for block in blocks(frequent.sizes):
        sizes = frequent.sizes[block]
        rows = frequent.rows[starts[block.start] :][: sizes.sum()]
        held = distinct(np.repeat(np.arange(sizes.size), sizes) * document_count + kinship.versions[rows])
        fingerprint, document = np.divmod(held, document_count)
        found = np.bincount(fingerprint, minlength=sizes.size) >= max(min_documents, WIDESPREAD_SHARE * document_count)
        by_clan = np.sort(fingerprint * document_count + clan_of_document[document])
        begins = np.flatnonzero(firsts(by_clan))
        found[by_clan[begins[np.diff(begins, append=by_clan.size) >= min_documents]] // document_count] = True
        is_boilerplate[block] = found
    return frequent.fingerprints[is_boilerplate]


def fingerprints_of_ignored(texts: Sequence[str]) -> Hashes:
    found = [possible_fingerprints(runs_of(tokenise(fold(text)))) for text in texts]
    return distinct(np.concatenate([np.empty(0, np.uint32), *found]))


def flag_boilerplate(corpus: Corpus, boilerplate: Hashes) -> Flags:
    """A flag for each of `corpus.passages`."""
    # Nearly all fingerprints are ruled out by their top bits, at a fraction of the cost of a search.
    possible = np.zeros(1 << 24, bool)
    possible[boilerplate >> 8] = True
    flags = np.zeros(corpus.passages.size, bool)
    for start in range(0, flags.size, BLOCK):
        suspects = start + np.flatnonzero(possible.take(corpus.passages[start : start + BLOCK] >> 8))
        flags[suspects] = among(corpus.passages[suspects], boilerplate)
    return flags


def count_per_text(corpus: Corpus, flags: Flags) -> Integers:
    return np.diff(np.searchsorted(np.flatnonzero(flags), corpus.passage_starts))


def own_counts(text: str, boilerplate: bytes, ignored: Sequence[str]) -> bytes:
    """How often each of the text's terms occurs outside its boilerplate. Empty if too little would be left."""
    layout = layout_of(text)
    own = own_tokens(layout, np.frombuffer(boilerplate, np.uint32), ignored)
    if words_in(layout.tokens, own) < MIN_WORDS:
        return b""
    sequence = terms_in_order(layout.tokens)
    hashes = np.frombuffer(count_terms(sequence, layout.tokens.words)[0].hashes, np.uint32)
    positions, is_term = located(sequence[own], hashes)
    counts = np.bincount(positions[is_term], minlength=hashes.size)
    return np.minimum(counts, np.iinfo(np.uint16).max).astype(np.uint16).tobytes()


def own_tokens(layout: Layout, boilerplate: Hashes, ignored: Sequence[str]) -> Flags:
    tokens = layout.tokens
    chosen = among(possible_fingerprints(layout.runs), np.sort(boilerplate))
    removed = whole_sentences(tokens, covered(layout.runs, chosen, tokens.hashes.size))
    for phrase in ignored:
        removed |= _occurrences(tokens, tokenise(fold(phrase)))
    return ~removed


def whole_sentences(tokens: Tokens, marked: Flags) -> Flags:
    """Fingerprints can miss up to seven words at each end of a passage. Sentence ends say where it really stops."""
    lengths, hits = np.bincount(tokens.lines), np.bincount(tokens.lines, marked)
    taken = (2 * hits >= lengths) | ((hits >= RUN // 2) & (lengths - hits < RUN))
    return np.where(lengths[tokens.lines] > _LONGEST_SENTENCE, marked, taken[tokens.lines])


def words_in(tokens: Tokens, flags: Flags) -> int:
    return int(np.diff(tokens.offsets)[flags].sum()) // QUARTERS


def _occurrences(tokens: Tokens, phrase: Tokens) -> Flags:
    found, length = np.zeros(tokens.hashes.size, bool), phrase.hashes.size
    for start in np.flatnonzero(tokens.hashes == phrase.hashes[0]) if length else ():
        if np.array_equal(tokens.hashes[start : start + length], phrase.hashes):
            found[start : start + length] = True
    return found
