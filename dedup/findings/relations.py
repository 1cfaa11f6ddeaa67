"""The one rule that gives a pair of documents its relation, for `scan`, `check` and `compare` alike."""

from collections.abc import Sequence
from typing import NamedTuple

from dedup.findings.traits import differing_traits
from dedup.match.methods import DEFAULT_METHOD, Method
from dedup.model.differences import Difference, Overlap
from dedup.model.documents import Document
from dedup.model.features import MIN_WORDS
from dedup.model.findings import VERSION_SHARE, Pair
from dedup.model.relations import Relation
from dedup.model.resemblance import Resemblance

SAME_FORM_SHARE = 0.25  # of the words; with more numbers that differ, two texts are instances of one form


class Evidence(NamedTuple):
    """The measurements of two different texts that decide their relation."""

    score: float = 0.0
    difference: Difference | None = None
    overlap: Overlap | None = None  # only where the first holds the second
    wording: float | None = None  # their TF-IDF cosine, where the method scores meaning
    resemblance: Resemblance | None = None
    crowd: bool = False  # one is the hub of a crowd, or stands for it


def relation_of(a: Document, b: Document, evidence: Evidence, method: Method) -> Relation | None:
    """Return the relation of two documents, or None if they do not match."""
    words = min(a.words, b.words)
    if same_bytes(a, b):
        return Relation.IDENTICAL
    if words < method.min_words:
        return None
    if a.text_hash == b.text_hash:  # a few words are often equal by chance, and say little about the files
        return Relation.IDENTICAL if words >= MIN_WORDS and not differing_traits(a, b) else Relation.DUPLICATE
    if evidence.overlap:
        return Relation.CONTAINS
    if evidence.score < method.similar:
        if evidence.resemblance and evidence.resemblance.share >= VERSION_SHARE:
            return Relation.VERSION
        return Relation.SAME_FORM if evidence.crowd else None
    score, bands = evidence.score, method
    if evidence.wording is not None:
        if not is_near_copy(evidence.wording, words):
            return Relation.REWORDED
        score, bands = evidence.wording, DEFAULT_METHOD
    if is_same_form(evidence.difference):
        return Relation.SAME_FORM
    return Relation.DUPLICATE if score >= bands.duplicate else Relation.SIMILAR


def matching_pair(documents: Sequence[Document], a: int, b: int, evidence: Evidence, method: Method) -> Pair | None:
    """Make the pair of the documents at two positions, or None if they do not match."""
    relation = relation_of(documents[a], documents[b], evidence, method)
    if relation is None:
        return None
    if relation is Relation.IDENTICAL:
        return Pair(a, b, relation, 1.0, crowd=evidence.crowd)
    if documents[a].text_hash == documents[b].text_hash:
        return Pair(a, b, relation, 1.0, Difference(), crowd=evidence.crowd)
    return Pair(
        a, b, relation, evidence.score, evidence.difference, evidence.overlap, evidence.crowd, evidence.resemblance
    )


def same_bytes(a: Document, b: Document) -> bool:
    """Tell whether two documents have the same bytes. Empty files do not count as copies."""
    return bool(a.digest and a.size) and a.digest == b.digest


def is_same_form(difference: Difference | None) -> bool:
    return difference is not None and (difference.other_rows or difference.number_share > SAME_FORM_SHARE)


def is_mutual(overlap: Overlap | None, share: float) -> bool:
    """Tell whether each text contains the other, as two short letters do. Then it matters how they differ."""
    return overlap is not None and overlap.share_of_a >= share


def is_near_copy(wording: float, words: int) -> bool:
    """Tell whether the default method would match two texts too, given the words of the shorter one."""
    return wording >= DEFAULT_METHOD.similar and words >= DEFAULT_METHOD.min_words


def closeness(pair: Pair) -> tuple[bool, bool, float]:
    """Return a sort key for pairs. A `contains` pair ranks lowest, as its share is on another scale than a score."""
    return pair.relation is Relation.IDENTICAL, pair.relation is not Relation.CONTAINS, pair.score
