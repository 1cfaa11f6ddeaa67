"""Putting a run back, last step first."""

import os

from msgspec import Struct

from dedup.actions import steps
from dedup.actions.access import make_folder_like
from dedup.actions.file_moves import digest_of, exists, has_digest, on_disk
from dedup.actions.journal import Journal, Step, StepKind
from dedup.actions.plan import HeldBack, RefusedError
from dedup.actions.rehearsal import Routes
from dedup.model.progress import Progress


class Undone(Struct):
    restored: list[str] = []
    removed: list[str] = []  # shortcuts and merge drafts
    kept: list[str] = []  # shortcuts and merge drafts that stay, as someone has edited them
    copied: list[str] = []  # files in the archive that stay, as their copy on a share cannot be verified
    held: list[HeldBack] = []


def undo_run(journal: Journal, progress: Progress) -> Undone:
    undone, in_effect, routes = Undone(), journal.in_effect, Routes(journal)
    progress.begin("Putting back", len(in_effect))
    for done, (number, step) in enumerate(reversed(in_effect.items()), 1):
        try:
            if step.kind is StepKind.MOVE:
                _restore(journal, routes, number, step, undone)
                undone.restored.append(step.origin)
            elif step.decision:
                _remove_file(journal, number, step, undone)
            else:
                _remove_if_empty(journal, number, step)
        except (OSError, RefusedError) as error:
            undone.held.append(HeldBack(step.origin or step.path, steps.reason_for(error)))
            if isinstance(error, steps.UnsafeMoveError):
                break
        progress.reach(done)
    return undone


def preview(journal: Journal) -> Undone:
    undone = Undone()
    for step in reversed(journal.in_effect.values()):
        try:
            if step.kind is StepKind.MOVE:
                _check_restorable(step)
                undone.restored.append(step.origin)
            elif step.decision and exists(step.path):
                (undone.removed if has_digest(on_disk(step.path), step.digest) else undone.kept).append(step.path)
        except (OSError, RefusedError) as error:
            undone.held.append(HeldBack(step.origin or step.path, steps.reason_for(error)))
    return undone


def _restore(journal: Journal, routes: Routes, number: int, step: Step, undone: Undone) -> None:
    """Move a file back as it is now, even if it has changed: someone may have worked on a draft."""
    _check_restorable(step)
    if not exists(step.path):  # someone has put it back by hand
        steps.take(journal, Step(StepKind.MOVE, step.origin, step.digest, step.path, undoes=number), lambda _: None)
        return
    route = routes.between(step.path, step.origin)
    _remake_folders(os.path.dirname(step.origin), os.path.dirname(step.path))
    back = Step(StepKind.MOVE, step.origin, digest_of(step.path), step.path, undoes=number)
    if route.is_verifiable:
        steps.move(journal, back)
    else:
        steps.copy(journal, back)
        undone.copied.append(step.path)


def _check_restorable(step: Step) -> None:
    if not exists(step.source):
        raise RefusedError("The scanned folder that held it cannot be reached. Connect its share, and undo again.")
    if not exists(step.path):
        if not has_digest(on_disk(step.origin), step.digest):
            raise RefusedError("It is no longer where the run put it. Bring it back there, and undo again.")
    elif exists(step.origin):
        raise RefusedError("A newer file is in its place, and is not overwritten. Rename that one, and undo again.")


def _remake_folders(folder: str, model: str) -> None:
    """Make the missing folders again: one that the run left empty may have been deleted since."""
    if not exists(folder):
        _remake_folders(os.path.dirname(folder), os.path.dirname(model))
        make_folder_like(on_disk(model), on_disk(folder))


def _remove_file(journal: Journal, number: int, step: Step, undone: Undone) -> None:
    path = on_disk(step.path)
    is_untouched = has_digest(path, step.digest)
    steps.take(journal, Step(step.kind, step.path, undoes=number), lambda _: path.unlink() if is_untouched else None)
    if is_untouched or path.exists():
        (undone.removed if is_untouched else undone.kept).append(step.path)


def _remove_if_empty(journal: Journal, number: int, step: Step) -> None:
    """Remove a folder or its marker, unless the folder holds anything else."""
    path, undoing = on_disk(step.path), Step(step.kind, step.path, undoes=number)
    if step.kind is StepKind.MARKER and path.exists() and os.listdir(path.parent) == [path.name]:
        steps.take(journal, undoing, lambda _: path.unlink())
    elif step.kind is StepKind.FOLDER and path.is_dir() and not os.listdir(path):
        steps.take(journal, undoing, lambda _: path.rmdir())
