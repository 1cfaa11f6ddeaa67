"""Telling, without aligning them, that two long tables hold different rows, as two exports of one layout do."""

import re
import string
from collections import Counter

from rapidfuzz import process
from rapidfuzz.distance import Indel

from dedup.findings.own_parts import whole_lines
from dedup.model.differences import Difference
from dedup.text.marks import EMPTY_CELL

_FEWEST_ROWS = 100  # shorter tables are quickly aligned
_SHARED_ROWS = 0.1  # the share of equal rows from which two tables are compared exactly
_SAMPLE = 24  # rows
_MOST = 18  # of the sample
_EDITED_ROW = 0.8  # the share of its characters that a row keeps when a cell is changed
_LONGEST_ROW = 500  # bytes that are compared, as the time grows with their square
_SEPARATORS = f"{string.punctuation} \t".encode()
_SENTENCE_END = re.compile(r"[.!?](?!\S)|[。！？।؟]")


def other_rows(a: str, b: str) -> Difference | None:
    """Return the difference of two long tables that have next to no row in common, and None for any other texts."""
    if min(a.count("\n"), b.count("\n")) < _FEWEST_ROWS:
        return None
    in_a, in_b = a.split("\n"), b.split("\n")
    if not (_is_table(in_a) and _is_table(in_b)):
        return None
    shared = set(in_a).intersection(in_b)
    if len(shared) >= _SHARED_ROWS * min(len(in_a), len(in_b)) or _has_edited_rows(a, b):
        return None
    own_a, own_b = ([row for row in rows if row not in shared] for rows in (in_a, in_b))
    if not (own_a and own_b):
        return None
    return Difference(only_in_a=whole_lines(own_a), only_in_b=whole_lines(own_b).reversed(), other_rows=True)


def _sample(count: int) -> list[int]:
    return [(2 * step + 1) * count // (2 * _SAMPLE) for step in range(_SAMPLE)]


def _is_table(lines: list[str]) -> bool:
    """Tell whether most lines end no sentence, or have equally many cells."""
    sample = [lines[at] for at in _sample(len(lines))]
    if sum(not _SENTENCE_END.search(line) for line in sample) >= _MOST:
        return True
    shapes = Counter((mark, line.count(mark)) for line in sample for mark in ",;\t|" if line.count(mark) > 1)
    return max(shapes.values(), default=0) >= _MOST


def _has_edited_rows(a: str, b: str) -> bool:
    """Tell whether one table's rows are the other's, but for their separators, their line ends or a cell.

    Rows that draw on one vocabulary are alike by chance, but then no more than two rows of the same table are.
    """
    own, other = sorted((_without_separators(text) for text in (a, b)), key=lambda rows: (len(rows), rows))
    unbroken, misses = b"".join(other), 0
    own, other = ([row[:_LONGEST_ROW] for row in rows] for rows in (own, other))
    for at in _sample(len(own)):
        if own[at] not in unbroken:
            likeness = _likeness(own[at], other, _EDITED_ROW)
            misses += not likeness or bool(_likeness(own[at], own[:at] + own[at + 1 :], likeness))
        if misses > _SAMPLE - _MOST:
            return False
    return True


def _without_separators(text: str) -> list[bytes]:
    return text.replace(EMPTY_CELL, "").encode(errors="replace").lower().translate(None, _SEPARATORS).split(b"\n")


def _likeness(row: bytes, rows: list[bytes], at_least: float) -> float:
    # The margin keeps a tie from being lost to rounding.
    best = process.extractOne(row, rows, scorer=Indel.normalized_similarity, score_cutoff=at_least - 1e-4)
    return best[1] if best else 0.0
