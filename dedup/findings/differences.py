"""What differs between two texts: first by sentence, then word by word in the sentences that changed."""

from collections import Counter, defaultdict
from itertools import zip_longest
from typing import NamedTuple

from dedup.findings.alignment import Span, align
from dedup.findings.facts import WordRole, Words, are_opposites, decimal_mark, is_uncased, words_of
from dedup.findings.labels import without_labels
from dedup.model.findings import Difference, Edits
from dedup.model.tasks import CachedTask
from dedup.text.words import sentence_per_line, shorten, word_count

EXAMPLES = 3
QUOTE_LENGTH = 160
_OWN_SENTENCE_WORDS = 3  # anything shorter is a changed word, such as a table cell
_MOVED_LENGTH = 40  # characters; two short cells that swap places are a change, not a move
_END_SENTENCES = 6

_FIELD_OF_ROLE = {WordRole.NUMBER: "numbers", WordRole.NEGATION: "negations", WordRole.NAME: "names"}


class FoundEdits(NamedTuple):
    """The edits and flags collected so far, under the names of the fields of Difference."""

    edits: defaultdict[str, list[tuple[str, str]]]
    flags: set[str]


class _Side(NamedTuple):
    """One text's side of a changed stretch."""

    sentences: list[str]
    words: Words
    labels: list[str]


def difference(a: str, b: str) -> Difference:
    in_a, in_b = sentence_per_line(a).split("\n"), sentence_per_line(b).split("\n")
    changed = [
        span
        for span in align(in_a, in_b)
        # Between formats, the same words are often merely cut into other lines.
        if not span.equal and " ".join(in_a[span.a_start : span.a_end]) != " ".join(in_b[span.b_start : span.b_end])
    ]
    a_ranges = [range(span.a_start, span.a_end) for span in changed]
    b_ranges = [range(span.b_start, span.b_end) for span in changed]
    moved = _long_sentences(in_a, a_ranges) & _long_sentences(in_b, b_ranges)
    found = FoundEdits(defaultdict(list), set())
    for old, new in zip(_sides(in_a, a_ranges, moved, a), _sides(in_b, b_ranges, moved, b), strict=True):
        _compare(old, new, found)
    # Neighbours in a table row, such as "725 690", look like one number and count as two words.
    numbers = sum(max(old.count(" "), new.count(" ")) + 1 for old, new in found.edits.get("numbers", ()))
    return Difference(
        **{field: Edits(len(edits), _examples(edits)) for field, edits in found.edits.items()},  # type: ignore[arg-type]
        **dict.fromkeys(found.flags, True),  # type: ignore[arg-type]
        moved=moved.total(),
        number_share=min(numbers / max(word_count(a), word_count(b), 1), 1.0) if numbers else 0.0,
    )


DIFFERENCE = CachedTask("difference", difference, Difference)


