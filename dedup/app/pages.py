"""The pages that only show things."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np
from flask import Blueprint, render_template, request
from werkzeug import Response

from dedup.app import selection
from dedup.app.board import Board
from dedup.app.comparison import compared
from dedup.app.decision_forms import rows_to_approve
from dedup.app.display import ADVISED
from dedup.app.merge_pages import merge_in_force, merged_texts
from dedup.app.visit import Visit, current_visit, paging, see_other
from dedup.index.texts import TextGoneError, text_of
from dedup.model.decisions import Choice
from dedup.model.documents import Status
from dedup.model.relations import Relation
from dedup.report.totals import band_meanings
from dedup.report.view import View

routes = Blueprint("pages", __name__)


class Case(NamedTuple):
    first: int  # the first of its rows that passes the filters
    rows: int
    open: int


@routes.get("/")
def overview() -> str:
    board = current_visit().board
    bands = Counter(row.pair.relation for row in board.rows)
    open_bands = Counter(board.rows[at].pair.relation for at in np.flatnonzero(board.open).tolist())
    meanings = band_meanings(board.findings.scan)
    return render_template(
        "overview.html",
        bands=[(band, meaning, open_bands[band], bands[band]) for band, meaning in meanings.items() if bands[band]],
        compared=sum(document.status is Status.OK for document in board.documents),
        redundant=sum(board.sides(at)[0].size for at in np.flatnonzero(board.exact & board.open).tolist()),
    )


@routes.get("/queue")
def queue() -> str:
    visit = current_visit()
    board = visit.board
    rows = np.flatnonzero(selection.selected(board, visit.filters))
    firsts = rows[np.diff(board.case_of[rows], prepend=-1) != 0]
    page = paging(len(firsts))
    return render_template(
        "queue.html",
        cases=[_case(board, at) for at in firsts[page.items].tolist()],
        page=page,
        pairs=len(rows),
        sources=sorted({document.source for document in board.documents}),
        bands=list(Relation),
        states=selection.SHOWN,
    )


@routes.get("/start")
def start() -> Response:
    visit = current_visit()
    return see_other(visit.row_link(selection.following(selection.selected(visit.board, visit.filters), -1)))


@routes.get("/review/<handle>")
def review(handle: str) -> str:
    visit = current_visit()
    board, at = visit.board, visit.row(handle)
    case, queued = board.case(at), selection.selected(board, visit.filters)
    page = paging(case.stop - case.start, default=(at - case.start) // selection.PAGE_SIZE + 1)
    copy, keeper = board.sides(at)
    was_merged = copy.content in merged_texts(visit).get(keeper.name, ())
    addresses = {it.name: View.of(visit.settings).link(it, "").target for it in (copy, keeper)}
    return render_template(
        "review.html",
        at=at,
        advice="archive, as it was merged into the keeper" if was_merged else board.rows[at].advice,
        advised=Choice.ARCHIVE if was_merged else ADVISED.get(board.rows[at].advice),
        members=range(case.start, case.stop)[page.items],
        page=page,
        place=at - case.start + 1,
        exact=len(selection.exact_copies_in_case(board, at)),
        previous=selection.following(queued, at, -1),
        next=selection.following(queued, at),
        left=int(queued.sum()),
        merge=merge_in_force(board, at),
        # A browser opens no file link from a web page.
        addresses={name: address for name, address in addresses.items() if not address.startswith("file:")},
        **_texts(visit, at),
    )


@routes.get("/folders")
def folders() -> str:
    board = current_visit().board
    page = paging(len(board.findings.folders))
    pairs = [
        (number, pair, len(selection.exact_copies_in_folders(board, pair)))
        for number, pair in enumerate(board.findings.folders[page.items], page.items.start)
    ]
    return render_template("folders.html", pairs=pairs, page=page)


@routes.get("/approvals")
def approvals() -> str:
    visit = current_visit()
    rows = rows_to_approve(visit)
    page = paging(len(rows))
    own = int(visit.board.unapproved.sum()) - visit.board.count_to_approve(visit.name)
    return render_template("approvals.html", rows=rows[page.items], page=page, own=own)


def _case(board: Board, at: int) -> Case:
    rows = board.open[board.case(at)]
    return Case(at, len(rows), int(rows.sum()))


def _texts(visit: Visit, at: int) -> dict[str, object]:
    start, unfolded = max(0, request.args.get("line", 0, int)), "unfolded" in request.args
    try:
        copy, keeper = (text_of(visit.index, side.body) for side in visit.board.sides(at))
    except TextGoneError:
        return {"comparison": None}
    return {"comparison": compared(keeper, copy, start, unfolded), "start": start, "unfolded": unfolded}
