"""How two texts line up word by word, and what each has of its own. Versions and records are told apart by this."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from dedup.findings.alignment import align
from dedup.findings.facts import NEGATIONS, NUMBER_WORDS
from dedup.findings.self_description import self_description
from dedup.model.resemblance import Resemblance, TextSide
from dedup.model.tasks import CachedTask
from dedup.text.folding import UNSPACED
from dedup.text.trimming import own_text
from dedup.text.word_sets import short_hash
from dedup.text.words import COMBINING

# An address or a path is one word, and so a value like any other that is not all letters.
_LETTERS = rf"[^\W_{UNSPACED}]+(?:[{COMBINING}]+[^\W_{UNSPACED}]*)*"
_WORD = re.compile(rf"{_LETTERS}(?:[.@/]{_LETTERS})*|[{UNSPACED}]")
_ASCII_WORD = re.compile(r"[a-zA-Z0-9]+(?:[.@/][a-zA-Z0-9]+)*")
# The ordinary words that make a change one of prose: all that were added, and those that replace others in one place.
# Beside a changed value, or as the only change, more of them can be a value too: "rejected as incomplete".
_PROSE, _PROSE_IN_DOUBT = (1, 3), (3, 5)
_VALUE_WORDS, _HEAD_WORDS = 10, 80  # the longest value, and where a form names its parties
_ENDINGS = ("s", "es", "d", "ed", "ing")
_LONGEST_UNIT = 3
_SWAPPED_WORDS = 2
_SHORTEST_TYPO = 5  # letters; "mg" for "mcg" is none
_MOST_OWN_WORDS = 100
_LONGEST_KEPT = 200_000  # characters


class _Text(NamedTuple):
    words: list[str]
    keys: list[str]  # in lower case
    counts: Counter[str]
    side: TextSide


def resemblance(a: str, b: str, ignored: Sequence[str] = (), least_share: float = 0) -> Resemblance:
    """Line up two texts. Under `least_share`, only the common words are counted."""
    first, second = (_prepared(own_text(text, ignored)) for text in (a, b))
    spans = align(first.keys, second.keys)
    common = sum(span.a_end - span.a_start for span in spans if span.equal)
    if (counted := Resemblance(common, first.side, second.side)).share < least_share:
        return counted
    # A lone "the" in common does not part two changes.
    kept = [span for span in spans if span.equal and span.a_end - span.a_start > 1]
    in_a = _gaps([(span.a_start, span.a_end) for span in kept], len(first.keys))
    in_b = _gaps([(span.b_start, span.b_end) for span in kept], len(second.keys))
    changes = [gaps for gaps in zip(in_a, in_b, strict=True) if any(gaps)]
    is_in_doubt = len(changes) == 1 or any(_is_changed_value(first, second, *gaps) for gaps in changes)
    least = _PROSE_IN_DOUBT if is_in_doubt else _PROSE
    turned = [(theirs, ours) for ours, theirs in changes]
    other_parties = any(
        ours.start < _HEAD_WORDS and _has_name(first, ours, second) and _has_name(second, theirs, first)
        for ours, theirs in changes
        if max(len(ours), len(theirs)) <= _VALUE_WORDS
    )
    sides = _side(first, second, changes, *least), _side(second, first, turned, *least)
    return Resemblance(common, *sides, other_parties)


RESEMBLANCE = CachedTask("resemblance", resemblance, Resemblance)


def _prepared(text: str) -> _Text:
    return _split_and_kept(text) if len(text) <= _LONGEST_KEPT else _split(text)


def _split(text: str) -> _Text:
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    keys = list(map(str.lower, words))
    return _Text(words, keys, Counter(keys), self_description(text, len(words)))


_split_and_kept = lru_cache(maxsize=32)(_split)  # the pairs of one group come in a row


def _gaps(kept: list[tuple[int, int]], length: int) -> list[range]:
    return [range(end, start) for (_, end), (start, _) in zip([(0, 0), *kept], [*kept, (length, 0)], strict=True)]


def _is_changed_value(first: _Text, second: _Text, ours: range, theirs: range) -> bool:
    return _has_value(first, ours, second) and _has_value(second, theirs, first)


def _has_value(text: _Text, gap: range, other: _Text) -> bool:
    return not all(map(str.isalpha, text.words[gap.start : gap.stop])) or _has_name(text, gap, other)


def _has_name(text: _Text, gap: range, other: _Text) -> bool:
    """Tell whether a changed stretch has a name that the other text lacks."""
    return any(word[0].isupper() and word.lower() not in other.counts for word in text.words[gap.start : gap.stop])


def _side(
    text: _Text, other: _Text, changes: list[tuple[range, range]], least_added: int, least_replaced: int
) -> TextSide:
    counts, theirs = text.counts, other.counts.get
    added = replaced = slips = 0.0
    own: dict[str, None] = {}
    for gap, opposite in (it for it in changes if it[0]):
        new = [key for key in text.keys[gap.start : gap.stop] if counts[key] > theirs(key, 0)]
        if 3 * len(new) < len(gap):  # the other text has most of these words as often, so they have only moved
            continue
        words = text.words[gap.start : gap.stop]
        if not opposite and _is_doubled(text.keys, gap):
            slips += 1
        elif not opposite:  # a word with a capital is no new name if the other text has it too
            added += sum(_word_weight(word.lower() if theirs(word.lower()) else word) for word in words)
        elif len(gap) == len(opposite) == 1:
            one, two = words[0], other.words[opposite.start]
            slips += _is_typo(one, two) or _is_misspelling(one.lower(), two.lower(), text, other)
        elif (weight := sum(map(_word_weight, words))) >= least_replaced:
            replaced += weight
        if len(own) < _MOST_OWN_WORDS:
            own.update((key, None) for key in new if counts[key] > 2 * theirs(key, 0))
            if len(gap) == len(opposite) <= _SWAPPED_WORDS:
                own.update((word.lower(), None) for word in words if word[0].isupper())
    prose = replaced + added * (added >= least_added) + slips * (slips == len(changes) or least_added == 1)
    return replace(text.side, prose=round(prose), own_words=b"".join(map(short_hash, [*own][:_MOST_OWN_WORDS])))


def _is_doubled(keys: list[str], gap: range) -> bool:
    """Tell whether a stretch repeats the words beside it, as "the the" or a heading under its title does."""
    words, length = keys[gap.start : gap.stop], len(gap)
    beside = keys[max(gap.start - length, 0) : gap.start], keys[gap.stop : gap.stop + length]
    return words in beside and all(map(str.isalpha, words))


def _is_misspelling(one: str, two: str, first: _Text, second: _Text) -> bool:
    """Tell whether a word is one inner letter off another, which both texts use elsewhere while it stands only here."""
    is_close = (
        one.isalpha() and two.isalpha() and (one[0], one[-1]) == (two[0], two[-1]) and OSA.distance(one, two) == 1
    )
    counts = sorted((first.counts[word] + second.counts[word], word) for word in (one, two)) if is_close else []
    return is_close and counts[0][0] == 1 and counts[1][0] > 2 and len(counts[1][1]) > _LONGEST_UNIT


def _is_typo(one: str, other: str) -> bool:
    """Tell whether an ordinary word has another ending, or inside it a letter dropped or two swapped."""
    if min(len(one), len(other)) < _SHORTEST_TYPO or not (_word_weight(one) == _word_weight(other) == 1):
        return False
    if max(one, other, key=len).removeprefix(min(one, other, key=len)) in _ENDINGS:
        return True
    is_one_slip = OSA.distance(one, other) == 1 and (len(one) != len(other) or sorted(one) == sorted(other))
    return is_one_slip and (one[0], one[-1]) == (other[0], other[-1])


@lru_cache(maxsize=100_000)
def _word_weight(word: str) -> float:
    """Weigh a word as prose. In a script without capitals it may be a name, and one ideograph is less than a word."""
    if word in NUMBER_WORDS or word in NEGATIONS or re.search(r"[.@/\d]", word):
        return 0.0
    if word.lower() == word.upper():
        return 0.25 if len(word) == 1 else 0.5
    return float(word.islower())
