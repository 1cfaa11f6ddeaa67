"""The hidden cell that records what a Review row held when it was written, so that it is known after any sort."""

import re
from typing import NamedTuple
from zlib import crc32

from dedup.model.decisions import Reviewed
from dedup.model.documents import Document
from dedup.report.cells import fit_to_cell

_SEPARATOR = ":"
_SAME_AS_COPY = "="  # most rows are exact copies, so this halves the column
_PUBLISHED = "+"
_GUESSES = "."
_LINK = "~"
_AUDIENCE = re.compile(rf"{re.escape(_PUBLISHED)}(?={_SEPARATOR})|{_LINK}\w+")


class RowKey(NamedTuple):
    identity: str  # of the index
    copy: Reviewed
    keeper: Reviewed
    revision: int
    names: str  # the checksum of the full names; it and `label` reveal a sort that left columns behind
    label: str  # the checksum of the short name
    issued: tuple[str, ...]  # the checksums of the cells that reviewers fill in, as they were written
    published: bool = False  # it was issued in a workbook that shows nothing restricted
    links: tuple[str, ...] = ()  # the marks of the links to the copy that the row showed


def cell_checksum(text: str) -> str:
    """Return a cell's checksum, ignoring the white space and control characters that spreadsheet programs rewrite."""
    if not text:
        return ""
    text = "".join(fit_to_cell(text).split())
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    return format(crc32(text.encode()), "x") if text else ""


def write_key(
    identity: str,
    copy: Document,
    keeper: Document,
    revision: int,
    label: str,
    issued: tuple[str, ...],
    published: bool,
    links: tuple[str, ...] = (),
) -> str:
    fields = (
        identity + _PUBLISHED * published,
        _id_field(copy),
        copy.content,
        copy.digest,
        _id_field(keeper),
        _SAME_AS_COPY if keeper.content == copy.content else keeper.content,
        _SAME_AS_COPY if keeper.digest == copy.digest else keeper.digest,
        _LINK.join((str(revision), *links)),
        cell_checksum(copy.name + keeper.name),
        cell_checksum(label),
        *map(cell_checksum, issued),
    )
    return _SEPARATOR.join(fields)


def read_key(cell: str, copy_name: str, keeper_name: str) -> RowKey:
    """Parse a key cell. Raise ValueError for anything that `write_key` did not write."""
    identity, copy_id, content, digest, keeper_id, other_content, other_digest, revision, names, label, *issued = (
        cell.split(_SEPARATOR)
    )
    copy = _parse_side(copy_id, copy_name, content, digest)
    other_content = content if other_content == _SAME_AS_COPY else other_content
    other_digest = digest if other_digest == _SAME_AS_COPY else other_digest
    keeper = _parse_side(keeper_id, keeper_name, other_content, other_digest)
    identity, published = identity.removesuffix(_PUBLISHED), identity.endswith(_PUBLISHED)
    revision, *links = revision.split(_LINK)
    return RowKey(identity, copy, keeper, int(revision), names, label, tuple(issued), published, tuple(links))


def without_audience(cell: str) -> str:
    """Drop the published flag and the links, so that a row has one key in the owner's workbook and a published one."""
    return _AUDIENCE.sub("", cell)


def _id_field(document: Document) -> str:
    return f"{document.id}{_GUESSES}{document.guesses}" if document.guesses else str(document.id)


def _parse_side(number: str, name: str, content: str, digest: str) -> Reviewed:
    id, _, guesses = number.partition(_GUESSES)
    return Reviewed(int(id), name, content, digest, int(guesses or 0))
