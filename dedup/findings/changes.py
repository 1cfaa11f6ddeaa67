"""What is new, resolved or has drifted since the last scan. A score that only moved with the corpus is no change."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set

from msgspec.structs import replace

from dedup.model.differences import Difference
from dedup.model.documents import NOT_READ, Document, Status
from dedup.model.findings import Change, ChangeKind, Findings, PreviousPair
from dedup.model.readings import Reading
from dedup.model.relations import Relation
from dedup.sources.names import within

Ids = frozenset[int]
Differ = Callable[[list[tuple[Document, Document]]], Sequence[Difference | None]]


def with_changes_since(
    before: Findings, now: Findings, kept_both: Collection[Ids], differ: Differ, not_added: Set[int] = frozenset()
) -> Findings:
    """Add the drifted, new and resolved pairs. A pair drifts if it agreed or was kept, and one side was edited."""
    old = last_readings(before)
    new = {document.id: document for document in now.documents if document.status is not Status.REMOVED}
    unread = {id for id, document in new.items() if document.status in NOT_READ}
    added, gone = new.keys() - old.keys() - unread - not_added, old.keys() - new.keys()
    if (added or gone) and (unpacked := _unpacked_differently(before, old, now, added | gone)):
        added, gone = added - unpacked, gone - unpacked
    edited = {id for id, reading in old.items() if id in new and id not in unread and reading.is_edited_in(new[id])}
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
        last_readings={id: old[id] for id in unread if id in old},
        suspended=[pair for ids, pair in old_pairs.items() if ids & unread and not ids & gone],
    )


def last_readings(findings: Findings) -> dict[int, Reading]:
    """Return, by id, how each document was last read: by this scan, or by an earlier one if this one could not."""
    without = {*NOT_READ, Status.REMOVED}
    return {it.id: Reading.of(it) for it in findings.documents if it.status not in without} | findings.last_readings


def _unpacked_differently(before: Findings, old: Mapping[int, Reading], now: Findings, ids: Set[int]) -> set[int]:
    """Return those of the ids that came or went in a file that is as it was: a reader takes it apart differently."""
    files_before = {it.path: old[it.id] for it in before.documents if it.id in old}
    files_now = {it.path: it for it in now.documents}
    removed = {it.id for it in now.documents if it.status is Status.REMOVED}  # by a newer export, whatever this one has
    paths = {it.id: it.path for it in (*before.documents, *now.documents) if it.id in ids and it.id not in removed}
    return {
        id
        for id, path in paths.items()
        if path in files_before and path in files_now and files_before[path].has_file_of(files_now[path])
    }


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
