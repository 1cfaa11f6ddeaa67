"""Turns the cells that changed in a workbook into entries of the audit trail, each of them once.

The dates in workbooks come from many clocks. They can let an edit override its author's earlier one, but never drop it:
where the order of two saves is in doubt, the row gets a conflict.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from hashlib import sha256

from msgspec import UNSET, Struct
from msgspec.structs import replace

from dedup.index import Index, records
from dedup.model.decisions import VERDICTS, Choice, Writer
from dedup.report.row_key import RowKey, mark
from dedup.review.edits import Edit, Seen
from dedup.review.read_back import TypedRow
from dedup.review.recording import read_ledger, record

_EDITS = "edits taken in"
_AUTHORS = "rows by reviewer"
_CHOICES = {choice.casefold(): choice for choice in Choice}
_DECISION, _REVIEWER, _NOTE = 0, 1, 3  # positions in a row's cells


class Order(Enum):
    """How a file stands to what was last taken in under its name."""

    LATER = auto()
    IN_DOUBT = auto()
    SEEN_BEFORE = auto()  # these very bytes have been taken in, so an empty cell in them clears nothing


class Taken(Struct, frozen=True):
    """A row as it was last taken in."""

    marks: tuple[str, ...]
    revision: int  # how much of the trail its author can be said to know: what was issued, and their own edits
    saved: float
    refused: bool = False  # it was a conflict or an unknown value, so its note is not in force either


class Intake(Struct):
    """What became of one workbook's edits."""

    taken: int = 0
    known: int = 0  # taken in before, or no different from what is on record
    problems: list[str] = []  # conflicts and unknown values, which are on record but not in force
    unread: list[str] = []  # the rows whose edits could not be tied to two documents


class Reading:
    """One pass over a workbook's rows. Make and use it within one transaction."""

    def __init__(self, index: Index, origin: str, saved: float, before: Mapping[str, Taken], order: Order) -> None:
        self.index = index
        self.identity = index.identity
        self.origin = origin
        self.saved = saved
        self.before = before  # by row key, what an earlier state of this workbook held
        self.order = order
        self.after = dict(before)
        self.intake = Intake()
        self.ledger = read_ledger(index)
        self.first_revision = self.ledger.revision

    def take_in(self, rows: Iterable[TypedRow]) -> Intake:
        chosen: dict[str, tuple[TypedRow, RowKey]] = {}
        for row in rows:
            if row.key is None:
                if any(row.cells):
                    self.intake.unread.append(row.place)
                continue
            # A row that was pasted twice counts where it was edited. Two different edits of it cannot both count.
            first = chosen.get(row.code)
            if first is None or _marks(*first) == row.key.issued:
                chosen[row.code] = row, row.key
            elif _marks(row, row.key) not in (row.key.issued, _marks(*first)):
                self.intake.unread.append(row.place)
        for row, key in chosen.values():
            self._take_row(row, key)
        return self.intake

    def _take_row(self, row: TypedRow, key: RowKey) -> None:
        # A revision from the future means that the index was put back from a backup.
        foreign = key.identity != self.identity or key.revision > self.first_revision
        if foreign:  # this index has not heard of the decisions that were issued either
            copy, keeper = replace(key.copy, id=0), replace(key.keeper, id=0)
            key = key._replace(copy=copy, keeper=keeper, revision=0, issued=("",) * len(key.issued))
        earlier = self.before.get(row.code)
        base = earlier or Taken(key.issued, key.revision, self.saved)
        marks = _marks(row, key._replace(issued=base.marks))
        if marks == base.marks:
            self.intake.known += earlier is not None and marks != key.issued
            return
        edit_key = _digest(row.code, *marks)
        author = _digest(row.code, marks[_REVIEWER]) if marks[_REVIEWER] != key.issued[_REVIEWER] else ""
        repeated = records.get(self.index, _EDITS, edit_key, Taken)
        own = records.get(self.index, _AUTHORS, author, Taken) if author else None
        # Someone who corrects their own decision in a later copy of the workbook is in conflict with nobody.
        corrects_own = own is not None and not repeated and own.saved < self.saved
        other_decision = own is not None and own.marks[_DECISION] != marks[_DECISION]
        if earlier:
            is_vouched = corrects_own and marks[_REVIEWER] == earlier.marks[_REVIEWER]
            may_be_older = bool(repeated) or _overwrites(marks, earlier.marks, key.issued)
            in_doubt = self.order is Order.IN_DOUBT and may_be_older and not is_vouched
        else:  # an old copy of their first decision looks just like going back to it
            in_doubt = bool(repeated) and other_decision and self.order is not Order.SEEN_BEFORE
        if repeated and not (earlier or in_doubt):
            self.after[row.code] = repeated
            self.intake.known += 1
            return

        revision = max(base.revision, own.revision) if own and corrects_own and not earlier else base.revision
        changed = [cell if now != was else None for cell, now, was in zip(row.cells, marks, base.marks, strict=True)]
        if other_decision and not earlier:  # also where it is back to what was issued
            changed[_DECISION] = row.cells[_DECISION]
        if base.refused and marks[_NOTE] != key.issued[_NOTE]:
            changed[_NOTE] = row.cells[_NOTE]
        edit = _edit(Seen(key.copy, key.keeper, revision), row, changed, foreign)
        edit = replace(edit, writer=Writer(is_outsider=key.published), unseen=self._withheld_lines(key))
        if in_doubt and not edit.problem:
            edit = replace(edit, problem=_in_doubt(row))
        taken = self.after[row.code] = self._record(edit, row.place, marks)
        records.put(self.index, _EDITS, edit_key, taken)
        if author:
            records.put(self.index, _AUTHORS, author, taken)

    def _withheld_lines(self, key: RowKey) -> frozenset[str]:
        """A note that was issued as nobody wrote it was withheld, at least in part. It can only be added to."""
        sides = key.copy, key.keeper
        notes = [self.ledger.standing(*sides).note, *(entry.note for entry in self.ledger.history(*sides))]
        is_whole = not key.issued[_NOTE] or key.issued[_NOTE] in map(mark, notes)
        return frozenset(() if is_whole else (line for note in notes for line in note.splitlines()))

    def _record(self, edit: Edit, place: str, marks: tuple[str, ...]) -> Taken:
        copy, keeper, revision = edit.row
        up_to_date = self.ledger.standing(copy, keeper).revision <= revision
        entry = record(self.index, self.ledger, edit, self.origin)
        if entry is None:
            self.intake.known += 1
            return Taken(marks, revision, self.saved)
        if entry.problem:
            self.intake.problems.append(f"{place}: {entry.problem}")
        else:
            self.intake.taken += 1
        if up_to_date or (edit.choice is not UNSET and not entry.problem):
            revision = entry.number
        return Taken(marks, revision, self.saved, refused=bool(entry.problem))


