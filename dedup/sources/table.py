"""The table of source types, and which of them a name belongs to. Every layer may import this module."""

from typing import NamedTuple


class SourceType(NamedTuple):
    """What can be said of a source's documents from their names alone. Each flag is off unless a row sets it."""

    module: str  # implements `protocol.Source`
    schemes: tuple[str, ...] = ()  # its names begin with one of these and "://"
    is_local: bool = False  # its names are paths on this machine, and only those can `dedup apply` move
    is_site: bool = False  # its documents are published pages, which `site_audit/` ranks


DRIVE = SourceType("dedup.sources.drive.source", is_local=True)
SOURCE_TYPES = [DRIVE, SourceType("dedup.sources.web.source", ("http", "https"), is_site=True)]
UNKNOWN = SourceType("")


def source_type_of(name: str) -> SourceType:
    scheme, found, _ = name.partition("://")
    if not (found and scheme.isalnum() and len(scheme) > 1):  # a single letter is a Windows drive
        return DRIVE
    return next((row for row in SOURCE_TYPES if scheme.lower() in row.schemes), UNKNOWN)
