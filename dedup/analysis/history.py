"""What a scan takes over from the ones before it."""

from msgspec.structs import replace

from dedup.index import Index, scans
from dedup.index.scopes import previous_scans
from dedup.model.findings import Findings


def earlier_findings(index: Index, scope: scans.Scope) -> Findings | None:
    """Return the closest scan's findings, plus the documents and pairs of others that last covered these sources."""
    found = list(filter(None, (scans.findings_of(index, stored.scope) for stored in previous_scans(index, scope))))
    for other in found[1:]:
        _merge_into(found[0], other)
    return found[0] if found else None


def _merge_into(findings: Findings, other: Findings) -> None:
    known = {document.id for document in findings.documents}
    new = [at for at, document in enumerate(other.documents) if document.id not in known]
    moved = {old: at for at, old in enumerate(new, len(findings.documents))}
    findings.documents += [other.documents[at] for at in new]
    pairs = (pair for pair in other.pairs if pair.a in moved and pair.b in moved)
    findings.pairs += [replace(pair, a=moved[pair.a], b=moved[pair.b]) for pair in pairs]
