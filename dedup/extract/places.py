"""Where things stand in a text: its links, its raised and lowered letters, and its columns.

All of this is `formatting`, which is compared only between equal texts, so the letters before a thing say where it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

from dedup.extract.extras import Extras, bare_address
from dedup.extract.fonts import RAISED
from dedup.text.marks import STRUCK

_LETTERS_BEFORE = 20
_LINK = "link to "
_SAME_WHEN_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾]+|st|nd|rd|th")  # the text has the first, and 1st is 1st anywhere
_SKIPPED_COLUMN = re.compile(r"^\t|\t\t")
_SAME_EDGE = 60  # twentieths of a point, so about a millimetre


def letters_of(text: str) -> str:
    """Return a text without what depends on how it is split into runs."""
    return "".join(text.replace(STRUCK, "").split())


def last_letters(pieces: Sequence[str], end: int | None = None) -> str:
    """Return the last letters of the pieces, or of those before `end`."""
    letters = ""
    for at in islice(reversed(range(len(pieces) if end is None else end)), 100):
        if len(letters := letters_of(pieces[at]) + letters) >= _LETTERS_BEFORE:
            break
    return letters[-_LETTERS_BEFORE:]


def link_to(target: str) -> str:
    """Return the look of a link's label. One that leads to a place in the document itself has none."""
    address = bare_address(target)
    return "" if address[:1] in ("", "#") else _LINK + address


class Stretches:
    """Collects the stretches of a text that have a look, each as one, however many runs it is stored in."""

    def __init__(self) -> None:
        self._by_look: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, look: str, before: str, text: str) -> None:
        if look and (letters := letters_of(text)):
            stretches = self._by_look[look]
            if stretches and last_letters(stretches[-1]) == before:
                before, start = stretches.pop()
                letters = start + letters
            stretches.append((before, letters))

    def __iter__(self) -> Iterator[str]:
        for look, stretches in self._by_look.items():
            for before, letters in stretches:
                if not (_SAME_WHEN_RAISED.fullmatch(letters) if look == RAISED else look == link_to(letters)):
                    yield f"{before} {look} {letters}"


def add_looks(elements: Iterable[Any], looks: Mapping[Any, list[str]], extras: Extras) -> None:
    """Add the stretches among the XML elements that hold a text, given the looks of those that have any."""
    stretches, pieces = Stretches(), list[str]()
    for element in elements if looks else ():
        for look in looks.get(element, ()):
            stretches.add(look, last_letters(pieces), element.text or "")
        pieces.append(element.text or "")
    extras.add("formatting", stretches)


def tabbed_lines(text: str, line_end: str = "\n") -> list[str]:
    """Return the lines in which tabs pass over a column, as they do for an amount under Credit and not Debit."""
    if "\t" not in text:
        return []
    lines = ("\t".join(map(letters_of, line.rstrip().split("\t"))) for line in text.split(line_end) if "\t" in line)
    return list(filter(_SKIPPED_COLUMN.search, lines))


class TableRow(NamedTuple):
    edges: list[int]  # of its cells, from the left edge of the first
    merged: list[int]  # the cells that continue the one before or above them


def merged_cells(rows: Sequence[TableRow]) -> str:
    """Describe which columns the cells of a table span, or return nothing if each has one of its own."""
    edges = sorted({edge for row in rows for edge in row.edges})
    steps = (right - left > _SAME_EDGE for left, right in pairwise(edges))
    columns = dict(zip(edges, accumulate(steps, initial=0), strict=False))
    spans = [([columns[edge] for edge in row.edges], row.merged) for row in rows]
    return str(spans) if any(merged or own != spans[0][0] for own, merged in spans) else ""


def add_field_values(values: Iterable[str], extras: Extras) -> None:
    """Add what a form is filled in with. The text has it too, but another answer is no newer version of the form."""
    extras.add("other", (f"field {at} {letters_of(value)}" for at, value in enumerate(values)))
