"""The forms that add to the audit trail: decide, note, approve, settle exact copies, undo."""

from collections.abc import Sequence

import numpy as np
from flask import Blueprint, abort, request
from msgspec.structs import replace
from werkzeug import Response

from dedup.app import selection
from dedup.app.context import ORIGIN, PageContext, see_other
from dedup.findings.descriptions import counted
from dedup.model.decisions import Choice
from dedup.report.linked_from import link_marks
from dedup.report.view import short_name
from dedup.review import undo_history
from dedup.review.audit_trail import record
from dedup.review.edits import Edit, SeenRow

routes = Blueprint("decision_forms", __name__)

NOTE_LENGTH = 2_000
_CHANGED = "A new scan or a new keeper has changed what this page showed. Look at it again."


@routes.post("/review/<handle>/decide")
def decide(context: PageContext, handle: str) -> Response:
    at, seen = row_as_seen(context, handle)
    choice, status = _choice(), context.worklist.rows[at].status
    current = status.decision
    agrees = status.settled and current and (current.choice, current.keeper.id) == (choice, seen.keeper.id)
    # Choosing what is already in force must not take the decision, and with it the approval, from its author.
    keeps_author = agrees and current and current.reviewer
    edit = Edit(seen, note=typed_note()) if keeps_author else Edit(seen, choice, context.name, note=typed_note())
    edit = replace(edit, links=link_marks(context.worklist.links(at)))
    name = short_name(context.worklist.sides(at)[0])
    if not commit(context, [edit], f"{choice}: {name}" if choice else f"Decision cleared: {name}"):
        return see_other(context.row_link(at))
    if choice is Choice.KEEP_INSTEAD and _is_still_a_member(context, seen):
        context.tell("In a group of this size, the new keeper takes over with the next scan.")
    if choice in (None, Choice.MERGE, Choice.KEEP_INSTEAD):  # each leaves something to do on this pair
        return see_other(context.row_link(_row_of(context, seen)))
    return _to_next_row(context, seen)


@routes.post("/review/<handle>/note")
def note(context: PageContext, handle: str) -> Response:
    at, seen = row_as_seen(context, handle)
    edit = Edit(seen, note=typed_note(), links=link_marks(context.worklist.links(at)))
    commit(context, [edit], "Note saved.", undoable=False)
    return see_other(context.row_link(_row_of(context, seen)))


@routes.post("/review/<handle>/approve")
def approve_one(context: PageContext, handle: str) -> Response:
    at, seen = row_as_seen(context, handle)
    _approve(context, [at], seen.revision)
    return see_other(context.link("pages.approvals"))


@routes.post("/approvals")
def approve_many(context: PageContext) -> Response:
    revision = revision_as_seen(context)
    rows = rows_to_approve(context) if "all" in request.form else list(map(context.row, request.form.getlist("row")))
    _approve(context, rows, revision)
    return see_other(context.link("pages.approvals"))


@routes.post("/review/<handle>/exact")
def settle_group(context: PageContext, handle: str) -> Response:
    at, revision = context.row(handle), revision_as_seen(context)
    seen = context.worklist.seen(at)
    settle(context, selection.exact_copies_in_group(context.worklist, at), _bulk_choice(), revision)
    row = _row_of(context, seen)
    is_open = row is not None and context.worklist.open[row]
    return see_other(context.row_link(row)) if is_open else _to_next_row(context, seen)


