"""Line numbers in the left margin, as in bills, transcripts and manuscripts."""

from collections import Counter
from itertools import pairwise

from dedup.extract.layout.page import PageLayout, TextLine

_FEWEST_NUMBERS = 3
_RULED_LINES = 24  # court papers number at least this many lines from 1 on every page, whatever they hold
_FULL_LINE = 35  # characters
_DIGITS_WIDTH = 20  # in points: numbers that are set flush right begin this far apart


def drop_line_numbers(pages: list[PageLayout]) -> None:
    """Drop the numbers from every page, once one page shows that they count lines of prose and not rows of a table."""
    numbered = [[line for line in page.lines if _number(line) is not None] for page in pages]
    columns = [(page, column) for page, lines in zip(pages, numbered, strict=True) if (column := _column(page, lines))]
    runs = Counter((_number(column[0]), _number(column[-1])) for _, column in columns)
    margins = {
        (min(line.left for line in column), max(line.left for line in column))
        for page, column in columns
        if _counts_prose(page, column) or runs[1, max(len(column), _RULED_LINES)] > 1
    }
    if not margins:
        return
    for page, lines in zip(pages, numbered, strict=True):
        for line in lines:
            if any(start - _DIGITS_WIDTH < line.left <= end + 1 for start, end in margins):
                rest = line.cells[1:]
                line.text, line.left = _without_number(line), rest[0][0] if rest else line.left
                line.cells = rest if len(rest) > 1 else ()
        page.lines = [line for line in page.lines if line.text]


def _number(line: TextLine) -> int | None:
    first = line.cells[0][1] if line.cells else line.text
    return int(first) if len(first) < 6 and first.isdecimal() else None


def _without_number(line: TextLine) -> str:
    return line.text.partition(" ")[2].lstrip()


def _column(page: PageLayout, numbered: list[TextLine]) -> list[TextLine]:
    """Return the lines whose numbers rise by equal steps, to the left of all that stands beside them."""
    if len(numbered) < _FEWEST_NUMBERS:
        return []
    leftmost = min(line.left for line in numbered)
    column = sorted((line for line in numbered if line.left < leftmost + _DIGITS_WIDTH), key=lambda line: line.top)
    steps = {(_number(below) or 0) - (_number(line) or 0) for line, below in pairwise(column)}
    if len(column) < _FEWEST_NUMBERS or len(steps) > 1 or min(steps) < 1:
        return []
    rightmost, own = max(line.left for line in column), set(map(id, column))
    return [] if any(line.left <= rightmost + 1 for line in _beside(page, column) if id(line) not in own) else column


def _beside(page: PageLayout, column: list[TextLine]) -> list[TextLine]:
    return [line for line in page.lines if column[0].top - 3 < line.top < column[-1].bottom]


def _counts_prose(page: PageLayout, column: list[TextLine]) -> bool:
    """A list's item or a table's row begins something new, while a numbered line often goes on with a sentence."""
    own = set(map(id, column))
    texts = [(line, _without_number(line) if id(line) in own else line.text) for line in _beside(page, column)]
    heights = [line.bottom for line in column]
    running_on = sum(
        len(before) > _FULL_LINE
        and before[-1] not in ".;:"
        and text[0].islower()
        and len(line.cells) <= 2
        and any(abs(line.bottom - height) < 3 for height in heights)
        for (_, before), (line, text) in pairwise(pair for pair in texts if pair[1])
    )
    return running_on * 4 >= len(column)
