"""The read-only pages."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from flask import Blueprint, render_template, request
from werkzeug import Response

from dedup.app import selection
from dedup.app.comparison import side_by_side
from dedup.app.context import PageContext, paging, see_other
from dedup.app.decision_forms import rows_to_approve
from dedup.app.display import ADVISED
from dedup.app.merge_pages import merge_in_force, merged_texts
from dedup.app.worklist import Worklist
from dedup.index.texts import TextGoneError, text_of
from dedup.model.decisions import Choice
from dedup.model.documents import Status
from dedup.model.relations import Relation
from dedup.report.totals import band_meanings
from dedup.report.view import View
from dedup.sources.table import source_type_of

routes = Blueprint("pages", __name__)


class QueueItem(NamedTuple):
    first: int  # the first of its rows that passes the filters
    rows: int
    open: int


@routes.get("/")
def overview(context: PageContext) -> str:
    worklist = context.worklist
    bands = Counter(row.pair.relation for row in worklist.rows)
    open_bands, settled = (
        Counter(worklist.rows[at].pair.relation for at in np.flatnonzero(rows).tolist())
        for rows in (worklist.open, worklist.settled)
    )
    meanings = band_meanings(worklist.findings.scan)
    return render_template(
        "overview.html",
        bands=[
            (band, meanings[band], open_bands[band], settled[band], bands[band]) for band in meanings if bands[band]
        ],
        compared=sum(document.status is Status.OK for document in worklist.documents),
        redundant=sum(worklist.sides(at)[0].size for at in np.flatnonzero(worklist.exact & worklist.open).tolist()),
    )


@routes.get("/queue")
def queue(context: PageContext) -> str:
    worklist = context.worklist
    rows = np.flatnonzero(selection.filter_rows(worklist, context.filters))
    firsts = rows[np.diff(worklist.item_of[rows], prepend=-1) != 0]
    page = paging(len(firsts))
    return render_template(
        "queue.html",
        items=[_queue_item(worklist, at) for at in firsts[page.items].tolist()],
        page=page,
        pairs=len(rows),
        sources=sorted({document.source for document in worklist.documents}),
        bands=list(Relation),
        states=selection.SHOWN,
    )


@routes.get("/start")
def start(context: PageContext) -> Response:
    return see_other(context.row_link(selection.next_row(selection.filter_rows(context.worklist, context.filters), -1)))


@routes.get("/review/<handle>")
def review(context: PageContext, handle: str) -> str:
    worklist, at = context.worklist, context.row(handle)
    item, queued = worklist.item_rows(at), selection.filter_rows(worklist, context.filters)
    page = paging(item.stop - item.start, default=(at - item.start) // selection.PAGE_SIZE + 1)
    copy, keeper = worklist.sides(at)
    was_merged = copy.content in merged_texts(context).get(keeper.name, ())
    addresses = {it.name: View.of(context.settings).link(it, "").target for it in (copy, keeper)}
    return render_template(
        "review.html",
        at=at,
        advice="archive, as it was merged into the keeper" if was_merged else worklist.rows[at].advice,
        advised=Choice.ARCHIVE if was_merged else ADVISED.get(worklist.rows[at].advice),
        members=range(item.start, item.stop)[page.items],
        page=page,
        place=at - item.start + 1,
        exact=len(selection.exact_copies_in_group(worklist, at)),
        previous=selection.next_row(queued, at, -1),
        next=selection.next_row(queued, at),
        left=int(queued.sum()),
        merge=merge_in_force(worklist, at),
        # Only links to sites are shown. A browser opens no file link from a web page.
        addresses={name: address for name, address in addresses.items() if source_type_of(address).is_site},
        **_comparison_values(context, at),
    )


@routes.get("/folders")
def folders(context: PageContext) -> str:
    worklist = context.worklist
    page = paging(len(worklist.findings.folders))
    pairs = [
        (number, pair, len(selection.exact_copies_in_folders(worklist, pair)))
        for number, pair in enumerate(worklist.findings.folders[page.items], page.items.start)
    ]
    return render_template("folders.html", pairs=pairs, page=page)


@routes.get("/approvals")
def approvals(context: PageContext) -> str:
    rows = rows_to_approve(context)
    page = paging(len(rows))
    own = int(context.worklist.unapproved.sum()) - context.worklist.count_to_approve(context.name)
    return render_template("approvals.html", rows=rows[page.items], page=page, own=own)


def _queue_item(worklist: Worklist, at: int) -> QueueItem:
    rows = worklist.open[worklist.item_rows(at)]
    return QueueItem(at, len(rows), int(rows.sum()))


def _comparison_values(context: PageContext, at: int) -> dict[str, object]:
    start, unfolded = max(0, request.args.get("line", 0, int)), "unfolded" in request.args
    try:
        copy, keeper = (text_of(context.index, side.text_id) for side in context.worklist.sides(at))
    except TextGoneError:
        return {"comparison": None}
    return {"comparison": side_by_side(keeper, copy, start, unfolded), "start": start, "unfolded": unfolded}
