"""Adding to the audit trail. Each call is one transaction, so reviewers and scans can work at the same time.

The calls return the entries that they added. One with a `problem` is a conflict, which is shown and overrides nothing.
"""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from dedup.index import Index, decisions
from dedup.model.decisions import ActionProgress, Decision
from dedup.review.edits import Edit, entry_for
from dedup.review.ledger import Ledger


def read_ledger(index: Index) -> Ledger:
    return Ledger(decisions.trail(index))


def record_progress(
    index: Index, done: Iterable[tuple[Decision, str]], progress: ActionProgress, *, origin: str
) -> list[Decision]:
    """Record how far decisions have been carried out, each with its result: the draft, or where the file now is."""
    with index.transaction():
        ledger = read_ledger(index)
        return [record_one_progress(index, ledger, decision, progress, result, origin) for decision, result in done]


def record_one_progress(
    index: Index, ledger: Ledger, decision: Decision, progress: ActionProgress, result: str, origin: str
) -> Decision:
    """Record one decision's progress. Like `record`, it needs a ledger that is up to date in this transaction."""
    current = ledger.status(decision.copy, decision.keeper).decision
    if current is None or current.choice is not decision.choice:
        problem = f"Conflict: this row was changed while “{decision.choice}” was being carried out."
        current = replace(decision, problem=problem)
    return add_entry(index, ledger, replace(current, typed="", progress=progress, result=result), origin)


def record(index: Index, ledger: Ledger, edit: Edit, origin: str) -> Decision | None:
    """Add the entry for an edit to the trail and the ledger. Call it in the transaction that read the ledger."""
    entry = entry_for(edit, ledger)
    return add_entry(index, ledger, entry, origin) if entry else None


def record_all(index: Index, edits: Iterable[Edit], origin: str) -> list[Decision]:
    with index.transaction():
        ledger = read_ledger(index)
        return [entry for edit in edits if (entry := record(index, ledger, edit, origin))]


def add_entry(index: Index, ledger: Ledger, entry: Decision, origin: str) -> Decision:
    """Add an entry as it is. Like `record`, it needs a ledger that is up to date in this transaction."""
    entry = decisions.add(index, replace(entry, at=time.time(), origin=origin))
    ledger.add(entry)
    return entry
