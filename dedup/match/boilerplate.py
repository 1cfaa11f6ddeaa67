"""Disclaimers and templates: finding them across the corpus."""

from collections.abc import Sequence

import numpy as np

from dedup.match.corpus import BLOCK, Corpus, blocks
from dedup.match.kinship import Kinship
from dedup.match.postings import Postings
from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.folding import fold
from dedup.text.runs import runs_of
from dedup.text.sets import among, distinct, firsts
from dedup.text.tokens import tokenise

# On a large drive, ordinary passages are reused dozens of times and still say what their documents are about.
WIDESPREAD_SHARE = 0.001
MIN_SHARE = 0.04  # of a text's fingerprints; less boilerplate than this moves a score too little to fetch the text for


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
    found = [runs_of(tokenise(fold(text))).hashes for text in texts]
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
