"""A few words as short hashes, which say whether a word is among them and cannot be read back."""

import re
from collections.abc import Iterable
from zlib import crc32

from dedup.text.folding import IDEOGRAPHS, fold

_MOST_WORDS = 1_000
_HASH_BYTES = 3
_WORD = re.compile(rf"[{IDEOGRAPHS}]|[^\W\d_{IDEOGRAPHS}]+")


def word_hashes(text: str) -> set[bytes]:
    return {crc32(word.encode()).to_bytes(4)[:_HASH_BYTES] for word in _WORD.findall(fold(text))}


def packed_words(texts: Iterable[str]) -> bytes:
    return b"".join(sorted(word_hashes(" ".join(texts)))[:_MOST_WORDS])


def unpacked_words(packed: bytes) -> set[bytes]:
    return {packed[at : at + _HASH_BYTES] for at in range(0, len(packed), _HASH_BYTES)}
