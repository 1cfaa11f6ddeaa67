"""Undoing an edit in the app: what stood before it is entered again, with its own author and approval."""

from typing import NamedTuple

from msgspec.structs import replace

from dedup.index import Index
from dedup.model.decisions import ActionProgress, Choice, Decision
from dedup.review.audit_trail import add_entry
from dedup.review.edits import SeenRow, as_own_entry
from dedup.review.ledger import Ledger, pair_of


class UndoStep(NamedTuple):
    entry: Decision
    before: list[Decision]  # entering these puts the row back as it was


def state_of(ledger: Ledger, row: SeenRow) -> list[Decision]:
    """Return the entries that would bring the row back to its present state, its open conflicts included."""
    copy, keeper, _ = row
    own, shown = ledger.own_entry(copy, keeper), ledger.status(copy, keeper).decision
    if shown and shown is not own:
        own = as_own_entry(shown, row)
    is_about_copy = own is not None and pair_of(own.copy, own.copy) == pair_of(copy, copy)
    entries = [None if is_about_copy else Decision(copy, keeper), own, ledger.reverse_move(copy, keeper)]
    return [*filter(None, entries), *ledger.open_problems(copy, keeper)]


def undo(index: Index, ledger: Ledger, step: UndoStep, origin: str) -> bool:
    """Undo an edit. Return False, with nothing changed, if someone has built on it or it has been carried out."""
    entry, before = step
    status = ledger.status(entry.copy, entry.keeper)
    now = status.decision
    if now is None or _edit_key(now) != _edit_key(entry) or ledger.open_problems(entry.copy, entry.keeper):
        return False
    if now.progress is ActionProgress.DONE and now.choice is not Choice.MERGE:
        return False
    only_amended = any(_edit_key(earlier) == _edit_key(entry) for earlier in before)
    if only_amended and (now.approver, now.progress) != (entry.approver, entry.progress):
        return False
    for at, earlier in enumerate(before):
        # A note that was saved since is no part of this edit.
        note = now.note if at == 0 and now.note != entry.note else earlier.note
        add_entry(index, ledger, replace(earlier, note=note, typed="", seen=status.revision), origin)
    return True


def _edit_key(entry: Decision) -> object:
    return entry.choice, entry.reviewer, entry.copy, entry.keeper
