"""Building a draft, on a Word file or as plain text, and writing it once it has been verified."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dedup.actions.file_moves import create
from dedup.actions.merge_draft import revisions
from dedup.actions.merge_draft.edits import edits_between, rewrapped
from dedup.actions.merge_draft.marking import mark_edits
from dedup.actions.merge_draft.propagation import propagate_deletions
from dedup.actions.merge_draft.shown_marks import as_typed, typed_words
from dedup.actions.merge_draft.word_file import UNUSABLE, WordFile
from dedup.actions.merge_draft.word_text import WordText
from dedup.errors import DedupError, UnreadableError
from dedup.extract import extract
from dedup.extract.paragraphs import one_line, tidy
from dedup.files import printable
from dedup.model.documents import Status
from dedup.report.output import writing
from dedup.rights import OWNER_ONLY
from dedup.settings import ReadSettings


class DraftSide(NamedTuple):
    name: str
    text: str  # as `extract` gives it
    docx: bytes | None = None  # the file itself, where it is a Word document


def write_merge_draft(target: Path, a: DraftSide, b: DraftSide) -> None:
    """Write a new Word file in which rejecting all changes gives a's text, and accepting all gives b's."""
    if target.exists():
        raise _exists_error(target)
    old, new = tidy(a.text), tidy(b.text)
    # A PDF has no paragraphs, only lines, so the other side knows better where they end.
    if _is_pdf(b):
        new = rewrapped(new, like=old)
    elif _is_pdf(a):
        old = rewrapped(old, like=new)
    draft, labels = None, [one_line(printable(side.name)) for side in (a, b)]
    if a.docx:
        with suppress(*UNUSABLE):
            draft = _verified_draft(WordFile.open(a.docx), old, new)
    draft = draft or _verified_draft(WordFile.text_only(old, *labels), old, new)
    if draft is None:
        raise DedupError(
            f"Could not make a draft that gives back both texts exactly, so {printable(str(target))} was not written. "
            "See the differences with `dedup compare`, and merge them by hand."
        )
    with writing(target):
        try:
            create(target, draft, OWNER_ONLY, secrets.token_hex(8))
        except FileExistsError as error:
            raise _exists_error(target) from error


def _verified_draft(file: WordFile, old: str, new: str) -> bytes | None:
    """Mark the changes and return the file, or None unless rejecting them gives `old` and accepting them `new`."""
    for root in file.roots:
        revisions.accept_all(root)
    text = WordText(file.body, file.notes)
    wanted = as_typed(new, shown=old, typed=tidy(text.characters))
    mark_edits(text, edits_between(text.characters, wanted))
    propagate_deletions(file.body, file.notes)
    revisions.sign(file.roots)
    draft = file.to_bytes()
    for root in file.roots:
        revisions.invert(root)
    # Table cells cannot be joined, so accepting may leave a break where the new text has a space.
    words = str.split if old == tidy(text.characters) else typed_words
    return draft if _accepted_text(file.to_bytes()) == old and words(_accepted_text(draft)) == words(new) else None


def _accepted_text(docx: bytes) -> str:
    try:
        return extract(docx, ReadSettings()).text
    except UnreadableError as error:
        if error.status is Status.NO_TEXT:
            return ""
        raise


def _exists_error(target: Path) -> DedupError:
    return DedupError(f"{printable(str(target))} exists already, and a merge draft never overwrites. Use another name.")


def _is_pdf(side: DraftSide) -> bool:
    return side.name.lower().endswith(".pdf")
