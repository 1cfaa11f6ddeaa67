"""The hidden cell that says what a Review row was about when it was issued, wherever the row has been sorted to."""

from typing import NamedTuple
from zlib import crc32

from dedup.model.decisions import Reviewed
from dedup.model.documents import Document
from dedup.report.cells import fitted

_SEPARATOR = ":"
_AS_THE_COPY = "="  # most rows are exact copies, so this halves the column
_PUBLISHED = "+"
_GUESSES = "."


class RowKey(NamedTuple):
    identity: str  # of the index
    copy: Reviewed
    keeper: Reviewed
    revision: int
    names: str  # the mark of the full names, and then of the short one: they show a sort that left columns behind
    label: str
    issued: tuple[str, ...]  # the marks of the cells that reviewers fill in
    published: bool = False  # it was issued in a workbook that shows nothing restricted


def mark(text: str) -> str:
    """A checksum of a cell, blind to the white space and control characters that spreadsheet programs rewrite."""
    if not text:
        return ""
    text = "".join(fitted(text).split())
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    return format(crc32(text.encode()), "x") if text else ""


def write_key(
    identity: str, copy: Document, keeper: Document, revision: int, label: str, issued: tuple[str, ...], published: bool
) -> str:
    return _SEPARATOR.join(
        (
            identity + _PUBLISHED * published,
            _numbered(copy),
            copy.content,
            copy.digest,
            _numbered(keeper),
            _AS_THE_COPY if keeper.content == copy.content else keeper.content,
            _AS_THE_COPY if keeper.digest == copy.digest else keeper.digest,
            str(revision),
            mark(copy.name + keeper.name),
            mark(label),
            *map(mark, issued),
        )
    )


def read_key(cell: str, copy_name: str, keeper_name: str) -> RowKey:
    """Raises ValueError for anything that `write_key` did not write."""
    identity, copy_id, content, digest, keeper_id, other_content, other_digest, revision, names, label, *issued = (
        cell.split(_SEPARATOR)
    )
    copy = _reviewed(copy_id, copy_name, content, digest)
    keeper = _reviewed(
        keeper_id,
        keeper_name,
        content if other_content == _AS_THE_COPY else other_content,
        digest if other_digest == _AS_THE_COPY else other_digest,
    )
    published = identity.endswith(_PUBLISHED)
    return RowKey(
        identity.removesuffix(_PUBLISHED), copy, keeper, int(revision), names, label, tuple(issued), published
    )


def for_any_audience(cell: str) -> str:
    """What the keys of one row have in common in the owner's workbook and in a published one."""
    return cell.replace(_PUBLISHED + _SEPARATOR, _SEPARATOR, 1)


def _numbered(document: Document) -> str:
    return f"{document.id}{_GUESSES}{document.guesses}" if document.guesses else str(document.id)


def _reviewed(number: str, name: str, content: str, digest: str) -> Reviewed:
    id, _, guesses = number.partition(_GUESSES)
    return Reviewed(int(id), name, content, digest, int(guesses or 0))
