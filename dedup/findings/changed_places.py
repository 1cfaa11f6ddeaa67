"""The places where two texts differ, as a reader counts them: a changed date or a reworded phrase is one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dedup.findings.alignment import Span
from dedup.findings.facts import WordRole, Words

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
    return places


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
            yield ChangedPlace("numbers", old, twin[1:], new, row[1:])
        else:
            yield ChangedPlace("only_in_b", old, range(0), new, row)
    yield from (ChangedPlace("only_in_a", old, row, new, range(0)) for row in in_old if row not in paired)


def _is_figures(side: Wording, row: range) -> bool:
    return all(side.words.role(at) is WordRole.NUMBER for at in row[1:])