def _edit(seen: Seen, row: TypedRow, changed: list[str | None], foreign: bool) -> Edit:
    new_choice, reviewer, approver, note = changed
    typed = row.cells[0] or ""
    choice = _CHOICES.get(" ".join(typed.casefold().split()).rstrip(".!"))
    problem = ""
    if typed and choice is None:
        problem = f"“{typed}” is not one of the decisions in the list."
    elif foreign and choice and choice not in VERDICTS:
        problem = f"“{choice}” was chosen in a workbook of another index, so it cannot be tied to this file."
    if new_choice is None:
        return Edit(seen, UNSET, reviewer, approver, note, problem)
    # A name that was left in place stands for a new decision too. An approval never does.
    return Edit(seen, choice, row.cells[1], approver, note, problem)


def _overwrites(marks: tuple[str, ...], earlier: tuple[str, ...], issued: tuple[str, ...]) -> bool:
    """Does a save change a cell that an earlier one had filled in, rather than only add to it?"""
    return any(was not in (now, first) for now, was, first in zip(marks, earlier, issued, strict=True))


def _in_doubt(row: TypedRow) -> str:
    decision, reviewer, approver, _ = row.cells
    names = "".join(f", {role} by {name}" for role, name in (("reviewed", reviewer), ("approved", approver)) if name)
    state = f"“{decision}”" if decision else "no decision"
    return f"Conflict: another save of the workbook has {state} here{names}, and either may be the later."


def _marks(row: TypedRow, key: RowKey) -> tuple[str, ...]:
    """A deleted column changes nothing."""
    return tuple(issued if cell is None else mark(cell) for cell, issued in zip(row.cells, key.issued, strict=True))


def _digest(*parts: str) -> str:
    return sha256("\n".join(parts).encode()).hexdigest()[:32]


def has_same_reviewers(rows: Iterable[TypedRow], before: Mapping[str, Taken]) -> bool:
    """False for a workbook in which only other people have signed than in an earlier one of its name."""
    typed = [(mark(row.cells[_REVIEWER] or ""), row.key.issued[_REVIEWER]) for row in rows if row.key]
    names = {name for name, issued in typed if name != issued} - {""}
    return not names or not names.isdisjoint(taken.marks[_REVIEWER] for taken in before.values())
