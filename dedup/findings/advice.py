"""Advice on what to do with a copy. In doubt, the advice is to look, never to remove."""

from collections.abc import Sequence

from dedup.extract.formats import format_named
from dedup.findings.name_signs import signs_of
from dedup.findings.relations import same_bytes
from dedup.findings.traits import differing_traits, would_lose
from dedup.model.documents import Document
from dedup.model.findings import Advice, Difference, Pair
from dedup.model.relations import Relation


def advise(pair: Pair, documents: Sequence[Document], member: int) -> Advice:
    """Return the advice for a member of a group, given its pair with the keeper."""
    copy, keeper = documents[member], documents[pair.a if member == pair.b else pair.b]
    if same_bytes(copy, keeper):
        return Advice.KEEP_BOTH if _medium(copy) != _medium(keeper) and copy.source_type.is_site else Advice.REMOVE
    difference = Difference() if pair.relation is Relation.IDENTICAL else pair.difference
    if difference is None or differs_in_facts(difference):
        return Advice.CHECK
    signs = signs_of(copy)
    if _medium(copy) != _medium(keeper) and not (signs.old or signs.draft):
        return Advice.KEEP_BOTH
    difference = difference if member == pair.b else difference.reversed()
    if would_lose(copy, keeper) or difference.laid_out or difference.notes_in_b:
        return Advice.CHECK
    # Where the words are the same, a watermark or a chart that only the keeper has is all that tells the two apart.
    if difference == Difference() and differing_traits(copy, keeper):
        return Advice.CHECK
    if signs.draft:
        return Advice.DRAFT
    if difference.facts_in_b or (difference.only_in_b.count and not signs.old):
        return Advice.MERGE
    # A keeper that won by its folder may be the older text, and then the copy's edits are the ones to keep.
    edited_later = (copy.date or 0) > (keeper.date or 0) + 60 and difference != Difference()
    return Advice.MERGE if edited_later and not signs.old else Advice.ARCHIVE


def differs_in_facts(difference: Difference) -> bool:
    edits = difference.numbers, difference.names, difference.negations, difference.marks
    return any(it.count for it in edits) or difference.uncased or difference.columns


def _medium(document: Document) -> str:
    if document.source_type.is_site:
        return "site"
    return format_named(document.format).medium or document.format