@routes.post("/folders/<int:number>/exact")
def settle_folders(context: PageContext, number: int) -> Response:
    revision, pairs = revision_as_seen(context), context.worklist.findings.folders
    if number >= len(pairs):
        abort(404)
    settle(context, selection.exact_copies_in_folders(context.worklist, pairs[number]), _bulk_choice(), revision)
    return see_other(context.link("pages.folders", page=number // selection.PAGE_SIZE + 1))


@routes.post("/undo")
def undo(context: PageContext) -> Response:
    if not context.session.actions:
        context.tell("There is nothing to undo. To take back an earlier decision, open its pair and clear it.", True)
        return see_other(context.link("pages.queue"))
    steps, origin = context.session.actions[-1], f"{ORIGIN} (undo by {context.name})"
    with context.store.writing(context.index) as ledger:
        still_shown = (step for step in steps if step.entry.copy.name in context.worklist.document_named)
        undone = sum(undo_history.undo(context.index, ledger, step, origin) for step in still_shown)
    context.session.actions.pop()
    if undone:
        context.tell(f"Undone: {counted(undone, 'change')}.")
    if undone < len(steps):
        context.tell(f"Not undone, as they have been changed or carried out since: {len(steps) - undone:,}.", True)
    context.refresh()
    return see_other(context.row_link(_row_of(context, SeenRow(steps[0].entry.copy, steps[0].entry.keeper, 0))))


def row_as_seen(context: PageContext, handle: str) -> tuple[int, SeenRow]:
    """Return the row that a form was about. Abort if it has changed, so that nobody decides on a text unseen."""
    at = context.worklist.row_with_handle.get(handle)
    if at is None or request.form.get("stamp") != context.worklist.stamp(at):
        typed = typed_note()
        abort(409, f"{_CHANGED} Your note was: {typed}" if typed else _CHANGED)
    return at, context.worklist.seen(at, request.form.get("revision", 0, int))


def revision_as_seen(context: PageContext) -> int:
    if request.form.get("edition") != context.worklist.edition:
        abort(409, _CHANGED)
    return request.form.get("revision", 0, int)


def typed_note() -> str | None:
    """Return the form's note, or None if it is unchanged: what was shown may stand in for a withheld note."""
    typed, shown = (request.form.get(name, "").replace("\r\n", "\n").strip() for name in ("note", "shown_note"))
    if typed != shown and len(typed) > len(shown) + NOTE_LENGTH:
        abort(409, f"A note can hold {NOTE_LENGTH:,} characters. Go back and shorten it.")
    return None if typed == shown else typed


def rows_to_approve(context: PageContext) -> list[int]:
    rows = selection.filter_rows(context.worklist, context.filters._replace(show="all")) & context.worklist.unapproved
    return [at for at in np.flatnonzero(rows).tolist() if context.worklist.may_approve(at, context.name)]


def settle(context: PageContext, rows: Sequence[int], choice: Choice, revision: int) -> None:
    edits = [Edit(context.worklist.seen(at, revision), choice, context.name) for at in rows]
    commit(context, edits, f"{choice}: {counted(len(edits), 'document')}")


def commit(context: PageContext, edits: Sequence[Edit], done: str, undoable: bool = True) -> bool:
    """Record the edits in one transaction, and tell the reviewer how it went. Return False if one met a conflict."""
    steps = []
    with context.store.writing(context.index) as ledger:
        # All are looked up first, since a verdict on one row is inherited by the next.
        earlier = [undo_history.state_of(ledger, edit.row) for edit in edits]
        shown = request.form.get("shown_note", "").splitlines()
        for edit, before in zip(edits, earlier, strict=True):
            unseen = frozenset(ledger.status(edit.row.copy, edit.row.keeper).note.splitlines()).difference(shown)
            if entry := record(context.index, ledger, replace(edit, writer=context.writer, unseen=unseen), ORIGIN):
                steps.append(undo_history.UndoStep(entry, before))
    context.refresh()
    in_force = [step for step in steps if not step.entry.problem]
    if in_force and undoable:
        context.session.actions.append(in_force)
    if conflicts := len(steps) - len(in_force):
        pairs = counted(conflicts, "pair")
        context.tell(f"Someone else decided {pairs} first. Their decision stands, and yours shows as a conflict.", True)
    else:
        context.tell(done if steps else "Nothing needed changing.")
    return not conflicts


def _approve(context: PageContext, rows: Sequence[int], revision: int) -> None:
    worklist, name = context.worklist, context.name
    allowed = [at for at in rows if worklist.may_approve(at, name) and worklist.rows[at].status.revision <= revision]
    if allowed or not rows:
        edits = [Edit(worklist.seen(at, revision), approver=name, note=typed_note()) for at in allowed]
        commit(context, edits, f"Approved: {counted(len(allowed), 'decision')}")
    if len(allowed) < len(rows):
        left = counted(len(rows) - len(allowed), "decision")
        context.tell(f"Not approved: {left}. Nobody approves their own, or one that changed after they saw it.", True)


def _choice() -> Choice | None:
    try:
        return Choice(request.form["choice"]) if request.form["choice"] else None
    except ValueError:
        abort(400, "That is not one of the decisions.")


def _bulk_choice() -> Choice:
    choice = _choice()
    if choice is not Choice.ARCHIVE and choice is not Choice.KEEP_BOTH:
        abort(400, "Exact copies can be archived or kept in one action. Anything else is decided pair by pair.")
    return choice


def _row_of(context: PageContext, seen: SeenRow) -> int | None:
    """Find a pair's row, even if a change of keeper has swapped its sides."""
    named = context.worklist.row_named
    return named.get(seen.copy.name, named.get(seen.keeper.name))


def _is_still_a_member(context: PageContext, seen: SeenRow) -> bool:
    at = context.worklist.row_named.get(seen.copy.name)
    return at is not None and bool(context.worklist.rows[at].group)


def _to_next_row(context: PageContext, seen: SeenRow) -> Response:
    at = _row_of(context, seen)
    queued = selection.filter_rows(context.worklist, context.filters)
    return see_other(context.row_link(selection.next_row(queued, -1 if at is None else at)))
