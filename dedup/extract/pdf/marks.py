"""Superscript numbers, struck-out words and colours, which a PDF shows only by how things are drawn."""

import re
from bisect import bisect
from collections.abc import Iterator

from dedup.extract.layout.page import BREAK_HYPHEN
from dedup.extract.pdf.characters import Characters
from dedup.extract.pdf.drawings import INVISIBLE, Colour
from dedup.extract.pdf.frame import Box
from dedup.extract.pdf.lines import LineSpan
from dedup.text.marks import STRUCK, raised

_NUMBER = re.compile(r"[-−+(]*\d(?:[-−+=()\d]*\d)?")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"\S+")
_VISIBLE = re.compile(r"\S")


def raise_numbers(characters: Characters, spans: list[LineSpan]) -> None:
    text, run = characters.text, characters.run
    for span in spans:
        if not _DIGIT.search(text, span.start, span.end) or run(span.start) == run(span.end - 1):
            continue
        base, done = span.start, -2
        for number in _NUMBER.finditer(text, span.start, span.end):
            start, end = number.span()
            if start > done + 2 or done < 0:  # otherwise it may go on with a list of notes, as in ¹,²
                base = _neighbour(text, span, start, end)
            level = characters.origin(end - 1)[1]
            if level == characters.origin(base)[1] and level == characters.origin(start)[1]:
                continue
            if _raise_number(characters, span, start, end, base):
                done = end


def _neighbour(text: str, span: LineSpan, start: int, end: int) -> int:
    """Return the character before a number, or the one after it if the number leads its line."""
    if start > span.start:
        return span.start + len(text[span.start : start].rstrip()) - 1
    after = _VISIBLE.search(text, end, span.end)
    return after.start() if after else start


def _raise_number(characters: Characters, span: LineSpan, start: int, end: int, base: int) -> bool:
    text = characters.text
    end += text[end : end + 1] == ")"
    for beside in (start, base):  # the 10 of 10⁶ is part of the same run of digits
        above = [at for at in range(start, end) if _is_above(characters, at, beside)]
        if not above:
            continue
        first, last = above[0], above[-1]
        if beside < first:
            gap = characters.box(first).left - characters.box(_neighbour(text, span, first, last)).right
        else:
            gap = characters.box(beside).left - characters.box(last).right
        if gap < characters.size(beside):  # farther off, it is a table's cell in smaller type
            characters.edits.update(zip(range(first, last + 1), raised(text[first : last + 1]), strict=True))
            return True
    return False


def _is_above(characters: Characters, index: int, base: int) -> bool:
    size = characters.size(base)
    rise = characters.origin(base)[1] - characters.origin(index)[1]
    return size * 0.15 < rise < size * 0.75 and characters.size(index) < size * 0.95


def strike_out(characters: Characters, spans: list[LineSpan], rules: list[Box], marked: list[Box]) -> list[Box]:
    """Mark the text that a drawn rule or a reviewer strikes out. Return the rules that cross text and go on."""
    struck: set[int] = set()
    crossing = []
    downwards = sorted(spans, key=lambda span: span.baseline)
    baselines = [span.baseline for span in downwards]
    largest = max([span.size for span in spans], default=0)
    for rule in rules:
        y = rule.middle
        for span in downwards[bisect(baselines, y) : bisect(baselines, y + largest / 2)]:
            if not _is_through(y, span.baseline, span.size):
                continue
            # A raised character is measured by itself: its underline, or a fraction's bar, lies at the same height.
            under = _within(characters, span, rule)
            if under := [at for at in under if _is_through(y, characters.origin(at)[1], characters.size(at))]:
                boxes = [characters.box(under[0]), characters.box(under[-1])]
                width = max(box.right for box in boxes) - min(box.left for box in boxes)
                if rule.right - rule.left < width + span.size * 2:
                    struck.update(under)
                else:
                    crossing.append(rule)
    for area in marked:
        for span in spans:
            if area.top < span.baseline - span.size * 0.3 < area.bottom:
                struck.update(_within(characters, span, area))
    if struck:
        _mark(characters, spans, struck)
    return crossing


def _is_through(y: float, baseline: float, size: float) -> bool:
    return 0.15 < (baseline - y) / size < 0.45


def _within(characters: Characters, span: LineSpan, area: Box) -> list[int]:
    ends = characters.box(span.start), characters.box(span.end - 1)
    if area.right < min(box.left for box in ends) or area.left > max(box.right for box in ends):
        return []
    boxes = ((at, characters.box(at)) for at in range(span.start, span.end) if not characters.text[at].isspace())
    return [at for at, box in boxes if area.left < (box.left + box.right) / 2 < area.right]


def _mark(characters: Characters, spans: list[LineSpan], struck: set[int]) -> None:
    """Put marks around each stretch in a line. A stretch goes on into the next line where a word does."""
    text, inside, last = characters.text, False, 0
    for span in spans:
        if not inside and struck.isdisjoint(range(span.start, span.end)):
            continue
        for at in range(span.start, span.end):
            if text[at].isspace() or text[at] == BREAK_HYPHEN:
                continue
            if at in struck and not inside:
                characters.surround(at, before=STRUCK)
            elif inside and at not in struck:
                characters.surround(last, after=STRUCK)
            inside, last = at in struck, at
        if inside and (text[span.end - 1] != BREAK_HYPHEN or span is spans[-1]):
            characters.surround(last, after=STRUCK)
            inside = False


def colour_changes(characters: Characters, coloured_runs: dict[int, Colour]) -> Iterator[object]:
    """Yield each word at which the text changes colour, with the word before it. Invisible is a colour too."""
    if INVISIBLE in coloured_runs.values():
        yield from _partly_invisible(characters, coloured_runs)
    colour, previous = None, ""
    for word in _WORD.finditer(characters.text) if coloured_runs else ():
        if (own := coloured_runs.get(characters.run(word.start()) or 0)) != colour:
            yield own, previous, word[0]
        colour, previous = own, word[0]


def _partly_invisible(characters: Characters, coloured_runs: dict[int, Colour]) -> Iterator[object]:
    """Yield the words that end otherwise than they begin, as "cannot" does where only "can" is shown."""
    for word in _WORD.finditer(characters.text):
        first, last = (coloured_runs.get(characters.run(at) or 0) for at in (word.start(), word.end() - 1))
        if first != last:
            yield last, word[0]
