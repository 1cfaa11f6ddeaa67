"""Merge drafts: one document as a Word file, with its differences from another as tracked changes."""
