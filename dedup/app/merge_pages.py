"""Merges: handing out the draft, naming the merged file, and archiving what went into it."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from dedup.actions.merge_draft.documents import write_draft
from dedup.actions.targets import draft_name
from dedup.app.board import Board
from dedup.app.decision_forms import commit, revision_as_seen, row_as_seen, settle, typed_note
from dedup.app.selection import has_files_in
from dedup.app.visit import ORIGIN, Download, Visit, current_visit, paging, see_other
from dedup.errors import DedupError
from dedup.index.texts import text_of
from dedup.model.decisions import Choice, Decision, Progress
from dedup.review.audit_trail import advance
from dedup.review.edits import Edit
from dedup.sources.names import parent

routes = Blueprint("merging", __name__)

_PROPOSALS = 200  # for one merged file at a time


class Merged(NamedTuple):
    name: str
    texts: set[str]  # those that went into it
    rest: list[int]  # the rows that have it as their keeper, and no other decision yet


@routes.get("/merges")
def merges() -> str:
    visit = current_visit()
    board = visit.board
    under_way = [
        at
        for at in np.flatnonzero(~board.open).tolist()
        if (merge := merge_in_force(board, at)) and merge.progress is not Progress.DONE
    ]
    done = merged_texts(visit)
    rest: dict[str, list[int]] = {name: [] for name in done}
    for at, row in enumerate(board.rows if done else ()):
        rows = rest.get(board.documents[row.other].name)
        if rows is not None and len(rows) < _PROPOSALS and (board.open[at] or _is_merged(board, at)):
            rows.append(at)
    finished = sorted((Merged(name, done[name], rest[name]) for name in reversed(done)), key=lambda it: not it.rest)
    page = paging(max(len(under_way), len(finished)))
    return render_template("merges.html", under_way=under_way[page.items], finished=finished[page.items], page=page)


@routes.post("/review/<handle>/draft")
def make_draft(handle: str) -> Response:
    """The page that follows fetches the draft, so that it also shows the merge as drafted."""
    visit = current_visit()
    at, seen = row_as_seen(visit, handle)
    stamp, merge = visit.board.stamp(at), merge_in_force(visit.board, at)
    try:
        draft = _draft(visit, at)
    except DedupError as error:
        visit.tell(str(error), warning=True)
        return see_other(visit.row_link(at))
    visit.desk.draft = stamp, draft
    link = visit.row_link(at, fetch=1)
    if (note := typed_note()) is not None:
        commit(visit, [Edit(seen, note=note)], "Note saved.", undoable=False)
    if merge and merge.progress is Progress.PENDING:
        _advance(visit, merge, Progress.DRAFTED, draft.name)
    visit.tell(f"Your browser is saving “{draft.name}”. Accept or reject its tracked changes in Word.")
    return see_other(link)


@routes.get("/review/<handle>/draft")
def fetch_draft(handle: str) -> Response:
    visit = current_visit()
    if not visit.desk.draft or visit.desk.draft[0] != visit.board.stamp(visit.row(handle)):
        abort(404, "There is no draft of this pair waiting. Ask for it again on the pair's page.")
    return visit.desk.draft[1].response()


@routes.post("/review/<handle>/merged")
def name_merged_file(handle: str) -> Response:
    visit = current_visit()
    at, _ = row_as_seen(visit, handle)
    merge, name = merge_in_force(visit.board, at), _merged_name(visit.board, at, request.form.get("file", ""))
    if not merge:
        visit.tell("Choose Merge for this pair first.", warning=True)
    elif not name:
        visit.tell("Give the merged file's name with its ending, alone or after a folder shown in this app.", True)
    else:
        if _advance(visit, merge, Progress.DONE, name):
            visit.tell("The merge is done.")
        return see_other(visit.link("merging.merges"))
    return see_other(visit.row_link(at))


@routes.post("/merges/archive")
def archive_rest() -> Response:
    visit = current_visit()
    revision = revision_as_seen(visit)
    settle(visit, list(map(visit.row, request.form.getlist("row"))), Choice.ARCHIVE, revision)
    return see_other(visit.link("merging.merges"))


def merge_in_force(board: Board, at: int) -> Decision | None:
    """None too for one that involves a hidden document, whose names the board does not have."""
    decision = board.rows[at].standing.decision
    return decision if decision and decision.choice is Choice.MERGE and decision.copy.name else None


def merged_texts(visit: Visit) -> dict[str, set[str]]:
    """The texts that went into each merged file, by its name."""
    texts: defaultdict[str, set[str]] = defaultdict(set)
    for merge in map(visit.board.redactor.decision, visit.store.merged()):
        if merge.result:
            texts[merge.result].update((merge.copy.content, merge.keeper.content))
    return dict(texts)


def _is_merged(board: Board, at: int) -> bool:
    merge = merge_in_force(board, at)
    return merge is not None and merge.progress is Progress.DONE


def _advance(visit: Visit, merge: Decision, progress: Progress, result: str) -> bool:
    with visit.store.writing(visit.index) as ledger:
        entry = advance(visit.index, ledger, merge, progress, result, f"{ORIGIN} ({visit.name})")
    if entry.problem:
        visit.tell(entry.problem, warning=True)
    return not entry.problem


def _draft(visit: Visit, at: int) -> Download:
    copy, keeper = visit.board.sides(at)
    old, new = text_of(visit.index, keeper.body), text_of(visit.index, copy.body)
    return Download.written(f"{draft_name(keeper)}.docx", lambda path: write_draft(path, keeper, old, copy, new))


def _merged_name(board: Board, at: int, typed: str) -> str | None:
    """The disk is never asked, so the answer tells nothing about a file that the reviewer cannot already see."""
    typed = typed.strip().strip('"')  # as Explorer copies a path
    if typed in board.named:
        return typed
    beside = next((side for side in reversed(board.sides(at)) if side.is_loose_file), None)
    name = os.path.normpath(os.path.join(parent(beside.name) if beside else "", typed))
    if not (os.path.splitext(name)[1] and typed.isprintable()) or not board.visible.shows(name):
        return None
    return name if has_files_in(board, parent(name)) else None
