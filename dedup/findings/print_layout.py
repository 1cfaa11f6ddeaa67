"""The words by which a PDF differs from its source only because it was laid out on pages.

A PDF gives columns, cells, boxes and notes in another order, repeats headings, and adds bullets and page numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import eq

from dedup.findings.alignment import Span, align
from dedup.findings.facts import WordRole, Words
from dedup.findings.print_furniture import bullets, margin_words, page_numbers, repeated_lines
from dedup.findings.printouts import Printout
from dedup.findings.unmatched import Place, Unmatched, keyed, still_unmatched
from dedup.text.marks import is_tick

_RUNS = (6, 3, 2, 1)  # words; longer runs are paired first, so that what remains is what has changed
_LONGEST_WORD = 60
_LONGEST_FIGURE = 6  # characters; a shorter number is never broken over two lines


def layout_words(
    source: Sequence[Words],
    printed: Sequence[Words],
    source_lines: Sequence[str],
    printed_lines: Sequence[str],
    printout: Printout,
) -> tuple[set[Place], set[Place]]:
    """Return the words of the source and of the PDF that the layout explains, given their changed stretches."""
    in_source: list[Unmatched] = []
    in_print: list[Unmatched] = []
    for number, (old, new) in enumerate(zip(source, printed, strict=True)):
        spans = _place_by_place(old.keys, new.keys, align(old.keys, new.keys))
        in_place = _sentences_in_place(old, spans)
        for span in spans:
            if not (span.equal or _is_respaced(old, new, span) or _is_edit(old, new, span, in_place)):
                in_source.append(Unmatched(number, list(range(span.a_start, span.a_end))))
                in_print.append(Unmatched(number, list(range(span.b_start, span.b_end))))
    of_source, of_print = _moved(source, printed, in_source, in_print)
    of_print |= set(repeated_lines(printed, still_unmatched(in_print, of_print), source_lines, printed_lines))
    of_print |= set(page_numbers(printed, still_unmatched(in_print, of_print), printout.beside_print))
    of_source |= set(margin_words(source, still_unmatched(in_source, of_source), printout.beside_print, figures=False))
    of_print |= set(
        margin_words(printed, still_unmatched(in_print, of_print), printout.beside_source, printout.has_charts)
    )
    in_source, in_print = still_unmatched(in_source, of_source), still_unmatched(in_print, of_print)
    # A tick is a bullet too, unless it may have taken the place of another.
    ticks = not all(any(is_tick(key) for key, _ in keyed(*side)) for side in ((source, in_source), (printed, in_print)))
    of_source |= set(bullets(source, in_source, source_lines, ticks))
    of_print |= set(bullets(printed, in_print, printed_lines, ticks))
    return of_source, of_print


def _is_respaced(old: Words, new: Words, span: Span) -> bool:
    return "".join(old.keys[span.a_start : span.a_end]) == "".join(new.keys[span.b_start : span.b_end])


def _place_by_place(old: list[str], new: list[str], spans: list[Span]) -> list[Span]:
    """Prefer words replaced where they stand to words that moved, if as many then stay equal."""
    equal = list(map(eq, old, new))
    if len(old) != len(new) or sum(equal) < sum(span.a_end - span.a_start for span in spans if span.equal):
        return spans
    runs = (list(run) for _, run in groupby(range(len(old)), equal.__getitem__))
    return [Span(equal[run[0]], run[0], run[-1] + 1, run[0], run[-1] + 1) for run in runs]


def _sentences_in_place(old: Words, spans: list[Span]) -> set[int]:
    """Find the source's sentences of which the PDF has most words where they belong."""
    equal = Counter(old.sentences[at] for span in spans if span.equal for at in range(span.a_start, span.a_end))
    return {sentence for sentence, length in Counter(old.sentences).items() if 2 * equal[sentence] >= length}


def _is_edit(old: Words, new: Words, span: Span, in_place: set[int]) -> bool:
    """Tell whether a word or two were changed where they stand. A layout moves only cells, or lines of them."""
    before, after = range(span.a_start, span.a_end), range(span.b_start, span.b_end)
    if not 0 < len(before) <= 2:
        return False
    roles, sentence = set(map(old.role, before)), old.sentences[before[0]]
    is_fact = roles != {WordRole.OTHER}
    if len(before) == len(after) == 1 and is_fact and new.role(after[0]) is not WordRole.OTHER:
        return True
    if sentence not in in_place or len(after) > 2:
        return False
    reach = 1 if is_fact else 2  # one common word is often beside it by chance
    if old.sentences[max(before[0] - reach, 0) : before[-1] + reach + 1].count(sentence) == len(before) + 2 * reach:
        return True
    is_prose = old.found[before[0]].string.endswith(
        (".", "!", "?")
    )  # else a sheet's last column may be on another page
    return WordRole.NEGATION in roles or (is_prose and is_fact and (WordRole.NUMBER in roles or bool(after)))


def _may_move_alone(words: Words, at: int) -> bool:
    """Tell whether a word may be found anywhere. A tick or a "not" may only if it is a whole cell."""
    is_answer = is_tick(words.keys[at]) or words.role(at) is WordRole.NEGATION
    return not is_answer or words.found[at][0] == words.found[at].string


def _moved(
    source: Sequence[Words], printed: Sequence[Words], in_source: list[Unmatched], in_print: list[Unmatched]
) -> tuple[set[Place], set[Place]]:
    of_source: set[Place] = set()
    of_print: set[Place] = set()
    for length in _RUNS:
        if length == 1:  # before single words, as a piece of a word may be a word too
            _pair_pieces(source, in_source, of_source, printed, in_print, of_print)
            _pair_pieces(printed, in_print, of_print, source, in_source, of_source)
        waiting: defaultdict[tuple[str, ...], list[list[Place]]] = defaultdict(list)
        for keys, places in _runs(source, still_unmatched(in_source, of_source)[::-1], length):
            if length > 1 or _may_move_alone(source[places[0][0]], places[0][1]):
                waiting[keys].append(places)
        for keys, places in _runs(printed, still_unmatched(in_print, of_print), length):
            twins = waiting.get(keys) if of_print.isdisjoint(places) else None
            while twins:
                if of_source.isdisjoint(twin := twins.pop()):
                    of_source.update(twin)
                    of_print.update(places)
                    break
    return of_source, of_print


def _runs(
    side: Sequence[Words], unmatched: list[Unmatched], length: int
) -> Iterator[tuple[tuple[str, ...], list[Place]]]:
    for stretch, words in unmatched:
        for start in range(words[0], words[-1] - length + 2):
            keys = tuple(side[stretch].keys[start : start + length])
            yield keys, [(stretch, at) for at in range(start, start + length)]


def _pair_pieces(
    whole: Sequence[Words],
    in_whole: list[Unmatched],
    of_whole: set[Place],
    broken: Sequence[Words],
    in_broken: list[Unmatched],
    of_broken: set[Place],
) -> None:
    """Add the words that one side has whole and the other in pieces, as in a narrow cell, to both sets."""
    pieces: defaultdict[str, list[Place]] = defaultdict(list)
    for key, place in keyed(broken, still_unmatched(in_broken, of_broken)):
        pieces[key].append(place)
    also_whole = Counter({key: len(places) for key, places in pieces.items()})
    for key, place in keyed(whole, still_unmatched(in_whole, of_whole)):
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
