"""Extraction of paragraphs from a file's bytes: one module per format, chosen by content."""

from dedup.extract.content import Content
from dedup.extract.formats import READABLE
from dedup.extract.readers import check_read_settings, extract

__all__ = ["READABLE", "Content", "check_read_settings", "extract"]
