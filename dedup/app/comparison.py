"""The side-by-side view of two texts: aligned lines, with long equal stretches folded, a page at a time."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import NamedTuple

from dedup.app.runs import ShownRun, runs_of, struck_spans
from dedup.findings.word_diff import Stretch, stretches

PAGE_CHARACTERS = 80_000
_LINE = 700  # characters after which a paragraph is cut, so that both sides stay aligned and can be folded
_FOLDED_FROM = {"equal": 2, "one-sided": 6}  # lines, beside one line of context at each end
_PARAGRAPHS = re.compile(r"[^\n]*\n\s*")
_SHORT_PARTS = re.compile(rf"(?s).{{1,{_LINE}}}\Z|.{{1,{_LINE}}}(?:[.!?]\s+|[。！？])|.{{1,{_LINE}}}\s+|.{{1,{_LINE}}}")


class Piece(NamedTuple):
    text: str
    changed: bool
    offset: int  # in its text
    struck: Sequence[tuple[int, int]]  # the struck-out passages of that text

    @property
    def runs(self) -> list[ShownRun]:
        """The text as it is shown, without the white space at the end."""
        return list(runs_of(self.text.rstrip(), self.offset, self.struck))


class DiffLine(NamedTuple):
    a: list[Piece]
    b: list[Piece]

    @property
    def kind(self) -> str:
        if not (self.a and self.b):
            return "one-sided"
        return "changed" if any(piece.changed for piece in self.a + self.b) else "equal"

    @property
    def size(self) -> int:
        return sum(len(piece.text) for piece in self.a + self.b)


class Block(NamedTuple):
    start: int  # the number of its first line
    lines: Sequence[DiffLine]
    folded: bool = False

    @property
    def words(self) -> int:
        return sum(len("".join(piece.text for piece in line.a or line.b).split()) for line in self.lines)


class SideBySide(NamedTuple):
    blocks: list[Block]
    rest: int | None  # the line at which the next page starts
    whole: bool  # short enough for the page to hold its folded lines too


def side_by_side(a: str, b: str, start: int = 0, unfolded: bool = False) -> SideBySide:
    lines = diff_lines(a, b)
    whole = len(a) + len(b) <= PAGE_CHARACTERS
    blocks: list[Block] = []
    room = PAGE_CHARACTERS
    for block in _blocks(lines, start, unfolded):
        if room <= 0:
            return SideBySide(blocks, block.start, whole)
        blocks.append(block)
        room -= 0 if block.folded else block.lines[0].size
    return SideBySide(blocks, None, whole)


@lru_cache(maxsize=4)
def diff_lines(a: str, b: str) -> list[DiffLine]:
    """Align two texts as lines. The pieces of each side join back to its text."""
    lines = [DiffLine([], [])]
    a, b = a.lstrip(), b.lstrip()  # as the stretches are, so that offsets hold
    offsets, struck = [0, 0], (struck_spans(a), struck_spans(b))
    for stretch in stretches(a, b):
        parts = _equal_parts(stretch) if stretch.equal else _changed_parts(stretch)
        for number, texts in enumerate(parts):
            if number or lines[-1].size > 2 * _LINE or _is_ended(lines[-1]):
                lines.append(DiffLine([], []))
            for side, text in enumerate(texts):
                if text:
                    lines[-1][side].append(Piece(text, not stretch.equal, offsets[side], struck[side]))
                    offsets[side] += len(text)
    return [line for line in lines if line.size]


def _is_ended(line: DiffLine) -> bool:
    return all(side[-1].text.endswith("\n") for side in line if side)


def _changed_parts(stretch: Stretch) -> Iterator[tuple[str, str]]:
    return zip_longest(_SHORT_PARTS.findall(stretch.a), _SHORT_PARTS.findall(stretch.b), fillvalue="")


def _equal_parts(stretch: Stretch) -> Iterator[tuple[str, str]]:
    """Cut an equal stretch where both sides end a paragraph. A PDF ends its lines elsewhere than a Word file."""
    ends_a, ends_b = _paragraph_ends(stretch.a), _paragraph_ends(stretch.b)
    cuts = [(end, ends_b[letters]) for letters, end in ends_a.items() if letters in ends_b]
    a_at = b_at = 0
    for a_end, b_end in [*cuts, (len(stretch.a), len(stretch.b))]:
        yield from _short_parts(stretch.a[a_at:a_end], stretch.b[b_at:b_end])
        a_at, b_at = a_end, b_end


def _paragraph_ends(text: str) -> dict[int, int]:
    """Map the letter count at each paragraph's end to its offset. The count does not depend on spacing."""
    ends, letters = {}, 0
    for paragraph in _PARAGRAPHS.finditer(text, 0, text.rfind("\n") + 1):
        letters += _letter_count(paragraph[0])
        ends[letters] = paragraph.end()
    return ends


def _short_parts(a: str, b: str) -> Iterator[tuple[str, str]]:
    """Cut equal texts into parts of at most a line, with the same letters on both sides."""
    *parts, last = _SHORT_PARTS.findall(a) or [""]
    at = 0
    for part in parts:
        end = at
        while end < len(b) and ((missing := _letter_count(part) - _letter_count(b[at:end])) > 0 or b[end].isspace()):
            end += max(missing, 1)
        yield part, b[at:end]
        at = end
    if last or b[at:]:
        yield last, b[at:]


def _letter_count(text: str) -> int:
    return sum(map(len, text.split()))


def _blocks(lines: list[DiffLine], start: int, unfolded: bool) -> Iterator[Block]:
    """Yield a block for each visible line, and one for each run of folded lines."""
    at = start
    for (kind, _), run in groupby(lines[start:], key=lambda line: (line.kind, bool(line.a))):
        end = at + len(list(run))
        first, last = at + 1, end - (end < len(lines))
        if unfolded or kind not in _FOLDED_FROM or last - first < _FOLDED_FROM[kind]:
            first = last = end
        yield from (Block(number, [lines[number]]) for number in range(at, first))
        if first < last:
            yield Block(first, lines[first:last], folded=True)
        yield from (Block(number, [lines[number]]) for number in range(last, end))
        at = end
