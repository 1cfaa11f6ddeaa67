"""What is kept of a text to compare it by. Nothing here depends on the corpus or on a setting."""

import numpy as np

from dedup.model.arrays import Hashes, Integers
from dedup.model.features import Features, Terms
from dedup.text.bloom import bloom_filter
from dedup.text.folding import fold, text_hash
from dedup.text.marks import matched_part
from dedup.text.minhash import bands_of, signature_of
from dedup.text.runs import fingerprints, runs_of
from dedup.text.sets import tally_hashes
from dedup.text.stopwords import find_stopwords
from dedup.text.tokens import terms_in_order, tokenise
from dedup.text.units import capitalised_units

SKETCH_BANDS, _HASHES_PER_BAND = 6, 3  # texts that share 80% of their terms agree in a band 98 times in 100


def features_of(text: str) -> Features:
    matched = matched_part(text)
    folded = fold(matched)
    tokens = tokenise(folded)
    terms, language = count_terms(terms_in_order(tokens), tokens.words)
    hashes, passages = np.frombuffer(terms.hashes, np.uint32), fingerprints(runs_of(tokens))
    return Features(
        text_hash=text_hash((folded if matched is text else fold(text)) + capitalised_units(text)),
        language=language,
        terms=terms,
        passages=passages.tobytes(),
        sketch=bands_of(signature_of(hashes, SKETCH_BANDS * _HASHES_PER_BAND), _HASHES_PER_BAND).tobytes(),
        bloom=bloom_filter(np.concatenate([hashes, passages])),
    )


def count_terms(sequence: Hashes, words: int) -> tuple[Terms, str]:
    """Count the terms that are not stopwords, and name the language."""
    terms, order, counts = tally_hashes(sequence)
    is_stopword, language = find_stopwords(terms, counts, order)
    kept = (~is_stopword).nonzero()[0]
    return Terms(terms.take(kept).tobytes(), pack_counts(counts.take(kept)), words), language


def pack_counts(counts: Integers) -> bytes:
    return np.minimum(counts, 0xFFFF).astype(np.uint16).tobytes()
