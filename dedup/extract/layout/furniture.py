"""Page furniture: running headers, footers and page numbers. When in doubt, a line is body text and stays."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Hashable
from itertools import accumulate
from operator import attrgetter

from msgspec import Struct

from dedup.extract.layout.page import EDGE_SHARE, PageLayout, TextLine

_MOST_LINES = 12  # of one header or footer, which may have columns
# In points from the edge. Word puts headers at 36, and body text at 72 or, in much of Europe, 57.
_MARGIN = 54
_BODY_MARGIN = 70
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_WORD = (
    r"(?:page|p\.|pg\.?|seite|p[aá]gina|p[aá]g\.|strona|strana|str\.|sida|side|sivu|oldal|sayfa|страница|стр\.|σελίδα)"
)
_PAGE_NUMBER = re.compile(
    rf"[-–—\[(| ]*(?:{_PAGE_WORD}|第)? ?(?:\d{{1,3}}|(?-i:(?=[ivx])x{{0,3}}(?:ix|iv|v?i{{0,3}})))"
    rf"(?: ?(?:/|of|von|de|sur|di|van|av|af|z|из) ?\d{{1,4}})?(?: ?[页頁]|ページ| \| p ?a ?g ?e)?[-–—\])| ]*",
    re.IGNORECASE,
)
_NAMES_ITS_PAGE = re.compile(rf"\b{_PAGE_WORD} \d{{1,4}}(?: ?(?:/|\w{{1,3}} ) ?\d{{1,4}})?$", re.IGNORECASE)


class _Edge(Struct, gc=False):
    """The lines at the top or bottom of a page that white space sets apart from the rest."""

    page: int
    at_top: bool
    lines: list[TextLine]  # from the edge inwards
    distances: list[float]  # of each from the edge
    gap: float  # the white space, in points
    beyond: TextLine | None  # the first line after it


def drop_furniture(pages: list[PageLayout]) -> None:
    body_size = _body_size(pages)
    edges = []
    for number, page in enumerate(pages):
        page.lines = [line for line in page.lines if not line.artifact] or page.lines
        if page.lines:
            downwards = sorted(page.lines, key=attrgetter("top"))
            edges += [_edge(number, page, downwards, at_top=True), _edge(number, page, downwards[::-1], at_top=False)]
    running = _Recurrences(edges, len(pages))
    for edge in edges:
        page = pages[edge.page]
        unwanted = {
            id(line)
            for line, distance in zip(edge.lines, edge.distances, strict=True)
            if _is_furniture(line, distance, edge, page, body_size, running)
        }
        if unwanted:
            page.lines = [line for line in page.lines if id(line) not in unwanted]


def _body_size(pages: list[PageLayout]) -> float:
    """Return the size of the body text: the height of the line that holds the median character."""
    sizes = sorted([(line.bottom - line.top, len(line.text)) for page in pages[:50] for line in page.lines])
    counts = list(accumulate([length for _, length in sizes]))
    return sizes[bisect(counts, counts[-1] // 2)][0] if sizes else 0


def _edge(number: int, page: PageLayout, inwards: list[TextLine], at_top: bool) -> _Edge:
    """Find the longest run of lines near the edge that ends in a gap wider than any within it."""
    found = _Edge(number, at_top, [], [], 0, None)
    distances: list[float] = []
    reach = 0.0
    for count, line in enumerate(inwards[: _MOST_LINES + 1]):
        size = line.bottom - line.top
        distance = line.top if at_top else page.height - line.bottom
        gap = distance - reach
        if count and gap > max(size * 0.5, found.gap * 1.2):
            found = _Edge(number, at_top, inwards[:count], distances[:], gap, line)
        if distance > (_BODY_MARGIN if found.lines else page.height * EDGE_SHARE):
            break
        distances.append(distance)
        reach = max(reach, distance + size)
    return found


class _Recurrences:
    """Counts of the lines and page numbers that recur at the same height from page to page."""

    def __init__(self, edges: list[_Edge], pages: int) -> None:
        self._enough = 2 if pages <= 5 else 3
        self._seen: Counter[Hashable] = Counter()
        for edge in edges if pages > 1 else ():
            keys = {key for line in edge.lines for key in (self._text(line), *self._counters(line, edge))}
            self._seen.update(keys | {self._text(edge.beyond)} if edge.beyond else keys)

    def repeats(self, line: TextLine | None) -> bool:
        return line is not None and self._seen[self._text(line)] >= self._enough

    def counts_pages(self, line: TextLine, edge: _Edge) -> bool:
        return any(self._seen[key] >= (self._enough if key[1] else 4) for key in self._counters(line, edge))

    @staticmethod
    def _text(line: TextLine) -> Hashable:
        return round(line.top / 4), line.text

    @staticmethod
    def _counters(line: TextLine, edge: _Edge) -> list[tuple[int, str, int]]:
        """Return a key for each number in the line: the height, the other text, and its offset from the page number."""
        text, height, keys = line.text, round(line.top / 4), []
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            offset = int(number[0]) - edge.page
            keys.append((height, f"{text[:start]}#{text[end:]}", offset))
            if edge.at_top and len(edge.lines) == 1 and (start == 0 or end == len(text)):
                keys.append((height, "", offset))  # beside the name of the chapter, which changes
        return keys


def _is_furniture(
    line: TextLine, distance: float, edge: _Edge, page: PageLayout, body_size: float, running: _Recurrences
) -> bool:
    size = line.bottom - line.top
    outermost = distance - edge.distances[0] < size / 2
    if outermost and _PAGE_NUMBER.fullmatch(line.text):
        if edge.at_top and size > body_size * 1.3:
            return False  # it heads a chapter
        may_be_a_figure = distance > _BODY_MARGIN and line.text.isdecimal() and int(line.text) != edge.page + 1
        return not may_be_a_figure or running.counts_pages(line, edge)
    if size > body_size * 1.15 and not (distance < _MARGIN and running.repeats(line)):
        return False
    small = size < body_size * 0.95
    wide_gap = edge.gap > body_size * 1.5
    if distance < _MARGIN:
        # A page's margins are much alike, so the body comes little nearer to the top or bottom than to the side.
        room = min([other.left for other in page.lines]) - distance
        if (small and room > size / 2) or (wide_gap and room > size * 2) or _NAMES_ITS_PAGE.search(line.text):
            return True
    if running.counts_pages(line, edge):
        return small or wide_gap or outermost
    # Pages that share a form repeat what lies beyond the gap too.
    return running.repeats(line) and (small or ((wide_gap or distance < _MARGIN) and not running.repeats(edge.beyond)))
