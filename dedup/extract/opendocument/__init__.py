"""OpenDocument texts and presentations, zipped (ODT, ODP) or flat, with tracked changes accepted."""

from dedup.extract.opendocument.document import read
from dedup.extract.opendocument.parts import package_content, refuse_encrypted

__all__ = ["package_content", "read", "refuse_encrypted"]
