"""Which keeper each document has now, in the eyes of everyone who reviews."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dedup.findings.arrangement import with_chosen_keepers
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.review.ledger import Ledger
from dedup.settings import Settings
from dedup.visibility import Audience, Policy, Visible


class PresentKeepers:
    def __init__(self, scans: Sequence[Findings], ledger: Ledger, settings: Settings) -> None:
        """The first of the scans that holds a document is the one that counts."""
        self._scans, self._ledger, self._settings = scans, ledger, settings
        self._ids = [{document.id for document in scan.documents} for scan in scans]
        self._decided: dict[int, Findings] = {}
        self._audiences: dict[int, list[tuple[Audience, Callable[[Document], bool]]]] = {}
        self._keepers: dict[tuple[int, tuple[str, ...]], dict[int, Document]] = {}

    def is_keeper(self, keeper: Document, copy: Document) -> bool:
        """Where the keeper is restricted, those who cannot see it decide against the best copy that they can."""
        at = next((at for at, ids in enumerate(self._ids) if copy.id in ids), None)
        if at is None:
            return False
        if at not in self._decided:
            self._decided[at] = with_chosen_keepers(self._scans[at], self._ledger.pinned(self._scans[at].documents))
            self._keepers[at, ()] = _keepers(self._decided[at])
        findings, present = self._decided[at], self._keepers[at, ()].get(copy.id)
        if present is None or present.id == keeper.id:
            return present is not None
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
    """By a document's id, the other side of its row."""
    return {findings.documents[row.document].id: findings.documents[row.other] for row in findings.rows}
