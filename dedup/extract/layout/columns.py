"""The columns of tables. An X under Allowed has the same words as an X under Forbidden, and only another place."""

import re
from bisect import bisect
from itertools import groupby
from zlib import crc32

from dedup.extract.layout.page import PageLayout

_LONGEST_HEADING = 30  # longer texts side by side are columns of prose
_LIST_MARK = re.compile(r"[^\w\s]|\(?(?:\d+|[a-zA-Z]|[ivx]+)[.)]|\d+(?:\.\d+)+\.?")
_TOLERANCE = 1.3  # in points


def cell_columns(pages: list[PageLayout]) -> list[tuple[str, int]]:
    """Return the first word and the column of everything that stands beyond a table's first column.

    A column is a rank among the places where cells begin, so other margins or paper change nothing.
    """
    cells = [
        (number, round(line.bottom), left, text)
        for number, page in enumerate(pages)
        for line in page.lines
        for left, text in line.cells or ((line.left, line.text),)
    ]
    short = sorted(cell for cell in cells if len(cell[3]) <= _LONGEST_HEADING)
    starts: list[float] = []
    for _, group in groupby(short, lambda cell: cell[:2]):
        row = list(group)
        if len(row) > 1:
            starts += [left for _, _, left, _ in row[2 if _LIST_MARK.fullmatch(row[0][3]) else 1 :]]
    if not starts:
        return []
    starts.sort()
    return [(text.partition(" ")[0], rank) for _, _, left, text in cells if (rank := bisect(starts, left + _TOLERANCE))]


def placed_order(page: PageLayout) -> int | str:
    """Return a checksum of the lines in the order in which they stand, or "" if they were drawn in that order.

    A form's labels are often drawn first and its values afterwards, so only their places say which go together.
    """
    places = [(round(line.bottom), line.left) for line in page.lines]
    if places == sorted(places):
        return ""
    placed = sorted(zip(places, [line.text for line in page.lines], strict=True))
    return crc32("\n".join([text for _, text in placed]).encode(errors="replace"))
