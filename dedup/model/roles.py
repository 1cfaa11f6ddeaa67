"""The table of roles that a document can have beside its keeper, and the advice that follows from each."""

from __future__ import annotations

from enum import StrEnum


class Advice(StrEnum):
    REMOVE = "remove exact copy"
    ARCHIVE = "archive old version"
    EXPORT_AGAIN = "export again"
    DRAFT = "mark as draft"
    KEEP_BOTH = "keep both"
    MERGE = "merge"
    CHECK = "check the differences"


REMOVALS = frozenset({Advice.REMOVE, Advice.ARCHIVE})


class Role(StrEnum):
    """A role's label, its advice, and the meaning that readers are told. `findings/roles.py` gives them out."""

    CURRENT = "current", Advice.KEEP_BOTH, "The keeper: the newest released version, in its editable form."
    COPY = "copy", Advice.ARCHIVE, "The same content in the same medium."
    SUPERSEDED = "superseded", Advice.ARCHIVE, "An earlier version, or an export of one."
    EXPORT = "export", Advice.KEEP_BOTH, "The current version in another format, or its last editable file."
    STALE_EXPORT = "stale-export", Advice.EXPORT_AGAIN, "A PDF or page beside its source, made from an earlier version."
    DRAFT = "draft", Advice.DRAFT, "Later than the keeper, and marked as a draft."
    DIVERGED = "diverged", Advice.MERGE, "Edited apart from the keeper, with text that the keeper lacks."
    RECORD = "record", Advice.KEEP_BOTH, "Another instance of the same form, such as a contract or a month's report."
    PART = "part", Advice.KEEP_BOTH, "Needed where it lies, or a part of a longer document."
    UNCLEAR = "unclear", Advice.CHECK, "The evidence does not decide."

    advice: Advice
    meaning: str

    def __new__(cls, label: str, advice: Advice, meaning: str) -> Role:
        row = str.__new__(cls, label)
        row._value_, row.advice, row.meaning = label, advice, meaning
        return row

    @property
    def needs_decision(self) -> bool:
        return self.advice is not Advice.KEEP_BOTH
