"""A text's features, packed as workers send them and the index stores them."""

from msgspec import Struct

FEATURES_VERSION = 2  # raised whenever a text would get other features, which renews the stored ones
MIN_WORDS = 20  # shorter texts are not matched by score
SHINGLE_CHARACTERS = 5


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

    @property
    def arrays(self) -> tuple[bytes, bytes, bytes, bytes]:
        return self.terms.hashes, self.terms.counts, self.passages, self.sketch


class StoredText(Struct, frozen=True, gc=False):
    digest: bytes  # of the exact text and the features' version
    packed: bytes
    features: Features


class CorpusModel(Struct, frozen=True):
    """Term weights learnt from a whole scan, kept so that one document can be scored the same way."""

    terms: bytes = b""  # uint32, ascending
    idf: bytes = b""  # float32
    text_ids: bytes = b""  # int64: the texts that were compared
    own_fingerprints: bytes = b""  # int64: how many each has outside `ignore_text`
    ignored: tuple[str, ...] = ()
    stopwords: tuple[str, ...] = ()
