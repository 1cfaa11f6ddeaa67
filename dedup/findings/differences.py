"""What differs between two texts: first by sentence, then word by word in the sentences that changed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import not_
from typing import NamedTuple

from dedup.findings.alignment import align
from dedup.findings.changed_places import ChangedPlace, Wording, places_of, sentence_places
from dedup.findings.edits import FIELD_OF_ROLE, FoundEdits, add_edits, classify
from dedup.findings.excerpts import excerpts_of
from dedup.findings.facts import WordRole, Words, without_strikes, words_of
from dedup.findings.labels import VersionLabel, labels_in
from dedup.findings.numbering import Numbering, numbering_of
from dedup.findings.print_layout import layout_words
from dedup.findings.printouts import Printout, printout_of, without_margins
from dedup.findings.quotations import QUOTE_LENGTH
from dedup.findings.sentences import SplitText, split_beside
from dedup.findings.tables import other_rows
from dedup.model.differences import Difference, Edits
from dedup.model.documents import Document
from dedup.model.tasks import CachedTask, Job
from dedup.text.marks import EMPTY_CELL, split_notes
from dedup.text.words import sentence_per_line, shorten

EXAMPLES = 3
_OWN_SENTENCE_WORDS = 3  # anything shorter is a changed word, such as a table cell
_MOVED_LENGTH = 40  # characters; two short cells that swap places are a change, not a move
_END_SENTENCES = 6


class _Side(NamedTuple):
    """One text's side of a changed stretch."""

    sentences: list[str]
    words: Words
    labels: list[list[VersionLabel]]  # by sentence
    positions: list[int]  # of its sentences in `whole`
    whole: list[str]  # all the text's sentences

    def wording(self, words: Words) -> Wording:
        return Wording(words, self.positions, self.whole)


def difference(a: str, b: str, printout: Printout | None = None) -> Difference:
    """Return how b differs from a. Where one is a PDF and the other not, what its layout explains is no difference."""
    if not printout and (rows := other_rows(a, b)):
        return rows
    found = FoundEdits(defaultdict(list), set(), [])
    text_a, text_b = split_beside(a, b), split_beside(b, a)
    in_a, in_b = text_a.sentences, text_b.sentences
    changed = [
        span
        for span in align(in_a, in_b)
        # Between formats, the same words are often merely cut into other lines.
        if not span.equal and " ".join(in_a[span.a_start : span.a_end]) != " ".join(in_b[span.b_start : span.b_end])
    ]
    a_ranges = [range(span.a_start, span.a_end) for span in changed]
    b_ranges = [range(span.b_start, span.b_end) for span in changed]
    moved = _long_sentences(in_a, a_ranges) & _long_sentences(in_b, b_ranges)
    of_a, of_b = (text.numbering if changed else numbering_of(()) for text in (text_a, text_b))
    a_numbering, b_numbering = of_a.beside(of_b, bool(moved)), of_b.beside(of_a, bool(moved))
    old, new = _sides(text_a, a_ranges, moved, a_numbering), _sides(text_b, b_ranges, moved, b_numbering)
    if printout and printout.is_second:
        old, new = _without_layout(old, new, a, b, printout, found)
    elif printout:
        new, old = _without_layout(new, old, b, a, printout, found)
    for old_side, new_side in zip(old, new, strict=True):
        _compare(old_side, new_side, found)
    if bool(split_notes(a)[1]) != bool(split_notes(b)[1]):
        found.flags.add("notes_in_a" if split_notes(a)[1] else "notes_in_b")
    renumbered = len(found.edits.pop("renumbered", ()))
    # Neighbours in a table row, such as "725 690", look like one number and count as two words.
    numbers = sum(max(old.count(" "), new.count(" ")) + 1 for old, new in found.edits.get("numbers", ()))
    return Difference(
        **{field: _edits(field, edits, found.places) for field, edits in found.edits.items()},  # type: ignore[arg-type]
        **dict.fromkeys(found.flags, True),  # type: ignore[arg-type]
        moved=moved.total(),
        renumbered=renumbered,
        number_share=min(numbers / max(text_a.word_count, text_b.word_count, 1), 1.0) if numbers else 0.0,
    )


DIFFERENCE = CachedTask("difference", difference, Difference, version=3, with_notes=True)


def difference_job(texts: tuple[int, int], a: Document, b: Document) -> Job:
    return Job(texts, (printout_of(a, b),))


def _edits(field: str, edits: list[tuple[str, str]], places: list[ChangedPlace]) -> Edits:
    first = list(dict.fromkeys(edits))[:EXAMPLES]
    examples = tuple((shorten(old, QUOTE_LENGTH), shorten(new, QUOTE_LENGTH)) for old, new in first)
    own = [place for place in places if place.field == field]
    return Edits(len(edits), examples, len(own), excerpts_of(own))


def _long_sentences(sentences: list[str], ranges: list[range]) -> Counter[str]:
    return Counter(sentences[at] for stretch in ranges for at in stretch if len(sentences[at]) >= _MOVED_LENGTH)


