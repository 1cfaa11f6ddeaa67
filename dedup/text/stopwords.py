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
from dedup.text.sets import distinct, firsts, locate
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
    tally = _tally(bits[listed], counts[listed])
    best = int(tally.argmax())
    chosen = _to_bits(tally >= max(RELATIVE_SHARE * tally[best], 1))
    while True:
        is_stopword = bits & chosen != 0
        others = (bits * ~is_stopword).take(order)
        side_by_side = others[1:] & others[:-1]
        if np.count_nonzero(side_by_side) < NEIGHBOURS:
            break
        side_by_side = side_by_side[side_by_side != 0]
        further = _tally(side_by_side, np.ones(side_by_side.size, int))
        if further.max() < NEIGHBOURS:
            break
        chosen |= _to_bits(further == further.max())
    is_stopword |= listed & (bits == 0)
    return is_stopword, table.languages[best] if tally[best] > max(1, NAMING_SHARE * order.size) else ""


def terms_of(phrases: Iterable[str]) -> Hashes:
    """Return the terms that the user's own stopwords stand for."""
    terms = [terms_in_order(tokenise(fold(phrase))) for phrase in phrases]
    return distinct(np.concatenate([np.empty(0, np.uint32), *terms]))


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
