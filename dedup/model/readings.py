"""The rule that tells an edit from a new reading: a document whose bytes are the same has not been edited.

Its content can still change, with a better reader or with settings such as OCR.
"""

from __future__ import annotations

from msgspec import Struct

from dedup.model.decisions import Reviewed
from dedup.model.documents import CONTAINER_DIGITS, Document


class Reading(Struct, frozen=True, gc=False):
    """What a scan made of a document, and the signs by which a later one knows its bytes."""

    content: str
    digest: str
    file_digest: str
    modified: float | None
    page_date: float | None

    @classmethod
    def of(cls, document: Document) -> Reading:
        page_date = document.dated if document.page else None
        return cls(document.content, document.digest, _file_digest(document), document.modified, page_date)

    def has_bytes_of(self, document: Document) -> bool:
        """Tell whether the bytes are the same. Without a digest, as of an empty page, its date or its file tells."""
        if self.digest and document.digest:
            return self.digest == document.digest
        return (self.page_date is not None and self.page_date == document.dated) or self.has_file_of(document)

    def has_file_of(self, document: Document) -> bool:
        """Tell whether the file that held it has the same bytes as the one that holds this document."""
        if self.file_digest and (now := _file_digest(document)):
            return self.file_digest == now
        return self.modified is not None and self.modified == document.modified

    def is_edited_in(self, document: Document) -> bool:
        return self.content != document.content and not self.has_bytes_of(document)


def is_edited(reviewed: Reviewed, now: Document | Reviewed) -> bool:
    """Tell whether a document has another content than the one that was reviewed, however that is read today."""
    return now.content not in reviewed.contents and not (reviewed.digest and reviewed.digest == now.digest)


def _file_digest(document: Document) -> str:
    return document.container if document.member else document.digest[:CONTAINER_DIGITS]
