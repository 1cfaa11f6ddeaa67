"""The records in which PPT files, and the drawings of DOC and XLS files, are stored."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

_HEADER = struct.Struct("<HHI")
_PICTURE_ENTRY = 0xF007
_METAFILES, _BITMAPS = (0xF01A, 0xF01B, 0xF01C), (0xF01D, 0xF01E, 0xF01F, 0xF029, 0xF02A)
_LARGEST_PICTURE = 1 << 27


def records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yield the type, instance and body of each record. A container has no body: the records in it follow."""
    position = 0
    while position + _HEADER.size <= len(data):
        options, kind, size = _HEADER.unpack_from(data, position)
        position += _HEADER.size
        size = 0 if options & 0xF == 0xF else size
        yield kind, options >> 4, data[position : position + size]
        position += size


def picture_checksums(data: bytes) -> Iterator[int]:
    """Yield the CRC-32 of each picture's own file, as a ZIP package would list it."""
    for kind, instance, body in records(data):
        if kind == _PICTURE_ENTRY and len(body) > 36:
            kind, instance, body = next(records(body[36 + body[33] :]), (0, 0, b""))
        picture = body[32 if instance & 1 else 16 :]  # after one id or two
        if kind in _BITMAPS:
            yield zlib.crc32(picture[1:])
        elif kind in _METAFILES:
            with suppress(zlib.error):
                picture = zlib.decompressobj().decompress(picture[34:], _LARGEST_PICTURE)
            yield zlib.crc32(picture)
