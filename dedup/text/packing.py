"""Texts stay compressed in the index and on their way to a worker."""

from __future__ import annotations

import zstandard


def pack(text: str) -> bytes:
    return zstandard.compress(text.encode(), 1)


def unpack(packed: bytes) -> str:
    return zstandard.decompress(packed).decode()
