"""The Flask application, with the guards that every request passes before it reaches a page."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask, abort, current_app, g, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from dedup.app import decision_forms, display, merge_pages, pages, url_pages
from dedup.app.access import AccessLink, Address, links_of, reviewers_of, secrets_match
from dedup.app.context import PageContext, ReviewerSession, see_other
from dedup.app.store import Store
from dedup.errors import DamagedIndexError, DedupError
from dedup.index import Index, damage, open_index
from dedup.settings import MEGABYTE, Settings

_WITHOUT_SIGN_IN = {"static", "enter"}  # endpoints
_SESSION_SECONDS = 30 * 24 * 3600
_NO_LINK = "Open the personal link that you were given. If it has stopped working, ask whoever runs the app."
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
    """Build the app. It loads the settings for each request, so that a removed reviewer loses access at once."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MEGABYTE
    display.install(app.jinja_env)
    authenticator = _Authenticator(load_settings, address, added, store or Store())
    app.before_request(authenticator.admit)
    app.add_url_rule("/enter", "enter", authenticator.enter)
    app.after_request(_with_headers)
    app.teardown_request(lambda _: g.pop("resources", ExitStack()).close())
    app.context_processor(lambda: {"context": g.get("context")})
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(DedupError, partial(_failure_page, authenticator.state))
    for module in (pages, decision_forms, merge_pages, url_pages):
        app.register_blueprint(module.routes)
    for endpoint in app.view_functions.keys() - _WITHOUT_SIGN_IN:
        app.view_functions[endpoint] = partial(_call_with_context, app.view_functions[endpoint])
    return app


def _call_with_context(view: Callable[..., Any], **arguments: object) -> Any:
    """Call a view with the request's PageContext first, and then the arguments from its URL."""
    return view(g.context, **arguments)


class _Authenticator:
    def __init__(
        self, load_settings: Callable[[], Settings], address: Address, added: Sequence[str], store: Store
    ) -> None:
        self._load_settings, self._address, self._added = load_settings, address, added
        self.state = Path(load_settings().state)
        self._store = store
        self._sessions: defaultdict[tuple[str, tuple[str, ...]], ReviewerSession] = defaultdict(ReviewerSession)
        with open_index(self.state) as index:
            self._cookie = f"dedup-{index.identity[:8]}"  # browsers share cookies between the ports of a host

    def admit(self) -> None:
        """Check the host name, the cookie and a form's token, and set up the page context."""
        if not self._address.answers_to(request.headers.get("Host", "")):
            abort(400, "The app does not answer to this host name. Use your link, or start it with --url.")
        if request.endpoint in _WITHOUT_SIGN_IN:
            return
        settings, index = self._load_settings(), self._open_index()
        cookie = request.cookies.get(self._cookie, "")
        access = self._access(index, settings, lambda link: secrets_match(cookie, link.session))
        if request.method not in ("GET", "HEAD"):
            from_here = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
            if not (from_here and secrets_match(request.form.get("token", ""), access.form_token)):
                abort(403, "This form did not come from your own page, so nothing was changed. Reload and try again.")
        # Keyed by what is hidden too, since a session may hold text that its reviewer is no longer allowed to see.
        hidden = self._store.worklist(index, settings, access.reviewer).audience.hidden.names
        session = self._sessions[access.secret, hidden]
        g.context = PageContext(access, settings, self._address, index, self._store, session)

    def enter(self) -> Response:
        """Trade the link's secret for a cookie, and take it out of the address bar."""
        key = request.args.get("key", "")
        access = self._access(self._open_index(), self._load_settings(), lambda link: secrets_match(key, link.secret))
        response = see_other(url_for("pages.overview"))
        https = self._address.url.startswith("https:")
        response.set_cookie(self._cookie, access.session, _SESSION_SECONDS, secure=https, httponly=True, samesite="Lax")
        return response

    def _open_index(self) -> Index:
        g.resources = resources = ExitStack()
        return resources.enter_context(open_index(self.state))

    def _access(self, index: Index, settings: Settings, is_presented: Callable[[AccessLink], bool]) -> AccessLink:
        links = links_of(index, settings, reviewers_of(settings, self._added))
        return next(filter(is_presented, links), None) or abort(403, _NO_LINK)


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
    """Log the error and show a general page, since the cause may name a restricted folder."""
    current_app.logger.error("%s", error)
    if isinstance(error, DamagedIndexError):
        damage.mark(state)
    text = "The settings or the index cannot be read. Whoever runs the app can see why in its output."
    return render_template("error.html", title="Not available", text=text), 503