def _examples(edits: list[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    first = list(dict.fromkeys(edits))[:EXAMPLES]
    return tuple((shorten(old, QUOTE_LENGTH), shorten(new, QUOTE_LENGTH)) for old, new in first)


def _long_sentences(sentences: list[str], ranges: list[range]) -> Counter[str]:
    return Counter(sentences[at] for stretch in ranges for at in stretch if len(sentences[at]) >= _MOVED_LENGTH)


def _sides(sentences: list[str], ranges: list[range], moved: Counter[str], text: str) -> list[_Side]:
    """Split each changed stretch into words, without its moved sentences and with its labels set aside."""
    still_to_skip, mark = moved.copy(), decimal_mark(text)
    sides = []
    for stretch in ranges:
        kept, masked, labels = [], [], []
        for at in stretch:
            if still_to_skip[sentences[at]]:
                still_to_skip[sentences[at]] -= 1
                continue
            plain, own_labels = without_labels(sentences[at], min(at, len(sentences) - 1 - at) < _END_SENTENCES)
            kept.append(sentences[at])
            masked.append(plain)
            labels += own_labels
        sides.append(_Side(kept, words_of(masked, mark), labels))
    return sides


def _compare(old: _Side, new: _Side, found: FoundEdits) -> None:
    if old.labels and new.labels:
        _add_edits(found, "labels", old.labels, new.labels)
    spans = align(old.words.keys, new.words.keys)
    equal = [span for span in spans if span.equal]
    own_old = _own_sentences(old.words, [range(span.a_start, span.a_end) for span in equal])
    own_new = _own_sentences(new.words, [range(span.b_start, span.b_end) for span in equal])
    for sentence in sorted(own_old):
        found.edits["only_in_a"].append((old.sentences[sentence], ""))
    for sentence in sorted(own_new):
        found.edits["only_in_b"].append(("", new.sentences[sentence]))
    facts_old, facts_new = _facts(old.words, own_old), _facts(new.words, own_new)
    if own_old and own_new:  # one sentence in place of another, such as an address: its facts have changed
        for kind, field in _FIELD_OF_ROLE.items():
            removed, added = facts_old[kind] - facts_new[kind], facts_new[kind] - facts_old[kind]
            _add_edits(found, field, [*removed.elements()], [*added.elements()])
    facts_by_flag = {"facts_in_a": facts_old, "facts_in_b": facts_new}
    found.flags.update(flag for flag, facts in facts_by_flag.items() if any(facts.values()))

    rest_old, rest_new = _without_sentences(old.words, own_old), _without_sentences(new.words, own_new)
    for span in align(rest_old.keys, rest_new.keys) if own_old or own_new else spans:
        if not span.equal:
            _classify(rest_old, rest_new, span, found)


def _own_sentences(words: Words, equal: list[range]) -> set[int]:
    """Find the sentences that the other text has next to nothing of. A lone "the" in common does not count."""
    lengths = Counter(words.sentences)
    shared = Counter(words.sentences[at] for stretch in equal if len(stretch) > 1 for at in stretch)
    alone = Counter(words.sentences[stretch[0]] for stretch in equal if len(stretch) == 1)
    return {
        sentence
        for sentence, length in lengths.items()
        if length >= _OWN_SENTENCE_WORDS and 4 * shared[sentence] + 3 * alone[sentence] < length
    }


def _facts(words: Words, sentences: set[int]) -> defaultdict[WordRole, Counter[str]]:
    facts: defaultdict[WordRole, Counter[str]] = defaultdict(Counter)
    for at, sentence in enumerate(words.sentences):
        if sentence in sentences and (kind := words.role(at)) is not WordRole.OTHER:
            is_first = at == 0 or words.sentences[at - 1] != sentence
            if not (is_first and kind is WordRole.NAME):
                facts[kind][words.found[at][0]] += 1
    return facts


def _without_sentences(words: Words, sentences: set[int]) -> Words:
    if not sentences:
        return words
    kept = [at for at, sentence in enumerate(words.sentences) if sentence not in sentences]
    return Words(*([column[at] for at in kept] for column in words))  # type: ignore[arg-type]


def _classify(old: Words, new: Words, span: Span, found: FoundEdits) -> None:
    """Record one changed span under numbers, negations, names or wording."""
    # A PDF spells out the numbering of a list, which Word and HTML leave to the layout.
    before, after = range(span.a_start, span.a_end), range(span.b_start, span.b_end)
    if (not after and old.is_list_number(before)) or (not before and new.is_list_number(after)):
        return
    old_roles, new_roles = [old.role(at) for at in before], [new.role(at) for at in after]
    roles = {*old_roles, *new_roles}
    separator = " " if WordRole.NUMBER in roles else ""
    if _spelling(old, before, separator) == _spelling(new, after, separator):
        return  # "data base" and "database", or two table cells that read like the one number "10 125"
    if _is_unit(old, before) and _is_unit(new, after):
        before, after = range(before.start - 1, before.stop), range(after.start - 1, after.stop)
        found.edits["numbers"].append((_quote(old, before), _quote(new, after)))
        return
    edit = _quote(old, before), _quote(new, after)
    if WordRole.NUMBER in roles:
        _add_edits(found, "numbers", _numbers_in(old, before, old_roles), _numbers_in(new, after, new_roles))
    if WordRole.NEGATION in roles or are_opposites(*edit):
        found.edits["negations"].append(edit)
    elif WordRole.NAME in roles:
        found.edits["names"].append(edit)
    elif WordRole.OTHER in roles:
        found.edits["wording"].append(edit)
        if any(is_uncased(side) for side in edit if side):
            found.flags.add("uncased")


def _spelling(words: Words, stretch: range, separator: str) -> str:
    return separator.join(words.found[at][0] if separator else words.keys[at] for at in stretch)


def _is_unit(words: Words, stretch: range) -> bool:
    """Tell whether the stretch is one word straight after a number, as in 5 mg."""
    return (
        len(stretch) == 1
        and stretch.start > 0
        and words.keys[stretch.start - 1][-1].isdigit()
        and words.keys[stretch.start].isalpha()
        and words.sentences[stretch.start - 1] == words.sentences[stretch.start]
    )


def _numbers_in(words: Words, stretch: range, roles: list[WordRole]) -> list[str]:
    return [words.found[at][0] for at, kind in zip(stretch, roles, strict=True) if kind is WordRole.NUMBER]


def _quote(words: Words, stretch: range) -> str:
    if not stretch:
        return ""
    first, last = words.found[stretch[0]], words.found[stretch[-1]]
    if words.sentences[stretch[0]] == words.sentences[stretch[-1]]:
        return first.string[first.start() : last.end()]
    return f"{first.string[first.start() :]} … {last.string[: last.end()]}"


def _add_edits(found: FoundEdits, field: str, old: list[str], new: list[str]) -> None:
    if edits := [edit for edit in zip_longest(old, new, fillvalue="") if edit[0] != edit[1]]:
        found.edits[field] += edits
