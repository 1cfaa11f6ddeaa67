"""What a scan takes over from the ones before it."""

from msgspec.structs import replace

from dedup.index import Index, scans
from dedup.index.scopes import previous_scans
from dedup.model.findings import Findings


def earlier_findings(index: Index, scope: scans.Scope) -> Findings | None:
    """Those of the closest scan, with the documents and pairs of any other that last covered one of these sources."""
    found = [it for stored in previous_scans(index, scope) if (it := scans.findings_of(index, stored.scope))]
    for other in found[1:]:
        _add(found[0], other)
    return found[0] if found else None


def _add(findings: Findings, other: Findings) -> None:
    known = {document.id for document in findings.documents}
    new = [at for at, document in enumerate(other.documents) if document.id not in known]
    moved = {old: at for at, old in enumerate(new, len(findings.documents))}
    findings.documents += [other.documents[at] for at in new]
    pairs = (pair for pair in other.pairs if pair.a in moved and pair.b in moved)
    findings.pairs += [replace(pair, a=moved[pair.a], b=moved[pair.b]) for pair in pairs]
