"""What is kept of a text to compare it by. Nothing here depends on the corpus or on a setting."""

from itertools import chain

import numpy as np

from dedup.model.arrays import Hashes, Integers
from dedup.model.features import Features, Terms
from dedup.text.bloom import bloom_filter
from dedup.text.folding import FoldedText, text_hash
from dedup.text.long_texts import hash_pieces
from dedup.text.marks import matched_part
from dedup.text.minhash import bands_of, signature_of
from dedup.text.pieces import slices
from dedup.text.runs import fingerprints, runs_of
from dedup.text.sets import among, first_occurrences, firsts, tally_hashes
from dedup.text.stopwords import find_stopwords, stopwords_in
from dedup.text.tokens import terms_in_order, tokenise
from dedup.text.units import capitalised_units

SKETCH_BANDS, _HASHES_PER_BAND = 6, 3  # texts that share 80% of their terms agree in a band 98 times in 100


def features_of(text: str) -> Features:
    matched = matched_part(text)
    folded = FoldedText(matched)
    terms, language, passages = _terms_and_passages(folded)
    hashes = np.frombuffer(terms.hashes, np.uint32)
    return Features(
        text_hash=text_hash(chain(folded if matched is text else FoldedText(text), [capitalised_units(text)])),
        language=language,
        terms=terms,
        passages=passages.tobytes(),
        sketch=bands_of(signature_of(hashes, SKETCH_BANDS * _HASHES_PER_BAND), _HASHES_PER_BAND).tobytes(),
        bloom=bloom_filter(hashes, passages),
    )


def count_terms(sequence: Hashes, words: int) -> tuple[Terms, str]:
    """Count the terms that are not stopwords, and name the language."""
    terms, order, counts = tally_hashes(sequence)
    is_stopword, language = find_stopwords(terms, counts, order)
    kept = (~is_stopword).nonzero()[0]
    return Terms(terms.take(kept).tobytes(), pack_counts(counts.take(kept)), words), language


def pack_counts(counts: Integers) -> bytes:
    return np.minimum(counts, 0xFFFF).astype(np.uint16).tobytes()


def _terms_and_passages(folded: FoldedText) -> tuple[Terms, str, Hashes]:
    if folded.whole is not None:
        tokens = tokenise(folded.whole)
        return *count_terms(terms_in_order(tokens), tokens.words), fingerprints(runs_of(tokens))
    sequence, picked, words = hash_pieces(folded)
    stopwords, language = stopwords_in(sequence)
    sequence.sort()
    hashes, counts = _count_sorted(sequence, stopwords)
    del sequence
    terms = Terms(bytes(hashes), bytes(counts), words)
    del hashes, counts
    return terms, language, first_occurrences(picked)


def _count_sorted(ordered: Hashes, stopwords: Hashes) -> tuple[bytearray, bytearray]:
    """Return the distinct terms that are not stopwords, and their counts, both packed."""
    hashes, counts, done = bytearray(), bytearray(), 0
    for part in slices(ordered.size):
        piece = ordered[done : part.stop]
        if piece.size:
            starts, rest = firsts(piece).nonzero()[0], int(ordered[done:].searchsorted(piece[-1], "right"))
            kept = ~among(piece[starts], stopwords)
            hashes += piece[starts][kept].tobytes()
            counts += pack_counts(np.diff(starts, append=rest)[kept])
            done += rest
    return hashes, counts
