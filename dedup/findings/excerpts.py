"""Choosing the changes that matter most, of those of one kind."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from dedup.findings.changed_places import LONGEST_SWAP, ChangedPlace
from dedup.findings.facts import COMMON_WORDS, CURRENCY, WordRole, is_struck
from dedup.findings.quotations import quoted_change, quoted_sentence
from dedup.model.excerpts import Excerpt
from dedup.text.marks import is_tick

EXCERPTS = 10
_SENTENCES = 5  # fewer, as each is long
_RESPELLED = 0.75  # the share of letters in common from which two words are forms of one
_AMOUNT = re.compile(rf"{CURRENCY}|%", re.IGNORECASE)
_FIGURE = re.compile(rf"\d|^[-%]$|^{CURRENCY}$", re.IGNORECASE)
_REWORDED = 3  # the rank of a change that is no plain swap


def excerpts_of(places: Sequence[ChangedPlace]) -> tuple[Excerpt, ...]:
    """Quote the weightiest of the places of one field. A change that recurs is quoted once."""
    alike: defaultdict[tuple[tuple[str, ...], ...], list[ChangedPlace]] = defaultdict(list)
    for place in places:
        alike[tuple(tuple(side.words.keys[at.start : at.stop]) for side, at in place.sides)].append(place)
    if places and places[0].field.startswith("only_in"):
        return _sentence_excerpts(list(alike.values()))
    ranked = sorted(((_rank(own[0], *keys), own) for keys, own in alike.items()), key=lambda it: it[0])
    return tuple(quoted_change(own[0], len(own), rank >= _REWORDED) for rank, own in ranked[:EXCERPTS])


def _sentence_excerpts(alike: list[list[ChangedPlace]]) -> tuple[Excerpt, ...]:
    """Quote whole sentences before headings and cells, and last those that the other text has in another place."""
    elsewhere = set(alike[0][0].new.whole if alike[0][0].in_old else alike[0][0].old.whole)

    def rank(own: list[ChangedPlace]) -> tuple[bool, bool]:
        side, words = own[0].sides[not own[0].in_old]
        return side.words.found[words[0]].string in elsewhere, len(words) <= LONGEST_SWAP

    return tuple(quoted_sentence(own[0], len(own)) for own in sorted(alike, key=rank)[:_SENTENCES])


def _rank(place: ChangedPlace, old: Sequence[str], new: Sequence[str]) -> int:
    """Rank a change within its kind. The lowest matters most."""
    is_short = max(len(old), len(new)) <= LONGEST_SWAP
    if place.field == "numbers":
        figures = [[key for key in side if key[-1].isdigit()] for side in (old, new)]
        is_swap = is_short and all(WordRole.NUMBER in map(side.words.role, at) for side, at in place.sides)
        is_row = len(figures[0]) == len(figures[1]) and 2 * len(figures[0]) >= max(len(old), len(new))
        around = place.old.words.keys[max(place.in_old.start - 1, 0) : place.in_old.stop + 1]
        if all(figures) and figures[0] != figures[1] and any(map(_AMOUNT.fullmatch, (*around, *new))):
            return 0 if is_short or place.stands_out else 2
        if all(figures) and (is_row or (is_swap and place.stands_out)):
            return 1
        is_unit = len(old) == len(new) == 1 and not any(figures) and _is_other_unit(old[0], new[0])
        is_added = is_short and not (old and new) and any(map(_FIGURE.search, (*old, *new)))
        if place.stands_out and (is_swap or is_unit or is_added):
            return 2
    elif place.field == "marks":
        ticks = [list(filter(is_tick, side)) for side in (old, new)]
        if any(map(is_struck, (*old, *new))) or (ticks[0] != ticks[1] and (all(ticks) or len(old) + len(new) == 1)):
            return 0
    elif is_short and place.stands_out and (place.field == "negations" or _is_other_word(old, new)):
        return 0 if max(len(old), len(new)) == 1 else 1
    return _REWORDED + COMMON_WORDS.issuperset((*old, *new))


def _is_other_unit(old: str, new: str) -> bool:
    return old.removesuffix("s") != new.removesuffix("s")


def _is_other_word(old: Sequence[str], new: Sequence[str]) -> bool:
    """Tell whether a word with a meaning of its own took another's place, as "rejected" does that of "approved"."""
    a, b = ("".join(key for key in side if key not in COMMON_WORDS) for side in (old, new))
    return min(len(a), len(b)) > 1 and Indel.normalized_similarity(a, b) < _RESPELLED
