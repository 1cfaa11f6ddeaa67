"""Choosing the changes that matter most, of those of one kind."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from dedup.findings.changed_places import ChangedPlace
from dedup.findings.facts import COMMON_WORDS, CURRENCY, is_struck
from dedup.findings.quotations import quoted_change, quoted_sentence
from dedup.model.findings import Excerpt
from dedup.text.marks import is_tick

EXCERPTS = 10
_SENTENCES = 5  # fewer, as each is long
_LONGEST_SWAP = 4  # words; more on either side is a rewording
_RESPELLED = 0.75  # the share of letters in common from which two words are forms of one
_AMOUNT = re.compile(rf"{CURRENCY}|%", re.IGNORECASE)
_REWORDED = 3  # the rank of a change that is no plain swap


def excerpts_of(places: Sequence[ChangedPlace]) -> tuple[Excerpt, ...]:
    """Quote the weightiest of the places of one field. A change that recurs is quoted once."""
    alike: defaultdict[tuple[tuple[str, ...], ...], list[ChangedPlace]] = defaultdict(list)
    for place in places:
        alike[tuple(tuple(side.words.keys[at.start : at.stop]) for side, at in place.sides)].append(place)
    if places and places[0].field.startswith("only_in"):
        # A whole sentence says more than a heading or a cell.
        first = sorted(alike.values(), key=lambda own: len(own[0].in_old or own[0].in_new) <= _LONGEST_SWAP)
        return tuple(quoted_sentence(own[0], len(own)) for own in first[:_SENTENCES])
    ranked = sorted(((_rank(own[0], *keys), own) for keys, own in alike.items()), key=lambda it: it[0])
    return tuple(quoted_change(own[0], len(own), rank >= _REWORDED) for rank, own in ranked[:EXCERPTS])


def _rank(place: ChangedPlace, old: Sequence[str], new: Sequence[str]) -> int:
    """Rank a change within its kind. The lowest matters most."""
    is_short = max(len(old), len(new)) <= _LONGEST_SWAP
    if place.field == "numbers":
        figures = [[key for key in side if key[-1].isdigit()] for side in (old, new)]
        is_swap = bool(old and new) and is_short
        if is_swap or (all(figures) and len(figures[0]) == len(figures[1]) and figures[0] != figures[1]):
            around = place.old.words.keys[max(place.in_old.start - 1, 0) : place.in_old.stop + 1]
            return 0 if any(map(_AMOUNT.fullmatch, [*around, *new])) else 1 if is_swap and all(figures) else 2
    elif place.field == "marks":
        if any(is_tick(key) or is_struck(key) for key in (*old, *new)):
            return 0
    elif is_short and (place.field == "negations" or _is_other_word(old, new)):
        return 0 if max(len(old), len(new)) == 1 else 1
    return _REWORDED + COMMON_WORDS.issuperset((*old, *new))


def _is_other_word(old: Sequence[str], new: Sequence[str]) -> bool:
    """Tell whether a word with a meaning of its own took another's place, as "rejected" does that of "approved"."""
    a, b = ("".join(key for key in side if key not in COMMON_WORDS) for side in (old, new))
    return bool(a and b) and Indel.normalized_similarity(a, b) < _RESPELLED
