"""What a scan takes over from the ones before it."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from dedup.index import Index, scans
from dedup.index.scopes import previous_scans
from dedup.model.decisions import NOBODY, Choice, Decision, Reviewed
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.review.audit_trail import add_entry, read_ledger
from dedup.review.ledger import Ledger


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


def with_renamed_merges(
    index: Index, ledger: Ledger, earlier: Findings | None, documents: Sequence[Document]
) -> Ledger:
    """A merge names its file. Once that has another name, an entry of its own keeps it the keeper."""
    merges = {merge.result: merge for merge in ledger.merged()}
    if not (merges and earlier):
        return ledger
    keepers = (earlier.documents[group.keeper] for group in earlier.groups)
    merged = {keeper.id: merges[keeper.name] for keeper in keepers if keeper.name in merges}
    renamed = [it for it in documents if it.id in merged and it.name not in merges]
    if not renamed:
        return ledger
    with index.transaction():
        ledger = read_ledger(index)
        for document in renamed:
            last = ledger.own_entry(document, NOBODY)
            if last is None or last.number <= merged[document.id].number:  # nobody has decided on it since
                entry = Decision(Reviewed.of(document), NOBODY, Choice.KEEP_INSTEAD)
                add_entry(index, ledger, entry, "dedup scan: the merged file was renamed")
    return ledger
