"""Word documents and templates (DOCX, DOCM, DOTX), as they read with all tracked changes accepted."""

from dedup.extract.docx.document import read

__all__ = ["read"]
