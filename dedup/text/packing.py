"""Zstandard compression. Texts stay compressed in the index and on their way to a worker."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdError = zstd.ZstdError
decompress = zstd.decompress
_COMPRESSOR = zstd.ZstdCompressor(1)


def compress(data: bytes) -> bytes:
    return _COMPRESSOR.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


def pack(text: str) -> bytes:
    return compress(text.encode())


def unpack(packed: bytes) -> str:
    return decompress(packed).decode()


def unpacked_size(packed: bytes) -> int:
    return zstd.get_frame_info(packed).decompressed_size or 0
