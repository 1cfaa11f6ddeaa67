"""Checksums of a PDF's pictures, which stay the same when the file is compressed in another way."""

import ctypes
import re
from base64 import a85decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pypdfium2.raw as pdfium
from isal import isal_zlib as zlib  # unpacks several times as fast as the standard library

from dedup.extract.pdf.calls import bytes_from

_PICTURE = re.compile(rb"/Subtype\s*/Image\b")
_PIECE = 1 << 14  # unpacks to 16 MB at most


class Pictures:
    def __init__(self) -> None:
        self._drawn: dict[int, int] = {}  # by the checksum of the stored bytes, so that a logo is unpacked once

    def checksum(self, item: Any) -> int:
        stored = bytes_from(pdfium.FPDFImageObj_GetImageDataRaw, item)
        key = zlib.crc32(stored.strip())
        if key not in self._drawn:
            self._drawn[key] = _pixel_checksum(item, stored)
        return self._drawn[key]

    def others(self, data: bytes) -> Iterator[int]:
        """Yield the checksums of masks and of pictures in patterns, which PDFium does not hand out."""
        end = 0
        while found := _PICTURE.search(data, end):
            start = data.find(b"stream", found.end())
            end = data.find(b"endstream", start)
            if start < 0 or end < 0:
                return
            stored = data[start + len(b"stream") : end]
            if zlib.crc32(stored.strip()) not in self._drawn:
                yield _unpack(stored.lstrip(b"\r\n"))[0]


def has_pictures(data: bytes) -> bool:
    """Tell whether the file holds a picture. Their dictionaries are never compressed, so no page is searched."""
    return _PICTURE.search(data) is not None


def _is_deflated(stored: bytes | bytearray) -> bool:
    return len(stored) > 2 and stored[0] & 0x8F == 8 and int.from_bytes(stored[:2]) % 31 == 0


def _pixel_checksum(item: Any, stored: bytearray) -> int:
    """PDFium unpacks a picture twice to hand it out, so it is asked only where more than zlib may be needed."""
    width, height = ctypes.c_uint(), ctypes.c_uint()
    pdfium.FPDFImageObj_GetImagePixelSize(item, width, height)
    if _is_deflated(stored) and width.value > 1:
        checksum, size = _unpack(bytes(stored))
        if size / (width.value * height.value or 1) in (1, 2, 3, 4, 6, 8):  # a predictor would add a byte to each row
            return checksum
    return zlib.crc32(bytes_from(pdfium.FPDFImageObj_GetImageDataDecoded, item))


def _unpack(stored: bytes) -> tuple[int, int]:
    """Return the checksum and size of a stream without its general-purpose encodings."""
    with suppress(ValueError, zlib.error):  # type: ignore[arg-type]
        if stored.rstrip().endswith(b"~>"):
            stored = a85decode(stored.rstrip(), adobe=True)
        if _is_deflated(stored):
            unpacker, checksum, size = zlib.decompressobj(), 0, 0
            for start in range(0, len(stored), _PIECE):
                piece = unpacker.decompress(stored[start : start + _PIECE])
                checksum, size = zlib.crc32(piece, checksum), size + len(piece)
            return checksum, size
    return zlib.crc32(stored.strip()), len(stored)
