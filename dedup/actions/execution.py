"""Carrying out a plan. An action that is refused does not stop the others."""

import os
import stat
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from dedup.actions import steps
from dedup.actions.access import access_mask, make_folder_like
from dedup.actions.checks import FileChecker
from dedup.actions.file_moves import exists, on_disk
from dedup.actions.journal import Journal, Step, StepKind
from dedup.actions.plan import ArchiveFolder, DecidedPair, HeldBack, Merge, Move, Plan, RefusedError, SeeAlso, Shortcut
from dedup.actions.rehearsal import Routes
from dedup.actions.targets import marker_text
from dedup.model.progress import Progress
from dedup.rights import DECLARE_PRIVATE, OWNER_ONLY
from dedup.sources.clutter import IGNORE_MARKER

_READABLE = 0o644
_STILL_LINKED = "A file that links to it could not be moved. Apply again when that one can."
_URL_CHARACTERS = "%/:?#[]@!$&'()*+,;="


def carry_out(
    plan: Plan, journal: Journal, checker: FileChecker, draft_of: Callable[[DecidedPair], bytes], progress: Progress
) -> Plan:
    """Carry out a plan, and return it as it turned out: what failed is listed in `held`."""
    run, outcome = _Run(journal, checker, draft_of), Plan(plan.archive, to_do=plan.to_do, held=list(plan.held))
    failed: set[str] = set()
    progress.begin("Applying", len(plan.merges) + len(plan.moves) + len(plan.variants))

    def succeeds(action: Callable[[], None], decided: DecidedPair, preface: str = "") -> bool:
        try:
            action()
        except (OSError, RefusedError) as error:
            outcome.held.append(HeldBack(decided.copy.name, preface + steps.reason_for(error)))
            failed.update([] if preface else [decided.copy.name])
            return False
        return True

    moves = [move for move in plan.moves if succeeds(partial(run.rehearse, move), move.decided)]
    # Merges come first, as a draft is built on its keeper's file, which may be about to move.
    work: list[Merge | Move | SeeAlso] = [*plan.merges, *moves, *plan.variants]
    for attempts, item in enumerate(work, 1):
        if isinstance(item, Merge):
            outcome.merges += [item] * succeeds(partial(run.merge, item), item.decided)
        elif isinstance(item, SeeAlso):
            outcome.variants += [item] * succeeds(partial(run.link, item), item.decided)
        elif not failed.isdisjoint(item.after):
            failed.add(item.decided.copy.name)
            outcome.held.append(HeldBack(item.decided.copy.name, _STILL_LINKED))
        elif succeeds(partial(run.move, item), item.decided):
            linked = succeeds(partial(run.leave_shortcut, item), item.decided, "It was moved, but got no shortcut: ")
            outcome.moves.append(item if linked else item._replace(shortcut=None))
        progress.reach(attempts)
    return outcome


class _Run:
    def __init__(self, journal: Journal, checker: FileChecker, draft_of: Callable[[DecidedPair], bytes]) -> None:
        self._journal, self._checker, self._draft_of = journal, checker, draft_of
        self._routes, self._has_gone_wrong = Routes(journal), False

    def rehearse(self, move: Move) -> None:
        """Refuse a move that the file systems cannot make safely."""
        route = self._routes.between(move.decided.copy.name, move.target)
        if not route.is_verifiable:
            raise RefusedError(
                "The archive is on another file system, which shows neither a file's true rights nor whether a copy "
                "has reached its server. Use a folder on the file's own file system."
            )
        # A rename keeps the file's own rights, but not the shield of the folders above it.
        loses_rights = not route.origin_keeps_rights and (route.crosses or move.is_restricted)
        if loses_rights and not move.target_is_private:
            if route.crosses:
                raise RefusedError(
                    f"Its share does not show who may read it. Archive it on the same share or, {DECLARE_PRIVATE}."
                )
            raise RefusedError(
                "It is restricted, and its share does not show who may open the archive. "
                f"Run dedup on the server or, {DECLARE_PRIVATE}."
            )

    def move(self, move: Move) -> None:
        if self._has_gone_wrong:
            raise RefusedError("It was not tried, as an earlier move went wrong. Look at that one, and apply again.")
        decision, copy, _ = move.decided
        folder, original_folder = os.path.dirname(move.target), os.path.dirname(copy.name)
        self._make_archive_folder(move.archive_folder)
        self._make_folders(folder, original_folder)
        if access_mask(on_disk(folder)) > access_mask(on_disk(original_folder)):
            raise RefusedError("Its new folder is open to more people than its own. Restrict that folder first.")
        self._checker.check_move(copy.name, decision.copy.digest, move.required_files)
        step = Step(StepKind.MOVE, move.target, decision.copy.digest, copy.name, move.archive_folder.source, decision)
        try:
            steps.move(self._journal, step, partial(self._checker.check_required_files, move.required_files))
        except steps.UnsafeMoveError:
            self._has_gone_wrong = True
            raise

    def leave_shortcut(self, move: Move) -> None:
        if move.shortcut:
            self._shortcut(move.shortcut, move.decided, stat.S_IMODE(on_disk(move.target).stat().st_mode) & _READABLE)

    def merge(self, merge: Merge) -> None:
        content = self._draft_of(merge.decided)
        self._make_archive_folder(merge.archive_folder)
        step = Step(StepKind.MERGE_DRAFT, merge.target, decision=merge.decided.decision)
        steps.create(self._journal, step, content, OWNER_ONLY, secret=not merge.target_is_private)

    def link(self, variants: SeeAlso) -> None:
        for shortcut in variants.shortcuts:
            self._shortcut(shortcut, variants.decided, _READABLE)

    def _shortcut(self, shortcut: Shortcut, decided: DecidedPair, mode: int) -> None:
        content = f"[InternetShortcut]\r\nURL={quote(shortcut.address, _URL_CHARACTERS, errors='surrogateescape')}\r\n"
        step = Step(StepKind.SHORTCUT, shortcut.path, decision=decided.decision)
        steps.create(self._journal, step, content.encode(), mode)

    def _make_archive_folder(self, archive_folder: ArchiveFolder) -> None:
        marker = os.path.join(archive_folder.path, IGNORE_MARKER)
        if not exists(marker):
            self._make_root(os.path.dirname(archive_folder.path))
            self._make_folders(archive_folder.path, archive_folder.source)
            steps.create(self._journal, Step(StepKind.MARKER, marker), marker_text(archive_folder), _READABLE)

    def _make_root(self, root: str) -> None:
        """Make the archive or drafts folder with default rights, since each archive folder in it has its own."""
        if not exists(root):
            steps.take(self._journal, Step(StepKind.FOLDER, root), lambda _: on_disk(root).mkdir(parents=True))

    def _make_folders(self, folder: str, model: str) -> None:
        """Make missing folders, each with the rights of its counterpart on the drive, or owner-only without one."""
        if not exists(folder):
            self._make_folders(os.path.dirname(folder), os.path.dirname(model))
            path = on_disk(folder)
            make = partial(make_folder_like, on_disk(model), path) if model else partial(path.mkdir, 0o700)
            steps.take(self._journal, Step(StepKind.FOLDER, folder), lambda _: make())
