"""Web pages: the main content, without navigation."""

from dedup.extract.html.page import read
from dedup.extract.html.shown import fragment_text

__all__ = ["fragment_text", "read"]
