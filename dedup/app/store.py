"""The app's in-memory copy of the index: the last findings, the ledger, and a worklist for each audience."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dedup.app.worklist import Worklist, handle_of
from dedup.findings.arrangement import with_chosen_keepers
from dedup.index import Index, decisions, scans
from dedup.index.scopes import last_findings, last_scan
from dedup.model.decisions import ActionProgress, Choice, Decision, RowStatus
from dedup.model.findings import Findings
from dedup.protection import checked_policy
from dedup.review.ledger import Ledger
from dedup.settings import Reviewer, Settings
from dedup.visibility import Audience, Policy


class Store:
    """The state that all threads share. It catches up with what scans, imports and other reviewers have added."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._writer = threading.Lock()
        self._scan: scans.StoredScan | None = None
        self._findings: Findings
        self._ledger = Ledger()
        self._pins: dict[int, int] | None = None  # None until the findings have their chosen keepers
        self._worklists: dict[object, Worklist] = {}
        self._rules: object = None  # what the policy was made from
        self._audiences: dict[Reviewer, Audience] = {}
        self.policy: Policy

    def worklist(self, index: Index, settings: Settings, reviewer: Reviewer) -> Worklist:
        with self._lock:
            with index.transaction(writing=False):
                if (latest := last_scan(index, settings)) != self._scan:
                    self._findings, self._scan = last_findings(index, settings), latest
                    # The scan may have read reviewed documents differently, which bears on old entries too.
                    self._ledger, self._pins, self._worklists = Ledger(), None, {}
                self._catch_up(index)
            if self._pins is None:
                self._pins = self._ledger.pinned(self._findings.documents)
                self._findings = with_chosen_keepers(self._findings, self._pins)
            if (rules := (latest, settings.folders, settings.origin)) != self._rules:
                self.policy = checked_policy(index, settings, self._findings)
                self._rules, self._audiences, self._worklists = rules, {}, {}
            if reviewer not in self._audiences:
                self._audiences[reviewer] = self.policy.reviewer(reviewer)
            audience = self._audiences[reviewer]
            if (rights := (audience.hidden.names, audience.opened.names)) not in self._worklists:
                edition = handle_of(repr((latest.started, self._pins, rights)))
                self._worklists[rights] = Worklist(self._findings, self._ledger, self.policy, audience, edition)
            return self._worklists[rights]

    def status(self, worklist: Worklist, at: int, reader: str) -> RowStatus:
        """Return a row's status with what this reader wrote, even where that is withheld from the worklist's others."""
        with self._lock:
            return worklist.status(at, self._ledger, reader)

    def merged(self) -> list[Decision]:
        with self._lock:
            return self._ledger.merged()

    @contextmanager
    def writing(self, index: Index) -> Iterator[Ledger]:
        """Open a transaction, and yield the up-to-date ledger. Pages are still served while it waits for a scan."""
        with self._writer:
            try:
                with index.transaction(), self._lock:
                    self._catch_up(index)
                    known = self._ledger.revision
                    yield self._ledger
                    self._update_worklists(decisions.trail(index, after=known))
            except BaseException:
                with self._lock:  # the ledger may hold entries that were rolled back
                    self._ledger, self._pins, self._worklists = Ledger(), None, {}
                raise

    def _catch_up(self, index: Index) -> None:
        entries = decisions.trail(index, after=self._ledger.revision)
        for entry in entries:
            self._ledger.add(entry)
        self._update_worklists(entries)

    def _update_worklists(self, entries: Sequence[Decision]) -> None:
        if not entries or self._pins is None:
            return
        related = (earlier for entry in entries for earlier in self._ledger.history(entry.copy, entry.keeper))
        if any(map(_names_a_keeper, related)) and self._ledger.pinned(self._findings.documents) != self._pins:
            self._pins, self._worklists = None, {}
        for worklist in self._worklists.values():
            worklist.apply_entries(entries, self._ledger)


def _names_a_keeper(entry: Decision) -> bool:
    is_merged = entry.choice is Choice.MERGE and entry.progress is ActionProgress.DONE
    return is_merged or entry.choice is Choice.KEEP_INSTEAD
