"""Differences and scores in words that a reviewer can act on."""

import math
from collections.abc import Sequence

from dedup.extract.formats import format_named
from dedup.findings.relations import same_bytes
from dedup.findings.traits import differing_traits
from dedup.model.differences import Difference, Edits, Overlap
from dedup.model.documents import Document
from dedup.model.excerpts import Excerpt
from dedup.model.findings import Pair
from dedup.model.relations import Relation

_EDIT_FIELDS = ("numbers", "negations", "marks", "names", "only_in_a", "only_in_b", "wording", "labels")
_SAME_WORDS = "same words; only punctuation, spacing or the way of writing them differs"
_TRAIT_NAMES = {  # where one file has it, and where both have it but not the same
    "signature": ("a signature", "each has its own signature"),
    "comments": ("comments", ""),
    "tracked_changes": ("tracked changes", ""),
    "pictures": ("pictures", "other pictures"),
    "formulas": ("formulas", "other formulas"),
    "sheet_names": ("named sheets", "other sheet names"),
    "charts": ("charts", "other charts"),
    "attachments": ("attached or embedded files", "other attached or embedded files"),
    "links": ("links", "links lead elsewhere"),
    "remarks": ("comments or tracked changes", "other comments or tracked changes"),
    "headers_footers": ("page headers or footers", "other page headers or footers"),
    "other": ("shapes, watermarks or other content", "other shapes, watermarks, fields or hidden content"),
    "formatting": ("colours or placed objects", "other colours or positions"),
}


def describe(pair: Pair, documents: Sequence[Document], subject: int | None = None) -> str:
    """Describe how the subject, "this copy", differs from the pair's other document."""
    backwards = subject == pair.a
    this, other = (documents[at] for at in ((pair.a, pair.b) if backwards else (pair.b, pair.a)))
    if same_bytes(this, other):
        return "same bytes"
    if pair.relation is Relation.IDENTICAL or (this.text_hash == other.text_hash and pair.difference == Difference()):
        found = "same text" if this.format == other.format else f"same text as {this.format} and as {other.format}"
    else:
        difference = pair.difference and (pair.difference.reversed() if backwards else pair.difference)
        phrases = [describe_difference(difference)] if difference else []
        phrases += [_describe_overlap(pair.overlap, backwards, quote=not difference)] if pair.overlap else []
        found = "; ".join(phrases) or _describe_unmeasured(pair)
    return "; ".join([found, *describe_traits(this, other)])


def _describe_unmeasured(pair: Pair) -> str:
    if pair.resemblance and not pair.relation.in_bands:
        return f"{percent(pair.resemblance.share)} of the words are the same and in order"
    return "the differences could not be worked out within the limits" if pair.score else "they match through others"


def describe_difference(difference: Difference) -> str:
    """Describe how the second text, "this copy", differs from the first."""
    edits = excerpts_by_field(difference)
    noun = "row" if difference.other_rows else "sentence"
    phrases = [
        "nearly all rows differ" if difference.other_rows else "",
        _describe_edits("numbers differ", *edits["numbers"]),
        _describe_edits("negations differ", *edits["negations"], marks='"', bare=True),
        _describe_edits("marks differ", *edits["marks"]),
        "a value stands in another column" if difference.columns else "",
        _describe_edits("names differ", *edits["names"]),
        _describe_sentences(noun, "this copy", *edits["only_in_b"]),
        _describe_sentences(noun, "the other", *edits["only_in_a"]),
        _describe_edits("wording differs", *edits["wording"], marks='"'),
        _describe_edits("date or version differs", *edits["labels"]),
        f"{counted(difference.moved, 'sentence')} moved" if difference.moved else "",
    ]
    same = "same words, laid out for print" if difference.laid_out else _SAME_WORDS
    asides = [
        f"{counted(difference.renumbered, 'label')} renumbered" if difference.renumbered else "",
        "only this copy has speaker notes or hidden slides" if difference.notes_in_b else "",
        "only the other has speaker notes or hidden slides" if difference.notes_in_a else "",
    ]
    if any(asides) and not difference.laid_out:
        same = "same words"
    return "; ".join(filter(None, ["; ".join(filter(None, phrases)) or same, *asides]))


def describe_traits(this: Document, other: Document) -> list[str]:
    """Describe the differences that the texts do not show, such as a signature or pictures."""
    differing = differing_traits(this, other)
    found = []
    for trait in differing:
        is_implied = (trait == "remarks" and not {"comments", "tracked_changes"}.isdisjoint(differing)) or (
            trait == "formatting" and len(differing) > 1  # another picture also stands in another place
        )
        if trait == "opaque":
            found.append("not all of their content can be read")
        elif trait == "other" and format_named(this.format).medium == "mail":
            found.append("other parties, subject, date or headers")
        elif not is_implied:
            (name, in_both), has = _TRAIT_NAMES[trait], [getattr(it.traits, trait, "") for it in (this, other)]
            found.append(in_both if all(has) else f"only {'this copy' if has[0] else 'the other'} has {name}")
    return found


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 pair" or "2,000 matches"."""
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


def excerpts_by_field(difference: Difference) -> dict[str, tuple[int, tuple[Excerpt, ...]]]:
    """Return for each kind of edit how many places it has, and those that can be quoted."""
    edits: dict[str, Edits] = {field: getattr(difference, field) for field in _EDIT_FIELDS}
    has_places = any(it.places for it in edits.values())  # not in the findings of release 0.1.0
    return {
        field: (it.places, it.excerpts)
        if has_places and field != "labels"
        else (it.count, tuple(Excerpt(a, b) for a, b in it.examples))
        for field, it in edits.items()
    }


def _describe_edits(title: str, places: int, excerpts: Sequence[Excerpt], marks: str = "", bare: bool = False) -> str:
    if not places:
        return ""
    if not excerpts:  # they may not be quoted
        return f"{title} in {counted(places, 'place')}"
    listed = ", ".join(_describe_edit(it, marks) for it in excerpts)
    rest = f" ({places:,} places in all)" if places > len(excerpts) else ""
    return listed + rest if bare else f"{title}: {listed}{rest}"


def _describe_edit(edit: Excerpt, marks: str) -> str:
    context = f" [{f'{edit.before} _ {edit.after}'.strip()}]" if edit.before or edit.after else ""
    if edit.a and edit.b:
        return f"{marks}{edit.a}{marks} → {marks}{edit.b}{marks}{context}"
    return f"{marks}{edit.a or edit.b}{marks} {'added' if edit.b else 'removed'}{context}"


def _describe_sentences(noun: str, where: str, places: int, excerpts: Sequence[Excerpt]) -> str:
    if not places:
        return ""
    quotes = ", ".join(f'"{it.a or it.b}"' for it in excerpts)
    return f"{counted(places, noun)} only in {where}" + (f": {quotes}" if quotes else "")


def percent(share: float) -> str:
    """Write a share rounded down, so that only the whole is 100%."""
    return f"{math.floor(share * 100 + 1e-6)}%"


def _describe_overlap(overlap: Overlap, backwards: bool, quote: bool) -> str:
    inner, outer = ("the other", "this copy") if backwards else ("this copy", "the other")
    part, whole = percent(overlap.share_of_b), percent(overlap.share_of_a)
    opening = f', from "{overlap.opening}"' if quote and overlap.opening else ""
    place = f"words {overlap.first_word:,} to {overlap.last_word:,}"
    return f"{part} of {inner} is in {outer}, where it makes up {whole}: {place}{opening}"
