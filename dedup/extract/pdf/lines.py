"""The lines of a page, and the cells that wide gaps divide them into."""

import re

from msgspec import Struct

from dedup.extract.layout.page import BREAK_HYPHEN, EDGE_SHARE, TextLine
from dedup.extract.pdf.characters import Characters

# All as shares of the type size.
_ASCENT, _DESCENT = 0.9, 0.25  # what fonts say of themselves is often wrong
_WORD_GAP, _CELL_GAP = 0.15, 0.8
_LETTER_WIDTH = 0.4  # few words are narrower on average
_PROSE_WIDTH = 0.56  # and few lines of prose wider
_SMALLEST_WATERMARK = 36  # in points
_WORD = re.compile(r"\S+")


class LineSpan(Struct, gc=False):
    """The characters of one line."""

    start: int
    end: int
    left: float
    baseline: float
    size: float


def find_spans(characters: Characters) -> list[LineSpan]:
    """Split a page's characters into lines, measuring only the ends of each."""
    spans: list[LineSpan] = []
    position = 0
    for piece in characters.text.replace(BREAK_HYPHEN, BREAK_HYPHEN + "\r\n").split("\r\n"):
        if shown := piece.strip():
            start = position + piece.index(shown[0])
            span = LineSpan(start, start + len(shown), *characters.run_start(start))
            if not (spans and _extend(spans[-1], span, characters)):
                spans.append(span)
            if " " in shown and characters.origin(span.end - 1)[1] > span.baseline + span.size * _ASCENT:
                _split_last(spans, characters)
        position += len(piece) if piece[-1:] == BREAK_HYPHEN else len(piece) + 2
    return spans


def _split_last(spans: list[LineSpan], characters: Characters) -> None:
    """Split the last line where it starts again further down. PDFium misses that before a run of one character."""
    end, previous_left = spans[-1].end, spans[-1].left
    previous_end = spans[-1].start
    for word in _WORD.finditer(characters.text, spans[-1].start, end):
        line, (left, baseline) = spans[-1], characters.origin(word.start())
        if previous_end > line.start and baseline > line.baseline + line.size * _ASCENT and left < previous_left - 1:
            line.end = previous_end
            spans.append(LineSpan(word.start(), end, left, baseline, characters.size(word.start())))
        previous_left, previous_end = left, word.end()


def _extend(line: LineSpan, more: LineSpan, characters: Characters) -> bool:
    """Add `more` to the line if it follows closely. PDFium often ends a line at raised or lowered characters."""
    size = max(line.size, more.size)
    if abs(more.baseline - line.baseline) > size * 0.6 or characters.text[line.end - 1] == BREAK_HYPHEN:
        return False
    gap = characters.box(more.start).left - characters.box(line.end - 1).right
    if abs(gap) > size * _CELL_GAP:
        return False
    between = range(line.end, more.start)
    characters.edits.update(dict.fromkeys(between, ""))
    if between and (gap > size * _WORD_GAP or not all(map(characters.is_inferred, between))):
        characters.edits[line.end] = " "
    line.end = more.end
    if more.size > line.size:
        line.baseline, line.size = more.baseline, more.size
    return True


def text_lines(characters: Characters, spans: list[LineSpan], tagged: bool) -> tuple[list[TextLine], list[str]]:
    """Return the lines, and apart from them the text of watermarks and of what lies outside the page."""
    lines, aside = [], []
    width, height = characters.frame.width, characters.frame.height
    for span in spans:
        if not (text := characters.edited(span.start, span.end).strip()):
            continue
        line = TextLine(text, span.left, span.baseline - span.size * _ASCENT, span.baseline + span.size * _DESCENT)
        last = span.end - 1
        right, last_baseline = characters.origin(last)
        is_prose = right - span.left < (last - span.start) * span.size * _PROSE_WIDTH
        if " " in text and not (is_prose and characters.run(span.start) == characters.run(last)):
            line.cells = _cells(characters, span)
        is_cut_off = not (0 < span.left < width and 0 < span.baseline < height) and (
            _is_outside(span.left, right, width, span.size)
            or _is_outside(span.baseline, last_baseline, height, span.size)
        )
        is_large_and_slanted = span.size >= _SMALLEST_WATERMARK and abs(last_baseline - span.baseline) > span.size
        if is_cut_off or (is_large_and_slanted and _is_artifact(characters, span)):
            aside.append(text)
        else:
            if tagged and not EDGE_SHARE < span.baseline / height < 1 - EDGE_SHARE:
                line.artifact = _is_artifact(characters, span)
            lines.append(line)
    return lines, aside


def _is_artifact(characters: Characters, span: LineSpan) -> bool:
    return characters.is_artifact(span.start) and characters.is_artifact(span.end - 1)


def _is_outside(first: float, last: float, extent: float, size: float) -> bool:
    return max(first, last) < -size or min(first, last) > extent + size


def _cells(characters: Characters, span: LineSpan) -> tuple[tuple[float, str], ...]:
    """Return the left end and text of each part of a line that has wide gaps."""
    starts: list[tuple[int, float]] = []
    origin, size = characters.origin, span.size
    previous_left, previous_start, previous_end = 0.0, 0, 0
    for word in _WORD.finditer(characters.text, span.start, span.end):
        start, end = word.span()
        left = origin(start)[0]
        if not starts:
            starts.append((start, left))
        elif abs(left - previous_left) > size * ((previous_end - previous_start) * _LETTER_WIDTH + _CELL_GAP):
            before, after = characters.box(previous_end - 1), characters.box(start)
            if max(after.left - before.right, before.left - after.right) > size * _CELL_GAP:
                starts.append((start, left))
        previous_left, previous_start, previous_end = left, start, end
    if len(starts) < 2:
        return ()
    ends = [start for start, _ in starts[1:]] + [span.end]
    return tuple((left, characters.edited(start, end).strip()) for (start, left), end in zip(starts, ends, strict=True))
