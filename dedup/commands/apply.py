"""`dedup apply` and `dedup undo`: from decisions to files, and from the journal back to the audit trail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dedup.actions import steps
from dedup.actions.checks import Checker
from dedup.actions.execution import carry_out
from dedup.actions.journal import RUNS, Closed, Journal, Kind, Step, journals_in
from dedup.actions.manifest import write_manifest, write_to_do
from dedup.actions.plan import Case, Plan, RefusedError
from dedup.actions.planner import plan_for
from dedup.actions.undo import Undone, preview, put_back
from dedup.errors import DedupError, UsageError
from dedup.files import printable
from dedup.index import Index, has_index, identities, open_index, records, scan_lock, texts
from dedup.model import decisions
from dedup.model.decisions import MOVES, Choice, Decision
from dedup.model.progress import Progress
from dedup.review.audit_trail import read_ledger, record_progress, take_back
from dedup.review.edits import Seen
from dedup.review.ledger import Ledger
from dedup.review.workbook_import import take_in_workbooks
from dedup.settings import Settings

_ARCHIVES = "archives"  # the topic under which the index remembers where the journals are


class Applied(NamedTuple):
    plan: Plan  # as it turned out, if it was carried out
    run: Path | None  # the folder with the journal and the manifest
    interrupted: list[str]  # earlier runs that were cut short
    notices: list[str]


def apply(settings: Settings, archive: str, confirmed: bool, progress: Progress) -> Applied:
    state = Path(settings.state)
    with open_index(state) as index, scan_lock(state):
        notices = take_in_workbooks(index, settings)
        interrupted = [it for it in _journals([archive, *_known_archives(index)], state) if _is_unfinished(it)]
        for journal in interrupted if confirmed else ():
            _close(journal, index)
        unreported = [step for it in interrupted if _belongs(it, index) for step in it.taken[it.reported :]]
        checker = Checker()
        plan = plan_for(index, settings, archive, checker, {it.decision.number for it in unreported if it.decision})
        names = [journal.folder.name for journal in interrupted]
        if not (confirmed and plan.has_work):
            return Applied(plan, None, names, notices)

        # Going on with an interrupted run lets one undo put all of it back.
        resumable = (it for it in interrupted if it.archive == Path(archive) and _belongs(it, index) and not it.undone)
        journal = next(resumable, None) or Journal.begin(Path(archive), state, index.identity)
        records.put(index, _ARCHIVES, archive, True)
        if plan.to_do:
            write_to_do(journal.folder, plan.to_do)
        with _closing(journal, index):
            outcome = carry_out(plan, journal, checker, partial(_merge_draft, index), progress)
        return Applied(outcome, journal.folder, names, notices)


def undo(
    settings: Settings, archive: str | None, run: str | None, dry_run: bool, progress: Progress
) -> tuple[Path, Undone] | None:
    """The named run, or the latest that has something to put back. None if there is no such run."""
    state = Path(settings.state)
    if has_index(state):
        with open_index(state) as index, scan_lock(state):
            return _undo(index, state, [archive] if archive else _known_archives(index), run, dry_run, progress)
    if not archive:
        raise UsageError(f"There is no index in {state} to say where the archive is. Name it with --archive DIR.")
    return _undo(None, state, [archive], run, dry_run, progress)


def _undo(
    index: Index | None, state: Path, archives: list[str], run: str | None, dry_run: bool, progress: Progress
) -> tuple[Path, Undone] | None:
    for archive in archives:
        if not Path(archive).is_dir():  # passing over it could undo an older run than the one that is meant
            raise UsageError(f"The archive {printable(archive)} cannot be reached. Connect it, or use --archive DIR.")
    journals = _journals(archives, state)
    journal = _chosen(journals, run)
    if journal is None:
        return None
    if dry_run:
        return journal.folder, preview(journal)
    for other in journals:
        if other is not journal and _is_unfinished(other):
            _close(other, index)
    journal = journal.kept_in(state) if journal.is_copy else journal
    steps.settle(journal)
    with _closing(journal, index):
        return journal.folder, put_back(journal, progress)


def _chosen(journals: list[Journal], run: str | None) -> Journal | None:
    if run is None:
        with_work = (it for it in journals if any(s.decision or s.kind is Kind.MOVE for s in it.standing.values()))
        latest = next(iter([it for it in journals if not it.is_closed] or with_work), None)
        if latest and not latest.is_our_own:
            name = printable(latest.folder.name)
            raise UsageError(f"Another account wrote the latest run. If you trust it, name it: dedup undo {name}")
        return latest
    for journal in journals:
        if journal.folder.name == Path(run).name:
            return journal
    raise UsageError(f"There is no run “{printable(run)}”. Runs are named like their folders in the archive's {RUNS}.")


def _known_archives(index: Index) -> list[str]:
    return list(records.every(index, _ARCHIVES, bool))


def _journals(archives: list[str], state: Path) -> list[Journal]:
    """The latest first. An archive's copy counts only where the journal itself is lost."""
    distinct = {Path(archive).resolve(): Path(archive) for archive in reversed(archives)}
    found = [journal for archive in distinct.values() for journal in journals_in(archive)]
    found += [it for it in journals_in(state) if it.header.archive and it.archive.resolve() in distinct]
    runs = {(journal.header.started, journal.folder.name): journal for journal in found}
    return [runs[run] for run in sorted(runs, reverse=True)]


