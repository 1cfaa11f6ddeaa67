"""Records and names as the index stores them. Each stored value ends in a checksum, so that damage never passes."""

from typing import Any, TypeVar

import msgspec
import xxhash

from dedup.errors import DamagedIndexError
from dedup.text.packing import ZstdError, compress, decompress

T = TypeVar("T")
# What decoding a damaged value can raise.
DAMAGE_ERRORS = (DamagedIndexError, msgspec.DecodeError, ZstdError, ValueError, LookupError, TypeError, AttributeError)
_WITH_RAW_NAMES = b"\xc1"  # the one byte that MessagePack never starts with
_CHECKSUM_BYTES = 4


def encode(value: object) -> bytes:
    return sealed(serialised(value))


def decode(stored: bytes, shape: type[T] | Any) -> T:
    return deserialised(unsealed(stored), shape)


def encode_packed(value: object) -> bytes:
    """Encode a large value, compressed."""
    return sealed(compress(serialised(value)))


def decode_packed(stored: bytes, shape: type[T] | Any) -> T:
    return deserialised(decompress(unsealed(stored)), shape)


def serialised(value: object) -> bytes:
    """Return MessagePack by field name, or else JSON, whose escapes can hold a file name that is not valid UTF-8."""
    try:
        return msgspec.msgpack.encode(value)
    except UnicodeEncodeError:
        import json

        return _WITH_RAW_NAMES + json.dumps(msgspec.to_builtins(value)).encode()


def deserialised(data: bytes, shape: type[T] | Any) -> T:
    if data.startswith(_WITH_RAW_NAMES):
        import json

        return msgspec.convert(json.loads(data[1:]), shape, str_keys=True)
    return msgspec.msgpack.decode(data, type=shape)


def sealed(data: bytes) -> bytes:
    """Append a checksum, which `unsealed` verifies and removes."""
    return data + xxhash.xxh32_digest(data)


def unsealed(stored: bytes) -> bytes:
    if (
        not isinstance(stored, bytes)
        or xxhash.xxh32_digest(data := stored[:-_CHECKSUM_BYTES]) != stored[-_CHECKSUM_BYTES:]
    ):
        raise DamagedIndexError
    return data


def checksum(*values: object) -> int:
    """Return a checksum of several columns, as a number that SQLite can hold."""
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(values)) >> 1


def name_bytes(name: str) -> bytes:
    return name.encode("utf-8", "surrogatepass")


def name_text(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogatepass")
