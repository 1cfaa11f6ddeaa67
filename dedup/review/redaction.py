"""The status of each review row, as the owner or as one audience may see it."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from operator import attrgetter

from msgspec.structs import replace

from dedup.allow_list import allowed
from dedup.files import printable
from dedup.model.decisions import MOVES, NO_DOCUMENT, WITHHELD, ActionProgress, Decision, RowStatus, same_person
from dedup.model.documents import Document
from dedup.model.findings import Findings, ReviewRow
from dedup.model.roles import REMOVALS
from dedup.report.linked_from import inbound_links, unseen_links
from dedup.report.view import short_name
from dedup.review.ledger import Ledger
from dedup.review.notes import NoteRedactor, SecretNames
from dedup.review.reopening import is_same, why_reopened
from dedup.visibility import Policy, Visible

_LINKED = (
    "This was decided without seeing all that is under “Linked from”, and moving the file would break those links. "
    "Change the decision, or add a note to confirm it."
)


def with_statuses(
    findings: Findings, ledger: Ledger, status_of: Callable[[Ledger, Document, Document], RowStatus]
) -> Findings:
    """Fill in each row's status, and put the open rows first. Each part keeps its order."""
    parts: tuple[list[ReviewRow], list[ReviewRow]] = ([], [])
    for row in findings.rows:
        if ledger.revision:
            status = status_of(ledger, findings.documents[row.document], findings.documents[row.other])
            status = with_row_flags(status, ledger, findings, row)
            row = row if status == row.status else replace(row, status=status)
        parts[row.is_open].append(row)
    return replace(findings, rows=parts[True] + parts[False])


def with_row_flags(status: RowStatus, ledger: Ledger, findings: Findings, row: ReviewRow) -> RowStatus:
    """Add the flags that depend on the findings, and not on the audit trail alone."""
    return _flag_earlier_verdict(_flag_unseen_links(status, ledger, findings, row), ledger, findings, row)


def _flag_earlier_verdict(status: RowStatus, ledger: Ledger, findings: Findings, row: ReviewRow) -> RowStatus:
    """Flag advice to remove a file that a reviewer kept beside another document, if these findings show that one."""
    if status.settled or status.flag or not status.revision or row.advice not in REMOVALS:
        return status
    documents = findings.documents
    if verdict := ledger.verdict_elsewhere(documents[row.document], documents[row.other]):
        at = bisect_left(documents, verdict.keeper.name, key=attrgetter("name"))
        if at < len(documents) and is_same(documents[at], verdict.keeper):
            chosen = f"“{verdict.choice}” was chosen beside {printable(short_name(documents[at]))}"
            return replace(status, flag=f"Reopened: another document has become the keeper since {chosen}.")
    return status


def _flag_unseen_links(status: RowStatus, ledger: Ledger, findings: Findings, row: ReviewRow) -> RowStatus:
    """Flag a pending move if these findings show a link to its file that its reviewer was not shown."""
    if not (status.settled and row.document in findings.linked_from):
        return status
    copy = findings.documents[row.document]
    move = ledger.status(copy, findings.documents[row.other]).decision
    if not (move and move.choice in MOVES and move.progress is ActionProgress.PENDING and copy.is_loose_file):
        return status
    return (
        replace(status, flag=_LINKED)
        if unseen_links(inbound_links(findings, row.document), move.links_shown)
        else status
    )


def explain_restricted_keeper(
    policy: Policy, status: RowStatus, ledger: Ledger, copy: Document, keeper: Document
) -> RowStatus:
    """Reword the flag for those who see a restricted keeper: the others decide against the best copy they can see."""
    entry = ledger.against_another_keeper(copy, keeper) if status.flag else None
    if entry is None or not policy.team.hides()(keeper) or policy.team.hidden.holds(entry.keeper.name):
        return status
    if why_reopened(entry, copy, entry.keeper):  # the copy has changed too
        return status
    stands = f"“{entry.choice}” was chosen against the keeper that the team sees, and stands while that one is."
    return replace(status, flag=status.flag.replace(why_reopened(entry, copy, keeper), stands))


class DecisionRedactor:
    """A filter that takes out of decisions, notes and flags what would tell an audience of a hidden document."""

    def __init__(self, visible: Visible) -> None:
        self._visible = visible
        secret_names = SecretNames(visible.hidden_names, visible.shown_names)
        self._notes = NoteRedactor(visible.shows_both_sides, secret_names)
        self._person = cache(lambda name: WITHHELD if secret_names.are_added_to(name) else name)

    def with_statuses(self, ledger: Ledger) -> Findings:
        return with_statuses(self._visible.findings, ledger, self.status)

    def status(self, ledger: Ledger, copy: Document, other: Document, reader: str = "") -> RowStatus:
        """Return a row's redacted status. A reader who is known by name always sees what they wrote themselves."""
        status = ledger.status(copy, other)
        if status == RowStatus():
            return status
        note, flag = self._notes.shown(status.note, ledger.notes, reader), status.flag
        for entry in ledger.open_problems(copy, other):  # these quote what was typed
            is_own = bool(reader) and same_person(reader, entry.writer.name)
            if not (is_own or self._notes.may_show(entry, entry.problem)):
                flag = flag.replace(entry.problem, f"A conflict or an unknown value {WITHHELD}.")
        for name in {entry.reviewer for entry in ledger.history(copy, other) if entry.reviewer} if flag else ():
            flag = flag.replace(name, self._person(name))
        decision = status.decision and self.decision(status.decision)
        return allowed(status, False, decision=decision, note=note, flag=flag)

    def decision(self, entry: Decision) -> Decision:
        approver = self._person(entry.approver)  # two placeholders would read as one person who signed twice
        entry = replace(entry, reviewer=self._person(entry.reviewer), approver=approver.replace(WITHHELD, "(withheld)"))
        if not self._visible.shows_both_sides(entry) or (entry.result and not self._visible.shows(entry.result)):
            return allowed(entry, False, copy=NO_DOCUMENT, keeper=NO_DOCUMENT)
        copy, keeper = allowed(entry.copy, False), allowed(entry.keeper, False)
        return allowed(entry, False, copy=copy, keeper=keeper, result=entry.result)