def _sides(text: SplitText, ranges: list[range], moved: Counter[str], numbering: Numbering) -> list[_Side]:
    """Split each changed stretch into words, without its moved sentences."""
    sentences, still_to_skip = text.sentences, moved.copy()
    sides = []
    for stretch in ranges:
        kept = []
        for at in stretch:
            if still_to_skip[sentences[at]]:
                still_to_skip[sentences[at]] -= 1
            else:
                kept.append(at)
        words = words_of([sentences[at] for at in kept], text.decimal_mark)
        if numbering.notes or any(at in numbering.labels or at in numbering.pages for at in kept):
            words.numbering[:] = map(numbering.covers, [kept[at] for at in words.sentences], words.found)
        labels = [labels_in(sentences[at], min(at, len(sentences) - 1 - at) < _END_SENTENCES) for at in kept]
        sides.append(_Side([sentences[at] for at in kept], words, labels, kept, sentences))
    return sides


def _without_layout(
    source: list[_Side],
    printed: list[_Side],
    source_text: str,
    printed_text: str,
    printout: Printout,
    found: FoundEdits,
) -> Sequence[list[_Side]]:
    source_lines = source_text.split("\n") + sentence_per_line(source_text).split("\n")
    of_source = without_margins([side.words for side in source], printout.beside_print, printed_text)
    of_print = without_margins([side.words for side in printed], printout.beside_source, source_text)
    explained = layout_words(of_source, of_print, source_lines, printed_text.split("\n"), printout)
    rest = [
        [
            side._replace(words=words.without(own.get(at, ())))
            for at, (side, words) in enumerate(zip(sides, kept, strict=True))
        ]
        for sides, kept, own in zip((source, printed), (of_source, of_print), map(_by_stretch, explained), strict=True)
    ]
    if any(side.words is not left.words for side, left in zip(source + printed, rest[0] + rest[1], strict=True)):
        found.flags.add("laid_out")
    return rest


def _by_stretch(places: set[tuple[int, int]]) -> dict[int, set[int]]:
    words: defaultdict[int, set[int]] = defaultdict(set)
    for stretch, at in places:
        words[stretch].add(at)
    return words


def _compare(old: _Side, new: _Side, found: FoundEdits) -> None:
    if old.words.keys == new.words.keys:
        return
    if any(old.labels) and any(new.labels):
        add_edits(found, "labels", *([label.text for own in side.labels for label in own] for side in (old, new)))
        old, new = _without_labels(old), _without_labels(new)
    # A sentence that has been struck out is still the same sentence.
    plain = [without_strikes(side.words) for side in (old, new)]
    spans = align(*plain)
    equal = [span for span in spans if span.equal]
    own_old = _own_sentences(old.words, [range(span.a_start, span.a_end) for span in equal])
    own_new = _own_sentences(new.words, [range(span.b_start, span.b_end) for span in equal])
    for sentence in sorted(own_old):
        found.edits["only_in_a"].append((old.sentences[sentence], ""))
    for sentence in sorted(own_new):
        found.edits["only_in_b"].append(("", new.sentences[sentence]))
    if own_old and own_new:  # one sentence in place of another, such as an address: its facts have changed
        facts_old, facts_new = _facts(old.words, own_old), _facts(new.words, own_new)
        for kind, field in FIELD_OF_ROLE.items():
            removed, added = facts_old[kind] - facts_new[kind], facts_new[kind] - facts_old[kind]
            add_edits(found, field, [*removed.elements()], [*added.elements()])

    rest_old, rest_new = _without_sentences(old.words, own_old), _without_sentences(new.words, own_new)
    if [rest_old.keys, rest_new.keys] != plain:
        spans = align(rest_old.keys, rest_new.keys)
    changed = [(counted, it) for it in spans if not it.equal and (counted := classify(rest_old, rest_new, it, found))]
    found.places.extend(sentence_places(old.wording(old.words), own_old, new.wording(new.words), own_new))
    found.places.extend(places_of(old.wording(rest_old), new.wording(rest_new), changed))


def _without_labels(side: _Side) -> _Side:
    words = enumerate(zip(side.words.found, side.words.sentences, strict=True))
    inside = {at for at, (word, sentence) in words if any(word.end() - 1 in it.span for it in side.labels[sentence])}
    return side._replace(words=side.words.without(inside))


def _own_sentences(words: Words, equal: list[range]) -> set[int]:
    """Find the sentences that the other text has next to nothing of. A lone "the" in common does not count."""
    if len(words.keys) < _OWN_SENTENCE_WORDS:
        return set()
    lengths = Counter(compress(words.sentences, map(not_, words.numbering)))
    runs = [[at for at in stretch if not words.numbering[at]] for stretch in equal] if any(words.numbering) else equal
    shared = dict.fromkeys(lengths, 0)  # weighted, to be set against its length
    for run in runs:
        for at in run:
            shared[words.sentences[at]] += 4 if len(run) > 1 else 3
    return {
        sentence for sentence, length in lengths.items() if length >= _OWN_SENTENCE_WORDS and shared[sentence] < length
    }


def _facts(words: Words, sentences: set[int]) -> defaultdict[WordRole, Counter[str]]:
    facts: defaultdict[WordRole, Counter[str]] = defaultdict(Counter)
    for at, sentence in enumerate(words.sentences if sentences else ()):
        if (
            sentence in sentences
            and not words.numbering[at]
            and words.keys[at] != EMPTY_CELL
            and (kind := words.role(at)) is not WordRole.OTHER
        ):
            is_first = at == 0 or words.sentences[at - 1] != sentence
            if not (is_first and kind is WordRole.NAME):
                facts[kind][words.found[at][0]] += 1
    return facts


def _without_sentences(words: Words, sentences: set[int]) -> Words:
    return (
        words.without({at for at, sentence in enumerate(words.sentences) if sentence in sentences})
        if sentences
        else words
    )
