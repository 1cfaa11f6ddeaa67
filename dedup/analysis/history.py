"""What a scan takes over from the ones before it."""

from collections.abc import Sequence

from msgspec.structs import replace

from dedup.index import Index, scans
from dedup.index.scopes import previous_scans
from dedup.model.documents import NOT_READ_YET, Document
from dedup.model.findings import Findings


def earlier_findings(index: Index, scope: scans.Scope) -> Findings | None:
    """Return the closest scan's findings, plus the documents and pairs of others that last covered these sources."""
    found = list(filter(None, (scans.findings_of(index, stored.scope) for stored in previous_scans(index, scope))))
    for other in found[1:]:
        _merge_into(found[0], other)
    return found[0] if found else None


def incumbents_of(earlier: Findings | None) -> set[int]:
    """Return the ids of the keepers so far. A copy that only stood in while its group was half read is not one."""
    return {ids[0] for ids in _standing_groups(earlier)}


def suspended_groups(earlier: Findings | None, documents: Sequence[Document]) -> list[list[int]]:
    """Return the earlier groups that a scan could not form again, as it stopped before it had read them."""
    unread = {document.id for document in documents if document.detail == NOT_READ_YET}
    return [ids for ids in _standing_groups(earlier) if not unread.isdisjoint(ids)] if unread else []


def _standing_groups(findings: Findings | None) -> list[list[int]]:
    if findings is None:
        return []
    waiting = {id for ids in findings.suspended_groups for id in ids}
    groups = ([findings.documents[at].id for at in group.documents] for group in findings.groups)
    return findings.suspended_groups + [ids for ids in groups if ids[0] not in waiting]


def _merge_into(findings: Findings, other: Findings) -> None:
    known = {document.id for document in findings.documents}
    new = [at for at, document in enumerate(other.documents) if document.id not in known]
    moved = {old: at for at, old in enumerate(new, len(findings.documents))}
    findings.documents += [other.documents[at] for at in new]
    pairs = (pair for pair in other.pairs if pair.a in moved and pair.b in moved)
    findings.pairs += [replace(pair, a=moved[pair.a], b=moved[pair.b]) for pair in pairs]
