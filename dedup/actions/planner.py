"""From the decisions in force to a plan. Nothing on the drive changes here."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from dedup.actions.checks import REVIEW_AGAIN, Checker
from dedup.actions.file_moves import exists
from dedup.actions.move_rules import MoveRules, relied_on
from dedup.actions.plan import Case, Held, Merge, Move, Plan, RefusedError, Shortcut, Variants, Witness
from dedup.actions.steps import reason_for
from dedup.actions.targets import DRAFTS, Places, check_root, draft_name, safe_name
from dedup.index import Index, identities, scans
from dedup.index.scopes import last_scan
from dedup.model.decisions import MOVES, Choice, Decision, Progress, Reviewed
from dedup.model.documents import Document
from dedup.protection import checked_policy
from dedup.report.view import View, short_name
from dedup.review.audit_trail import read_ledger
from dedup.review.keepers import PresentKeepers
from dedup.review.ledger import Ledger
from dedup.review.reopening import why_reopened
from dedup.review.workbook_import import unread_workbooks
from dedup.rights import is_vouched_for
from dedup.settings import Settings
from dedup.visibility import Policy

_DISPUTED = "Its row has a conflict or an unknown value. Answer what the Status column says."


def plan_for(index: Index, settings: Settings, archive: str, checker: Checker, done: Collection[int]) -> Plan:
    """`done` numbers the decisions that an interrupted run carried out without telling the index."""
    ledger = read_ledger(index)
    planner = _Planner(index, settings, ledger, archive, checker)
    planner.add_all([it for it in ledger.actions() if it.number not in done and _calls_for_work(it, settings)])
    planner.plan.held += [Held(it.copy.name, _DISPUTED) for it in ledger.disputed() if _calls_for_work(it, settings)]
    return planner.plan


def _calls_for_work(decision: Decision, settings: Settings) -> bool:
    wanted = decision.choice is not Choice.KEEP_BOTH or settings.review.shortcuts
    return wanted and decision.progress is Progress.PENDING


class _Planner:
    def __init__(self, index: Index, settings: Settings, ledger: Ledger, archive: str, checker: Checker) -> None:
        self.plan = Plan(archive)
        self._index, self._settings, self._checker = index, settings, checker
        self._drafts = settings.review.drafts or os.path.join(archive, DRAFTS)
        described = last_scan(index, settings).scope
        stored = {it.scope: found for it in scans.every(index) if (found := scans.findings_of(index, it.scope))}
        self._scans = list(stored.values())
        checked_policy(index, settings, stored[described])
        self._keepers = PresentKeepers([stored.pop(described), *stored.values()], ledger, settings)
        sources = [source for found in self._scans for source in found.scan.sources]
        check_root(archive, "archive", sources)
        check_root(self._drafts, "drafts folder", sources)
        self._documents = {it.id: it for found in reversed(self._scans) for it in found.documents}
        self._policy = Policy(settings, *(found.scan for found in self._scans))
        self._places, self._view = Places(archive), View(links=settings.links)

    def add_all(self, decisions: list[Decision]) -> None:
        cases = []
        for decision in decisions:
            with self._holding(decision.copy.name):
                cases.append(self._case(decision))
        cases.sort(key=lambda case: case.copy.name)
        self._add_moves([case for case in cases if case.decision.choice in MOVES])
        leaving = {move.case.copy.id for move in self.plan.moves}
        for case in cases:
            with self._holding(case.copy.name):
                if case.decision.choice is Choice.MERGE:
                    self._add_merge(case)
                elif case.decision.choice is Choice.KEEP_BOTH and leaving.isdisjoint((case.copy.id, case.keeper.id)):
                    self._add_variants(case)

    @contextmanager
    def _holding(self, name: str) -> Iterator[None]:
        try:
            yield
        except (OSError, RefusedError) as error:
            self.plan.held.append(Held(name, reason_for(error)))

    def _case(self, decision: Decision) -> Case:
        copy, keeper = self._current("It", decision.copy), self._current("Its keeper", decision.keeper)
        if decision.choice is not Choice.KEEP_BOTH:
            if reopened := why_reopened(decision, copy, keeper):
                raise RefusedError(f"{reopened} Decide again.")
            if not self._keepers.is_keeper(keeper, copy):
                raise RefusedError("It was decided against a document that is no longer its keeper. Decide again.")
        named = replace(decision, copy=replace(decision.copy, name=copy.name), keeper=Reviewed.of(keeper))
        return Case(named, copy, keeper)

    def _current(self, subject: str, reviewed: Reviewed) -> Document:
        identity, document = identities.get(self._index, reviewed.id), self._documents.get(reviewed.id)
        if not identity or not document or identity.gone or identity.name != document.name:
            raise RefusedError(f"{subject} was not found by the last scan. Clear the decision, or decide again.")
        if identity.guesses != document.guesses:
            raise RefusedError(f"{subject} may have been replaced by a copy. {REVIEW_AGAIN}")
        if document.content != reviewed.content:
            raise RefusedError(f"{subject} has changed since it was reviewed. {REVIEW_AGAIN}")
        return document

    def _add_moves(self, cases: list[Case]) -> None:
        if unread := unread_workbooks(self._index, self._settings):
            reason = (
                f"Edits in {', '.join(unread)} could not be read, and one may withdraw it. "
                "Mend or remove that workbook, and scan."
            )
            self.plan.held += [Held(case.copy.name, reason) for case in cases]
            return
        rules = MoveRules(self._index, self._settings, self._scans, {it.copy.id for it in cases}, self._checker)
        safe = []
        for case in cases:
            with self._holding(case.copy.name):
                safe.append((case, rules.witnesses(case)))
        waiting = relied_on(safe)
        for at, (case, witnesses) in enumerate(safe):
            with self._holding(case.copy.name):
                if at in waiting:
                    raise RefusedError(waiting[at])
                if case.copy.is_loose_file:
                    self.plan.moves.append(self._move(case, witnesses))
                else:
                    self.plan.to_do.append(case)

    def _move(self, case: Case, witnesses: list[Witness]) -> Move:
        decision, copy, keeper = case
        is_archived = decision.choice is Choice.ARCHIVE
        source = os.path.dirname(copy.source) if copy.source == copy.name else copy.source
        shelf = self._places.shelf(self.plan.archive if is_archived else self._drafts, source)
        target = self._places.free(*os.path.splitext(os.path.join(shelf.path, os.path.relpath(copy.name, source))))
        wanted = is_archived and self._settings.review.shortcuts
        shortcut = self._shortcut(copy, copy.name, keeper) if wanted else None
        is_restricted = self._policy.team.hides()(copy)
        return Move(case, witnesses, shelf, target, shortcut, is_restricted, self._is_private(target))

    def _is_private(self, path: str) -> bool:
        return is_vouched_for(path, self._settings.folders.private)

    def _add_merge(self, case: Case) -> None:
        if not (case.copy.body and case.keeper.body):
            raise RefusedError("One of the two has no text to merge. Change the decision.")
        self._check_in_place(case)
        shelf = self._places.shelf(self._drafts, "")
        target = self._places.free(os.path.join(shelf.path, draft_name(case.keeper)), ".docx")
        self.plan.merges.append(Merge(case, shelf, target, self._is_private(target)))

    def _add_variants(self, case: Case) -> None:
        self._check_in_place(case)
        shortcuts = []
        for here, there in ((case.copy, case.keeper), (case.keeper, case.copy)):
            folder = os.path.dirname(here.name)
            if here.is_loose_file and folder != os.path.dirname(there.name):
                stem = os.path.join(folder, f"See also {safe_name(short_name(there))}")
                shortcuts.append(self._shortcut(here, stem, there))
        if any(shortcuts):
            self.plan.variants.append(Variants(case, list(filter(None, shortcuts))))

    def _check_in_place(self, case: Case) -> None:
        for document in (case.copy, case.keeper):
            if (document.source_type.is_local and not exists(document.path)) or (
                document.is_loose_file and self._checker.digest(document.name) != document.digest
            ):
                raise RefusedError(f"One of the two has changed or gone since it was reviewed. {REVIEW_AGAIN}")

    def _shortcut(self, beside: Document, stem: str, target: Document) -> Shortcut | None:
        """None where it would give away a name from a restricted folder."""
        if not self._policy.may_name(target, beside):
            return None
        return Shortcut(self._places.free(stem, ".url"), self._view.address(target.link or target.path))
