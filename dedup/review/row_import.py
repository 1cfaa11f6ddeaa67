"""Turning the cells that changed in a workbook into entries of the audit trail, each of them once.

The dates in workbooks come from many clocks. They can let an edit override its author's earlier one, but never drop it:
where the order of two saves is in doubt, the row gets a conflict.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from hashlib import sha256
from pathlib import Path

from msgspec import UNSET, Struct
from msgspec.structs import replace

from dedup.files import printable
from dedup.index import Index, records
from dedup.model.decisions import MOVES, VERDICTS, WITHHELD, ActionProgress, Choice, Writer
from dedup.report.row_key import RowKey, cell_checksum
from dedup.review.audit_trail import read_ledger, record
from dedup.review.edits import Edit, SeenRow
from dedup.review.workbook_reader import TypedRow

_EDITS = "edits taken in"
_AUTHORS = "rows by reviewer"
_LATEST = "rows as last taken in"
_CHOICES = {choice.casefold(): choice for choice in Choice}
_DECISION, _REVIEWER, _APPROVER, _NOTE = range(4)  # positions in a row's cells


class SaveOrder(Enum):
    """How a file relates to what was last imported under its name."""

    LATER = auto()
    IN_DOUBT = auto()
    UNKNOWN = auto()  # it came by mail, or has been renamed
    SEEN_BEFORE = auto()  # these very bytes have been imported, so an empty cell in them clears nothing


class ImportedRow(Struct, frozen=True):
    """A row as it was last imported."""

    marks: tuple[str, ...]  # the checksum of each input cell
    revision: int  # how much of the trail its author can be said to know: what was issued, and their own edits
    saved: float
    refused: bool = False  # it was a conflict or an unknown value, so its note is not in force either
    path: str = ""  # of the workbook


class ImportResult(Struct):
    """What became of one workbook's edits."""

    taken: int = 0
    known: int = 0  # imported before, or no different from what is on record
    problems: list[str] = []  # conflicts and unknown values, which are on record but not in force
    unread: list[str] = []  # the rows whose edits could not be tied to two documents


