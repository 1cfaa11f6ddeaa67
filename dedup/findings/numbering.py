"""Numbers that only count paragraphs, notes or pages. When one is added, the later ones change and say nothing new."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from dedup.text.words import RAISED_DIGITS

LABEL = re.compile(
    r"(?P<word>§ ?|第|[^\W\d_]{3,}\.? (?=[\dIVX]))?(?P<open>[(\[]?)(?P<above>(?:\d{1,3}\.)*)"
    r"(?P<count>\d{1,3}|[ivx]{2,6}|[IVX]{2,6}|[a-zA-Z](?=[.)\]]))(?P<close>[.)\]:条章]?)(?= |$)"
)
# Where a text in a format without numbering lacks these, nobody has changed a number.
_PLAINLY_A_LABEL = re.compile(r"(?:\d\d?[.)]|\d\d?(?:\.\d\d?)+\.|\d\d?(?:\.\d\d?){2,}|[a-z][.)]|\(\w\w?\))(?= |$)")
_RAISED = re.compile(f"[{RAISED_DIGITS}]+")
_CONTENTS_LINE = re.compile(r"(?P<title>.{3,300})[ .…_](?<!\d\.)(?P<page>\d{1,3})")
_ROMAN = [
    tens + ones
    for tens in ("", "x", "xx", "xxx")
    for ones in ("", *["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
]
_FEWEST_IN_CONTENTS = 3


class Numbering(NamedTuple):
    labels: dict[int, range]  # by sentence: where its label stands, if that is one of a sequence
    pages: dict[int, range]  # likewise, the page numbers in a table of contents
    notes: set[str]  # the marks that lead to a note

    def covers(self, sentence: int, word: re.Match[str]) -> bool:
        place = word.start()
        is_note = word[0] in self.notes and not word.string[place - 1 : place].isdecimal()  # else it may be a power
        return is_note or place in self.labels.get(sentence, ()) or place in self.pages.get(sentence, ())

    def beside(self, other: "Numbering", has_moves: bool) -> "Numbering":
        """Keep only the kinds of number that something added, removed or moved can have pushed along."""
        return self._replace(
            labels=self.labels if has_moves or len(self.labels) != len(other.labels) else {},
            notes=self.notes if has_moves or len(self.notes) != len(other.notes) else set(),
        )


def numbering_of(sentences: Sequence[str]) -> Numbering:
    candidates = [(at, label) for at, sentence in enumerate(sentences) if (label := LABEL.match(sentence))]
    notes = {mark[0] for it in sentences if it[:1] > "~" and (mark := _RAISED.match(it))}
    labels = {at: range(label.end()) for at, label in _in_sequence(candidates)}
    return Numbering(labels, dict(_contents_pages(sentences)), notes)


def is_plainly_a_label(word: re.Match[str]) -> bool:
    return (
        word.start() <= 1 and (label := _PLAINLY_A_LABEL.match(word.string)) is not None and word.end() <= label.end()
    )


def _in_sequence(candidates: list[tuple[int, re.Match[str]]]) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield the labels that count up from the first of their shape without a gap, and first ones below another."""
    awaited: dict[tuple[object, ...], tuple[int, re.Match[str]]] = {}  # by shape and value: the label before it
    parents: dict[str, tuple[int, re.Match[str]]] = {}
    for at, label in candidates:
        count = label["count"]
        if not (label["word"] or label["close"]) and label.string[label.end() + 1 : label.end() + 2].islower():
            continue  # a quantity, as in "1.5 mg"
        shape = label["word"], label["open"], label["above"], label["close"], count.isdigit(), count.isupper()
        for value in _values(count):
            if before := awaited.pop((shape, value), None):
                yield from (before, (at, label))
            elif count == "1" and label["above"] in parents:
                yield from (parents[label["above"]], (at, label))
            if before or value == 1 or count in ("a", "A"):
                awaited[shape, value + 1] = at, label
        parents[f"{label['above']}{count}."] = at, label


def _values(count: str) -> list[int]:
    """Return what a count can mean: "i" is the first numeral, and also the letter after "h"."""
    if count.isdigit():
        return [int(count)]
    numeral = [_ROMAN.index(count.lower())] if count.lower() in _ROMAN else []
    return numeral if len(count) > 1 else [*numeral, ord(count)]


def _contents_pages(sentences: Sequence[str]) -> Iterator[tuple[int, range]]:
    """Yield the page numbers of a table of contents: a run of later headings, each with a number that never falls."""
    lines = [
        (at, line) for at, it in enumerate(sentences) if it[-1:].isdigit() and (line := _CONTENTS_LINE.fullmatch(it))
    ]
    if len(lines) < _FEWEST_IN_CONTENTS:
        return
    last_seen = {sentence.casefold().rstrip(".:"): at for at, sentence in enumerate(sentences)}
    entries = [(at, line) for at, line in lines if last_seen.get(line["title"].casefold().rstrip(" .…_:"), 0) > at]
    for rises, steps in groupby(pairwise(entries), lambda step: int(step[0][1]["page"]) <= int(step[1][1]["page"])):
        run = dict(entry for step in steps for entry in step)
        if rises and len(run) >= _FEWEST_IN_CONTENTS:
            yield from ((at, range(*line.span("page"))) for at, line in run.items())
