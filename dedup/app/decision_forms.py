"""The forms that add to the audit trail: decide, note, approve, settle exact copies, undo."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flask import Blueprint, abort, request
from msgspec.structs import replace
from werkzeug import Response

from dedup.app import selection
from dedup.app.visit import ORIGIN, Visit, current_visit, see_other
from dedup.findings.descriptions import counted
from dedup.model.decisions import Choice
from dedup.report.view import short_name
from dedup.review import undo_history
from dedup.review.audit_trail import record
from dedup.review.edits import Edit, Seen

routes = Blueprint("deciding", __name__)

NOTE_LENGTH = 2_000
_CHANGED = "A new scan or a new keeper has changed what this page showed. Look at it again."


@routes.post("/review/<handle>/decide")
def decide(handle: str) -> Response:
    visit = current_visit()
    at, seen = row_as_seen(visit, handle)
    choice, standing = _choice(), visit.board.rows[at].standing
    current = standing.decision
    agrees = standing.settled and current and (current.choice, current.keeper.id) == (choice, seen.keeper.id)
    # Choosing what is already in force must not take the decision, and with it the approval, from its author.
    keeps_author = agrees and current and current.reviewer
    edit = Edit(seen, note=typed_note()) if keeps_author else Edit(seen, choice, visit.name, note=typed_note())
    name = short_name(visit.board.sides(at)[0])
    if not commit(visit, [edit], f"{choice}: {name}" if choice else f"Decision cleared: {name}"):
        return see_other(visit.row_link(at))
    if choice is Choice.KEEP_INSTEAD and _is_still_a_member(visit, seen):
        visit.tell("In a group of this size, the new keeper takes over with the next scan.")
    if choice in (None, Choice.MERGE, Choice.KEEP_INSTEAD):  # each leaves something to do on this pair
        return see_other(visit.row_link(_row_of(visit, seen)))
    return _onward(visit, seen)


@routes.post("/review/<handle>/note")
def note(handle: str) -> Response:
    visit = current_visit()
    _, seen = row_as_seen(visit, handle)
    commit(visit, [Edit(seen, note=typed_note())], "Note saved.", undoable=False)
    return see_other(visit.row_link(_row_of(visit, seen)))


@routes.post("/review/<handle>/approve")
def approve_one(handle: str) -> Response:
    visit = current_visit()
    at, seen = row_as_seen(visit, handle)
    _approve(visit, [at], seen.revision)
    return see_other(visit.link("pages.approvals"))


@routes.post("/approvals")
def approve_many() -> Response:
    visit = current_visit()
    revision = revision_as_seen(visit)
    rows = rows_to_approve(visit) if "all" in request.form else list(map(visit.row, request.form.getlist("row")))
    _approve(visit, rows, revision)
    return see_other(visit.link("pages.approvals"))


@routes.post("/review/<handle>/exact")
def settle_group(handle: str) -> Response:
    visit = current_visit()
    at, revision = visit.row(handle), revision_as_seen(visit)
    seen = visit.board.seen(at)
    settle(visit, selection.exact_copies_in_case(visit.board, at), _bulk_choice(), revision)
    still = _row_of(visit, seen)
    return see_other(visit.row_link(still)) if still is not None and visit.board.open[still] else _onward(visit, seen)


@routes.post("/folders/<int:number>/exact")
def settle_folders(number: int) -> Response:
    visit = current_visit()
    revision, pairs = revision_as_seen(visit), visit.board.findings.folders
    if number >= len(pairs):
        abort(404)
    settle(visit, selection.exact_copies_in_folders(visit.board, pairs[number]), _bulk_choice(), revision)
    return see_other(visit.link("pages.folders", page=number // selection.PAGE_SIZE + 1))


@routes.post("/undo")
def undo() -> Response:
    visit = current_visit()
    if not visit.desk.actions:
        visit.tell("There is nothing to undo. To take back an earlier decision, open its pair and clear it.", True)
        return see_other(visit.link("pages.queue"))
    steps = visit.desk.actions[-1]
    with visit.store.writing(visit.index) as ledger:
        still_shown = (step for step in steps if step.entry.copy.name in visit.board.named)
        undone = sum(
            undo_history.undo(visit.index, ledger, it, f"{ORIGIN} (undo by {visit.name})") for it in still_shown
        )
    visit.desk.actions.pop()
    if undone:
        visit.tell(f"Undone: {counted(undone, 'change')}.")
    if undone < len(steps):
        visit.tell(f"Not undone, as they have been changed or carried out since: {len(steps) - undone:,}.", True)
    visit.refresh()
    return see_other(visit.row_link(_row_of(visit, Seen(steps[0].entry.copy, steps[0].entry.keeper, 0))))


def row_as_seen(visit: Visit, handle: str) -> tuple[int, Seen]:
    """Nobody decides on a text that they have not seen."""
    at = visit.board.row_with_handle.get(handle)
    if at is None or request.form.get("stamp") != visit.board.stamp(at):
        typed = typed_note()
        abort(409, f"{_CHANGED} Your note was: {typed}" if typed else _CHANGED)
    return at, visit.board.seen(at, request.form.get("revision", 0, int))


def revision_as_seen(visit: Visit) -> int:
    if request.form.get("edition") != visit.board.edition:
        abort(409, _CHANGED)
    return request.form.get("revision", 0, int)


def typed_note() -> str | None:
    """None where it was left as shown, which may be in place of a note that this reviewer may not read."""
    typed, shown = (request.form.get(name, "").replace("\r\n", "\n").strip() for name in ("note", "shown_note"))
    if typed != shown and len(typed) > len(shown) + NOTE_LENGTH:
        abort(409, f"A note can hold {NOTE_LENGTH:,} characters. Go back and shorten it.")
    return None if typed == shown else typed


def rows_to_approve(visit: Visit) -> list[int]:
    rows = selection.selected(visit.board, visit.filters._replace(show="all")) & visit.board.unapproved
    return [at for at in np.flatnonzero(rows).tolist() if visit.board.may_approve(at, visit.name)]


def settle(visit: Visit, rows: Sequence[int], choice: Choice, revision: int) -> None:
    edits = [Edit(visit.board.seen(at, revision), choice, visit.name) for at in rows]
    commit(visit, edits, f"{choice}: {counted(len(edits), 'document')}")


def commit(visit: Visit, edits: Sequence[Edit], done: str, undoable: bool = True) -> bool:
    """Record the edits in one transaction, and tell the reviewer how it went. False if one met a conflict."""
    steps = []
    with visit.store.writing(visit.index) as ledger:
        # All are looked up first, since a verdict on one row is inherited by the next.
        earlier = [undo_history.state_of(ledger, edit.row) for edit in edits]
        shown = request.form.get("shown_note", "").splitlines()
        for edit, before in zip(edits, earlier, strict=True):
            unseen = frozenset(ledger.standing(edit.row.copy, edit.row.keeper).note.splitlines()).difference(shown)
            if entry := record(visit.index, ledger, replace(edit, writer=visit.writer, unseen=unseen), ORIGIN):
                steps.append(undo_history.Undoable(entry, before))
    visit.refresh()
    in_force = [step for step in steps if not step.entry.problem]
    if in_force and undoable:
        visit.desk.actions.append(in_force)
    if conflicts := len(steps) - len(in_force):
        rivals = counted(conflicts, "pair")
        visit.tell(f"Someone else decided {rivals} first. Their decision stands, and yours shows as a conflict.", True)
    else:
        visit.tell(done if steps else "Nothing needed changing.")
    return not conflicts


def _approve(visit: Visit, rows: Sequence[int], revision: int) -> None:
    board = visit.board
    fit = [at for at in rows if board.may_approve(at, visit.name) and board.rows[at].standing.revision <= revision]
    if fit or not rows:
        edits = [Edit(board.seen(at, revision), approver=visit.name, note=typed_note()) for at in fit]
        commit(visit, edits, f"Approved: {counted(len(fit), 'decision')}")
    if len(fit) < len(rows):
        left = counted(len(rows) - len(fit), "decision")
        visit.tell(f"Not approved: {left}. Nobody approves their own, or one that changed after they saw it.", True)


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


def _row_of(visit: Visit, seen: Seen) -> int | None:
    """A pair's row, which a change of keeper may have turned round."""
    named = visit.board.row_named
    return named.get(seen.copy.name, named.get(seen.keeper.name))


def _is_still_a_member(visit: Visit, seen: Seen) -> bool:
    at = visit.board.row_named.get(seen.copy.name)
    return at is not None and bool(visit.board.rows[at].group)


def _onward(visit: Visit, seen: Seen) -> Response:
    at = _row_of(visit, seen)
    queued = selection.selected(visit.board, visit.filters)
    return see_other(visit.row_link(selection.following(queued, -1 if at is None else at)))
