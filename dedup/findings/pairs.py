"""From matches between distinct texts to pairs of documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from dedup.findings.printouts import is_printed
from dedup.findings.relations import Evidence, matching_pair
from dedup.match.methods import Method
from dedup.model.documents import Document, Status
from dedup.model.findings import CROWD, Pair
from dedup.model.relations import Relation


class DistinctTexts(NamedTuple):
    """The distinct texts of the compared documents, as parallel lists."""

    text_ids: list[int]
    samples: list[Document]  # a document with each text: not a PDF, if there is another
    words: list[int]
    holders: list[list[int]]  # the positions of the documents that have each text


class TextMatch(NamedTuple):
    a: int
    b: int
    evidence: Evidence


def distinct_texts(documents: Sequence[Document]) -> DistinctTexts:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for at, document in enumerate(documents):
        if document.status is Status.OK:
            holders[document.text_hash].append(at)
    firsts = [documents[own[0]] for own in holders.values()]
    text_ids, words = [first.text_id for first in firsts], [first.words for first in firsts]
    samples = [sample_of([documents[at] for at in own]) for own in holders.values()]
    return DistinctTexts(text_ids, samples, words, list(holders.values()))


def sample_of(holders: Sequence[Document]) -> Document:
    """Choose the document that stands for a text when its differences from another are worked out."""
    return holders[0] if len(holders) == 1 else min(holders, key=is_printed)


def in_cache_order(a: int, b: int, samples: Sequence[Document]) -> tuple[int, int]:
    """Order two rows by their hashes, so that a cached result is found whatever their files are called."""
    return (a, b) if samples[a].text_hash < samples[b].text_hash else (b, a)


def document_pairs(
    documents: Sequence[Document],
    texts: DistinctTexts,
    matches: Iterable[TextMatch],
    method: Method,
    hubs: Sequence[int],
    best: Callable[[list[int]], int],
) -> list[Pair]:
    """List each pair of documents once. `hubs` is per text; `best` picks the document to list a crowd against."""
    hub_rows = {hub for row, hub in enumerate(hubs) if hub != row}
    leads = {row: best(holders) for row, holders in enumerate(texts.holders) if len(holders) > CROWD or row in hub_rows}
    copies = [(holders, leads.get(row)) for row, holders in enumerate(texts.holders) if len(holders) > 1]
    copies += [(it, best(it) if len(it) > CROWD else None) for it in _same_bytes_but_not_text(documents)]
    equal = (
        (a, b, Evidence(crowd=lead is not None)) for holders, lead in copies for a, b in _pairs_among(holders, lead)
    )
    pairs = {
        (a, b) if a < b else (b, a): pair
        for a, b, evidence in chain(_between_texts(texts, matches, hubs, leads), equal)
        if (pair := matching_pair(documents, a, b, evidence, method))
    }
    return [pairs[key] for key in sorted(pairs)]


def across_sources(documents: Sequence[Document], pairs: Sequence[Pair]) -> list[Pair]:
    """Keep only pairs between sources. A crowd's exact copies in the hub's source are paired with one from outside."""
    found = [pair for pair in pairs if documents[pair.a].source != documents[pair.b].source]
    elsewhere = {pair.a: pair.b for pair in reversed(found) if pair.crowd and pair.relation is Relation.IDENTICAL}
    return found + [
        Pair(elsewhere[pair.a], pair.b, pair.relation, pair.score, crowd=True)
        for pair in pairs
        if pair.relation is Relation.IDENTICAL
        and pair.a in elsewhere
        and documents[pair.a].source == documents[pair.b].source
    ]


def put_keeper_first(pairs: Iterable[Pair], order: Callable[[int], tuple[object, ...]]) -> None:
    """Turn each pair so that a is the better keeper, and its differences read as those of the copy."""
    for pair in pairs:
        if pair.relation is not Relation.CONTAINS and order(pair.b) > order(pair.a):
            turned = pair.reversed()
            pair.a, pair.b, pair.difference, pair.resemblance = (
                turned.a,
                turned.b,
                turned.difference,
                turned.resemblance,
            )


def _between_texts(
    texts: DistinctTexts, matches: Iterable[TextMatch], hubs: Sequence[int], leads: Mapping[int, int]
) -> Iterator[tuple[int, int, Evidence]]:
    for match in matches:
        # One copy stands for a crowded text, except towards its own hub, whose group all copies must join.
        sides = [
            [leads[row]] if row in leads and hubs[row] != other else texts.holders[row]
            for row, other in ((match.a, match.b), (match.b, match.a))
        ]
        evidence = match.evidence._replace(crowd=True) if match.a in leads or match.b in leads else match.evidence
        for a, b in product(*sides):
            yield a, b, evidence


def _pairs_among(holders: list[int], lead: int | None) -> Iterable[tuple[int, int]]:
    return combinations(holders, 2) if lead is None else ((lead, at) for at in holders if at != lead)


def _same_bytes_but_not_text(documents: Sequence[Document]) -> Iterator[list[int]]:
    """Yield sets of equal files that their texts did not pair: they have too little text, or were read differently."""
    by_digest: defaultdict[str, list[int]] = defaultdict(list)
    for at, document in enumerate(documents):
        if document.digest and document.size and document.status is not Status.UNREACHABLE:
            by_digest[document.digest].append(at)
    for holders in by_digest.values():
        if len(holders) > 1:
            texts = {documents[at].text_hash if documents[at].status is Status.OK else "" for at in holders}
            if len(texts) > 1 or "" in texts:
                yield holders
