"""A text's features, packed as they travel from a worker and lie in the index."""

from __future__ import annotations

from msgspec import Struct

MIN_WORDS = 20  # shorter texts are not matched by score


class Terms(Struct, frozen=True, gc=False):
    hashes: bytes  # uint32, ascending
    counts: bytes  # uint16
    words: int


class Features(Struct, frozen=True, gc=False):
    text_hash: str
    language: str
    terms: Terms
    passages: bytes  # uint32 fingerprints, in the order of the text
    sketch: bytes  # uint32 bands that near-copies share
    bloom: bytes  # a Bloom filter of the terms and fingerprints


class StoredText(Struct, frozen=True, gc=False):
    digest: bytes  # of the exact text and the features' version
    packed: bytes
    features: Features