def _is_unfinished(journal: Journal) -> bool:
    return not journal.is_closed and journal.is_our_own


def _belongs(journal: Journal, index: Index) -> bool:
    return journal.header.index == index.identity


@contextmanager
def _closing(journal: Journal, index: Index | None) -> Iterator[None]:
    """After Ctrl-C no file is left half-way, but the run stays open, so that the next command takes it up."""
    try:
        yield
    except KeyboardInterrupt:
        reread = Journal(journal.folder)  # the interruption may have come between writing a line and noting it
        steps.settle(reread)
        write_manifest(reread)
        raise
    _close(journal, index)


def _close(journal: Journal, index: Index | None) -> None:
    steps.settle(journal)
    write_manifest(journal)
    if index and _belongs(journal, index):
        fresh = journal.taken[journal.reported :]
        with index.transaction():
            _record_done(index, [step for at, step in journal.standing.items() if at >= journal.reported])
            _record_undone(index, [journal.taken[step.undoes] for step in fresh if step.undoes is not None])
    journal.leave_copy()
    journal.add(Closed())


def _record_done(index: Index, taken: list[Step]) -> None:
    """Safe to repeat, as the process may die before the journal says that this was done."""
    results = _results(taken)
    present = _in_force(read_ledger(index), results)
    known = {entry.result for entry in present}
    merged = {it.copy.id for it in present if it.choice is Choice.MERGE and it.progress is decisions.Progress.DONE}
    fresh = [(it, path) for it, path in results.items() if path not in known and it.copy.id not in merged]
    for progress in (decisions.Progress.DRAFTED, decisions.Progress.DONE):
        drafted = progress is decisions.Progress.DRAFTED
        done = [(it, path) for it, path in fresh if (it.choice is Choice.MERGE) == drafted]
        record_progress(index, done, progress, origin="dedup apply")
    # Otherwise the next scan could take a new copy for this document, moved, and give it this decision.
    identities.set_gone(index, [it.copy.id for it in results if it.choice is Choice.ARCHIVE], True)


def _record_undone(index: Index, undone: list[Step]) -> None:
    """A move was authorised once, so it needs a new decision. Drafts and shortcuts are merely pending again."""
    paths = {step.path for step in undone}
    ledger = read_ledger(index)
    entries, finished_merges = _in_force(ledger, _results(undone)), ledger.merged()
    moves = [Seen(it.copy, it.keeper, ledger.revision) for it in entries if it.choice in MOVES]
    take_back(index, moves, reviewer=steps.account(), origin="dedup undo")
    identities.set_gone(index, [move.copy.id for move in moves], False)
    others = [(it, "") for it in entries if it.choice not in MOVES and it.result in paths and it not in finished_merges]
    record_progress(index, others, decisions.Progress.PENDING, origin="dedup undo")


def _results(taken: list[Step]) -> dict[Decision, str]:
    """The shortcut that a move leaves behind is not its result."""
    return {
        it: step.path for step in taken if (it := step.decision) and (step.kind is Kind.MOVE or it.choice not in MOVES)
    }


def _in_force(ledger: Ledger, carried_out: dict[Decision, str]) -> list[Decision]:
    """The present entries of those decisions that nobody has changed since."""
    present = ((it, ledger.standing(it.copy, it.keeper).decision) for it in carried_out)
    return [entry for it, entry in present if entry and entry.choice is it.choice]


def _merge_draft(index: Index, case: Case) -> bytes:
    from dedup.actions.merge_draft.documents import write_draft

    _, copy, keeper = case
    with TemporaryDirectory(dir=index.path.parent) as folder:
        draft = Path(folder, "draft.docx")
        try:
            write_draft(draft, keeper, texts.text_of(index, keeper.body), copy, texts.text_of(index, copy.body))
        except DedupError as error:
            raise RefusedError(str(error)) from error
        return draft.read_bytes()
