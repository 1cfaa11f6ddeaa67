"""Which keeper each document has now, for the owner and for each audience."""

from collections.abc import Callable, Sequence

from dedup.findings.arrangement import with_chosen_keepers
from dedup.index import Index
from dedup.model.decisions import NO_DOCUMENT, Choice, Decision, Reviewed
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.review.audit_trail import add_entry, read_ledger
from dedup.review.ledger import Ledger
from dedup.settings import Settings
from dedup.visibility import Audience, Policy, Visible


class PresentKeepers:
    def __init__(self, scans: Sequence[Findings], ledger: Ledger, settings: Settings) -> None:
        # Of the scans that hold a document, the first one counts.
        self._scans, self._ledger, self._settings = scans, ledger, settings
        self._ids = [{document.id for document in scan.documents} for scan in scans]
        self._decided: dict[int, Findings] = {}
        self._audiences: dict[int, list[tuple[Audience, Callable[[Document], bool]]]] = {}
        self._without_keeper: dict[int, set[tuple[int, int]]] = {}
        self._keepers: dict[tuple[int, tuple[str, ...]], dict[int, Document]] = {}

    def is_keeper(self, keeper: Document, copy: Document) -> bool:
        """Tell whether this is the copy's keeper or, for those who cannot see that one, the best copy they can."""
        at = next((at for at, ids in enumerate(self._ids) if copy.id in ids), None)
        if at is None:
            return False
        if at not in self._decided:
            self._decided[at] = with_chosen_keepers(self._scans[at], self._ledger.pinned(self._scans[at].documents))
            self._keepers[at, ()] = _keepers(self._decided[at])
        findings, present = self._decided[at], self._keepers[at, ()].get(copy.id)
        if present is None:
            if at not in self._without_keeper:
                self._without_keeper[at] = _pairs_without_keeper(findings)
            return (copy.id, keeper.id) in self._without_keeper[at]
        if present.id == keeper.id:
            return True
        if at not in self._audiences:
            audiences = Policy(self._settings, findings.scan).audiences()
            self._audiences[at] = [(audience, audience.hides(findings.web)) for audience in audiences]
        for audience, hides in self._audiences[at]:
            if hides(present):
                if (view := (at, audience.hidden.names)) not in self._keepers:
                    self._keepers[view] = _keepers(Visible(findings, audience).findings)
                if self._keepers[view].get(copy.id, present).id == keeper.id:
                    return True
        return False


def _keepers(findings: Findings) -> dict[int, Document]:
    """Map each document's id to the other side of its row."""
    return {findings.documents[row.document].id: findings.documents[row.other] for row in findings.rows}


def _pairs_without_keeper(findings: Findings) -> set[tuple[int, int]]:
    """Pair the id of each document in no group with those of its matches. Either may go, though only one has a row."""
    grouped, documents = {at for group in findings.groups for at in group.documents}, findings.documents
    both_ways = (ends for pair in findings.pairs for ends in ((pair.a, pair.b), (pair.b, pair.a)))
    return {(documents[at].id, documents[other].id) for at, other in both_ways if at not in grouped}


def record_renamed_merges(
    index: Index, ledger: Ledger, earlier: Findings | None, documents: Sequence[Document]
) -> Ledger:
    """Add an entry for each merged file that was renamed, so that it stays the keeper. Return the new ledger."""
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
            last = ledger.own_entry(document, NO_DOCUMENT)
            if last is None or last.number <= merged[document.id].number:  # nobody has decided on it since
                entry = Decision(Reviewed.of(document), NO_DOCUMENT, Choice.KEEP_INSTEAD)
                add_entry(index, ledger, entry, "dedup scan: the merged file was renamed")
    return ledger
