"""PDF: lines from the pages, less their running headers and footers, joined into paragraphs."""

from dedup.extract.pdf.document import read

__all__ = ["read"]
