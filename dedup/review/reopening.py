"""When a decision no longer holds, because the documents are not what its author saw."""

from itertools import compress, starmap

from dedup.model.decisions import VERDICTS, ActionProgress, Choice, Decision, Reviewed
from dedup.model.documents import Document, text_key_of
from dedup.model.readings import is_edited

Side = Document | Reviewed


def why_reopened(entry: Decision, copy: Side, other: Side) -> str:
    """Say why an entry no longer holds for a row, or return "". It names no document, so it can be published."""
    if entry.choice is None or not (change := _change(entry, copy, other)):
        return ""
    author = f" by {entry.reviewer}" if entry.reviewer else ""
    return f"Reopened: {change} since “{entry.choice}” was chosen{author}."


def is_same(one: Side, other: Side) -> bool:
    """Tell whether two sides are one document: by id, or by name if one was reviewed under another index."""
    return one.id == other.id if one.id and other.id else one.name == other.name


def _change(entry: Decision, copy: Side, other: Side) -> str:
    this, that = (entry.copy, entry.keeper) if is_same(entry.copy, copy) else (entry.keeper, entry.copy)
    edited = is_edited(this, copy), is_same(that, other) and is_edited(that, other)
    if any(edited) and all(starmap(_has_same_text, compress([(this, copy), (that, other)], edited))):
        return f"what {'this' if edited[0] else 'the other'} file holds beside its text has changed"
    if all(edited):
        return "both texts have changed"
    if any(edited):
        return "this text has changed" if edited[0] else "the other text has changed"
    if entry.choice in VERDICTS:
        return ""
    if this.digest != copy.digest:
        return "this file has been saved again"
    if entry.choice is Choice.KEEP_INSTEAD:
        return ""
    if this.guesses != copy.guesses:
        return "this file may have been replaced by a copy"
    return _change_of_keeper(that, other) if entry.progress is ActionProgress.PENDING else ""


def _has_same_text(reviewed: Reviewed, now: Side) -> bool:
    return text_key_of(now.content) in map(text_key_of, reviewed.contents)


def _change_of_keeper(reviewed: Side, keeper: Side) -> str:
    if not is_same(reviewed, keeper):
        return "another document has become the keeper"
    if reviewed.digest != keeper.digest:
        return "the keeper has been saved again"
    return "the keeper may have been replaced by a copy" if reviewed.guesses != keeper.guesses else ""
