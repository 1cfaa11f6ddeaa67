"""The context of a request: the reviewer, their worklist and session, and the index."""

from __future__ import annotations

import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from flask import abort, redirect, request, send_file, url_for
from werkzeug import Response

from dedup.app.access import AccessLink, Address
from dedup.app.selection import Filters, Paging
from dedup.app.store import Store
from dedup.index import Index
from dedup.model.decisions import RowStatus, Writer
from dedup.model.findings import Findings
from dedup.review.undo_history import UndoStep
from dedup.settings import Settings
from dedup.visibility import is_outsider

ORIGIN = "review app"
UNDO_STEPS = 50


class Message(NamedTuple):
    text: str
    warning: bool = False


class Download(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def written(cls, name: str, write: Callable[[Path], None]) -> Download:
        with tempfile.TemporaryDirectory(prefix="dedup-app-") as folder:
            path = Path(folder, "download")
            write(path)
            return cls(name, path.read_bytes())

    def response(self) -> Response:
        return send_file(BytesIO(self.data), as_attachment=True, download_name=self.name)


@dataclass
class ReviewerSession:
    """What is kept for a reviewer from one page to the next, until the server stops."""

    messages: list[Message] = field(default_factory=list)
    actions: deque[list[UndoStep]] = field(default_factory=lambda: deque(maxlen=UNDO_STEPS))
    draft: tuple[str, Download] | None = None  # with the stamp of its row
    url_form: dict[str, str] = field(default_factory=dict)
    checked_urls: Findings | None = None


@dataclass
class PageContext:
    access: AccessLink
    settings: Settings
    address: Address
    index: Index
    store: Store
    session: ReviewerSession

    def __post_init__(self) -> None:
        self.refresh()

    @property
    def name(self) -> str:
        return self.access.reviewer.name

    @property
    def writer(self) -> Writer:
        return Writer(self.name, is_outsider(self.access.reviewer))

    @property
    def filters(self) -> Filters:
        return Filters(*(request.args.get(name, "").strip() for name in Filters._fields))

    def refresh(self) -> None:
        self.worklist = self.store.worklist(self.index, self.settings, self.access.reviewer)
        self.revision = self.worklist.revision  # read before the rows, so that it is never newer than the page

    def row(self, handle: str) -> int:
        """Return the position of a row, or abort. A restricted row gets the same 404 as one that never existed."""
        if handle not in self.worklist.row_with_handle:
            abort(404, "This pair is not in the queue. A later scan or a new keeper may have replaced it.")
        return self.worklist.row_with_handle[handle]

    def status(self, at: int) -> RowStatus:
        return self.store.status(self.worklist, at, self.name)

    def link(self, endpoint: str, **arguments: object) -> str:
        """Build an address that carries the queue's filters along."""
        values: dict[str, object] = {**self.filters.arguments, **arguments}
        return url_for(endpoint, **values)  # type: ignore[arg-type]

    def row_link(self, at: int | None, **arguments: object) -> str:
        if at is None:
            return self.link("pages.queue")
        return self.link("pages.review", handle=self.worklist.handle(at), **arguments)

    def tell(self, text: str, warning: bool = False) -> None:
        self.session.messages.append(Message(text, warning))

    def take_messages(self) -> list[Message]:
        messages, self.session.messages = self.session.messages, []
        return messages


def paging(total: int, default: int = 1) -> Paging:
    asked, last = request.args.get("page", default, int), Paging(1, total).last
    return Paging(max(1, min(asked, last)), total)


def see_other(address: str) -> Response:
    return redirect(address, 303)
