"""Normalisation of what does not change a text: letter case, white space, and look-alike characters."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import xxhash

from dedup.text.packing import pack, unpack
from dedup.text.pieces import chunks_of, is_long, recut, stands_alone

# Scripts written without spaces, as regular-expression ranges.
IDEOGRAPHS = "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED_LETTERS = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese, Khmer
UNSPACED = IDEOGRAPHS + UNSPACED_LETTERS

_PLAIN = dict.fromkeys("‘’‚‛ʼ‹›", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‒–−", "-")
_LOOK_ALIKE = re.compile(f"[{''.join(_PLAIN)}]")
_SPACE_BESIDE_UNSPACED = re.compile(f" (?:(?<=[{UNSPACED}、。] )|(?=[{UNSPACED}]))")
_EXPONENT = re.compile(r"[⁰¹²³⁴-⁹⁻½¼¾](?<=[0-9].)")  # NFKC alone would make 102 of 10², and 11/2 of 1½
_SPACES = re.compile("  +")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", _EXPONENT.sub(r"^\g<0>", text)).casefold()
    # Case folding turns the Turkish dotted capital into two characters, which no lower-case text has.
    return _LOOK_ALIKE.sub(lambda found: _PLAIN[found[0]], text).replace("i\u0307", "i")


class FoldedText:
    """A folded text, to go through in pieces. A long one is held compressed, as folding it twice is slower."""

    def __init__(self, text: str) -> None:
        self.whole = None if is_long(len(text)) else fold(text)
        if self.whole is None:
            pieces = recut(chunks_of(text), lambda rest, at: stands_alone(rest[at]))
            self._packed = [pack(fold(piece)) for piece in pieces]

    def __iter__(self) -> Iterator[str]:
        return map(unpack, self._packed) if self.whole is None else iter([self.whole])


def text_hash(folded: Iterable[str]) -> str:
    """Return a hash that is equal for texts that differ only in case and white space. The text comes in pieces."""
    digest, last, spaces = xxhash.xxh3_128(), "", ""
    for piece in folded:
        text = (last + spaces + piece).replace("\n", " ").lstrip()  # whether a space counts depends on its neighbours
        line = text.rstrip()
        spaces = text[len(line) :]
        if "  " in line:
            line = _SPACES.sub(" ", line)
        if not line.isascii():
            line = _SPACE_BESIDE_UNSPACED.sub("", line)
        digest.update(line[len(last) :].encode())
        last = line[-1:]
    return digest.hexdigest()