class RowImporter:
    """One pass over a workbook's rows. Make and use it within one transaction."""

    def __init__(
        self, index: Index, path: Path, saved: float, before: Mapping[str, ImportedRow], order: SaveOrder
    ) -> None:
        self.index = index
        self.identity = index.identity
        self.path, self.origin = str(path), printable(path.name)
        self.saved = saved
        self.before = before  # by row key, what an earlier state of this workbook held
        self.order = order
        self.after = dict(before)
        self.result = ImportResult()
        self.ledger = read_ledger(index)
        self.first_revision = self.ledger.revision

    def import_rows(self, rows: Iterable[TypedRow]) -> ImportResult:
        chosen: dict[str, tuple[TypedRow, RowKey]] = {}
        for row in rows:
            if row.key is None:
                if any(row.cells):
                    self.result.unread.append(row.place)
                continue
            # A row that was pasted twice counts where it was edited. Two different edits of it cannot both count.
            first = chosen.get(row.code)
            if first is None or _marks(*first) == row.key.issued:
                chosen[row.code] = row, row.key
            elif _marks(row, row.key) not in (row.key.issued, _marks(*first)):
                self.result.unread.append(row.place)
        latest = {} if self.order is SaveOrder.SEEN_BEFORE else records.every(self.index, _LATEST, ImportedRow)
        for row, key in chosen.values():
            self._import_row(row, key)
        self._flag_withdrawals(chosen, latest)
        return self.result

    def _flag_withdrawals(self, rows: Mapping[str, tuple[TypedRow, RowKey]], latest: Mapping[str, ImportedRow]) -> None:
        """Flag each move that another copy brought and this one lacks: it was either cleared or never typed here."""
        edited = [code for code, (row, key) in rows.items() if _marks(row, key) != key.issued]
        # A copy with only other edits is a colleague's, and one without any has no other reason to be handed in.
        may_descend = self.order is SaveOrder.UNKNOWN and (not edited or not latest.keys().isdisjoint(edited))
        for code in (rows.keys() & latest.keys()) - self.before.keys():
            (row, key), last = rows[code], latest[code]
            if not (may_descend or (last.path == self.path and self.order is not SaveOrder.UNKNOWN)):
                continue
            marks, status = _marks(row, key._replace(issued=last.marks)), self.ledger.status(key.copy, key.keeper)
            move = status.decision if status.settled else None
            if move and move.choice in MOVES and move.progress is ActionProgress.PENDING:
                cells = (_DECISION, _APPROVER) if move.approver else (_DECISION,)
                if any(last.marks[at] != marks[at] == key.issued[at] for at in cells):
                    self._record(Edit(SeenRow(key.copy, key.keeper, key.revision), problem=_in_doubt(row)), row, marks)

    def _import_row(self, row: TypedRow, key: RowKey) -> None:
        # A revision from the future means that the index was put back from a backup.
        foreign = key.identity != self.identity or key.revision > self.first_revision
        if foreign:  # this index has not heard of the decisions that were issued either
            copy, keeper = replace(key.copy, id=0), replace(key.keeper, id=0)
            key = key._replace(copy=copy, keeper=keeper, revision=0, issued=("",) * len(key.issued))
        earlier = self.before.get(row.code)
        base = earlier or ImportedRow(key.issued, key.revision, self.saved)
        marks = _marks(row, key._replace(issued=base.marks))
        if marks == base.marks:
            self.result.known += earlier is not None and marks != key.issued
            return
        edit_key = _digest(row.code, *marks)
        author = _digest(row.code, marks[_REVIEWER]) if marks[_REVIEWER] != key.issued[_REVIEWER] else ""
        repeated = records.get(self.index, _EDITS, edit_key, ImportedRow)
        own = records.get(self.index, _AUTHORS, author, ImportedRow) if author else None
        # Someone who corrects their own decision in a later copy of the workbook is in conflict with nobody.
        corrects_own = own is not None and not repeated and own.saved < self.saved
        other_decision = own is not None and own.marks[_DECISION] != marks[_DECISION]
        if earlier:
            may_be_older = bool(repeated) or _overwrites(marks, earlier.marks, key.issued)
            in_doubt = self.order is SaveOrder.IN_DOUBT and may_be_older
        else:  # an old copy of their first decision looks just like going back to it
            in_doubt = bool(repeated) and other_decision and self.order is not SaveOrder.SEEN_BEFORE
        if repeated and not (earlier or in_doubt):
            self.after[row.code] = repeated
            self.result.known += 1
            return

        revision = max(base.revision, own.revision) if own and corrects_own and not earlier else base.revision
        changed = [cell if now != was else None for cell, now, was in zip(row.cells, marks, base.marks, strict=True)]
        if other_decision and not earlier:  # also where it is back to what was issued
            changed[_DECISION] = row.cells[_DECISION]
        if base.refused and marks[_NOTE] != key.issued[_NOTE]:
            changed[_NOTE] = row.cells[_NOTE]
        edit = _edit(SeenRow(key.copy, key.keeper, revision), row, changed, foreign)
        edit = replace(edit, writer=Writer(is_outsider=key.published), unseen=self._withheld_lines(key))
        edit = replace(edit, links=key.links)
        if in_doubt and not edit.problem:
            edit = replace(edit, problem=_in_doubt(row))
        taken = self._record(edit, row, marks)
        records.put(self.index, _EDITS, edit_key, taken)
        if author:
            records.put(self.index, _AUTHORS, author, taken)

    def _withheld_lines(self, key: RowKey) -> frozenset[str]:
        """Return the lines to protect if the issued note was partly withheld, and so matches none on record."""
        sides = key.copy, key.keeper
        notes = [self.ledger.status(*sides).note, *(entry.note for entry in self.ledger.history(*sides))]
        is_whole = not key.issued[_NOTE] or key.issued[_NOTE] in map(cell_checksum, notes)
        return frozenset(() if is_whole else (line for note in notes for line in note.splitlines()))

    def _record(self, edit: Edit, row: TypedRow, marks: tuple[str, ...]) -> ImportedRow:
        copy, keeper, revision = edit.row
        up_to_date = self.ledger.status(copy, keeper).revision <= revision
        entry = record(self.index, self.ledger, edit, self.origin)
        if entry is None:
            self.result.known += 1
        elif entry.problem:
            self.result.problems.append(f"{row.place}: {entry.problem}")
        else:
            self.result.taken += 1
        if entry and (up_to_date or (edit.choice is not UNSET and not entry.problem)):
            revision = entry.number
        refused = bool(entry and entry.problem)
        taken = self.after[row.code] = ImportedRow(marks, revision, self.saved, refused, self.path)
        records.put(self.index, _LATEST, row.code, taken)
        return taken


def _edit(seen: SeenRow, row: TypedRow, changed: list[str | None], foreign: bool) -> Edit:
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
    name = row.cells[_REVIEWER]
    return Edit(seen, choice, "" if name == WITHHELD else name, approver, note, problem)


def _overwrites(marks: tuple[str, ...], earlier: tuple[str, ...], issued: tuple[str, ...]) -> bool:
    """Tell whether a save changes a cell that an earlier one had filled in, rather than only adding to it."""
    return any(was not in (now, first) for now, was, first in zip(marks, earlier, issued, strict=True))


def _in_doubt(row: TypedRow) -> str:
    decision, reviewer, approver, _ = row.cells
    names = "".join(f", {role} by {name}" for role, name in (("reviewed", reviewer), ("approved", approver)) if name)
    state = f"“{decision}”" if decision else "no decision"
    return f"Conflict: another save of the workbook has {state} here{names}, and either may be the later."


def _marks(row: TypedRow, key: RowKey) -> tuple[str, ...]:
    """Return the checksum of each input cell. A deleted column counts as unchanged."""
    return tuple(
        issued if cell is None else cell_checksum(cell) for cell, issued in zip(row.cells, key.issued, strict=True)
    )


def _digest(*parts: str) -> str:
    return sha256("\n".join(parts).encode()).hexdigest()[:32]
