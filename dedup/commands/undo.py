"""`dedup undo`: choosing a run, and putting it back."""

from pathlib import Path

from dedup.actions import steps
from dedup.actions.journal import RUNS, Journal, StepKind
from dedup.actions.runs import close_run, closing_run, find_journals, is_unfinished, known_archives
from dedup.actions.undo import Undone, preview, undo_run
from dedup.errors import UsageError
from dedup.files import printable
from dedup.index import Index, has_index, open_index, scan_lock
from dedup.model.progress import Progress
from dedup.settings import Settings


def undo_apply(
    settings: Settings, archive: str | None, run: str | None, dry_run: bool, progress: Progress
) -> tuple[Path, Undone] | None:
    """Undo the named run, or the latest that has something to put back. Return None if there is no such run."""
    state = Path(settings.state)
    if has_index(state):
        with open_index(state) as index, scan_lock(state):
            return _undo(index, state, [archive] if archive else known_archives(index), run, dry_run, progress)
    if not archive:
        raise UsageError(f"There is no index in {state} to say where the archive is. Name it with --archive DIR.")
    return _undo(None, state, [archive], run, dry_run, progress)


def _undo(
    index: Index | None, state: Path, archives: list[str], run: str | None, dry_run: bool, progress: Progress
) -> tuple[Path, Undone] | None:
    for archive in archives:
        if not Path(archive).is_dir():  # passing over it could undo an older run than the one that is meant
            raise UsageError(f"The archive {printable(archive)} cannot be reached. Connect it, or use --archive DIR.")
    journals = find_journals(archives, state)
    journal = _choose_run(journals, run)
    if journal is None:
        return None
    if dry_run:
        return journal.folder, preview(journal)
    for other in journals:
        if other is not journal and is_unfinished(other):
            close_run(other, index)
    journal = journal.restore_to(state) if journal.is_copy else journal
    steps.settle(journal)
    with closing_run(journal, index):
        return journal.folder, undo_run(journal, progress)


def _choose_run(journals: list[Journal], run: str | None) -> Journal | None:
    if run is None:
        with_work = (it for it in journals if any(s.decision or s.kind is StepKind.MOVE for s in it.in_effect.values()))
        latest = next(iter([it for it in journals if not it.is_closed] or with_work), None)
        if latest and not latest.is_our_own:
            name = printable(latest.folder.name)
            raise UsageError(f"Another account wrote the latest run. If you trust it, name it: dedup undo {name}")
        return latest
    for journal in journals:
        if journal.folder.name == Path(run).name:
            return journal
    raise UsageError(f"There is no run “{printable(run)}”. Runs are named like their folders in the archive's {RUNS}.")
