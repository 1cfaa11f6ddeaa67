"""What a person's edit of one row adds to the audit trail, given what others have done since they saw it."""

from functools import partial
from typing import NamedTuple

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from dedup.model.decisions import (
    MOVES,
    VERDICTS,
    WITHHELD,
    ActionProgress,
    Choice,
    Decision,
    Reviewed,
    RowStatus,
    Writer,
)
from dedup.model.readings import is_edited
from dedup.review.ledger import Ledger, pair_of


class SeenRow(NamedTuple):
    """A row as it was shown to the person."""

    copy: Reviewed
    keeper: Reviewed
    revision: int  # from its RowStatus


class Edit(Struct, frozen=True):
    """A person's edit of one row. A field that is at its default was left as it was."""

    row: SeenRow
    choice: Choice | UnsetType | None = UNSET  # None takes the decision back; another choice voids the approval
    reviewer: str | None = None
    approver: str | None = None
    note: str | None = None
    problem: str = ""  # why it is only shown, and not put in force
    writer: Writer = Writer()
    unseen: frozenset[str] = frozenset()  # the lines of the row's note that were withheld from this person
    links: tuple[str, ...] = ()  # the marks of the links to the copy that this person was shown


def entry_for(edit: Edit, ledger: Ledger) -> Decision | None:
    """Return the entry to add, or None if the edit changes nothing."""
    copy, keeper, revision = edit.row
    status = ledger.status(copy, keeper)
    history = [entry for entry in ledger.history(copy, keeper) if not entry.problem]
    newer = history[-1] if history and history[-1].number > revision else None
    if edit.problem:
        return _as_problem(edit, edit.problem)
    if newer and _conflicts(edit, history, status):
        return _as_problem(edit, _conflict_message(edit, newer))

    current = newer if newer and edit.choice is UNSET else status.decision
    if current is None and edit.choice is UNSET and not (edit.reviewer or edit.approver):
        current = ledger.against_another_keeper(copy, keeper)  # others may see that keeper, so a note cancels nothing
    earlier = current.note if current else status.note
    note = _edited_note(edit, earlier, stale=newer is not None)
    if current is None or edit.choice not in (UNSET, current.choice):
        choice = None if edit.choice is UNSET else edit.choice
        entry = Decision(copy, keeper, choice, edit.reviewer or "", edit.approver or "", note)
        entry = _knowing_links(entry, edit)
        if not (choice or current or note != status.note or status.flag or edit.reviewer):
            return None
    else:
        entry = _amended(replace(current, note=note), edit, stale=newer is not None)
        # Choosing it again confirms a move. So does a note or a reviewer's name on a row that showed that move.
        if edit.choice is not UNSET or (
            current is status.decision and not newer and (note != earlier or edit.reviewer)
        ):
            entry = _knowing_links(entry, edit)
        answers_flag = status.flag and revision >= status.revision
        if entry == current and not answers_flag:
            return None
    typed = "\n".join(line for line in note.splitlines() if line not in earlier.splitlines())
    return replace(entry, seen=revision, typed=typed, writer=edit.writer)


def as_own_entry(verdict: Decision, row: SeenRow) -> Decision:
    """Turn a verdict that the row inherits, from another pair with the same texts, into an entry of its own."""
    return replace(verdict, copy=row.copy, keeper=row.keeper, progress=ActionProgress.PENDING, result="")


def _amended(current: Decision, edit: Edit, stale: bool) -> Decision:
    """Return the same choice with the edit's reviewer and approver, who sign for the row that they saw."""
    copy, keeper, _ = edit.row
    entry = current
    inherited = current.choice in VERDICTS and pair_of(current.copy, current.keeper) != pair_of(copy, keeper)
    if inherited and not stale:
        entry = as_own_entry(entry, edit.row)
    if edit.reviewer is not None and not (stale and current.reviewer):
        entry = replace(entry, reviewer=edit.reviewer)
    if edit.approver is not None:
        signed = replace(entry, approver=edit.approver)
        if signed.approved or not edit.approver or not entry.approved:  # a void signature displaces no valid one
            entry = signed
    return entry


