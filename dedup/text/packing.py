"""Texts stay compressed in the index and on their way to a worker."""

from __future__ import annotations

import zstandard

_COMPRESSOR = zstandard.ZstdCompressor(1)  # not for several threads at once: only workers pack, in their one thread


def pack(text: str) -> bytes:
    return _COMPRESSOR.compress(text.encode())


def unpack(packed: bytes) -> str:
    return zstandard.decompress(packed).decode()


def unpacked_size(packed: bytes) -> int:
    return zstandard.frame_content_size(packed)
