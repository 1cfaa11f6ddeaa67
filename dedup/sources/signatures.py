"""Telling whether a stored extraction is still what today's readers and settings would give.

An extraction records its dependencies: the formats of its documents, and the optional settings that could change it.
Its signature is a digest of their versions and values, so a better PDF reader, or OCR, reads no Word file again.
"""

from functools import lru_cache

import xxhash

from dedup.extract import READABLE
from dedup.extract.formats import format_named
from dedup.model.documents import MEDIA_FORMATS, Part, Status
from dedup.model.features import FEATURES_VERSION
from dedup.settings import ReadSettings

SHARED_VERSION = 2  # raise it for a change to what all formats share: telling them apart, or tidying paragraphs
CONTAINERS_VERSION = 1  # and this one for a change to how archives and exports are taken apart

_OPTIONAL_SETTINGS = {"articles": ("articles",), "ocr": ("ocr", "ocr_languages"), "tika": ("tika_url",)}
ALL_SETTINGS = " ".join(_OPTIONAL_SETTINGS)


def dependencies_of(part: Part) -> set[str]:
    """Return the part's format, and the names of the optional settings that could change its extraction."""
    failed = part.status is not Status.OK and part.format not in MEDIA_FORMATS
    applying = {
        part.format: True,
        "articles": part.format in ("html", "mhtml"),
        "ocr": part.format in ("pdf", "image") or failed,
        "tika": failed or not (part.format in READABLE or part.format in MEDIA_FORMATS or part.page),
    }
    return {name for name, applies in applying.items() if applies}


@lru_cache(maxsize=256)
def reader_signature(settings: ReadSettings, dependencies: str) -> str:
    """Digest the versions and settings that an extraction depends on. `dependencies` are names separated by spaces."""
    names = dependencies.split()
    versions = SHARED_VERSION, CONTAINERS_VERSION, FEATURES_VERSION
    limits = [float(limit) for limit in (settings.file_mb, settings.export_mb, settings.unpacked_mb)]
    optional = [getattr(settings, setting) for name in names for setting in _OPTIONAL_SETTINGS.get(name, ())]
    used = [*names, *(other for name in names for other in format_named(name).uses)]
    raised = sorted({(name, version) for name in used if (version := format_named(name).version) > 1})
    inputs = versions, limits, settings.nesting, settings.members, optional + raised
    return xxhash.xxh3_64_hexdigest(repr(inputs).encode())
