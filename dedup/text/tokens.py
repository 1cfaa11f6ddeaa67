"""Hashed tokens from folded text, with array operations only: no Python object is made per word."""

import re
import unicodedata
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from dedup.model.arrays import Flags, Hashes, Integers
from dedup.text.folding import IDEOGRAPHS, UNSPACED_LETTERS
from dedup.text.sets import firsts

UNSEEN, SPACE, MARK, LETTER, DIGIT, IDEOGRAPH, UNSPACED_LETTER = range(7)
QUARTERS = 4  # lengths are in quarter words: two ideographs, or four Thai characters, count as a word
_LENGTH_OF_KIND = np.array([0, 0, 0, QUARTERS, QUARTERS, 2, 1])
_BREAKS_WORD = np.array([0, 1, 0, 0, 0, 1, 1])

_IDEOGRAPH, _UNSPACED_LETTER = re.compile(f"[{IDEOGRAPHS}]"), re.compile(f"[{UNSPACED_LETTERS}]")
# A PDF cannot tell "well-known" at a line end from "hyphen-ated", so no hyphen inside a word counts.
INNER_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)(?=[^\W\d_])")
_kind_of_code = np.zeros(0x110000, np.uint8)  # filled as characters turn up; all at once would delay every start


def odd_constants(count: int, purpose: str) -> NDArray[np.uint64]:
    """Derive odd multipliers by hashing. Stored features depend on them, and a random generator may change."""
    return np.array([xxhash.xxh3_64_intdigest(f"{purpose}{n}".encode()) | 1 for n in range(count)], np.uint64)


_CHAIN, _SCRAMBLE, _NUMBER, BASE = odd_constants(4, "token")
_KEPT_POWERS = 100_000  # characters, which nearly all texts stay under

Codes = NDArray[np.uint8 | np.uint32]


class Tokens(NamedTuple):
    """Words, single characters of unspaced scripts, and one placeholder for each run of numbers."""

    hashes: NDArray[np.uint64]
    kinds: NDArray[np.uint8]
    offsets: Integers  # quarter words before each token, and the total at the end
    lines: Integers  # each token's line, if asked for
    has_unspaced: bool

    @property
    def words(self) -> int:
        return int(self.offsets[-1]) // QUARTERS

    def words_in(self, chosen: Flags) -> int:
        return int((self.offsets[1:] - self.offsets[:-1]) @ chosen) // QUARTERS


def tokenise(folded: str, with_lines: bool = False) -> Tokens:
    codes, kinds = characters(f" {INNER_HYPHEN.sub('', folded)} ")
    has_unspaced = not folded.isascii() and bool(kinds.max() >= IDEOGRAPH)
    hashes, *rest = unscrambled_tokens(codes, kinds, has_unspaced, with_lines)
    return Tokens._make((scramble(hashes), *rest))


def unscrambled_tokens(codes: Codes, kinds: NDArray[np.uint8], has_unspaced: bool, with_lines: bool = False) -> Tokens:
    """Find the tokens among characters that begin and end with a space. Their hashes are polynomials in BASE."""
    begins = firsts(kinds)
    if has_unspaced:
        begins |= kinds >= IDEOGRAPH
    piece_starts = begins.nonzero()[0]
    piece_kinds = kinds.take(piece_starts)
    pieces = (piece_kinds >= LETTER).nonzero()[0]
    token_kinds = piece_kinds.take(pieces)

    # "don't" and "1,000.50" are several tokens, but one word.
    breaks = _BREAKS_WORD.take(piece_kinds).cumsum().take(pieces)
    offsets = np.zeros(pieces.size + 1, np.int64)
    (_LENGTH_OF_KIND.take(token_kinds) * firsts(breaks)).cumsum(out=offsets[1:])

    # One placeholder stands for any run of digit groups, so that 1,000.50 and 1 000,50 agree.
    is_number = token_kinds == DIGIT
    repeats = is_number[1:] & is_number[:-1]
    if np.count_nonzero(repeats):
        kept = np.concatenate([[True], ~repeats])
        pieces, token_kinds, is_number = pieces[kept], token_kinds[kept], is_number[kept]
        offsets = offsets[np.concatenate([kept, [True]])]

    # A polynomial hash of each token, moved back to the text's start so that it does not depend on its place.
    powers, inverses = _powers(codes.size) if codes.size > _KEPT_POWERS else _kept_powers()
    sums, before = (powers[: codes.size] * codes).cumsum(), piece_starts.take(pieces) - 1
    hashes = (sums.take(piece_starts[1:].take(pieces) - 1) - sums.take(before)) * inverses.take(before)
    hashes[is_number] = _NUMBER
    lines = (codes == ord("\n")).nonzero()[0].searchsorted(before, "right") if with_lines else pieces[:0]
    return Tokens(hashes, token_kinds, offsets, lines, has_unspaced)


def terms_in_order(tokens: Tokens) -> Hashes:
    """Return a term per token: the word, the pair of ideographs, or the three Thai characters that start there."""
    hashes = tokens.hashes
    if tokens.has_unspaced:
        pairs = chain_hashes(hashes, np.append(hashes[1:], _NUMBER))
        triples = chain_hashes(pairs, np.append(hashes[2:], [_NUMBER, _NUMBER])[: hashes.size])
        hashes = np.select([tokens.kinds == IDEOGRAPH, tokens.kinds == UNSPACED_LETTER], [pairs, triples], hashes)
    return upper_halves(hashes)


def chain_hashes(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Combine two hashes into that of the first thing followed by the second."""
    return scramble(first * _CHAIN + second)


def upper_halves(hashes: NDArray[np.uint64]) -> Hashes:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def _powers(count: int) -> tuple[NDArray[np.uint64], ...]:
    bases = np.array([[BASE], [pow(int(BASE), -1, 2**64)]], np.uint64)
    return tuple(np.cumprod(np.broadcast_to(bases, (2, count)), axis=1, dtype=np.uint64))


_kept_powers = cache(partial(_powers, _KEPT_POWERS))


def scramble(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return (hashes ^ (hashes >> np.uint64(29))) * _SCRAMBLE


def characters(text: str) -> tuple[Codes, NDArray[np.uint8]]:
    """Return each character's code point and kind."""
    if text.isascii():
        data = text.encode()
        return np.frombuffer(data, np.uint8), np.frombuffer(data.translate(_ASCII_KINDS), np.uint8)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    kinds = _kind_of_code.take(codes)
    if kinds.all():
        return codes, kinds
    for code in set(codes[kinds == UNSEEN].tolist()):
        _kind_of_code[code] = _kind(chr(code))
    return codes, _kind_of_code.take(codes)


def _kind(character: str) -> int:
    if character.isspace():
        return SPACE
    if _IDEOGRAPH.match(character):
        return IDEOGRAPH
    if _UNSPACED_LETTER.match(character):
        return UNSPACED_LETTER
    # Indic vowel signs are combining marks, and belong to their word.
    return {"L": LETTER, "M": LETTER, "N": DIGIT}.get(unicodedata.category(character)[0], MARK)


_ASCII_KINDS = bytes(_kind(chr(code)) for code in range(256))
