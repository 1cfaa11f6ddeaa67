"""The Flask application, with the guards that every request passes before it reaches a page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from flask import Flask, abort, current_app, g, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from dedup.app import decision_forms, display, merge_pages, pages, url_pages
from dedup.app.access import Address, Pass, matches, passes_of, reviewers_of
from dedup.app.store import Store
from dedup.app.visit import Desk, Visit, see_other
from dedup.errors import DamagedIndexError, DedupError
from dedup.index import Index, damage, open_index
from dedup.settings import MEGABYTE, Settings

_SESSION_SECONDS = 30 * 24 * 3600
_NO_PASS = "Open the personal link that you were given. If it has stopped working, ask whoever runs the app."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    load_settings: Callable[[], Settings], address: Address, added: Sequence[str] = (), store: Store | None = None
) -> Flask:
    """The settings are loaded for each request, so that a reviewer who is taken out loses access at once."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MEGABYTE
    display.install(app.jinja_env)
    door = _Door(load_settings, address, added, store or Store())
    app.before_request(door.admit)
    app.add_url_rule("/enter", "enter", door.enter)
    app.after_request(_with_headers)
    app.teardown_request(lambda _: g.pop("resources", ExitStack()).close())
    app.context_processor(lambda: {"visit": g.get("visit")})
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(DedupError, partial(_failure_page, door.state))
    for module in (pages, decision_forms, merge_pages, url_pages):
        app.register_blueprint(module.routes)
    return app


class _Door:
    def __init__(
        self, load_settings: Callable[[], Settings], address: Address, added: Sequence[str], store: Store
    ) -> None:
        self._load_settings, self._address, self._added = load_settings, address, added
        self.state = Path(load_settings().state)
        self._store = store
        self._desks: defaultdict[tuple[str, tuple[str, ...]], Desk] = defaultdict(Desk)
        with open_index(self.state) as index:
            self._cookie = f"dedup-{index.identity[:8]}"  # browsers share cookies between the ports of a host

    def admit(self) -> None:
        if not self._address.answers_to(request.headers.get("Host", "")):
            abort(400, "The app does not answer to this host name. Use your link, or start it with --url.")
        if request.endpoint in ("static", "enter"):
            return
        settings, index = self._load_settings(), self._open()
        holder = self._holder(index, settings, lambda it: matches(request.cookies.get(self._cookie, ""), it.session))
        if request.method not in ("GET", "HEAD"):
            from_here = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
            if not (from_here and matches(request.form.get("token", ""), holder.form_token)):
                abort(403, "This form did not come from your own page, so nothing was changed. Reload and try again.")
        # What lies on a desk was put there under one set of rights, and does not outlast them.
        desk = self._desks[holder.secret, self._store.board(index, settings, holder.reviewer).audience.hidden.names]
        g.visit = Visit(holder, settings, self._address, index, self._store, desk)

    def enter(self) -> Response:
        """Trade the link's secret for a cookie, and take it out of the address bar."""
        key = request.args.get("key", "")
        holder = self._holder(self._open(), self._load_settings(), lambda it: matches(key, it.secret))
        response = see_other(url_for("pages.overview"))
        secure = self._address.is_secure
        response.set_cookie(
            self._cookie, holder.session, _SESSION_SECONDS, secure=secure, httponly=True, samesite="Lax"
        )
        return response

    def _open(self) -> Index:
        g.resources = resources = ExitStack()
        return resources.enter_context(open_index(self.state))

    def _holder(self, index: Index, settings: Settings, is_shown: Callable[[Pass], bool]) -> Pass:
        passes = passes_of(index, settings, reviewers_of(settings, self._added))
        return next(filter(is_shown, passes), None) or abort(403, _NO_PASS)


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response


def _error_page(error: HTTPException) -> tuple[str, int]:
    titles = {403: "No access", 404: "Not found", 409: "Nothing was changed"}
    title = titles.get(error.code or 0, error.name)
    return render_template("error.html", title=title, text=error.description), error.code or 500


def _failure_page(state: Path, error: DedupError) -> tuple[str, int]:
    """The cause may name a restricted folder, so only the server's owner is told."""
    current_app.logger.error("%s", error)
    if isinstance(error, DamagedIndexError):
        damage.mark(state)
    text = "The settings or the index cannot be read. Whoever runs the app can see why in its output."
    return render_template("error.html", title="Not available", text=text), 503
