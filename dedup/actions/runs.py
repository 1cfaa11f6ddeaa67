"""The runs of `dedup apply`: finding their journals, and telling the audit trail what they did."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dedup.actions import steps
from dedup.actions.journal import Closed, Journal, Step, StepKind, journals_in
from dedup.actions.manifest import write_manifest
from dedup.index import Index, identities, records
from dedup.model.decisions import MOVES, ActionProgress, Choice, Decision
from dedup.review.audit_trail import read_ledger, record_all, record_progress
from dedup.review.edits import Edit, SeenRow
from dedup.review.ledger import Ledger

ARCHIVES = "archives"  # the topic under which the index remembers where the journals are


def known_archives(index: Index) -> list[str]:
    return list(records.every(index, ARCHIVES, bool))


def find_journals(archives: list[str], state: Path) -> list[Journal]:
    """Return the archives' journals, latest first. An archive's copy counts only where the journal itself is lost."""
    distinct = {Path(archive).resolve(): Path(archive) for archive in reversed(archives)}
    found = [journal for archive in distinct.values() for journal in journals_in(archive)]
    found += [it for it in journals_in(state) if it.header.archive and it.archive.resolve() in distinct]
    runs = {(journal.header.started, journal.folder.name): journal for journal in found}
    return [runs[run] for run in sorted(runs, reverse=True)]


def is_unfinished(journal: Journal) -> bool:
    return not journal.is_closed and journal.is_our_own


def belongs_to(journal: Journal, index: Index) -> bool:
    return journal.header.index == index.identity


@contextmanager
def closing_run(journal: Journal, index: Index | None) -> Iterator[None]:
    """Close the run after the block. On Ctrl-C, settle the open step but leave the run for the next command."""
    try:
        yield
    except KeyboardInterrupt:
        reread = Journal(journal.folder)  # the last line may be on disk but not yet in memory
        steps.settle(reread)
        write_manifest(reread)
        raise
    close_run(journal, index)


def close_run(journal: Journal, index: Index | None) -> None:
    steps.settle(journal)
    write_manifest(journal)
    if index and belongs_to(journal, index):
        fresh = journal.taken[journal.reported :]
        with index.transaction():
            _record_done(index, [step for at, step in journal.in_effect.items() if at >= journal.reported])
            _record_undone(index, [journal.taken[step.undoes] for step in fresh if step.undoes is not None])
    journal.leave_copy()
    journal.add(Closed())


def _record_done(index: Index, taken: list[Step]) -> None:
    """Record steps as done in the audit trail. Safe to repeat, as the process may die before the run is closed."""
    results = _results(taken)
    present = _in_force(read_ledger(index), results)
    known = {entry.result for entry in present}
    merged = {it.copy.id for it in present if it.choice is Choice.MERGE and it.progress is ActionProgress.DONE}
    fresh = [(it, path) for it, path in results.items() if path not in known and it.copy.id not in merged]
    for progress in (ActionProgress.DRAFTED, ActionProgress.DONE):
        drafted = progress is ActionProgress.DRAFTED
        done = [(it, path) for it, path in fresh if (it.choice is Choice.MERGE) == drafted]
        record_progress(index, done, progress, origin="dedup apply")
    # Otherwise the next scan could take a new copy for this document, moved, and give it this decision.
    identities.set_gone(index, [it.copy.id for it in results if it.choice is Choice.ARCHIVE], True)


def _record_undone(index: Index, undone: list[Step]) -> None:
    """Take back undone moves, as each was authorised only once. Drafts and shortcuts merely become pending again."""
    paths = {step.path for step in undone}
    ledger = read_ledger(index)
    entries, finished_merges = _in_force(ledger, _results(undone)), ledger.merged()
    moves = [SeenRow(it.copy, it.keeper, ledger.revision) for it in entries if it.choice in MOVES]
    record_all(index, [Edit(row, choice=None, reviewer=steps.account()) for row in moves], origin="dedup undo")
    identities.set_gone(index, [move.copy.id for move in moves], False)
    others = [(it, "") for it in entries if it.choice not in MOVES and it.result in paths and it not in finished_merges]
    record_progress(index, others, ActionProgress.PENDING, origin="dedup undo")


def _results(taken: list[Step]) -> dict[Decision, str]:
    """Map each decision to the path that it produced. The shortcut that a move leaves behind does not count."""
    return {
        it: step.path
        for step in taken
        if (it := step.decision) and (step.kind is StepKind.MOVE or it.choice not in MOVES)
    }


def _in_force(ledger: Ledger, carried_out: dict[Decision, str]) -> list[Decision]:
    """Return the current entries of those decisions whose choice nobody has changed since."""
    present = ((it, ledger.status(it.copy, it.keeper).decision) for it in carried_out)
    return [entry for it, entry in present if entry and entry.choice is it.choice]
