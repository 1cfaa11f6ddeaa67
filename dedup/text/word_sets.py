"""A few words as short hashes, which say whether a word is among them and cannot be read back."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from zlib import crc32

from dedup.text.folding import IDEOGRAPHS, fold

_MOST_WORDS = 1_000
_HASH_BYTES = 3
_SMALL_NUMBER = re.compile(r"\b[0-9]{1,3}\b")
_WORD = re.compile(rf"[{IDEOGRAPHS}]|[^\W\d_{IDEOGRAPHS}]+")


@lru_cache(maxsize=50_000)
def short_hash(word: str) -> bytes:
    return crc32(word.encode()).to_bytes(4)[:_HASH_BYTES]


def each_word_hash(text: str) -> Iterator[bytes]:
    return (short_hash(word[0]) for word in _WORD.finditer(fold(text)))


def word_hashes(text: str) -> set[bytes]:
    return set(each_word_hash(text))


def packed_words(texts: Iterable[str]) -> bytes:
    """Pack the words, and after them the small numbers, which may be those of pages."""
    text = " ".join(texts)
    numbers = map(short_hash, sorted(set(_SMALL_NUMBER.findall(text)), key=int))
    return b"".join([*sorted(word_hashes(text)), *numbers][:_MOST_WORDS])


def unpacked_words(packed: bytes) -> set[bytes]:
    return {packed[at : at + _HASH_BYTES] for at in range(0, len(packed), _HASH_BYTES)}
