"""The form for pasted URLs, its result, and the result's exports."""

import threading
from collections import defaultdict

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from dedup.app import url_check
from dedup.app.context import Download, PageContext, see_other
from dedup.errors import DedupError, UsageError
from dedup.match.methods import METHODS
from dedup.model.findings import Findings, ReviewRow
from dedup.model.relations import Relation
from dedup.report.exports import write_csv
from dedup.report.view import Report, team_view
from dedup.report.web import web_table
from dedup.settings import Settings

routes = Blueprint("urls", __name__)

_MIN_PERCENT = 30
_one_at_a_time = threading.Lock()


@routes.get("/urls")
def form(context: PageContext) -> str:
    web = context.settings.web
    defaults = {"strip_tracking": web.strip_tracking, "strip_parameters": web.strip_parameters, "method": "cosine"}
    findings = context.session.checked_urls
    return render_template(
        "urls.html",
        values=context.session.url_form or defaults,
        methods=METHODS,
        most=url_check.MOST_URLS,
        seconds=url_check.SECONDS,
        lowest=_MIN_PERCENT,
        findings=findings,
        pages=_pages(findings) if findings else [],
        exact=_exact_groups(findings) if findings else [],
        near=_near_groups(findings) if findings else [],
    )


@routes.post("/urls")
def check(context: PageContext) -> Response:
    context.session.url_form, context.session.checked_urls = request.form.to_dict(), None
    if not _one_at_a_time.acquire(blocking=False):
        context.tell("Another check is running. Try again in a minute.", warning=True)
        return see_other(url_for("urls.form"))
    try:
        outsider = context.store.policy.outsider
        context.session.checked_urls = url_check.check_urls(_request(context), context.settings, outsider)
    except DedupError as error:
        context.tell(str(error), warning=True)
    finally:
        _one_at_a_time.release()
    return see_other(url_for("urls.form", _anchor="result" if context.session.checked_urls else None))


@routes.get("/urls/result.<any(csv, pdf):ending>")
def export(context: PageContext, ending: str) -> Response:
    if not (findings := context.session.checked_urls):
        abort(404, "There is no result to export. Check the URLs again.")
    view = team_view(Settings())  # without the server's settings
    if ending == "csv":
        table = web_table(Report(findings, view))
        return Download.written("web-pages.csv", lambda path: write_csv(path, table)).response()
    from dedup.report.pdf import write_pdf

    return Download.written("web-pages.pdf", lambda path: write_pdf(path, Report(findings, view))).response()


def _request(context: PageContext) -> url_check.UrlCheck:
    hosts = url_check.named_hosts(context.settings) if context.address.shared else None
    return url_check.UrlCheck(
        url_check.accepted_urls(request.form.get("urls", ""), hosts, context.store.policy.outsider),
        "strip_tracking" in request.form,
        "strip_parameters" in request.form,
        request.form.get("method", ""),
        _threshold(),
    )


def _threshold() -> float | None:
    if not request.form.get("threshold", "").strip():
        return None
    percent = request.form.get("threshold", 0.0, float)
    if not _MIN_PERCENT <= percent <= 100:
        raise UsageError(f"The threshold is a percentage from {_MIN_PERCENT} to 100. Leave it empty for the default.")
    return percent / 100


def _pages(findings: Findings) -> list[dict[str, object]]:
    table = web_table(Report(findings))
    return [dict(zip(table.keys, row, strict=True)) for row in table.values()]


def _exact_groups(findings: Findings) -> list[list[str]]:
    groups: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for pair in findings.pairs:
        if pair.relation is Relation.IDENTICAL:
            a, b = findings.documents[pair.a], findings.documents[pair.b]
            groups[a.text_key].update({a.name: None, b.name: None})
    return [list(names) for names in groups.values()]


def _near_groups(findings: Findings) -> list[list[ReviewRow]]:
    groups = defaultdict(list)
    for row in findings.rows:
        if row.pair.relation is not Relation.IDENTICAL:
            groups[row.group or frozenset((row.document, row.other))].append(row)
    return [rows if rows[0].group else rows[:1] for rows in groups.values()]
