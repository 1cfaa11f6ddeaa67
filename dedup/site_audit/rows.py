"""A row for each URL, with what is wrong and how to fix it."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from dedup.model.documents import Document, Status, Traits
from dedup.model.findings import Findings
from dedup.model.relations import shown_score
from dedup.model.web import FetchOutcome, Fix, Flag, Remedy, WebPage, WebRow
from dedup.site_audit.canonical import PagePlacement, Placements, is_disputed, tag_flags
from dedup.site_audit.hreflang import GONE_CODES, Alternates
from dedup.site_audit.links import LinkGraph
from dedup.site_audit.locales import declared_code
from dedup.sources.web.shapes import is_print_view, stem_of

_CHAINED = (FetchOutcome.MOVED, FetchOutcome.DIVERTED, FetchOutcome.TOO_MANY_REDIRECTS)
_ENDLESS = (FetchOutcome.LOOP, FetchOutcome.TOO_MANY_REDIRECTS)


def web_rows(
    findings: Findings, graph: LinkGraph, placements: Placements, sets: Mapping[str, Alternates]
) -> list[WebRow]:
    """Build the rows: first the groups, each under its canonical page, then what needs fixing, then the rest."""
    documents = {document.name: document for document in findings.documents if document.name in graph.pages}
    similarity = _average_similarity(findings)
    disputed = {
        url for url, placed in placements.items() if placed.canonical == url and is_disputed(placed.copies, graph)
    }
    rows = []
    for url, page in graph.pages.items():
        row = _base_row(page, documents.get(url), graph)
        _add_link_fixes(row, page, graph)
        if placement := placements.get(url):
            row.flags += tag_flags(page, placement.canonical in disputed, graph)
            if placement.group:
                row.group, row.similarity = placement.group, similarity.get(placement.group)
                _add_group_fixes(row, page, placement, graph)
        if url in sets:
            _add_hreflang(row, page, sets[url], graph)
        rows.append(row)
    return sorted(rows, key=_sort_key)


def _sort_key(row: WebRow) -> tuple[bool, int, str, bool, bool, bool, str]:
    is_copy, is_readable = row.url != row.canonical_page, row.status in (Status.OK, Status.TOO_SHORT)
    return not row.group, row.group, row.canonical_page, is_copy, not row.fixes, is_readable, row.url


def _average_similarity(findings: Findings) -> dict[int, float]:
    scores: dict[int, list[float]] = defaultdict(list)
    for row in findings.rows:
        if row.group and row.pair.relation.in_bands:
            scores[row.group].append(shown_score(row.pair.score, row.pair.relation))
    # Rounded down, so that only a group of identical pages shows 100%.
    return {group: int(fmean(found) * 10_000 + 1e-6) / 10_000 for group, found in scores.items()}


def _base_row(page: WebPage, document: Document | None, graph: LinkGraph) -> WebRow:
    row = WebRow(page.url, page.final_url, page.outcome.value, page.code, page.end.detail, hops=page.hops)
    row.inbound = graph.inbound[page.url] or len(graph.linked_from.get(page.url, ()))
    if page.outcome in (FetchOutcome.LOADED, FetchOutcome.FAILED):
        row.status = (document.status if document else Status.OK).value  # an archive has only its members
    if document:
        row.words, row.detail = document.words, document.detail
        with_metadata = graph.settings.fingerprint_metadata
        row.fingerprint = page.end.fingerprint_with_metadata if with_metadata else page.end.fingerprint
    if page.end.outcome is FetchOutcome.LOADED:
        row.revisit, row.checked = page.revisit, page.end.checked
    if page.markup:
        row.canonical_tags = page.markup.canonicals
    return row


def _add_link_fixes(row: WebRow, page: WebPage, graph: LinkGraph) -> None:
    linked_from = graph.linked_from.get(page.url, [])
    if page.outcome in _ENDLESS or (page.hops and page.end.code in GONE_CODES):
        row.fixes.append(Fix(Remedy.REPAIR_REDIRECT))
    elif page.code in GONE_CODES and linked_from:
        row.fixes.append(Fix(Remedy.REPAIR_LINKS))
        row.update_on = linked_from
    elif page.outcome is FetchOutcome.MOVED and linked_from:
        row.fixes.append(Fix(Remedy.UPDATE_LINKS, graph.destination(page.url)))
        row.update_on = linked_from
    elif page.url in graph.linked_with_parameters:
        row.flags.append(Flag.LINKED_WITH_PARAMETERS)
        row.fixes.append(Fix(Remedy.STRIP_FROM_LINKS))
        row.update_on = list(dict.fromkeys(graph.linked_with_parameters[page.url]))
    if len(page.hops) > 1 and page.outcome in _CHAINED:
        row.flags.append(Flag.REDIRECT_CHAIN)
        if page.end.outcome is FetchOutcome.LOADED:
            row.fixes.append(Fix(Remedy.SHORTEN_CHAIN, page.final_url))


def _add_group_fixes(row: WebRow, page: WebPage, placement: PagePlacement, graph: LinkGraph) -> None:
    row.canonical_page = canonical = placement.canonical
    declared = row.canonical_tags == [canonical]
    if page.url == canonical:
        row.anchors = graph.anchors(placement.copies)
        if len(placement.copies) > 1 and page.markup and not declared:
            row.fixes.append(Fix(Remedy.SET_CANONICAL, canonical))
        return
    remedy = _remedy(page, graph.pages[canonical])
    if remedy and (remedy is not Remedy.SET_CANONICAL or not declared):
        row.fixes.insert(0, Fix(remedy, "" if remedy is Remedy.NOINDEX_PRINT else canonical))


def _remedy(page: WebPage, canonical: WebPage) -> Remedy | None:
    """Choose the fix for a copy. Only a page that says exactly what the canonical one does may be redirected away."""
    if page.outcome is FetchOutcome.DIVERTED:
        return Remedy.REDIRECT
    if _format(page) != _format(canonical):  # a page and its download serve different readers
        return Remedy.SET_CANONICAL if _format(canonical) == "html" else None
    if is_print_view(page.url) and not is_print_view(canonical.url):
        return Remedy.NOINDEX_PRINT
    if page.end.fingerprint != canonical.end.fingerprint or not page.end.fingerprint:
        return Remedy.SET_CANONICAL
    if _traits(page) != _traits(canonical):  # the same words with other pictures or links
        return Remedy.SET_CANONICAL
    has_more_parameters = _parameters(page.url) > _parameters(canonical.url)
    if has_more_parameters and page.source == canonical.source and stem_of(page.url) == stem_of(canonical.url):
        return Remedy.STRIP_PARAMETERS
    return Remedy.REDIRECT


def _format(page: WebPage) -> str:
    return page.end.document.format if page.end.document else ""


def _traits(page: WebPage) -> Traits | None:
    return page.end.document.traits if page.end.document else None


def _parameters(url: str) -> set[str]:
    return set(url.partition("?")[2].split("&")) - {""}


def _add_hreflang(row: WebRow, page: WebPage, alternates: Alternates, graph: LinkGraph) -> None:
    row.hreflang = alternates
    declared = page.markup.alternates if page.markup else {}
    if {declared_code(code): graph.name(url) for code, url in declared.items()} != alternates:
        row.flags.append(Flag.HREFLANG_INCOMPLETE)
        row.fixes.append(Fix(Remedy.SET_HREFLANG))
