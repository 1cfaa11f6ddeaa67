"""A merge draft of two documents, built on the first one's own file where that is a Word file."""

import hashlib
from contextlib import suppress
from pathlib import Path

from dedup.actions.merge_draft.draft import DraftSide, write_merge_draft
from dedup.errors import DedupError
from dedup.files import printable
from dedup.model.documents import Document, Entry
from dedup.sources.drive.disk import open_entry


def write_draft(target: Path, a: Document, a_text: str, b: Document, b_text: str) -> None:
    """Write a draft in which rejecting all changes gives a's text, and accepting them gives b's."""
    for document, text in ((a, a_text), (b, b_text)):
        if not text:
            raise DedupError(f"{printable(document.name)} has no text to merge ({document.status}).")
    write_merge_draft(target, DraftSide(a.name, a_text, _word_file(a)), DraftSide(b.name, b_text))


def _word_file(document: Document) -> bytes | None:
    """Return the document's Word file, but only while it still holds the bytes that the text came from."""
    if document.format == "docx" and document.source_type.is_local and not document.member:
        with suppress(OSError), open_entry(Entry(document.path, document.source)) as file:
            data = file.read(document.size + 1)
            if hashlib.sha256(data).hexdigest() == document.digest:
                return data
    return None
