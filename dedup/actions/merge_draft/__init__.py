"""Merge drafts: one document as a Word file, with its differences from another as tracked changes."""

from dedup.actions.merge_draft.draft import DraftSide, write_merge_draft

__all__ = ["DraftSide", "write_merge_draft"]
