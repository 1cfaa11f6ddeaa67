"""What a person's edit of one row adds to the audit trail, given what others have done since they saw it."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from dedup.model.decisions import VERDICTS, Choice, Decision, Progress, Reviewed, Standing
from dedup.review.ledger import Ledger, pair_of


class Seen(NamedTuple):
    """A row as it was shown to the person."""

    copy: Reviewed
    keeper: Reviewed
    revision: int  # from its Standing


class Edit(Struct, frozen=True):
    """What is unset or None was left as it was."""

    row: Seen
    choice: Choice | UnsetType | None = UNSET  # None takes the decision back
    reviewer: str | None = None
    approver: str | None = None
    note: str | None = None
    problem: str = ""  # why it is only to be shown


def entry_for(edit: Edit, ledger: Ledger) -> Decision | None:
    """The entry to add, or None where the edit changes nothing."""
    copy, keeper, revision = edit.row
    standing = ledger.standing(copy, keeper)
    history = [entry for entry in ledger.history(copy, keeper) if not entry.problem]
    newer = history[-1] if history and history[-1].number > revision else None
    if edit.problem:
        return _as_problem(edit, edit.problem)
    if newer and _clashes(edit, newer, next((entry for entry in reversed(history) if entry.number <= revision), None)):
        return _as_problem(edit, _conflict(edit, newer))

    current = newer if newer and edit.choice is UNSET else standing.decision
    note = _note(edit, current.note if current else standing.note, stale=newer is not None)
    if current is None or edit.choice not in (UNSET, current.choice):
        choice = None if edit.choice is UNSET else edit.choice
        entry = Decision(copy, keeper, choice, edit.reviewer or "", edit.approver or "", note, seen=revision)
        return entry if choice or current or note != standing.note or standing.flag or edit.reviewer else None
    entry = _amended(replace(current, note=note), edit, stale=newer is not None)
    if entry == current and not _answers_flag(standing, revision):
        return None
    return replace(entry, seen=revision)


def _amended(current: Decision, edit: Edit, stale: bool) -> Decision:
    """The same choice, with other names or another note. Whoever signs it signs for the row that they saw."""
    copy, keeper, _ = edit.row
    entry = current
    inherited = current.choice in VERDICTS and pair_of(current.copy, current.keeper) != pair_of(copy, keeper)
    if inherited and not stale:
        entry = replace(entry, copy=copy, keeper=keeper, progress=Progress.PENDING, result="")
    elif not stale and (edit.reviewer or edit.approver) and current.copy.id == copy.id and current.keeper != keeper:
        # An approval that was given against another keeper does not carry over to this one.
        entry = replace(entry, keeper=keeper, approver=entry.approver if entry.keeper.id == keeper.id else "")
    if edit.reviewer is not None and not (stale and current.reviewer):
        entry = replace(entry, reviewer=edit.reviewer)
    if edit.approver is not None:
        signed = replace(entry, approver=edit.approver)
        if signed.approved or not edit.approver or not entry.approved:  # a void signature displaces no valid one
            entry = signed
    return entry


def _answers_flag(standing: Standing, revision: int) -> bool:
    return bool(standing.flag) and revision >= standing.revision


def _note(edit: Edit, current: str, stale: bool) -> str:
    """Two people who wrote notes without seeing each other's both keep them."""
    if edit.note is None or (stale and edit.note in current):
        return current
    return f"{current}\n{edit.note}" if stale and current not in edit.note else edit.note


def _clashes(edit: Edit, newer: Decision, seen: Decision | None) -> bool:
    if edit.choice is UNSET and not edit.approver:
        return False
    if _stance(newer) == _stance(seen):  # only names, a note or progress were added
        return False
    if edit.choice is UNSET:
        return True
    copy, keeper, _ = edit.row
    if edit.choice in VERDICTS and newer.choice in VERDICTS and keeper.id not in (0, newer.copy.id, newer.keeper.id):
        return False  # verdicts on two different pairs
    return _stance(Decision(copy, keeper, edit.choice)) != _stance(newer)


def _stance(entry: Decision | None) -> tuple[object, ...]:
    """What must be equal for two entries to decide the same thing."""
    if entry is None or entry.choice is None:
        return ()
    if entry.choice in VERDICTS:
        return entry.choice, {entry.copy.content, entry.keeper.content}
    return entry.choice, entry.copy.id, entry.copy.digest, entry.keeper.content


def _conflict(edit: Edit, newer: Decision) -> str:
    if edit.choice is UNSET:
        what = f"{edit.approver} approved an earlier decision"
    else:
        verb = f"chose “{edit.choice}”" if edit.choice else "cleared the decision"
        what = f"{edit.reviewer or 'someone'} {verb}"
    rival = f"“{newer.choice}” was chosen" if newer.choice else "it was taken back"
    author = f" by {newer.reviewer}" if newer.reviewer else ""
    return f"Conflict: {what} without seeing that {rival}{author}."


def _as_problem(edit: Edit, problem: str) -> Decision:
    copy, keeper, revision = edit.row
    choice = None if edit.choice is UNSET else edit.choice
    note = edit.note or ""
    problem = f"{problem} Their note: “{note}”." if note else problem
    return Decision(
        copy, keeper, choice, edit.reviewer or "", edit.approver or "", note, problem=problem, seen=revision
    )
