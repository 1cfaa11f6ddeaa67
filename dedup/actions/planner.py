"""Turning the decisions in force into a plan. Nothing on the drive changes here."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from dedup.actions.checks import REVIEW_AGAIN, FileChecker
from dedup.actions.file_moves import exists
from dedup.actions.link_rules import without_broken_links
from dedup.actions.move_rules import MoveRules, blocked_moves
from dedup.actions.own_shortcuts import SEE_ALSO, SHORTCUT_ENDING
from dedup.actions.plan import DecidedPair, HeldBack, Merge, Move, Plan, RefusedError, RequiredFile, SeeAlso, Shortcut
from dedup.actions.steps import reason_for
from dedup.actions.targets import DRAFTS, TargetNames, check_root, draft_name, safe_name
from dedup.index import Index, identities, scans
from dedup.index.scopes import last_scan
from dedup.model.decisions import MOVES, ActionProgress, Choice, Decision, Reviewed
from dedup.model.documents import NOT_READ, Document
from dedup.model.readings import is_edited
from dedup.protection import checked_policy
from dedup.report.view import View, short_name
from dedup.review.audit_trail import read_ledger
from dedup.review.keepers import PresentKeepers
from dedup.review.ledger import Ledger
from dedup.review.reopening import why_reopened
from dedup.review.rereading import NOW_DIFFERENT, has_unseen_difference
from dedup.review.workbook_import import unread_workbooks
from dedup.rights import is_declared_private
from dedup.settings import Settings
from dedup.visibility import Policy

_DISPUTED = "Its row has a conflict or an unknown value. Answer what the Status column says."


def plan_for(index: Index, settings: Settings, archive: str, checker: FileChecker, done: Collection[int]) -> Plan:
    """Make the plan. `done` numbers the decisions that an interrupted run carried out without telling the index."""
    ledger = read_ledger(index)
    planner = _Planner(index, settings, ledger, archive, checker)
    planner.add_all([it for it in ledger.actions() if it.number not in done and _needs_work(it, settings)])
    planner.plan.held += [HeldBack(it.copy.name, _DISPUTED) for it in ledger.disputed() if _needs_work(it, settings)]
    return planner.plan


def _needs_work(decision: Decision, settings: Settings) -> bool:
    wanted = decision.choice is not Choice.KEEP_BOTH or settings.review.shortcuts
    return wanted and decision.progress is ActionProgress.PENDING


class _Planner:
    def __init__(self, index: Index, settings: Settings, ledger: Ledger, archive: str, checker: FileChecker) -> None:
        self.plan = Plan(archive)
        self._index, self._settings, self._ledger, self._checker = index, settings, ledger, checker
        self._drafts = settings.review.drafts or os.path.join(archive, DRAFTS)
        main_scope = last_scan(index, settings).scope
        stored = {it.scope: found for it in scans.every(index) if (found := scans.findings_of(index, it.scope))}
        self._scans = list(stored.values())
        checked_policy(index, settings, stored[main_scope])
        self._keepers = PresentKeepers([stored.pop(main_scope), *stored.values()], ledger, settings)
        sources = [source for found in self._scans for source in found.scan.sources]
        check_root(archive, "archive", sources)
        check_root(self._drafts, "drafts folder", sources)
        self._documents = {it.id: it for found in reversed(self._scans) for it in found.documents}
        self._policy = Policy(settings, *(found.scan for found in self._scans))
        self._targets, self._view = TargetNames(archive), View(links=settings.links)

    def add_all(self, decisions: list[Decision]) -> None:
        decided_pairs = []
        for decision in decisions:
            with self._hold_back_if_refused(decision.copy.name):
                decided_pairs.append(self._decided_pair(decision))
        decided_pairs.sort(key=lambda decided: decided.copy.name)
        self._add_moves([decided for decided in decided_pairs if decided.decision.choice in MOVES])
        leaving = {move.decided.copy.id for move in self.plan.moves}
        for decided in decided_pairs:
            decision, copy, keeper = decided
            with self._hold_back_if_refused(copy.name):
                if decision.choice is Choice.MERGE:
                    self._add_merge(decided)
                elif decision.choice is Choice.KEEP_BOTH and leaving.isdisjoint((copy.id, keeper.id)):
                    self._add_variants(decided)

    @contextmanager
    def _hold_back_if_refused(self, name: str) -> Iterator[None]:
        try:
            yield
        except (OSError, RefusedError) as error:
            self.plan.held.append(HeldBack(name, reason_for(error)))

    def _decided_pair(self, decision: Decision) -> DecidedPair:
        copy, keeper = self._as_reviewed("It", decision.copy), self._as_reviewed("Its keeper", decision.keeper)
        if decision.choice is not Choice.KEEP_BOTH:
            if reopened := why_reopened(decision, copy, keeper):
                raise RefusedError(f"{reopened} Decide again.")
            if has_unseen_difference(self._ledger, decision, copy, keeper):  # it came in after the last scan
                raise RefusedError(f"{NOW_DIFFERENT} {REVIEW_AGAIN}")
            if not self._keepers.is_keeper(keeper, copy):
                raise RefusedError("It was decided against a document that is no longer its keeper. Decide again.")
        named = replace(decision, copy=replace(decision.copy, name=copy.name), keeper=Reviewed.of(keeper))
        return DecidedPair(named, copy, keeper)

    def _as_reviewed(self, subject: str, reviewed: Reviewed) -> Document:
        identity, document = identities.get(self._index, reviewed.id), self._documents.get(reviewed.id)
        if not identity or not document or identity.gone or identity.name != document.name:
            raise RefusedError(f"{subject} was not found by the last scan. Clear the decision, or decide again.")
        if identity.guesses != document.guesses:
            raise RefusedError(f"{subject} may have been replaced by a copy. {REVIEW_AGAIN}")
        if document.status in NOT_READ:
            raise RefusedError(f"{subject} was not read by the last scan. Scan, and apply again.")
        if is_edited(reviewed, document):
            raise RefusedError(f"{subject} has changed since it was reviewed. {REVIEW_AGAIN}")
        return document

    def _add_moves(self, decided_pairs: list[DecidedPair]) -> None:
        if unread := unread_workbooks(self._index, self._settings):
            reason = (
                f"Edits in {', '.join(unread)} could not be read, and one may withdraw it. "
                "Mend or remove that workbook, and scan."
            )
            self.plan.held += [HeldBack(decided.copy.name, reason) for decided in decided_pairs]
            return
        rules = MoveRules(self._index, self._settings, self._scans, {it.copy.id for it in decided_pairs}, self._checker)
        safe = []
        for decided in decided_pairs:
            with self._hold_back_if_refused(decided.copy.name):
                safe.append((decided, rules.required_files(decided)))
        waiting = blocked_moves(safe)
        for at, (decided, required_files) in enumerate(safe):
            with self._hold_back_if_refused(decided.copy.name):
                if at in waiting:
                    raise RefusedError(waiting[at])
                if decided.copy.is_loose_file:
                    self.plan.moves.append(self._move(decided, required_files))
                else:
                    self.plan.to_do.append(decided)
        self.plan.moves, held = without_broken_links(
            self.plan.moves, self._scans, self._index, self._ledger, self._policy
        )
        self.plan.held += held

    def _move(self, decided: DecidedPair, required_files: list[RequiredFile]) -> Move:
        decision, copy, keeper = decided
        is_archived = decision.choice is Choice.ARCHIVE
        source = os.path.dirname(copy.source) if copy.source == copy.name else copy.source
        archive_folder = self._targets.archive_folder(self.plan.archive if is_archived else self._drafts, source)
        mirrored = os.path.join(archive_folder.path, os.path.relpath(copy.name, source))
        target = self._targets.free_name(*os.path.splitext(mirrored))
        wanted = is_archived and self._settings.review.shortcuts
        shortcut = self._shortcut(copy, copy.name, keeper) if wanted else None
        is_restricted = self._policy.team.hides()(copy)
        return Move(decided, required_files, archive_folder, target, shortcut, is_restricted, self._is_private(target))

    def _is_private(self, path: str) -> bool:
        return is_declared_private(path, self._settings.folders.private)

    def _add_merge(self, decided: DecidedPair) -> None:
        if not (decided.copy.text_id and decided.keeper.text_id):
            raise RefusedError("One of the two has no text to merge. Change the decision.")
        self._check_in_place(decided)
        archive_folder = self._targets.archive_folder(self._drafts, "")
        target = self._targets.free_name(os.path.join(archive_folder.path, draft_name(decided.keeper)), ".docx")
        self.plan.merges.append(Merge(decided, archive_folder, target, self._is_private(target)))

    def _add_variants(self, decided: DecidedPair) -> None:
        self._check_in_place(decided)
        shortcuts = []
        for here, there in ((decided.copy, decided.keeper), (decided.keeper, decided.copy)):
            folder = os.path.dirname(here.name)
            if here.is_loose_file and folder != os.path.dirname(there.name):
                stem = os.path.join(folder, SEE_ALSO + safe_name(short_name(there)))
                shortcuts.append(self._shortcut(here, stem, there))
        if any(shortcuts):
            self.plan.variants.append(SeeAlso(decided, list(filter(None, shortcuts))))

    def _check_in_place(self, decided: DecidedPair) -> None:
        for document in (decided.copy, decided.keeper):
            if (document.source_type.is_local and not exists(document.path)) or (
                document.is_loose_file and self._checker.digest(document.name) != document.digest
            ):
                raise RefusedError(f"One of the two has changed or gone since it was reviewed. {REVIEW_AGAIN}")

    def _shortcut(self, beside: Document, stem: str, target: Document) -> Shortcut | None:
        """Plan a shortcut to the target, or return None if it would give away a name from a restricted folder."""
        if not self._policy.may_name(target, beside):
            return None
        return Shortcut(self._targets.free_name(stem, SHORTCUT_ENDING), self._view.address(target.link or target.path))
