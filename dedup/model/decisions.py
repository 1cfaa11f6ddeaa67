"""What reviewers decide."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from dedup.model.documents import Document


class Choice(StrEnum):
    KEEP_BOTH = "Keep both"
    NOT_A_DUPLICATE = "Not a duplicate"
    ARCHIVE = "Archive"
    MERGE = "Merge"
    MARK_AS_DRAFT = "Mark as draft"
    KEEP_INSTEAD = "Keep this one instead"


MOVES = frozenset({Choice.ARCHIVE, Choice.MARK_AS_DRAFT})
WITHHELD = "(not shown in this copy of the report)"  # replaces note text that an audience may not read

# A verdict is about two contents. Every other choice is about one document, and no copy of it inherits that.
VERDICTS = frozenset({Choice.KEEP_BOTH, Choice.NOT_A_DUPLICATE})


class ActionProgress(StrEnum):
    """How far a decision has been carried out. Only a merge is ever drafted."""

    PENDING = "pending"
    DRAFTED = "drafted"
    DONE = "done"


class Reviewed(Struct, frozen=True, omit_defaults=True):
    """A document as the reviewer saw it."""

    id: int  # 0 when it was reviewed under another index, whose ids mean nothing here
    name: str
    content: str
    digest: str
    guesses: int = 0
    read_since: tuple[str, ...] = ()  # what later scans have read that content as; the index fills it in

    @property
    def contents(self) -> tuple[str, ...]:
        return self.content, *self.read_since

    @classmethod
    def of(cls, document: Document) -> Reviewed:
        return cls(document.id, document.name, document.content, document.digest, document.guesses)


NO_DOCUMENT = Reviewed(0, "", "", "")  # in place of a document that is hidden or unknown


class Writer(Struct, frozen=True, omit_defaults=True):
    """The author of a note, as far as dedup itself knows."""

    name: str = ""  # of the reviewer who was signed in to the app
    is_outsider: bool = False  # the note was typed where nothing restricted was shown


class Decision(Struct, frozen=True, omit_defaults=True):
    """One entry of the audit trail. Entries are only ever added; a later one supersedes an earlier one."""

    copy: Reviewed
    keeper: Reviewed
    choice: Choice | None = None  # None for a note alone, or a decision taken back
    reviewer: str = ""
    approver: str = ""
    note: str = ""
    typed: str = ""  # the lines of the note that this entry's writer typed; the others were carried over
    writer: Writer = Writer()
    at: float = 0.0
    origin: str = ""  # the workbook, the review app or the command that it came from
    progress: ActionProgress = ActionProgress.PENDING
    result: str = ""  # the merge draft, the merged file, or where the copy was moved to
    problem: str = ""  # set on an entry that is shown but not in force: a conflict or an unknown value
    number: int = 0  # its place in the trail, given by the index
    seen: int = 0  # the revision that its author was shown; this entry resolves the problems up to that one
    links_shown: tuple[str, ...] = ()  # for a move: the marks of the links to the copy that its reviewer knew of

    @property
    def content_pairs(self) -> set[frozenset[str]]:
        """The two contents, in every reading of them."""
        return {frozenset((one, other)) for one in self.copy.contents for other in self.keeper.contents}

    @property
    def approved(self) -> bool:
        """Tell whether someone other than the reviewer has approved it."""
        return bool(self.choice and self.reviewer and self.approver) and not same_person(self.reviewer, self.approver)


class RowStatus(Struct, frozen=True):
    """The state of a review row, as worked out from the audit trail."""

    decision: Decision | None = None  # in force for this row
    note: str = ""  # the decision's note, or the earlier one of a row that has reopened
    flag: str = ""  # why it has reopened, or a conflict or unknown value to look at
    revision: int = 0  # the last entry that bears on this row; an edit based on an earlier one may conflict

    @property
    def settled(self) -> bool:
        return self.decision is not None and self.decision.choice is not None and not self.flag


def same_person(one: str, other: str) -> bool:
    return person_key(one) == person_key(other)


def person_key(name: str) -> str:
    return "".join(name.casefold().split())
