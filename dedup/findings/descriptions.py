"""Differences and scores in words that a reviewer can act on."""

import math
from collections.abc import Sequence

from dedup.findings.relations import same_bytes
from dedup.model.documents import Document, Traits
from dedup.model.findings import Difference, Edits, Overlap, Pair
from dedup.model.relations import Relation

_SENTENCES_QUOTED = 2
_TRAIT_NAMES = {"signature": "a signature", "comments": "comments", "tracked_changes": "tracked changes"}


def describe(pair: Pair, documents: Sequence[Document], subject: int | None = None) -> str:
    """Describe how the subject, "this copy", differs from the pair's other document."""
    backwards = subject == pair.a
    this, other = (documents[at] for at in ((pair.a, pair.b) if backwards else (pair.b, pair.a)))
    if same_bytes(this, other):
        return "same bytes"
    if pair.relation is Relation.IDENTICAL:
        found = "same text" if this.format == other.format else f"same text as {this.format} and as {other.format}"
    else:
        difference = pair.difference and (pair.difference.reversed() if backwards else pair.difference)
        phrases = [describe_difference(difference)] if difference else []
        phrases += [_describe_overlap(pair.overlap, backwards, quote=not difference)] if pair.overlap else []
        found = "; ".join(phrases) or "the differences could not be worked out within the limits"
    return "; ".join([found, *_describe_traits(this, other)])


def describe_difference(difference: Difference) -> str:
    """Describe how the second text, "this copy", differs from the first."""
    phrases = [
        _describe_edits("numbers differ", difference.numbers, marks=""),
        _describe_edits("negations differ", difference.negations, bare=True),
        _describe_edits("names differ", difference.names, marks=""),
        _describe_sentences(difference.only_in_b, "this copy"),
        _describe_sentences(difference.only_in_a, "the other"),
        _describe_edits("wording differs", difference.wording),
        _describe_edits("date or version differs", difference.labels, marks=""),
        f"{counted(difference.moved, 'sentence')} moved" if difference.moved else "",
    ]
    return (
        "; ".join(filter(None, phrases)) or "same words; only punctuation, spacing or the way of writing them differs"
    )


def _describe_traits(this: Document, other: Document) -> list[str]:
    """Describe the differences that the texts do not show, such as a signature or pictures."""
    if this.traits == other.traits:
        return []
    ours, theirs = this.traits or Traits(), other.traits or Traits()
    found = [
        f"only {'this copy' if getattr(ours, trait) else 'the other'} has {name}"
        for trait, name in _TRAIT_NAMES.items()
        if getattr(ours, trait) != getattr(theirs, trait)
    ]
    if this.format == other.format and ours.pictures != theirs.pictures:
        both = ours.pictures and theirs.pictures
        found.append("other pictures" if both else f"only {'this copy' if ours.pictures else 'the other'} has pictures")
    if this.format == other.format and ours.headers_footers != theirs.headers_footers:
        found.append("other page headers or footers")
    return found


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 pair" or "2,000 matches"."""
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


def _describe_edits(title: str, edits: Edits, marks: str = '"', bare: bool = False) -> str:
    if not edits.count:
        return ""
    if not edits.examples:  # they may not be quoted
        return f"{title} in {counted(edits.count, 'place')}"
    listed = ", ".join(_describe_edit(old, new, marks) for old, new in edits.examples)
    rest = f" ({edits.count:,} places in all)" if edits.count > len(edits.examples) else ""
    return listed + rest if bare else f"{title}: {listed}{rest}"


def _describe_edit(old: str, new: str, marks: str) -> str:
    if old and new:
        return f"{marks}{old}{marks} → {marks}{new}{marks}"
    return f"{marks}{old or new}{marks} {'added' if new else 'removed'}"


def _describe_sentences(edits: Edits, where: str) -> str:
    if not edits.count:
        return ""
    quotes = ", ".join(f'"{old or new}"' for old, new in edits.examples[:_SENTENCES_QUOTED])
    return f"{counted(edits.count, 'sentence')} only in {where}" + (f": {quotes}" if quotes else "")


def _describe_overlap(overlap: Overlap, backwards: bool, quote: bool) -> str:
    inner, outer = ("the other", "this copy") if backwards else ("this copy", "the other")
    part, whole = (f"{math.floor(share * 100 + 1e-6)}%" for share in (overlap.share_of_b, overlap.share_of_a))
    opening = f', from "{overlap.opening}"' if quote and overlap.opening else ""
    place = f"words {overlap.first_word:,} to {overlap.last_word:,}"
    return f"{part} of {inner} is in {outer}, where it makes up {whole}: {place}{opening}"
