"""Choosing a draft's form, proving it right, and writing it."""

import secrets
from pathlib import Path
from typing import NamedTuple

from dedup.actions.file_moves import create
from dedup.actions.merge_draft import revisions
from dedup.actions.merge_draft.edits import edits_between, without_lines
from dedup.actions.merge_draft.marking import mark_edits
from dedup.actions.merge_draft.spreading import spread_deletions
from dedup.actions.merge_draft.word_file import UNUSABLE, WordFile
from dedup.actions.merge_draft.word_text import WordText
from dedup.actions.merge_draft.wrapping import rewrapped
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


def write_merge_draft(target: Path, a: DraftSide, b: DraftSide, author: str = "dedup") -> None:
    """Write a new Word file in which rejecting all changes gives a's text, and accepting all gives b's."""
    if target.exists():
        raise _taken(target)
    old, new = tidy(a.text), tidy(b.text)
    # A PDF has no paragraphs, only lines, so the other side knows better where they end.
    if _is_pdf(b):
        new = rewrapped(new, like=old)
    elif _is_pdf(a):
        old = rewrapped(old, like=new)
    author = _label(author) or "dedup"
    draft = _formatted(a.docx, old, new, author) if a.docx else None
    draft = draft or _proven(WordFile.text_only(old, _label(a.name), _label(b.name), author), old, new, author)
    if draft is None:
        raise DedupError(
            f"Could not make a draft that gives back both texts exactly, so {printable(str(target))} was not written. "
            "See the differences with `dedup compare`, and merge them by hand."
        )
    _write_new(target, draft)


def _formatted(docx: bytes, old: str, new: str, author: str) -> bytes | None:
    try:
        return _proven(WordFile.opened(docx), old, new, author)
    except UNUSABLE:
        return None


def _proven(file: WordFile, old: str, new: str, author: str) -> bytes | None:
    """The file with the changes marked, if reading it back gives the right text both ways."""
    for root in file.roots:
        revisions.accept_all(root)
    text = WordText(file.body, file.notes)
    # Some text, such as SmartArt, is read from parts that cannot hold tracked changes.
    wanted = without_lines(new, old, but=tidy(text.characters))
    mark_edits(text, edits_between(text.characters, wanted))
    spread_deletions(file.body, file.notes)
    revisions.sign(file.roots, author)
    draft = file.saved()
    for root in file.roots:
        revisions.invert(root)
    # Table cells cannot be joined, so accepting may leave a break where the new text has a space.
    return draft if _accepted_text(file.saved()) == old and _accepted_text(draft).split() == new.split() else None


def _accepted_text(docx: bytes) -> str:
    try:
        return extract(docx, ReadSettings()).text
    except UnreadableError as error:
        if error.status is Status.NO_TEXT:
            return ""
        raise


def _write_new(target: Path, data: bytes) -> None:
    with writing(target):
        try:
            create(target, data, OWNER_ONLY, secrets.token_hex(8))
        except FileExistsError as error:
            raise _taken(target) from error


def _taken(target: Path) -> DedupError:
    return DedupError(f"{printable(str(target))} exists already, and a merge draft never overwrites. Use another name.")


def _is_pdf(side: DraftSide) -> bool:
    return side.name.lower().endswith(".pdf")


def _label(name: str) -> str:
    return one_line(printable(name))
