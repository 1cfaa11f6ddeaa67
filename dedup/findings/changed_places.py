"""The places where two texts differ, as a reader counts them: a changed date or a reworded phrase is one."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dedup.findings.alignment import Span
from dedup.findings.facts import WordRole, Words

LONGEST_SWAP = 4  # words; more on either side of a change is a rewording
_BY_WEIGHT = ("numbers", "negations", "marks", "names", "wording")


class Wording(NamedTuple):
    """The words of a changed stretch, and where it lies in its text."""

    words: Words
    positions: list[int]  # of the stretch's sentences in `whole`
    whole: list[str]  # all the text's sentences

    def of_sentence(self, sentence: int) -> range:
        return range(bisect_left(self.words.sentences, sentence), bisect_right(self.words.sentences, sentence))


class ChangedPlace(NamedTuple):
    field: str  # of Difference
    old: Wording
    in_old: range
    new: Wording
    in_new: range
    stands_out: bool = False  # little else has changed around it, so its sides are sure to belong together

    @property
    def sides(self) -> tuple[tuple[Wording, range], tuple[Wording, range]]:
        return (self.old, self.in_old), (self.new, self.in_new)


def places_of(old: Wording, new: Wording, changed: Sequence[tuple[str, Span]]) -> list[ChangedPlace]:
    """Make places of changed spans. Two with a single word between them, as in "4 March 2023", are one."""
    places: list[ChangedPlace] = []
    for field, span in changed:
        a_start, b_start = span.a_start, span.b_start
        if places and _is_beside(old, places[-1].in_old, a_start) and _is_beside(new, places[-1].in_new, b_start):
            last = places.pop()
            field, a_start, b_start = min(field, last.field, key=_BY_WEIGHT.index), last.in_old.start, last.in_new.start
        places.append(ChangedPlace(field, old, range(a_start, span.a_end), new, range(b_start, span.b_end)))
    rewritten = _rewritten(old, [it.in_old for it in places]), _rewritten(new, [it.in_new for it in places])
    is_cell_by_cell = len(old.positions) == len(new.positions)
    return [
        place._replace(stands_out=all(map(_stands_out, place.sides, rewritten, [is_cell_by_cell] * 2)))
        for place in places
    ]


def _rewritten(side: Wording, changed: list[range]) -> set[int]:
    """Find the sentences in which most words have changed."""
    counts = Counter(sentence for it in changed for sentence in side.words.sentences[it.start : it.stop])
    return {sentence for sentence, count in counts.items() if 2 * count > len(side.of_sentence(sentence))}


def _stands_out(changed: tuple[Wording, range], rewritten: set[int], is_cell_by_cell: bool) -> bool:
    side, words = changed
    sentences = set(side.words.sentences[words.start : words.stop])
    is_cell = is_cell_by_cell and all(len(side.of_sentence(it)) <= LONGEST_SWAP for it in sentences)
    return is_cell or rewritten.isdisjoint(sentences)


def _is_beside(side: Wording, last: range, start: int) -> bool:
    return start - last.stop <= 1 and len(set(side.words.sentences[max(last.stop - 1, 0) : start + 1])) == 1


def sentence_places(old: Wording, own_old: set[int], new: Wording, own_new: set[int]) -> Iterator[ChangedPlace]:
    """Make places of the sentences that one side lacks. Two rows of figures under one heading are one changed row."""
    in_old, in_new = ([side.of_sentence(at) for at in sorted(own)] for side, own in ((old, own_old), (new, own_new)))
    rows = {old.words.keys[row[0]]: row for row in reversed(in_old) if _is_figures(old, row)}
    paired = set()
    for row in in_new:
        if rows and _is_figures(new, row) and (twin := rows.pop(new.words.keys[row[0]], None)):
            paired.add(twin)
            yield ChangedPlace("numbers", old, twin[1:], new, row[1:], stands_out=True)
        else:
            yield ChangedPlace("only_in_b", old, range(0), new, row)
    yield from (ChangedPlace("only_in_a", old, row, new, range(0)) for row in in_old if row not in paired)


def _is_figures(side: Wording, row: range) -> bool:
    return all(side.words.role(at) is WordRole.NUMBER for at in row[1:])
