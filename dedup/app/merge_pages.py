"""Merges: handing out the draft, naming the merged file, and archiving what went into it."""

import os
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from dedup.actions.merge_draft.documents import write_draft
from dedup.actions.targets import draft_name
from dedup.app.context import ORIGIN, Download, PageContext, paging, see_other
from dedup.app.decision_forms import commit, revision_as_seen, row_as_seen, settle, typed_note
from dedup.app.selection import has_files_in
from dedup.app.worklist import Worklist
from dedup.errors import DedupError
from dedup.index.texts import text_of
from dedup.model.decisions import ActionProgress, Choice, Decision
from dedup.review.audit_trail import record_one_progress
from dedup.review.edits import Edit
from dedup.sources.names import parent

routes = Blueprint("merge_pages", __name__)

_PROPOSALS = 200  # for one merged file at a time


class Merged(NamedTuple):
    name: str
    texts: set[str]  # those that went into it
    rest: list[int]  # the rows that have it as their keeper, and no other decision yet


@routes.get("/merges")
def merges(context: PageContext) -> str:
    worklist = context.worklist
    under_way = [
        at
        for at in np.flatnonzero(~worklist.open).tolist()
        if (merge := merge_in_force(worklist, at)) and merge.progress is not ActionProgress.DONE
    ]
    done = merged_texts(context)
    rest: dict[str, list[int]] = {name: [] for name in done}
    for at, row in enumerate(worklist.rows if done else ()):
        name = worklist.documents[row.other].name
        if name in rest and len(rest[name]) < _PROPOSALS and _is_left(worklist, at, done[name]):
            rest[name].append(at)
    finished = sorted((Merged(name, done[name], rest[name]) for name in reversed(done)), key=lambda it: not it.rest)
    page = paging(max(len(under_way), len(finished)))
    return render_template("merges.html", under_way=under_way[page.items], finished=finished[page.items], page=page)


@routes.post("/review/<handle>/draft")
def make_draft(context: PageContext, handle: str) -> Response:
    """Make the draft, and redirect to a page that downloads it and also shows the merge as drafted."""
    at, seen = row_as_seen(context, handle)
    stamp, merge = context.worklist.stamp(at), merge_in_force(context.worklist, at)
    try:
        draft = _draft(context, at)
    except DedupError as error:
        context.tell(str(error), warning=True)
        return see_other(context.row_link(at))
    context.session.draft = stamp, draft
    link = context.row_link(at, fetch=1)
    if (note := typed_note()) is not None:
        commit(context, [Edit(seen, note=note)], "Note saved.", undoable=False)
    if merge and merge.progress is ActionProgress.PENDING:
        _advance(context, merge, ActionProgress.DRAFTED, draft.name)
    context.tell(f"Your browser is saving “{draft.name}”. Accept or reject its tracked changes in Word.")
    return see_other(link)


@routes.get("/review/<handle>/draft")
def fetch_draft(context: PageContext, handle: str) -> Response:
    if not context.session.draft or context.session.draft[0] != context.worklist.stamp(context.row(handle)):
        abort(404, "There is no draft of this pair waiting. Ask for it again on the pair's page.")
    return context.session.draft[1].response()


@routes.post("/review/<handle>/merged")
def name_merged_file(context: PageContext, handle: str) -> Response:
    at, _ = row_as_seen(context, handle)
    merge, name = merge_in_force(context.worklist, at), _merged_name(context.worklist, at, request.form.get("file", ""))
    if not merge:
        context.tell("Choose Merge for this pair first.", warning=True)
    elif not name:
        context.tell("Give the merged file's name with its ending, alone or after a folder shown in this app.", True)
    else:
        if _advance(context, merge, ActionProgress.DONE, name):
            context.tell("The merge is done.")
        return see_other(context.link("merge_pages.merges"))
    return see_other(context.row_link(at))


@routes.post("/merges/archive")
def archive_rest(context: PageContext) -> Response:
    revision = revision_as_seen(context)
    settle(context, list(map(context.row, request.form.getlist("row"))), Choice.ARCHIVE, revision)
    return see_other(context.link("merge_pages.merges"))


def merge_in_force(worklist: Worklist, at: int) -> Decision | None:
    """Return a row's merge decision, unless it involves a hidden document, whose names the worklist lacks."""
    decision = worklist.rows[at].status.decision
    return decision if decision and decision.choice is Choice.MERGE and decision.copy.name else None


def merged_texts(context: PageContext) -> dict[str, set[str]]:
    """Return the texts that went into each merged file, by its name."""
    texts: defaultdict[str, set[str]] = defaultdict(set)
    for merge in map(context.worklist.redactor.decision, context.store.merged()):
        if merge.result:
            texts[merge.result].update(merge.copy.contents, merge.keeper.contents)
    return dict(texts)


def _is_left(worklist: Worklist, at: int, merged: set[str]) -> bool:
    """Tell whether to propose a row. One that needs no decision, such as a record, must have gone into the merge."""
    went_in = worklist.sides(at)[0].content in merged and not worklist.settled[at]
    return bool(worklist.open[at] or went_in or _is_merged(worklist, at))


def _is_merged(worklist: Worklist, at: int) -> bool:
    merge = merge_in_force(worklist, at)
    return merge is not None and merge.progress is ActionProgress.DONE


def _advance(context: PageContext, merge: Decision, progress: ActionProgress, result: str) -> bool:
    with context.store.writing(context.index) as ledger:
        entry = record_one_progress(context.index, ledger, merge, progress, result, f"{ORIGIN} ({context.name})")
    if entry.problem:
        context.tell(entry.problem, warning=True)
    return not entry.problem


def _draft(context: PageContext, at: int) -> Download:
    copy, keeper = context.worklist.sides(at)
    old, new = text_of(context.index, keeper.text_id), text_of(context.index, copy.text_id)
    return Download.written(f"{draft_name(keeper)}.docx", lambda path: write_draft(path, keeper, old, copy, new))


def _merged_name(worklist: Worklist, at: int, typed: str) -> str | None:
    """Resolve the typed name to a path, or None. The disk is never asked, so this reveals no hidden file."""
    typed = typed.strip().strip('"')  # as Explorer copies a path
    if typed in worklist.document_named:
        return typed
    beside = next((side for side in reversed(worklist.sides(at)) if side.is_loose_file), None)
    name = os.path.normpath(os.path.join(parent(beside.name) if beside else "", typed))
    if not (os.path.splitext(name)[1] and typed.isprintable()) or not worklist.visible.shows(name):
        return None
    return name if has_files_in(worklist, parent(name)) else None
