"""Records and names as the index stores them."""

from __future__ import annotations

from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
_WITH_RAW_NAMES = b"\xc1"  # the one byte that MessagePack never starts with


def encode(value: object) -> bytes:
    """MessagePack by field name. Only JSON's escapes can hold a file name that is not valid UTF-8."""
    try:
        return msgspec.msgpack.encode(value)
    except UnicodeEncodeError:
        import json

        return _WITH_RAW_NAMES + json.dumps(msgspec.to_builtins(value)).encode()


def decode(stored: bytes, shape: type[T] | Any) -> T:
    if stored.startswith(_WITH_RAW_NAMES):
        import json

        return msgspec.convert(json.loads(stored[1:]), shape, str_keys=True)
    return msgspec.msgpack.decode(stored, type=shape)


def name_bytes(name: str) -> bytes:
    return name.encode("utf-8", "surrogatepass")


def name_text(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogatepass")
