"""Telling whether a stored reading is still what the readers and settings of today would give."""

from __future__ import annotations

from functools import lru_cache

import xxhash

from dedup.extract import READABLE, READER_VERSION
from dedup.model.documents import MEDIA_FORMATS, Part, Status
from dedup.model.features import FEATURES_VERSION
from dedup.settings import Reading
from dedup.sources.containers.contents import SOURCES_VERSION

_SETTINGS_OF_CONCERN = {"articles": ("articles",), "ocr": ("ocr", "ocr_languages"), "tika": ("tika_url",)}
ALL_CONCERNS = " ".join(_SETTINGS_OF_CONCERN)


def concerns_of(part: Part) -> set[str]:
    """The optional settings that could change this part, so that switching on OCR rereads no Word file."""
    failed = part.status is not Status.OK and part.format not in MEDIA_FORMATS
    concerns = {
        "articles": part.format in ("html", "mhtml"),
        "ocr": part.format in ("pdf", "image") or failed,
        "tika": failed or not (part.format in READABLE or part.format in MEDIA_FORMATS or part.page),
    }
    return {name for name, applies in concerns.items() if applies}


@lru_cache(maxsize=64)
def reader_signature(reading: Reading, concerns: str = ALL_CONCERNS) -> str:
    versions = READER_VERSION, SOURCES_VERSION, FEATURES_VERSION
    limits = [float(limit) for limit in (reading.file_mb, reading.export_mb, reading.unpacked_mb)]
    optional = [getattr(reading, name) for concern in concerns.split() for name in _SETTINGS_OF_CONCERN[concern]]
    return xxhash.xxh3_64_hexdigest(repr((versions, limits, reading.nesting, reading.members, optional)).encode())
