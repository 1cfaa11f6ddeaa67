"""Lining up two sequences of words, in time that grows with their length and not with its square."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rapidfuzz.distance import Indel

EXACT_CELLS = 100_000_000  # up to this len(a) * len(b), alignment is exact, at a bit of memory per cell
_ANCHOR = 8  # a run of this many items that occurs once in each sequence is taken as a sure match
_WINDOW = 8_000

Block = tuple[int, int, int]  # start in a, start in b, length


class Span(NamedTuple):
    equal: bool
    a_start: int
    a_end: int
    b_start: int
    b_end: int


def align(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[Span]:
    """Return alternating equal and changed spans, which together cover both sequences."""
    numbers: dict[Hashable, int] = {}
    fresh = count()
    first, second = (list(map(numbers.setdefault, side, fresh)) for side in (a, b))
    spans: list[Span] = []
    a_at = b_at = 0
    for a_start, b_start, length in [*_common_blocks(first, second), (len(a), len(b), 0)]:
        if (a_start, b_start) != (a_at, b_at):
            spans.append(Span(False, a_at, a_start, b_at, b_start))
        a_at, b_at = a_start + length, b_start + length
        if length and spans and spans[-1].equal:
            spans[-1] = spans[-1]._replace(a_end=a_at, b_end=b_at)
        elif length:
            spans.append(Span(True, a_start, a_at, b_start, b_at))
    return spans


def _common_blocks(a: list[int], b: list[int]) -> Iterator[Block]:
    a_at = b_at = 0
    anchors = _anchors(a, b) if len(a) * len(b) > EXACT_CELLS else []
    for a_end, b_end in [*anchors, (len(a), len(b))]:
        for a_start, b_start, length in _blocks_by_window(a[a_at:a_end], b[b_at:b_end]):
            yield a_at + a_start, b_at + b_start, length
        a_at, b_at = a_end, b_end


def _blocks_by_window(a: list[int], b: list[int]) -> Iterator[Block]:
    """Yield the common blocks: exactly where that is affordable, and otherwise a window at a time."""
    if a == b:
        yield 0, 0, len(a)
        return
    a_at = b_at = 0
    while (len(a) - a_at) * (len(b) - b_at) > EXACT_CELLS:
        blocks = _exact_blocks(a[a_at : a_at + _WINDOW], b[b_at : b_at + _WINDOW])
        # Blocks in the window's second half may have a better match beyond it, so they are left for the next window.
        sure = [block for block in blocks if max(block[:2]) < _WINDOW // 2]
        yield from ((a_at + a_start, b_at + b_start, length) for a_start, b_start, length in sure)
        a_start, b_start, length = sure[-1] if sure else (0, 0, 0)
        a_step, b_step = a_start + length, b_start + length
        if max(a_step, b_step) < _WINDOW // 4:
            a_step = b_step = _WINDOW // 4
        a_at, b_at = min(a_at + a_step, len(a)), min(b_at + b_step, len(b))
    yield from (
        (a_at + a_start, b_at + b_start, length) for a_start, b_start, length in _exact_blocks(a[a_at:], b[b_at:])
    )


def _exact_blocks(a: list[int], b: list[int]) -> list[Block]:
    return [(block.a, block.b, block.size) for block in Indel.editops(a, b).as_matching_blocks() if block.size]


def _anchors(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    """Find matching positions to split at: in the same order in both sequences, and some hundred items apart."""
    in_a, in_b = _unique_runs(a), _unique_runs(b)
    places = [(a_at, in_b[run]) for run, a_at in in_a.items() if run % 16 == 0 and run in in_b]
    return _longest_increasing(places)[::16]


def _unique_runs(items: list[int]) -> dict[int, int]:
    runs = list(map(hash, zip(*(items[shift:] for shift in range(_ANCHOR)), strict=False)))
    seen = Counter(runs)
    return {run: at for at, run in enumerate(runs) if seen[run] == 1}


def _longest_increasing(places: list[tuple[int, int]]) -> list[tuple[int, int]]:
    lowest_ends: list[int] = []
    lengths = []
    for _, b_at in places:
        length = bisect_left(lowest_ends, b_at)
        lowest_ends[length : length + 1] = [b_at]
        lengths.append(length)
    rising, wanted = [], len(lowest_ends) - 1
    for place, length in zip(reversed(places), reversed(lengths), strict=True):
        if length == wanted:
            rising.append(place)
            wanted -= 1
    return rising[::-1]
