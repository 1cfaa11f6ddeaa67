"""What is new, resolved or has drifted since the last scan. A score that only moved with the corpus is no change."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from dedup.model.documents import Document, Status
from dedup.model.findings import Change, ChangeKind, Difference, Findings, Pair, Relation

Ids = frozenset[int]
Differ = Callable[[list[tuple[Document, Document]]], Sequence[Difference | None]]
_NOT_READ = (Status.UNREACHABLE, Status.CLOUD_ONLY, Status.TIMED_OUT)  # its text may be just what it was


def changes_since(before: Findings, now: Findings, kept_both: Collection[Ids], differ: Differ) -> list[Change]:
    old, new = ({document.id: document for document in findings.documents} for findings in (before, now))
    edited = {
        id
        for id, document in new.items()
        if (earlier := old.get(id))
        and earlier.content != document.content
        and earlier.status not in _NOT_READ
        and document.status not in _NOT_READ
    }
    added = {id for id in new if id not in old or old[id].status in _NOT_READ}
    gone = old.keys() - new.keys()
    old_pairs, new_pairs = _touching(before, edited | gone), _touching(now, edited | added)

    agreed = {ids for ids, pair in old_pairs.items() if _agree(pair)}
    drifted = [ids for ids in agreed.union(kept_both) if len(ids & edited) == 1 and all(id in old for id in ids)]
    drifted = [ids for ids in drifted if not ids & gone and not (ids in new_pairs and _agree(new_pairs[ids]))]
    sides = [(new[min(ids - edited)], new[min(ids & edited)]) for ids in drifted]
    changes = [
        _drift(untouched, changed, new_pairs.get(ids), difference, ids in kept_both)
        for ids, (untouched, changed), difference in zip(drifted, sides, differ(sides), strict=True)
    ]
    explained = set(drifted)
    for ids in new_pairs.keys() - old_pairs.keys() - explained:
        cause = "a document is new to the scan" if ids & added else "a document was edited"
        changes.append(_change(ChangeKind.NEW, new_pairs[ids], now.documents, cause))
    for ids in old_pairs.keys() - new_pairs.keys() - explained:
        cause = "a document is gone" if ids & gone else "a document was edited"
        changes.append(_change(ChangeKind.RESOLVED, old_pairs[ids], before.documents, cause))
    order = list(ChangeKind)
    return sorted(changes, key=lambda change: (order.index(change.kind), change.a, change.b))


def _touching(findings: Findings, ids: Collection[int]) -> dict[Ids, Pair]:
    documents = findings.documents
    return {
        frozenset((documents[pair.a].id, documents[pair.b].id)): pair
        for pair in findings.pairs
        if documents[pair.a].id in ids or documents[pair.b].id in ids
    }


def _agree(pair: Pair) -> bool:
    return pair.relation is Relation.IDENTICAL or pair.difference == Difference()


def _drift(
    untouched: Document, changed: Document, pair: Pair | None, difference: Difference | None, kept_both: bool
) -> Change:
    cause = f"they {'were marked Keep both' if kept_both else 'agreed'}, and only the first was edited"
    relation, score = (pair.relation, pair.score) if pair else (None, None)
    return Change(ChangeKind.DRIFT, changed.name, untouched.name, relation, score, cause, difference)


def _change(kind: ChangeKind, pair: Pair, documents: Sequence[Document], cause: str) -> Change:
    return Change(kind, documents[pair.a].name, documents[pair.b].name, pair.relation, pair.score, cause)
