"""What a worker does with one file: read it once, hash it, and send back its documents with their features."""

import hashlib
import time
from collections.abc import Generator, Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

import xxhash

from dedup.index import files
from dedup.index.codec import name_bytes
from dedup.index.connection import read_only_index
from dedup.model.documents import Entry, Part
from dedup.model.features import FEATURES_VERSION, StoredText
from dedup.settings import MEGABYTE, ReadSettings
from dedup.sources.containers.contents import HEAD_BYTES, read_parts, unread_part
from dedup.sources.protocol import load_source
from dedup.sources.signatures import reader_signature
from dedup.sources.table import SourceType
from dedup.text.packing import compress

_WHOLE_UP_TO = 32 * MEGABYTE
_SECOND = 1_000_000_000


class ReadOptions(NamedTuple):
    settings: ReadSettings
    index_file: Path | None = None  # where to look for bytes that were read before
    after: int = 0  # extractions up to this id are not reused
    features: bool = True


class ExtractedPart(NamedTuple):
    part: Part
    text: StoredText | str  # plain if it is empty, or if no features were asked for


class ReadFinished(NamedTuple):
    """The message that follows a file's last document."""

    key: str | None  # of its bytes and `read_as`; None if they were not all read
    known: int  # the extraction that these bytes gave before, if any
    entry: Entry  # as it is now
    settled: bool  # its token can be trusted to change when its content does


class OpenFailed(NamedTuple):
    reason: str


def read_file(
    source_type: SourceType, options: ReadOptions, entry: Entry
) -> Iterator[ExtractedPart | ReadFinished | OpenFailed | None]:
    source, key, known, began = load_source(source_type), None, 0, time.time_ns()
    try:
        with source.open_entry(entry) as file:
            head = file.read(HEAD_BYTES)
            if part := unread_part(entry, head, options.settings):
                yield ExtractedPart(part, "")
            else:
                content, digest = yield from _hash_content(head, file, entry.size)
                key = digest + (xxhash.xxh3_64_hexdigest(name_bytes(entry.read_as)) if entry.read_as else "")
                if not (known := _earlier_extraction(options, key)):
                    for part, text in read_parts(entry, content, digest, options.settings):
                        yield ExtractedPart(part, stored_text(text) if text and options.features else text)
        now = source.restat(entry)
    except OSError as error:
        yield OpenFailed(error.strerror or str(error))
    else:
        yield ReadFinished(key, known, now, _is_settled(now, began))


def stored_text(text: str) -> StoredText:
    from dedup.text.features import features_of  # NumPy is not needed merely to print a text

    features, encoded = features_of(text), text.encode()
    return StoredText(xxhash.xxh3_128_digest(encoded, FEATURES_VERSION), compress(encoded), features)


def _hash_content(head: bytes, file: BinaryIO, size: int) -> Generator[None, None, tuple[BinaryIO, str]]:
    """Return the content and its SHA-256. Yield signs of life, as hashing a big export can outlast the time limit."""
    if size <= _WHOLE_UP_TO:
        data = head + file.read(size + 1)  # no more, in case it is growing
        return BytesIO(data), hashlib.sha256(data).hexdigest()
    digest = hashlib.sha256(head)
    while chunk := file.read(MEGABYTE):
        digest.update(chunk)
        yield None
    return file, digest.hexdigest()


def _earlier_extraction(options: ReadOptions, key: str) -> int:
    extractions = (
        files.extractions_of(read_only_index(options.index_file), key, options.after) if options.index_file else []
    )
    return next(
        (id for id, dependencies, made in extractions if made == reader_signature(options.settings, dependencies)), 0
    )


def _is_settled(entry: Entry, began: int) -> bool:
    """Tell whether the file's timestamp is over a clock tick old. If not, a further edit could leave it unchanged."""
    stamp = entry.changed_ns or entry.modified_ns
    tick = 3 * _SECOND if stamp % (_SECOND // 100) == 0 else _SECOND // 20  # FAT and some shares count in seconds
    return stamp < began - tick
