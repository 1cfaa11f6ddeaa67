"""A pair's differences in one short line: from old to new, with what matters most first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dedup.findings.descriptions import counted, describe, describe_traits, excerpts_by_field, percent
from dedup.findings.relations import same_bytes
from dedup.model.differences import Difference, Overlap
from dedup.model.documents import Document
from dedup.model.excerpts import Excerpt
from dedup.model.findings import Pair
from dedup.text.marks import STRUCK
from dedup.text.words import shorten

SUMMARY_LENGTH = 200
_QUOTE_LENGTHS = (70, 50, 35, 24, 0)  # tried in turn, until a phrase fits; the last leaves sentences unquoted
_FIRST_SWAPS = 2  # further swapped words and names yield to whole sentences
_SHORT_INSERT = 14  # characters; up to here, added words are shown in their phrase before and after
_TITLES = {  # in the order of their weight
    "numbers": "numbers differ",
    "negations": "negations differ",
    "marks": "marks differ",
    "wording": "wording differs",
    "names": "names differ",
}


class _Phrase(NamedTuple):
    text: str | Callable[[int], str]  # or how to write it with quotations of a given length
    changes: int = 1  # how many it accounts for

    def wordings(self) -> Iterator[str]:
        return iter([self.text]) if isinstance(self.text, str) else map(self.text, _QUOTE_LENGTHS)


def summarise(pair: Pair, documents: Sequence[Document], subject: int, subject_is_older: bool = True) -> str:
    """Say how the subject, "this copy", and the pair's other document differ. Arrows lead from older to newer."""
    this, other = documents[subject], documents[pair.b if subject == pair.a else pair.a]
    traits = [] if same_bytes(this, other) else describe_traits(this, other)
    phrases = [_Phrase(_overlap(pair.overlap, subject == pair.b))] if pair.overlap else []
    if pair.difference:
        difference = pair.difference if (subject == pair.a) == subject_is_older else pair.difference.reversed()
        if difference.other_rows:
            rows = partial(_sentences, "row", "this copy", *excerpts_by_field(difference)[_own(subject_is_older)])
            return _fitted([_Phrase("nearly all rows differ"), _Phrase(rows), *map(_Phrase, traits)])
        body, asides = list(_body(difference, subject_is_older)), list(_asides(difference, subject_is_older))
        if body or difference.labels.count or difference.moved:
            return _fitted([*phrases, *body, *map(_Phrase, traits), *asides])
    # What is left quotes no change, and is short as it is.
    return _fitted([*phrases, *map(_Phrase, traits)] if phrases else _parts(describe(pair, documents, subject)))


def _parts(description: str) -> list[_Phrase]:
    return [_Phrase(part) for part in description.split("; ")]


def _fitted(phrases: Sequence[_Phrase]) -> str:
    """Join as many of the phrases as fit, in their order, and count the changes of the others."""
    shown: list[str] = []
    left = sum(phrase.changes for phrase in phrases)
    for phrase in phrases:
        if not phrase.text:
            continue
        room = SUMMARY_LENGTH - len("; ".join([*shown, "", *_more(left - phrase.changes)]))
        if text := next((text for text in phrase.wordings() if len(text) <= room), ""):
            shown.append(text)
            left -= phrase.changes
        elif shown:
            break
    return "; ".join([*shown, *_more(left)])


def _more(changes: int) -> list[str]:
    return [f"and {changes:,} more"] if changes else []


def _body(difference: Difference, this_is_a: bool) -> Iterator[_Phrase]:
    edits = excerpts_by_field(difference)
    swaps = []
    for field, title in _TITLES.items():
        places, excerpts = edits[field]
        if places and not excerpts:  # they may not be quoted
            yield _Phrase(f"{title} in {counted(places, 'place')}", places)
        plain = [_Phrase(partial(_change, field, it), it.times) for it in excerpts if not it.minor]
        if field in ("wording", "names"):
            swaps += plain
        else:
            yield from plain
    yield from swaps[:_FIRST_SWAPS]
    if difference.columns:
        yield _Phrase("a value stands in another column")
    for field, where in ((_own(this_is_a), "this copy"), (_own(not this_is_a), "the other")):
        if places := edits[field][0]:
            yield _Phrase(partial(_sentences, "sentence", where, *edits[field]), places)
    yield from swaps[_FIRST_SWAPS:]
    for field in _TITLES:
        places, excerpts = edits[field]
        yield from (_Phrase(partial(_change, field, it), it.times) for it in excerpts if it.minor)
        if excerpts:
            yield _Phrase("", places - sum(it.times for it in excerpts))


def _own(is_a: bool) -> str:
    return "only_in_a" if is_a else "only_in_b"


def _asides(difference: Difference, this_is_a: bool) -> Iterator[_Phrase]:
    if difference.notes_in_a or difference.notes_in_b:
        where = "this copy" if difference.notes_in_a == this_is_a else "the other"
        yield _Phrase(f"only {where} has speaker notes or hidden slides")
    if difference.moved:
        yield _Phrase(f"{counted(difference.moved, 'sentence')} moved")
    labels = excerpts_by_field(difference)["labels"][1]
    if difference.labels.count and not labels:
        yield _Phrase("date or version differs")
    for number, label in enumerate(labels):
        yield _Phrase(f"{'' if number else 'date or version: '}{label.a or 'none'} → {label.b or 'none'}")
    if difference.renumbered:
        yield _Phrase(f"{counted(difference.renumbered, 'label')} renumbered")


def _change(field: str, edit: Excerpt, length: int) -> str:
    a, b = (shorten(side, length or _QUOTE_LENGTHS[-2]) for side in (edit.a, edit.b))
    before, after = edit.before, edit.after if length else ""
    times = f" ({edit.times:,} times)" if edit.times > 1 else ""
    if edit.a != edit.b and edit.a.replace(STRUCK, "") == edit.b.replace(STRUCK, ""):
        is_struck = edit.b.count(STRUCK) > edit.a.count(STRUCK)
        words = (b if is_struck else a).replace(STRUCK, "")
        return _joined(before, f'"{words}"', "struck out" if is_struck else "no longer struck out") + times
    if a and b and field in ("numbers", "marks") and not edit.minor:
        after = "" if before and " " in a and field == "numbers" else after  # a date, or a row that is complete
        return _joined(before and f"{before}:", a, "→", b, after) + times
    if a and b:
        return _joined(before, f'"{a}" → "{b}"', "" if before else after) + times
    *earlier, last = before.rsplit(" ", 1)
    if max(len(a + b), len(last)) <= _SHORT_INSERT and (before or after):
        old, new = (_joined(last, side, after.partition(" ")[0]) for side in (a, b))
        return _joined(*earlier, f'"{old}" → "{new}"') + times
    place = f'after "{before}"' if before else after and f'before "{after}"'
    return _joined(f'"{a or b}"', "added" if b else "removed", place) + times


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _sentences(noun: str, where: str, places: int, excerpts: Sequence[Excerpt], length: int) -> str:
    lead = f"{counted(places, noun)} only in {where}"
    if not (excerpts and length):
        return lead
    quote = shorten(excerpts[0].a or excerpts[0].b, length)
    return f'only in {where}: "{quote}"' if places == 1 else f'{lead}: "{quote}"'


def _overlap(overlap: Overlap, this_is_inside: bool) -> str:
    inner, outer = ("this copy", "the other") if this_is_inside else ("the other", "this copy")
    return f"{percent(overlap.share_of_b)} of {inner} is in {outer}, where it makes up {percent(overlap.share_of_a)}"
