"""What is new, resolved or has drifted since the last scan. A score that only moved with the corpus is no change."""

from collections.abc import Callable, Collection, Sequence, Set

from msgspec.structs import replace

from dedup.model.documents import Document, Status
from dedup.model.findings import Change, ChangeKind, Difference, Findings, PreviousPair
from dedup.model.relations import Relation
from dedup.sources.names import within

Ids = frozenset[int]
Differ = Callable[[list[tuple[Document, Document]]], Sequence[Difference | None]]
_NOT_READ = (Status.UNREACHABLE, Status.CLOUD_ONLY, Status.TIMED_OUT)  # the text may be unchanged


def with_changes_since(
    before: Findings, now: Findings, kept_both: Collection[Ids], differ: Differ, not_added: Set[int] = frozenset()
) -> Findings:
    """Add the drifted, new and resolved pairs. A pair drifts if it agreed or was kept, and one side was edited."""
    read_before = (document for document in before.documents if document.status not in (*_NOT_READ, Status.REMOVED))
    old = {document.id: document.content for document in read_before} | before.last_read
    new = {document.id: document for document in now.documents if document.status is not Status.REMOVED}
    unread = {id for id, document in new.items() if document.status in _NOT_READ}
    added, gone = new.keys() - old.keys() - unread - not_added, old.keys() - new.keys()
    edited = {id for id, content in old.items() if id in new and id not in unread and new[id].content != content}
    old_pairs = {pair.ids: pair for pair in before.suspended} | _pairs_by_ids(before, edited | gone | unread)
    if dropped := gone & _in_dropped_sources(before, now):
        old_pairs = {ids: pair for ids, pair in old_pairs.items() if not ids & dropped}
    new_pairs = _pairs_by_ids(now, edited | added)

    drifted = [
        ids
        for ids in {ids for ids, pair in old_pairs.items() if pair.agreed}.union(kept_both)
        if len(ids & edited) == 1
        and all(id in old and id in new and id not in unread for id in ids)
        and not (ids in new_pairs and new_pairs[ids].agreed)
    ]
    sides = [(new[min(ids - edited)], new[min(ids & edited)]) for ids in drifted]
    changes = [
        _drift(untouched, changed, new_pairs.get(ids), difference, ids in kept_both)
        for ids, (untouched, changed), difference in zip(drifted, sides, differ(sides), strict=True)
    ]
    for ids in new_pairs.keys() - old_pairs.keys() - set(drifted):
        changes.append(_change(ChangeKind.NEW, new_pairs[ids], "was added" if ids & added else "was edited"))
    for ids in old_pairs.keys() - new_pairs.keys() - set(drifted):
        if ids & gone or (ids & edited and not ids & unread):
            changes.append(_change(ChangeKind.RESOLVED, old_pairs[ids], "is gone" if ids & gone else "was edited"))
    order = list(ChangeKind)
    return replace(
        now,
        changes=sorted(changes, key=lambda change: (order.index(change.kind), change.a, change.b)),
        last_read={id: old[id] for id in unread if id in old},
        suspended=[pair for ids, pair in old_pairs.items() if ids & unread and not ids & gone],
    )


def _in_dropped_sources(before: Findings, now: Findings) -> set[int]:
    """Return the ids of documents in sources that were not scanned this time, which do not count as gone."""
    if before.scan.sources == now.scan.sources:
        return set()
    sites = {document.source for document in now.documents if document.source_type.is_site}
    return {it.id for it in before.documents if it.source not in sites and not within(it.name, now.scan.sources)}


def _pairs_by_ids(findings: Findings, touching: Collection[int]) -> dict[Ids, PreviousPair]:
    found = {}
    for pair in findings.pairs:
        a, b = findings.documents[pair.a], findings.documents[pair.b]
        if a.id in touching or b.id in touching:
            ids = frozenset((a.id, b.id))
            agreed = pair.relation is Relation.IDENTICAL or pair.difference == Difference()
            found[ids] = PreviousPair(ids, a.name, b.name, pair.relation, pair.score, agreed)
    return found


def _drift(
    untouched: Document, changed: Document, pair: PreviousPair | None, difference: Difference | None, kept_both: bool
) -> Change:
    cause = f"they {'were marked Keep both' if kept_both else 'agreed'}, and only the first was edited"
    relation, score = (pair.relation, pair.score) if pair else (None, None)
    return Change(ChangeKind.DRIFT, changed.name, untouched.name, relation, score, cause, difference)


def _change(kind: ChangeKind, pair: PreviousPair, what_happened: str) -> Change:
    return Change(kind, pair.a, pair.b, pair.relation, pair.score, f"a document {what_happened}")
