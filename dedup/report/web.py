"""The table of web pages."""

from collections.abc import Iterator
from html import escape

from dedup.model.web import Fix, Remedy, WebRow
from dedup.report.table import Column, Link, Row, Style, Table
from dedup.report.view import Report, View

LISTED_PAGES = 200  # a cell holds 253 line breaks
WEB_COLUMNS = (
    Column("URL", Style.LINK, 48),
    Column("Final URL", width=40),
    Column("Status", width=19),
    Column("Words", Style.COUNT, 9),
    Column("Fingerprint", width=22),
    Column("Canonical tag", width=40),
    Column("Group", Style.NUMBER, 8),
    Column("Average similarity", Style.SCORE, 11),
    Column("Recommended fix", width=52),
    Column("Problems", width=44, printed=False),
    Column("Canonical page", width=48, printed=False),
    Column("Inbound links", Style.COUNT, 10, printed=False),
    Column("Anchor texts", width=110, printed=False),
    Column("Links to update on", width=48, printed=False),
    Column("Redirects through", width=48, printed=False),
    Column("hreflang tags", width=90, printed=False),
    Column("HTTP code", Style.NUMBER, 8, printed=False),
    Column("Revisit", width=12, printed=False),
    Column("Last checked", Style.DATE, 12, printed=False),
    Column("Document", width=70, printed=False),
)
_HREFLANG_TAG = '<link rel="alternate" hreflang="{}" href="{}">'
_WORDING = {
    Remedy.STRIP_PARAMETERS: "strip parameters, leaving {}",
    Remedy.REDIRECT: "redirect permanently to {}",
    Remedy.SET_CANONICAL: "set canonical to {}",
    Remedy.UPDATE_LINKS: "update links to {}",
    Remedy.SHORTEN_CHAIN: "redirect in one step to {}",
}


def web_table(report: Report) -> Table:
    findings, view = report.findings, report.view

    def rows() -> Iterator[Row]:
        # Not `row.group`: a report for a narrower audience has its own groups, without the hidden pages.
        groups = {findings.documents[at].name: group.number for group in findings.groups for at in group.documents}
        for row in findings.web:
            yield _cells(row, groups.get(row.url), view)

    about = "Every URL with its status, the page that should stay, and the fix for each copy, redirect and tag."
    return Table(WEB_COLUMNS, rows, about, frozen=1)


def _describe(fix: Fix, url: str) -> str:
    if fix == Fix(Remedy.SET_CANONICAL, url):
        return "keep, and set canonical to itself"
    return _WORDING.get(fix.remedy, fix.remedy.value).format(fix.target)


def _cells(row: WebRow, group: int | None, view: View) -> Row:
    more = len(row.update_on) - LISTED_PAGES
    return (
        Link(row.url, view.address(row.url)),
        row.final_url,
        row.status,
        row.words or None,
        row.fingerprint,
        "\n".join(row.canonical_tags),
        group,
        row.similarity if group else None,
        "\n".join(_describe(fix, row.url) for fix in row.fixes),
        "\n".join(filter(None, (row.detail, *row.flags))),
        row.canonical_page,
        row.inbound,
        "; ".join(f"{anchor.text} ({anchor.count:,})" for anchor in row.anchors),
        "\n".join(row.update_on[:LISTED_PAGES] + [f"… and {more:,} more"] * (more > 0)),
        "\n".join(row.hops) if len(row.hops) > 1 else "",
        "\n".join(_HREFLANG_TAG.format(escape(code), escape(url)) for code, url in row.hreflang.items()),
        row.code or None,
        str(row.revisit or ""),
        row.checked,
        row.url,
    )
