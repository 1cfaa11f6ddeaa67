"""Editions: the files of a group that hold one content, as copies or in several formats."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from dedup.extract.formats import Editability, Format, format_named
from dedup.findings.dating import Dates, is_before, time_between
from dedup.findings.linking import Partition
from dedup.findings.name_signs import place_of
from dedup.findings.name_words import SIGNED
from dedup.findings.traits import differing_traits
from dedup.findings.version_marks import marks_in
from dedup.model.differences import Difference
from dedup.model.documents import Document
from dedup.model.findings import Pair
from dedup.model.relations import Relation
from dedup.model.resemblance import Resemblance
from dedup.sources.names import parent
from dedup.text.words import letter_runs

_PUBLISHED = ("pdf", "html", "mhtml", "epub")  # made from a source, and made again when that changes


class StaleExport(NamedTuple):
    source: int
    evidence: str


class Editions(NamedTuple):
    members: list[list[int]]  # each with its best file first
    stale: dict[int, StaleExport]  # these are in no edition


def editions_of(
    documents: Sequence[Document],
    group: Sequence[int],
    pairs: Sequence[Pair],
    order: Callable[[int], Any],
    dates: Dates,
) -> Editions:
    stale = _stale_exports(documents, pairs, dates)
    partition = Partition(at for at in group if at not in stale)
    for pair in pairs:
        if pair.a not in stale and pair.b not in stale and _is_one_content(pair, documents, dates):
            partition.join(pair.a, pair.b)
    return Editions([sorted(own, key=order, reverse=True) for own in partition.sets()], stale)


def is_beside(a: Document, b: Document) -> bool:
    """Tell whether two files of different formats have one name in one folder."""
    if a.format == b.format or parent(a.name) != parent(b.name):
        return False
    return place_of(a).stem.casefold() == place_of(b).stem.casefold()


def has_same_words(pair: Pair) -> bool:
    if pair.relation is Relation.IDENTICAL or pair.difference is None:
        return pair.relation is Relation.IDENTICAL
    return replace(pair.difference, laid_out=False, notes_in_a=False, notes_in_b=False, renumbered=0) == Difference()


def has_changed_values(difference: Difference | None) -> bool:
    """Tell whether one number, word or mark stands in place of another. A conversion only adds or drops."""
    if difference is None:
        return False
    changed = (it for edits in (difference.numbers, difference.marks) for it in edits.examples)
    words = (it for edits in (difference.wording, difference.names) for it in edits.examples)
    is_swap = any(old.isalpha() and new.isalpha() for old, new in words)
    return is_swap or any(old and new for old, new in changed) or bool(difference.negations.count)


def is_signed(document: Document) -> bool:
    by_name = not SIGNED.isdisjoint(letter_runs(place_of(document).stem.lower()))
    return by_name or bool(document.traits and document.traits.signature)


def is_editable(document: Document) -> bool:
    """Tell whether authors work in its format."""
    format = format_named(document.format)
    return format.editability is Editability.SOURCE or _is_office(format)


def editing_rank(document: Document) -> int:
    """Rank a format as a source. Of one level, an office format is the better: an ODS file, and not its CSV."""
    format = format_named(document.format)
    return (
        3 * format.editability
        + (_is_office(format) or format.medium == "layout")
        + (document.format in ("docx", "odt"))
    )


def medium_of(document: Document) -> str:
    format = format_named(document.format)
    if document.source_type.is_site:
        return "site"
    if _is_office(format) and not format.medium:
        return "sheets" if "sheet_names" in format.holds else "slides"
    return format.medium or document.format


def _is_office(format: Format) -> bool:
    return "formulas" in format.holds


def _stale_exports(documents: Sequence[Document], pairs: Sequence[Pair], dates: Dates) -> dict[int, StaleExport]:
    """Find the exports that are older than a source beside them. One that agrees with another such source is its."""
    stale: dict[int, StaleExport] = {}
    agreeing = set()
    for pair in (it for it in pairs if is_beside(documents[it.a], documents[it.b])):
        export, source = sorted((pair.a, pair.b), key=lambda at: editing_rank(documents[at]))
        if has_same_words(pair):
            if is_editable(documents[source]):
                agreeing.add(export)
        elif evidence := _staleness(documents[export], documents[source], dates):
            stale[export] = StaleExport(source, evidence)
    return {export: found for export, found in stale.items() if export not in agreeing}


def _staleness(export: Document, source: Document, dates: Dates) -> str:
    made, saved = dates.of(export), dates.of(source)
    if (
        export.format in _PUBLISHED
        and is_editable(source)
        and not is_signed(export)
        and made
        and saved
        and is_before(made, saved)
    ):
        return f"beside its source, which differs and was saved {time_between(made, saved)} later"
    return ""


def _is_sheet_and_its_csv(a: Document, b: Document, texts: Resemblance) -> bool:
    """Tell whether a text file has only words of a workbook, in their order. Its commas make other numbers of them."""
    return any(
        text.format == "txt" and medium_of(sheet) == "sheets" and side.words == texts.common
        for text, sheet, side in ((a, b, texts.a), (b, a, texts.b))
    )


def _is_one_content(pair: Pair, documents: Sequence[Document], dates: Dates) -> bool:
    a, b = documents[pair.a], documents[pair.b]
    if pair.relation is Relation.IDENTICAL:
        return True
    if has_same_words(pair):
        if a.format == b.format:
            return pair.difference == Difference() and not differing_traits(a, b)
        return not differing_traits(a, b) or marks_in(place_of(a).stem).name == marks_in(place_of(b).stem).name
    if pair.resemblance and _is_sheet_and_its_csv(a, b, pair.resemblance):
        return True
    if not is_beside(a, b) or has_changed_values(pair.difference) or pair.relation is Relation.SAME_FORM:
        return False
    # No conversion is exact. A file that was made from the other's last state is its export, whatever got lost.
    export, source = sorted((a, b), key=editing_rank)
    is_rewritten = pair.resemblance is None or pair.resemblance.is_rewritten
    made, saved = dates.of(export), dates.of(source)
    is_made_since = made and saved and made.is_own and saved.is_own and made.time >= saved.time
    return bool(is_made_since and not is_editable(export)) or not is_rewritten
