"""The words by which a PDF differs from its source only because it was laid out on pages.

A PDF gives columns, cells, boxes and notes in another order, repeats headings, and adds bullets and page numbers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from dedup.findings.alignment import Span, align
from dedup.findings.facts import WordRole, Words
from dedup.findings.printouts import Printout
from dedup.text.marks import is_tick
from dedup.text.word_sets import unpacked_words, word_hashes

_RUNS = (6, 3, 2, 1)  # words; longer runs are paired first, so that what remains is what has changed
_LONGEST_WORD = 60
_LONGEST_FIGURE = 6  # characters; a shorter number is never broken over two lines
_LETTERS = re.compile(r"[^\W_]+")

Place = tuple[int, int]  # of a word: the number of its stretch, and its number in that


class _Unmatched(NamedTuple):
    """Neighbouring words of one side that the other lacks at that place."""

    stretch: int
    words: list[int]


def layout_words(
    source: Sequence[Words],
    printed: Sequence[Words],
    source_lines: Sequence[str],
    printed_lines: Sequence[str],
    printout: Printout,
) -> tuple[set[Place], set[Place]]:
    """Return the words of the source and of the PDF that the layout explains, given their changed stretches."""
    in_source: list[_Unmatched] = []
    in_print: list[_Unmatched] = []
    for number, (old, new) in enumerate(zip(source, printed, strict=True)):
        spans = align(old.keys, new.keys)
        for at, span in enumerate(spans):
            if not (span.equal or _is_respaced(old, new, span) or _is_edit(old, spans, at)):
                in_source.append(_Unmatched(number, list(range(span.a_start, span.a_end))))
                in_print.append(_Unmatched(number, list(range(span.b_start, span.b_end))))
    of_source, of_print = _moved(source, printed, in_source, in_print)
    of_print |= set(_repeats(printed, _left(in_print, of_print), source_lines, printed_lines))
    of_print |= set(_counters(printed, _left(in_print, of_print)))
    of_source |= set(_margins(source, _left(in_source, of_source), printout.beside_print, figures=False))
    of_print |= set(_margins(printed, _left(in_print, of_print), printout.beside_source, printout.has_charts))
    in_source, in_print = _left(in_source, of_source), _left(in_print, of_print)
    # A tick is a bullet too, unless it may have taken the place of another.
    ticks = not all(
        any(is_tick(key) for key, _ in _keyed(*side)) for side in ((source, in_source), (printed, in_print))
    )
    of_source |= set(_bullets(source, in_source, source_lines, ticks))
    of_print |= set(_bullets(printed, in_print, printed_lines, ticks))
    return of_source, of_print


def _is_respaced(old: Words, new: Words, span: Span) -> bool:
    return "".join(old.keys[span.a_start : span.a_end]) == "".join(new.keys[span.b_start : span.b_end])


def _is_edit(old: Words, spans: list[Span], at: int) -> bool:
    """Tell whether words of the source were replaced in the middle of a sentence, which no layout does."""
    span, around = spans[at], [*spans[max(at - 1, 0) : at], *spans[at + 1 : at + 2]]
    if len(around) < 2 or span.a_start == span.a_end or any(it.a_end - it.a_start < 2 for it in around):
        return False
    return old.sentences[span.a_start - 2] == old.sentences[span.a_end + 1] and span.a_end - span.a_start <= 2


def _moved(
    source: Sequence[Words], printed: Sequence[Words], in_source: list[_Unmatched], in_print: list[_Unmatched]
) -> tuple[set[Place], set[Place]]:
    of_source: set[Place] = set()
    of_print: set[Place] = set()
    for length in _RUNS:
        if length == 1:  # before single words, as a piece of a word may be a word too
            _pair_pieces(source, in_source, of_source, printed, in_print, of_print)
            _pair_pieces(printed, in_print, of_print, source, in_source, of_source)
        waiting: defaultdict[tuple[str, ...], list[list[Place]]] = defaultdict(list)
        for keys, places in _runs(source, _left(in_source, of_source)[::-1], length):
            waiting[keys].append(places)
        for keys, places in _runs(printed, _left(in_print, of_print), length):
            twins = waiting.get(keys) if of_print.isdisjoint(places) else None
            while twins:
                if of_source.isdisjoint(twin := twins.pop()):
                    of_source.update(twin)
                    of_print.update(places)
                    break
    return of_source, of_print


def _runs(
    side: Sequence[Words], unmatched: list[_Unmatched], length: int
) -> Iterator[tuple[tuple[str, ...], list[Place]]]:
    for stretch, words in unmatched:
        for start in range(words[0], words[-1] - length + 2):
            keys = tuple(side[stretch].keys[start : start + length])
            yield keys, [(stretch, at) for at in range(start, start + length)]


def _left(unmatched: list[_Unmatched], explained: set[Place]) -> list[_Unmatched]:
    return [
        _Unmatched(stretch, list(rest))
        for stretch, words in unmatched
        for is_explained, rest in groupby(words, lambda at: (stretch, at) in explained)  # noqa: B023
        if not is_explained
    ]


def _pair_pieces(
    whole: Sequence[Words],
    in_whole: list[_Unmatched],
    of_whole: set[Place],
    broken: Sequence[Words],
    in_broken: list[_Unmatched],
    of_broken: set[Place],
) -> None:
    """Add the words that one side has whole and the other in pieces, as in a narrow cell, to both sets."""
    pieces: defaultdict[str, list[Place]] = defaultdict(list)
    for key, place in _keyed(broken, _left(in_broken, of_broken)):
        pieces[key].append(place)
    also_whole = Counter({key: len(places) for key, places in pieces.items()})
    for key, place in _keyed(whole, _left(in_whole, of_whole)):
        also_whole[key] -= 1
        is_spaced = " " in whole[place[0]].found[place[1]][0]  # the cells 161 and 539 read like one number
        can_break = key.isalpha() or is_spaced or len(key) > _LONGEST_FIGURE
        if also_whole[key] < 0 and can_break and len(key) < _LONGEST_WORD:
            needed = Counter(_cut_into(key, pieces))
            if needed and all(len(pieces[piece]) >= count for piece, count in needed.items()):
                of_whole.add(place)
                of_broken.update(pieces[piece].pop() for piece in needed.elements())


def _cut_into(word: str, pieces: Mapping[str, list[Place]]) -> list[str]:
    """Cut a word into the longest of these pieces, or return none."""
    found, rest = [], word
    while rest:
        ends = range(min(len(rest), len(word) - 1), 0, -1)
        if not (piece := next((rest[:end] for end in ends if pieces.get(rest[:end])), "")):
            return []
        found.append(piece)
        rest = rest[len(piece) :]
    return found


def _keyed(side: Sequence[Words], unmatched: list[_Unmatched]) -> Iterator[tuple[str, Place]]:
    return ((side[stretch].keys[at], (stretch, at)) for stretch, words in unmatched for at in words)


def _counters(printed: Sequence[Words], unmatched: list[_Unmatched]) -> Iterator[Place]:
    """Yield the numbers of slides, pages and lines, which count upwards. Years do not get there from below."""
    first_seen: dict[int, Place] = {}
    for key, place in _keyed(printed, unmatched):
        if key.isdecimal() and len(key) < (6 if 999 in first_seen else 4) and (value := int(key)) not in first_seen:
            first_seen[value] = place
            if value - 1 in first_seen:
                yield from (first_seen[value - 1], place)
            elif printed[place[0]].found[place[1]].string == key and len(key) < 3:  # the reader has dropped the others
                yield place


def _repeats(
    printed: Sequence[Words], unmatched: list[_Unmatched], source_lines: Sequence[str], printed_lines: Sequence[str]
) -> Iterator[Place]:
    """Yield what only repeats whole lines of the source, as table headings do, or stands on page after page."""
    known = set(map(_letters, source_lines)) if unmatched else set()
    known |= {line for line, count in Counter(map(_letters, printed_lines if unmatched else ())).items() if count > 1}
    longest = max(map(len, known), default=0)
    for stretch, words in unmatched:
        pieces = [_letters(printed[stretch].found[at][0]) for at in words]
        start = 0
        while start < len(pieces):
            letters, end = "", start
            for at in range(start, len(pieces)):
                if len(letters := letters + pieces[at]) > longest:
                    break
                end = at + 1 if letters in known and not letters.isdigit() else end
            if end > start:
                has_page = end < len(pieces) and pieces[end].isdigit() and _ends_line(printed[stretch], words[end])
                end += has_page  # an entry in a table of contents
                yield from ((stretch, at) for at in words[start:end])
            start = max(end, start + 1)


def _margins(side: Sequence[Words], unmatched: list[_Unmatched], beside: bytes, figures: bool) -> Iterator[Place]:
    """Yield what the other file has outside its text, as a header is, where that begins or ends a sentence here."""
    known = unpacked_words(beside)
    for stretch, indices in unmatched if known or figures else ():
        words = side[stretch]
        for _, in_sentence in groupby(indices, words.sentences.__getitem__):
            run = list(in_sentence)
            hashes = word_hashes(" ".join(words.found[at][0] for at in run))
            at_an_end = words.found[run[0]].start() <= 1 or _ends_line(words, run[-1])
            is_fact = len(run) == 1 and words.role(run[0]) is WordRole.NEGATION
            if at_an_end and hashes <= known and (hashes or figures) and not is_fact:
                yield from ((stretch, at) for at in run)


def _letters(text: str) -> str:
    return "".join(_LETTERS.findall(text)).casefold() or text


def _ends_line(words: Words, at: int) -> bool:
    return words.found[at].end() >= len(words.found[at].string) - 1


def _bullets(side: Sequence[Words], unmatched: list[_Unmatched], lines: Sequence[str], ticks: bool) -> Iterator[Place]:
    """Yield the signs that lead lines. Word sets the letter o as a bullet."""
    leading = {line[:1] for line in lines if line[1:2] == " " or not line[:1].isalnum()}
    for key, (stretch, at) in _keyed(side, unmatched):
        sign = side[stretch].found[at][0]
        if sign in leading and (ticks or not is_tick(sign)) and (key == "o" or side[stretch].role(at) is WordRole.MARK):
            yield stretch, at
