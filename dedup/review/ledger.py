"""The rules that say which entries of the audit trail are in force, and on which rows.

A verdict belongs to two contents, whichever documents hold them. Any other choice belongs to one document and the bytes
that were reviewed, against one keeper and its bytes. What was entered for a row's own documents always comes before a
verdict that it inherits.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from dedup.model.decisions import MOVES, VERDICTS, ActionProgress, Choice, Decision, RowStatus
from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.review.notes import NoteLog
from dedup.review.reopening import Side, is_same, why_reopened

_UNTOUCHED = RowStatus()
_BY_NUMBER = attrgetter("number")
_HOW_TO_ANSWER = "Choose a decision, or add a note to confirm this row as it is."


class Ledger:
    def __init__(self, trail: Iterable[Decision] = ()) -> None:
        self._trail: list[Decision] = []
        self._by_copy: defaultdict[int | str, list[Decision]] = defaultdict(list)
        self._verdicts: defaultdict[frozenset[str], dict[frozenset[int | str], Decision]] = defaultdict(dict)
        self.notes = NoteLog()
        self._merged: dict[int | str, Decision] = {}
        for entry in trail:
            self.add(entry)

    def add(self, entry: Decision) -> None:
        if self._takes_back_merge(entry):
            del self._merged[entry.copy.id or entry.copy.name]
        if entry.note:
            self.notes.add(entry, lambda: self.status(entry.copy, entry.keeper).note)
        self._trail.append(entry)
        self._by_copy[entry.copy.name].append(entry)
        if entry.copy.id:
            self._by_copy[entry.copy.id].append(entry)
        if not entry.problem:
            self._replace_verdict(entry)
            if entry.choice is Choice.MERGE and entry.progress is ActionProgress.DONE:
                self._merged[entry.copy.id or entry.copy.name] = entry

    @property
    def revision(self) -> int:
        return self._trail[-1].number if self._trail else 0

    def status(self, copy: Side, other: Side) -> RowStatus:
        history = self.history(copy, other)
        verdicts = self._verdicts.get(frozenset((copy.content, other.content)))
        if not history and not verdicts:
            return _UNTOUCHED
        decision = self._own_entry(history, copy, other)
        flag = why_reopened(decision, copy, other) if decision else ""
        if verdicts and (decision is None or flag):
            verdict = next(reversed(verdicts.values()))
            if decision is None or not _is_move(decision) or verdict.number > decision.number:
                decision, flag = verdict, ""
        note = decision.note if decision else ""
        if flag:
            decision = None
        elif decision is None or decision.choice is None:
            flag = self.reverse_move_flag(copy, other)
        if problems := _open_problems(history):
            flag = " ".join(filter(None, (flag, *(entry.problem for entry in problems), _HOW_TO_ANSWER)))
        return RowStatus(decision, note, flag, history[-1].number if history else 0)

    def history(self, copy: Side, other: Side) -> list[Decision]:
        """Return the entries that bear on a row, oldest first: all on its document, and those on the reversed pair."""
        reverse = [entry for entry in self._entries_of(other) if is_same(entry.keeper, copy)]
        return sorted((*self._entries_of(copy), *reverse), key=_BY_NUMBER) if reverse else self._entries_of(copy)

    def own_entry(self, copy: Side, other: Side) -> Decision | None:
        """Return the last entry that was made for this row, whether or not it still holds."""
        return self._own_entry(self.history(copy, other), copy, other)

    def against_another_keeper(self, copy: Side, other: Side) -> Decision | None:
        """Return the document's pending move, if it was decided against a keeper other than this row's."""
        move = self._current_move(copy)
        is_pending = move and _is_action(move) and move.progress is ActionProgress.PENDING
        return move if move and is_pending and not is_same(move.keeper, other) else None

    def verdict_elsewhere(self, copy: Side, other: Side) -> Decision | None:
        """Return the document's last entry, if it is a verdict on its present content beside a third document."""
        last = next((entry for entry in reversed(self._entries_of(copy)) if not entry.problem), None)
        if last is None or last.choice not in VERDICTS or is_same(last.keeper, other):
            return None
        return None if why_reopened(last, copy, last.keeper) else last

    def open_problems(self, copy: Side, other: Side) -> list[Decision]:
        return _open_problems(self.history(copy, other))

    def pinned(self, documents: Sequence[Document]) -> dict[int, int]:
        """Map the id of each document that reviewers made a keeper to that entry's number. The higher number wins."""
        pins = {entry.copy.id: entry.number for entry in self._current_moves() if entry.choice is Choice.KEEP_INSTEAD}
        merged = {entry.result: entry.number for entry in self.merged()}
        for document in documents if merged else ():
            if document.name in merged:
                pins[document.id] = max(merged[document.name], pins.get(document.id, 0))
        return pins

    def merged(self) -> list[Decision]:
        """Return the merges that are done, oldest first. Each one's `result` names the merged file."""
        return sorted(self._merged.values(), key=_BY_NUMBER)

    def carried_out(self) -> list[Decision]:
        """Return every entry that records a finished action, even one that was undone or superseded since."""
        return [entry for entry in self._trail if entry.progress is ActionProgress.DONE]

    def kept_both(self) -> set[frozenset[int]]:
        """Return the pairs of document ids that were last marked "Keep both", whatever has become of their texts."""
        return {frozenset((entry.copy.id, entry.keeper.id)) for entry in self._kept_both()}

    def actions(self) -> list[Decision]:
        """Return what is left to carry out. The caller checks the approval, and that the files are as reviewed."""
        return [entry for entry in self._unfinished() if not self.open_problems(entry.copy, entry.keeper)]

    def disputed(self) -> list[Decision]:
        """Return the actions that are held back until someone answers a conflict or an unknown value on their row."""
        return [entry for entry in self._unfinished() if self.open_problems(entry.copy, entry.keeper)]

    def without_row(self, findings: Findings) -> list[Decision]:
        """Return the open problems, and then the unfinished decisions and notes, that none of these rows shows."""
        if not self._trail:
            return []
        shown: set[int] = set()
        for row in findings.rows:
            copy, other = findings.documents[row.document], findings.documents[row.other]
            history = self.history(copy, other)
            shown.update(entry.number for entry in _open_problems(history))
            if entry := self._own_entry(history, copy, other) or row.status.decision:
                shown.add(entry.number)
        unseen = [entry for entry in self._trail if entry.number not in shown and self._is_current(entry)]
        return sorted(unseen, key=lambda entry: not entry.problem)

    def _replace_verdict(self, entry: Decision) -> None:
        """Drop the pair's verdict on these contents, in all their readings, and put the entry last if it is one."""
        pair, readings = pair_of(entry.copy, entry.keeper), entry.content_pairs
        for contents in readings:
            if earlier := self._verdicts[contents].get(pair):
                for other in earlier.content_pairs:
                    self._verdicts[other].pop(pair, None)
        for contents in readings if entry.choice in VERDICTS else ():
            self._verdicts[contents][pair] = entry

    def _takes_back_merge(self, entry: Decision) -> bool:
        """Tell whether an entry takes a finished merge's place. Archiving its parts, or undoing that, does not."""
        merge = self._merged.get(entry.copy.id or entry.copy.name)
        if merge is None or entry.problem or entry.choice in MOVES:
            return False
        return self._current_move(entry.copy) is merge and not why_reopened(merge, entry.copy, entry.keeper)

    def _is_current(self, entry: Decision) -> bool:
        history = self.history(entry.copy, entry.keeper)
        if entry.problem:
            return entry in _open_problems(history)
        if entry.progress is ActionProgress.DONE or not (entry.choice or entry.note):
            return False
        return self._own_entry(history, entry.copy, entry.keeper) is entry

    def _entries_of(self, copy: Side) -> list[Decision]:
        """Return a document's entries, found by name wherever one side was reviewed under another index."""
        named = self._by_copy.get(copy.name, [])
        if not copy.id:
            return named
        known = self._by_copy.get(copy.id, [])
        foreign = [entry for entry in named if not entry.copy.id]
        return sorted((*known, *foreign), key=_BY_NUMBER) if foreign else known

    def _own_entry(self, history: list[Decision], copy: Side, other: Side) -> Decision | None:
        move = self._current_move(copy)
        if move and not self._is_outranked(move, other):
            return move
        in_force = [entry for entry in history if not entry.problem]
        for entry in reversed(in_force):
            if is_same(entry.keeper, other) or is_same(entry.copy, other):
                if not _is_move(entry):
                    return entry
                break
        # A note alone stays with its document when the grouping changes.
        return in_force[-1] if in_force and in_force[-1].choice is None else None

    def _current_move(self, copy: Side) -> Decision | None:
        """Return the document's last entry, if it is a move that no decision on the reversed pair has overturned."""
        last = next((entry for entry in reversed(self._entries_of(copy)) if not entry.problem), None)
        if last is None or not _is_move(last):
            return None
        if last.choice is Choice.KEEP_INSTEAD:  # reversing the pair is its very purpose
            return last
        later = (entry for entry in self._entries_of(last.keeper) if entry.number > last.number and not entry.problem)
        return None if any(entry.choice and is_same(entry.keeper, copy) for entry in later) else last

    def reverse_move(self, copy: Side, other: Side) -> Decision | None:
        """Return the move on the reversed pair, which a decision here would cancel."""
        move = self._current_move(other)
        return move if move and is_same(move.keeper, copy) and _is_action(move) else None

    def reverse_move_flag(self, copy: Side, other: Side) -> str:
        if not (move := self.reverse_move(copy, other)):
            return ""
        return f"The other document is marked “{move.choice}” in favour of this one. A decision here replaces that."

    def _is_outranked(self, move: Decision, other: Side) -> bool:
        rival = self._current_move(other) if move.choice is Choice.KEEP_INSTEAD else None
        return rival is not None and rival.choice is Choice.KEEP_INSTEAD and rival.number > move.number

    def _current_moves(self) -> list[Decision]:
        return [entry for entry in self._trail if _is_move(entry) and self._current_move(entry.copy) is entry]

    def _kept_both(self) -> list[Decision]:
        return [
            entry
            for entry in self._trail
            if entry.choice is Choice.KEEP_BOTH and entry.copy.id and self.own_entry(entry.copy, entry.keeper) is entry
        ]

    def _unfinished(self) -> list[Decision]:
        return sorted(filter(_is_action, (*self._current_moves(), *self._kept_both())), key=_BY_NUMBER)


def pair_of(one: Side, other: Side) -> frozenset[int | str]:
    return frozenset((one.id or one.name, other.id or other.name))


def _is_move(entry: Decision) -> bool:
    """Tell whether the choice is about one document: any but a verdict, so more than those in MOVES."""
    return entry.choice is not None and entry.choice not in VERDICTS


def _is_action(entry: Decision) -> bool:
    return entry.choice is not Choice.KEEP_INSTEAD and entry.progress is not ActionProgress.DONE


def _open_problems(history: list[Decision]) -> list[Decision]:
    answered = max((entry.seen for entry in history if not entry.problem), default=0)
    return [entry for entry in history if entry.problem and entry.number > answered]