def _knowing_links(entry: Decision, edit: Edit) -> Decision:
    if entry.choice not in MOVES:
        return entry
    return replace(entry, links_shown=tuple(sorted({*entry.links_shown, *edit.links})))


def _edited_note(edit: Edit, current: str, stale: bool) -> str:
    """Return the note after an edit, keeping what its author has not seen: lines withheld or written since."""
    typed = _typed_note(edit)
    if typed is None or (stale and typed in current):
        return current
    if unseen := [line for line in current.splitlines() if line in edit.unseen]:
        typed = "\n".join([*unseen, *(line for line in typed.splitlines() if line not in unseen)])
    if stale and current not in typed:
        return "\n".join([current, *(line for line in typed.splitlines() if line not in current.splitlines())])
    return typed


def _typed_note(edit: Edit) -> str | None:
    if edit.note is None or WITHHELD not in edit.note:
        return edit.note
    return "\n".join(filter(None, map(str.strip, edit.note.replace(WITHHELD, "\n").splitlines())))


def _conflicts(edit: Edit, history: list[Decision], status: RowStatus) -> bool:
    """Tell whether an edit that was made without seeing the history's last entry conflicts with it."""
    copy, keeper, revision = edit.row
    newer, seen = history[-1], next((entry for entry in reversed(history) if entry.number <= revision), None)
    key = partial(_decision_key, edit.row)
    is_unchanged = key(newer) == key(seen)
    if edit.choice is UNSET:
        signs = edit.approver or (edit.reviewer and not newer.reviewer)
        is_what_they_saw = is_unchanged and (newer.choice is None or newer is status.decision)
        return bool(signs) and not is_what_they_saw
    chosen = key(Decision(copy, keeper, edit.choice))
    if is_unchanged:
        # The row is as they saw it, but their choice may have been made and taken back in the meantime.
        between = (key(entry) for entry in history if entry.number > revision)
        return chosen != key(newer) and chosen != () and chosen in between
    if edit.choice in VERDICTS and newer.choice in VERDICTS and keeper.id not in (0, newer.copy.id, newer.keeper.id):
        return False  # verdicts on two different pairs
    return chosen != key(newer)


def _decision_key(row: SeenRow, entry: Decision | None) -> tuple[object, ...]:
    """Return what must be equal for two entries to decide the same thing."""
    if entry is None or entry.choice is None:
        return ()
    if entry.choice in VERDICTS:
        return entry.choice, {_content_as_in(row, side) for side in (entry.copy, entry.keeper)}
    return entry.choice, *((it.id, it.digest, _content_as_in(row, it), it.guesses) for it in (entry.copy, entry.keeper))


def _content_as_in(row: SeenRow, side: Reviewed) -> str:
    """Return a side's content as the row has it, since the row may date from another reading."""
    return next((it.content for it in (row.copy, row.keeper) if not is_edited(side, it)), side.content)


def _conflict_message(edit: Edit, newer: Decision) -> str:
    if edit.choice is UNSET:
        what = f"{edit.approver} approved" if edit.approver else f"{edit.reviewer} signed"
        what += " an earlier decision"
    else:
        verb = f"chose “{edit.choice}”" if edit.choice else "cleared the decision"
        what = f"{edit.reviewer or 'someone'} {verb}"
    rival = f"“{newer.choice}” was chosen" if newer.choice else "it was taken back"
    author = f" by {newer.reviewer}" if newer.reviewer else ""
    return f"Conflict: {what} without seeing that {rival}{author}."


def _as_problem(edit: Edit, problem: str) -> Decision:
    copy, keeper, revision = edit.row
    choice = None if edit.choice is UNSET else edit.choice
    note = _typed_note(edit) or ""
    problem = f"{problem} Their note: “{note}”." if note else problem
    names = edit.reviewer or "", edit.approver or ""
    return Decision(copy, keeper, choice, *names, note, note, edit.writer, problem=problem, seen=revision)
