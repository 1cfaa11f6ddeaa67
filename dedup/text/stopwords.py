"""Which languages a text is in, and which of its terms are their stopwords.

A text is never given one language alone. It loses the stopwords of each language that it has sentences in, so two
near-copies of a mixed text are treated alike whichever language is in the majority.
"""

import string
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.folding import fold
from dedup.text.pieces import slices
from dedup.text.sets import distinct, firsts, locate, tally_hashes
from dedup.text.tokens import IDEOGRAPH, LETTER, UNSPACED_LETTER, terms_in_order, tokenise

# The stopwords-iso list for English has 1,298 entries, with "fire", "open" and "system" among them.
ENGLISH = """
about above across after again against all almost along already also although always am among an and another any are
aren around as at be because been before being below between both but by can cannot could couldn did didn do does doesn
doing don down during each either else even ever every few for from further had hadn has hasn have haven having he her
here hers herself him himself his how however if in into is isn it its itself just least less ll many may me might more
most much must my myself neither no nor not now of off often on once only onto or other others otherwise our ours
ourselves out over own per rather re same several shall she should shouldn since so some such than that the their theirs
them themselves then there therefore these they this those though through thus to too toward towards under unless until
up upon us ve very via was wasn we were weren what whatever when whenever where whereas whether which while who whom
whose why will with within without would wouldn yet you your yours yourself yourselves
"""
RELATIVE_SHARE = 0.75  # Danish fits a Norwegian text nearly as well as Norwegian: both count, so a tie decides nothing
NEIGHBOURS = 2  # pairs of stopwords side by side that show a further language; stray look-alikes stand alone
NAMING_SHARE = 0.02  # a text with fewer stopwords than this has no language named

LanguageBits = NDArray[np.uint64]


class Stopwords(NamedTuple):
    languages: list[str]
    terms: Hashes
    bits: LanguageBits  # per term, a bit for each language that has it


def find_stopwords(terms: Hashes, counts: Integers, order: Integers) -> tuple[Flags, str]:
    """Flag the stopwords among distinct terms, and name the main language. `order` gives each token's term."""
    table = _stopwords()
    positions, listed = locate(terms, table.terms)
    bits = table.bits.take(positions) * listed
    present = (listed * counts).nonzero()[0]
    tally = _tally(bits.take(present), counts.take(present))
    best = int(tally.argmax())
    chosen = _to_bits(tally >= max(RELATIVE_SHARE * tally[best], 1))
    while True:
        is_stopword = bits & chosen != 0
        further = _tally_neighbours(bits * ~is_stopword, order)
        if further is None or further.max() < NEIGHBOURS:
            break
        chosen |= _to_bits(further == further.max())
    is_stopword |= listed & (bits == 0)
    return is_stopword, table.languages[best] if tally[best] > max(1, NAMING_SHARE * order.size) else ""


def stopwords_in(sequence: Hashes) -> tuple[Hashes, str]:
    """Return a long text's stopwords, sorted, and its language. All other terms are tallied as one."""
    listed = _stopwords().terms
    terms = np.append(listed, listed[-1] + np.uint32(1))
    order, counts = np.empty(sequence.size, np.min_scalar_type(terms.size)), np.zeros(terms.size, np.intp)
    for part in slices(sequence.size):
        present, positions, _ = tally_hashes(sequence[part])
        places, is_listed = locate(present, listed)
        order[part] = np.where(is_listed, places, listed.size).take(positions)
        counts += np.bincount(order[part], minlength=terms.size)
    is_stopword, language = find_stopwords(terms, counts, order)
    return terms[is_stopword], language


def terms_of(phrases: Iterable[str]) -> Hashes:
    """Return the terms that the user's own stopwords stand for."""
    terms = [terms_in_order(tokenise(fold(phrase))) for phrase in phrases]
    return distinct(np.concatenate([np.empty(0, np.uint32), *terms]))


def _tally_neighbours(bits: LanguageBits, order: Integers) -> NDArray[np.float32] | None:
    """Count by language the pairs of its stopwords that stand side by side. Return None if there are none."""
    total = None
    for part in slices(order.size):
        in_order = bits.take(order[part.start : part.stop + 1])
        shared = in_order[1:] & in_order[:-1]
        if count := np.count_nonzero(shared):
            found = _tally(shared[shared != 0], np.ones(count, int))
            total = found if total is None else total + found
    return total


def _tally(bits: LanguageBits, counts: Integers) -> NDArray[np.float32]:
    """Sum the counts by language."""
    table = np.unpackbits(bits.astype("<u8").view(np.uint8), bitorder="little").reshape(-1, 64)
    return counts.astype(np.float32) @ table.astype(np.float32)


def _to_bits(languages: Flags) -> np.uint64:
    return np.uint64(np.packbits(languages, bitorder="little").view("<u8")[0])


@cache
def _stopwords() -> Stopwords:
    import stopwordsiso

    languages = sorted(stopwordsiso.langs())[:64]
    lists = [_whole_terms(ENGLISH.split() if code == "en" else stopwordsiso.stopwords(code)) for code in languages]
    terms = np.concatenate(lists)
    bits = np.repeat(np.uint64(1) << np.arange(len(lists), dtype=np.uint64), [len(found) for found in lists])
    # Single letters are stopwords everywhere, and evidence of no language.
    letters = _whole_terms(string.ascii_lowercase)
    bits[np.isin(terms, letters)] = 0
    terms, bits = np.concatenate([terms, letters]), np.concatenate([bits, np.zeros(letters.size, np.uint64)])
    order = np.argsort(terms)
    starts = np.flatnonzero(firsts(terms[order]))
    return Stopwords(languages, terms[order][starts], np.bitwise_or.reduceat(bits[order], starts))


def _whole_terms(words: Iterable[str]) -> Hashes:
    """Return the terms of those entries that are exactly one term long, and no number."""
    tokens = tokenise(fold("\n".join(words)), with_lines=True)
    starts = np.flatnonzero(firsts(tokens.lines))
    lengths, kinds = np.diff(starts, append=tokens.lines.size), tokens.kinds[starts]
    whole = np.select([kinds == LETTER, kinds == IDEOGRAPH, kinds == UNSPACED_LETTER], [1, 2, 3], 0) == lengths
    return terms_in_order(tokens)[starts[whole]]
