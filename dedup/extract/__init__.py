"""Bytes to paragraphs: one module per format, chosen by content."""

from dedup.extract.content import Content
from dedup.extract.readers import READABLE, READER_VERSION, check_reading, extract

__all__ = ["READABLE", "READER_VERSION", "Content", "check_reading", "extract"]
