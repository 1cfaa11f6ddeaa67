"""Sorting changed words by what they are: numbers, negations, marks, names or wording."""

from collections import defaultdict
from itertools import zip_longest
from typing import NamedTuple

from dedup.extract.paragraphs import tidy
from dedup.findings.alignment import Span
from dedup.findings.changed_places import ChangedPlace
from dedup.findings.facts import WordRole, Words, are_opposites, is_struck
from dedup.findings.numbering import is_plainly_a_label
from dedup.text.marks import EMPTY_CELL, struck
from dedup.text.units import is_mixed_case

FIELD_OF_ROLE = {
    WordRole.NUMBER: "numbers",
    WordRole.NEGATION: "negations",
    WordRole.MARK: "marks",
    WordRole.NAME: "names",
}


class FoundEdits(NamedTuple):
    """The edits and flags collected so far, under the names of the fields of Difference."""

    edits: defaultdict[str, list[tuple[str, str]]]
    flags: set[str]
    places: list[ChangedPlace]


def classify(old: Words, new: Words, span: Span, found: FoundEdits) -> str | None:
    """Record one changed span, and return the weightiest field that it was counted in."""
    before = [at for at in range(span.a_start, span.a_end) if old.keys[at] != EMPTY_CELL]
    after = [at for at in range(span.b_start, span.b_end) if new.keys[at] != EMPTY_CELL]
    if not (before or after):
        found.flags.add("columns")
        return None
    before, after = _without_numbering(old, before, new, after, found)
    old_roles, new_roles = [old.role(at) for at in before], [new.role(at) for at in after]
    roles = {*old_roles, *new_roles}
    edit = _quote(old, before), _quote(new, after)
    if WordRole.MARK in roles:
        found.edits["marks"].append(edit)
        return "marks"
    separator = " " if WordRole.NUMBER in roles else ""
    if _is_unit(old, before) and _is_unit(new, after) and edit[0] != edit[1]:
        before, after = [before[0] - 1, *before], [after[0] - 1, *after]
        found.edits["numbers"].append((_quote(old, before), _quote(new, after)))
        return "numbers"
    if _spelling(old, before, separator) == _spelling(new, after, separator) and not any(map(is_mixed_case, edit)):
        return None  # "data base" and "database", or two table cells that read like the one number "10 125"
    has_numbers = WordRole.NUMBER in roles and add_edits(
        found, "numbers", _numbers_in(old, before, old_roles), _numbers_in(new, after, new_roles)
    )
    field = None
    if WordRole.NEGATION in roles or are_opposites(*edit):
        field = "negations"
    elif WordRole.NAME in roles:
        field = "names"
    elif WordRole.OTHER in roles:
        field = "wording"
    if field:
        found.edits[field].append(edit)
    return "numbers" if has_numbers else field


def _without_numbering(
    old: Words, before: list[int], new: Words, after: list[int], found: FoundEdits
) -> tuple[list[int], list[int]]:
    rest_before = [at for at in before if not (old.numbering[at] or (not after and is_plainly_a_label(old.found[at])))]
    rest_after = [at for at in after if not (new.numbering[at] or (not before and is_plainly_a_label(new.found[at])))]
    found.edits["renumbered"] += [("", "")] * max(len(before) - len(rest_before), len(after) - len(rest_after))
    return rest_before, rest_after


def _spelling(words: Words, stretch: list[int], separator: str) -> str:
    return separator.join(words.found[at][0] if separator else words.keys[at] for at in stretch).casefold()


def _is_unit(words: Words, stretch: list[int]) -> bool:
    """Tell whether the stretch is one word straight after a number, as in 5 mg."""
    return (
        len(stretch) == 1
        and stretch[0] > 0
        and words.keys[stretch[0] - 1][-1].isdigit()
        and words.keys[stretch[0]].isalpha()
        and words.sentences[stretch[0] - 1] == words.sentences[stretch[0]]
    )


def _numbers_in(words: Words, stretch: list[int], roles: list[WordRole]) -> list[str]:
    numbers: list[str] = []
    for at, role in zip(stretch, roles, strict=True):
        if role is WordRole.NUMBER:
            is_power = numbers and words.keys[at].startswith("^")
            numbers.append(numbers.pop() + words.found[at][0] if is_power else words.found[at][0])
    return numbers


def _quote(words: Words, stretch: list[int]) -> str:
    if not stretch:
        return ""
    first, last = words.found[stretch[0]], words.found[stretch[-1]]
    if any(is_struck(words.keys[at]) for at in stretch):
        return tidy(
            " ".join(struck(words.found[at][0]) if is_struck(words.keys[at]) else words.found[at][0] for at in stretch)
        )
    if words.sentences[stretch[0]] == words.sentences[stretch[-1]]:
        return first.string[first.start() : last.end()]
    return f"{first.string[first.start() :]} … {last.string[: last.end()]}"


def add_edits(found: FoundEdits, field: str, old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Record the values that differ, in their order, and return them."""
    if edits := [edit for edit in zip_longest(old, new, fillvalue="") if edit[0] != edit[1]]:
        found.edits[field] += edits
    return edits
