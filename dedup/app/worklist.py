"""The review rows as one audience sees them. A new decision updates only the rows that it affects."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from dedup.index.codec import name_bytes
from dedup.model.arrays import Flags
from dedup.model.decisions import VERDICTS, ActionProgress, Decision, Reviewed, RowStatus, same_person
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.model.roles import Advice
from dedup.report.linked_from import InboundLink, inbound_links, link_marks
from dedup.review.edits import SeenRow
from dedup.review.ledger import Ledger, pair_of
from dedup.review.redaction import DecisionRedactor, explain_restricted_keeper, with_row_flags
from dedup.visibility import Audience, Policy, Visible


class Worklist:
    """One audience's rows, referred to by position. A queue item is a group, or a row that is in no group."""

    def __init__(self, findings: Findings, ledger: Ledger, policy: Policy, audience: Audience, edition: str) -> None:
        self.audience = audience
        self.edition = edition  # changes whenever the rows do: with a scan, or with a keeper
        self.visible, self._policy = Visible(findings, audience), policy
        self.findings, self.redactor = self.visible.findings, DecisionRedactor(self.visible)
        self.documents = self.findings.documents
        self.rows = list(self.findings.rows)
        self.groups = {group.number: group for group in self.findings.groups}
        sides = [self.sides(at) for at in range(len(self.rows))]
        self.row_named = {copy.name: at for at, (copy, _) in enumerate(sides)}
        self._row_with_id = {copy.id: at for at, (copy, _) in enumerate(sides)}
        self.row_with_handle = {handle_of(copy.name): at for at, (copy, _) in enumerate(sides)}
        self._rows_with_texts: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        for at, (copy, other) in enumerate(sides):
            self._rows_with_texts[frozenset((copy.content, other.content))].append(at)

        groups = np.array([row.group for row in self.rows], dtype=np.int64)
        self.item_of = np.cumsum((groups == 0) | (np.diff(groups, prepend=-1) != 0)) - 1
        self.exact: Flags = np.array([row.advice is Advice.REMOVE for row in self.rows], dtype=bool)
        self.open: Flags = np.array([row.is_open for row in self.rows], dtype=bool)
        self.settled: Flags = np.zeros(len(sides), dtype=bool)
        self.flagged: Flags = np.zeros(len(sides), dtype=bool)
        self.unapproved: Flags = np.zeros(len(sides), dtype=bool)
        self._unapproved_by: Counter[str] = Counter()
        self._update(range(len(sides) if ledger.revision else 0), ledger)
        self.revision = ledger.revision

    @cached_property
    def document_named(self) -> dict[str, Document]:
        return {document.name: document for document in self.documents}

    def sides(self, at: int) -> tuple[Document, Document]:
        """Return the copy, and its keeper or closest match."""
        return self.documents[self.rows[at].document], self.documents[self.rows[at].other]

    def item_rows(self, at: int) -> slice:
        """Return the rows of the queue item that this row belongs to."""
        start, stop = np.searchsorted(self.item_of, [self.item_of[at], self.item_of[at] + 1]).tolist()
        return slice(start, stop)

    def handle(self, at: int) -> str:
        return handle_of(self.sides(at)[0].name)

    def stamp(self, at: int) -> str:
        """Return a hash of the row's documents, bytes and links, which tells whether a page showed what is there."""
        sides = [(side.id, side.guesses, side.digest, side.content) for side in self.sides(at)]
        return handle_of(repr([*sides, *link_marks(self.links(at))]))

    def links(self, at: int) -> list[InboundLink]:
        """Return what points to the copy."""
        return inbound_links(self.findings, self.rows[at].document)

    def seen(self, at: int, revision: int | None = None) -> SeenRow:
        latest = self.rows[at].status.revision
        copy, other = self.sides(at)
        return SeenRow(Reviewed.of(copy), Reviewed.of(other), latest if revision is None else min(revision, latest))

    def status(self, at: int, ledger: Ledger, reader: str = "") -> RowStatus:
        copy, other = self.sides(at)
        status = self.redactor.status(ledger, copy, other, reader)
        status = explain_restricted_keeper(self._policy, status, ledger, copy, other)
        return with_row_flags(status, ledger, self.findings, self.rows[at])

    def may_approve(self, at: int, name: str) -> bool:
        decision = self.rows[at].status.decision
        return bool(decision and self.unapproved[at] and not same_person(decision.reviewer, name))

    def count_to_approve(self, name: str) -> int:
        return sum(count for reviewer, count in list(self._unapproved_by.items()) if not same_person(reviewer, name))

    def apply_entries(self, entries: Sequence[Decision], ledger: Ledger) -> None:
        """Update the rows that these entries affect. The ledger must already hold them."""
        touched: set[int] = set()
        texts: set[frozenset[str]] = set()
        for entry in entries:
            for related in ledger.history(entry.copy, entry.keeper):
                touched.update(self._rows_of(related.copy), self._rows_of(related.keeper))
                if related.choice in VERDICTS:
                    texts |= related.content_pairs
        self._update(touched.union(*(self._rows_with_texts.get(pair, ()) for pair in texts)), ledger)
        self.revision = ledger.revision

    def _rows_of(self, side: Reviewed) -> Iterator[int]:
        return (at for at in (self._row_with_id.get(side.id), self.row_named.get(side.name)) if at is not None)

    def _update(self, positions: Iterable[int], ledger: Ledger) -> None:
        for at in positions:
            copy, other = self.sides(at)
            status, before = self.status(at, ledger), self.rows[at].status
            if status == before:
                continue
            if before.decision and self.unapproved[at]:
                self._unapproved_by[before.decision.reviewer] -= 1
            self.rows[at] = replace(self.rows[at], status=status)
            self.open[at], self.flagged[at] = self.rows[at].is_open, bool(status.flag)
            self.settled[at] = status.settled
            self.unapproved[at] = _awaits_approval(status, copy, other)
            if status.decision and self.unapproved[at]:
                self._unapproved_by[status.decision.reviewer] += 1


def handle_of(name: str) -> str:
    """Hash a name for use in URLs and forms. Unlike an id, it does not tell how many other documents there are."""
    return xxh3_64_hexdigest(name_bytes(name))


def _awaits_approval(status: RowStatus, copy: Document, other: Document) -> bool:
    """Tell whether a row needs approval. A verdict needs it only where it was made, not on rows that inherit it."""
    decision = status.decision
    if not (decision and status.settled and decision.reviewer) or decision.approved:
        return False
    inherited = decision.choice in VERDICTS and pair_of(decision.copy, decision.keeper) != pair_of(copy, other)
    return not inherited and decision.progress is not ActionProgress.DONE
