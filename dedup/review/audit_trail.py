"""Adding to the audit trail. Each call is one transaction, so reviewers and scans can work at the same time.

The calls return the entries that they added. One with a `problem` is a conflict, which is shown and overrides nothing.
"""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from dedup.index import Index, decisions
from dedup.model.decisions import ActionProgress, Choice, Decision
from dedup.review.edits import Edit, SeenRow, entry_for
from dedup.review.ledger import Ledger


def read_ledger(index: Index) -> Ledger:
    return Ledger(decisions.trail(index))


def decide(
    index: Index, rows: Iterable[SeenRow], choice: Choice | None, *, reviewer: str, note: str | None = None, origin: str
) -> list[Decision]:
    """A different choice voids the approval. A note of None keeps the row's note."""
    return _record_all(index, (Edit(row, choice, reviewer, note=note) for row in rows), origin)


def take_back(index: Index, rows: Iterable[SeenRow], *, reviewer: str, origin: str) -> list[Decision]:
    return decide(index, rows, None, reviewer=reviewer, origin=origin)


def approve(index: Index, rows: Iterable[SeenRow], *, approver: str, origin: str) -> list[Decision]:
    """`Decision.approved` tells whether it counts: a reviewer cannot approve their own decision."""
    return _record_all(index, (Edit(row, approver=approver) for row in rows), origin)


def record_progress(
    index: Index, done: Iterable[tuple[Decision, str]], progress: ActionProgress, *, origin: str
) -> list[Decision]:
    """Note how far decisions have been carried out, each with its result: the draft, or where the file now is."""
    with index.transaction():
        ledger = read_ledger(index)
        return [advance(index, ledger, decision, progress, result, origin) for decision, result in done]


def advance(
    index: Index, ledger: Ledger, decision: Decision, progress: ActionProgress, result: str, origin: str
) -> Decision:
    """One decision's progress. Like `record`, it needs a ledger that is up to date in this transaction."""
    current = ledger.status(decision.copy, decision.keeper).decision
    if current is None or current.choice is not decision.choice:
        problem = f"Conflict: this row was changed while “{decision.choice}” was being carried out."
        current = replace(decision, problem=problem)
    return add_entry(index, ledger, replace(current, typed="", progress=progress, result=result), origin)


def record(index: Index, ledger: Ledger, edit: Edit, origin: str) -> Decision | None:
    """Call this in the transaction in which the ledger was read. It keeps the ledger up to date."""
    entry = entry_for(edit, ledger)
    return add_entry(index, ledger, entry, origin) if entry else None


def _record_all(index: Index, edits: Iterable[Edit], origin: str) -> list[Decision]:
    with index.transaction():
        ledger = read_ledger(index)
        return [entry for edit in edits if (entry := record(index, ledger, edit, origin))]


def add_entry(index: Index, ledger: Ledger, entry: Decision, origin: str) -> Decision:
    """Add an entry as it is. Like `record`, it needs a ledger that is up to date in this transaction."""
    entry = decisions.add(index, replace(entry, at=time.time(), origin=origin))
    ledger.add(entry)
    return entry
