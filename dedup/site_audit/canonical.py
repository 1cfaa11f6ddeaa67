"""Which of several URLs should stay, and what is wrong with the canonical tags."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from dedup.model.documents import Document
from dedup.model.findings import Findings
from dedup.model.web import FetchOutcome, Flag, WebPage
from dedup.site_audit.links import LinkGraph
from dedup.site_audit.locales import Locale, declared_code, locale_of
from dedup.sources.web.shapes import is_index_file, is_print_view

# A lead of 1 replaces the last scan's choice. A tag outweighs links, and links must about treble to give that lead.
_NAMED_BY_ANOTHER = 5.0
_NAMES_ANOTHER = -5.0
_NAMES_ITSELF = 1.0
_DIVERTED = -20.0
_PER_DOUBLING_OF_LINKS = 0.65
_MOST_FOR_LINKS = 4.0
_PRINT_VIEW = -6.0
_PARAMETERS = -2.0
_DOWNLOAD = -2.0


class PagePlacement(Struct):
    """Where a page that is a document stands among its copies."""

    locale: Locale
    canonical: str  # the page that should stay in its group and locale; itself where it has no copy
    copies: list[str]  # the pages that share that canonical page, itself included
    group: int = 0


Placements = Mapping[str, PagePlacement]  # by URL


def canonical_scores(graph: LinkGraph) -> dict[str, float]:
    """Score each URL as the page that should stay. A lead of 1 or more is a clear one."""
    declared = {url: _declared_canonical(page, graph) for url, page in graph.pages.items()}
    named = {target for url, target in declared.items() if target != url}
    scores = {}
    for url, page in graph.pages.items():
        links = min(_MOST_FOR_LINKS, _PER_DOUBLING_OF_LINKS * math.log2(1 + graph.inbound[url]))
        tags = _NAMED_BY_ANOTHER * (url in named)
        if declared[url]:
            tags += _NAMES_ITSELF if declared[url] == url else _NAMES_ANOTHER
        kind = _DIVERTED * (page.outcome is FetchOutcome.DIVERTED) + _DOWNLOAD * (page.end.markup is None)
        scores[url] = tags + links + _url_shape_score(url) + kind
    return scores


def place_pages(findings: Findings, graph: LinkGraph, scores: Mapping[str, float]) -> dict[str, PagePlacement]:
    placements = {
        document.name: PagePlacement(_locale(document, graph), document.name, [document.name])
        for document in findings.documents
        if document.name in graph.pages
    }
    near: defaultdict[int, set[int]] = defaultdict(set)
    for pair in (it for it in (*findings.pairs, *findings.indirect) if it.relation.in_bands):
        near[pair.a].add(pair.b)
        near[pair.b].add(pair.a)
    for group in findings.groups:
        names = {at: findings.documents[at].name for at in group.documents}
        best_first = sorted(names, key=lambda at: (at != group.keeper, -scores.get(names[at], 0), names[at]))
        for copies in _near_copies(best_first, near):
            for urls in _by_locale([names[at] for at in copies if names[at] in placements], placements):
                for url in urls:
                    placements[url] = PagePlacement(placements[url].locale, urls[0], urls, group.number)
    return placements


def _near_copies(best_first: list[int], near: Mapping[int, set[int]]) -> Iterator[list[int]]:
    """Split a group so that each page matches the first of its part in the bands: a version needs no redirect."""
    waiting = {at: rank for rank, at in enumerate(best_first)}
    for first in best_first:
        if waiting.pop(first, None) is not None and (copies := [at for at in near.get(first, ()) if at in waiting]):
            yield [first, *sorted(copies, key=waiting.pop)]


def tag_flags(page: WebPage, disputed: bool, graph: LinkGraph) -> Iterator[Flag]:
    if page.markup is None or page.end.document is None or page.end.document.format != "html":
        return
    tags = page.markup.canonicals
    if not tags:
        yield Flag.CANONICAL_MISSING
    elif len(tags) > 1 or disputed:
        yield Flag.CANONICAL_CONFLICT
    if tags and page.url not in tags:
        yield Flag.CANONICAL_DIFFERS
    if any(tag in graph.pages and graph.pages[tag].outcome is not FetchOutcome.LOADED for tag in tags):
        yield Flag.CANONICAL_BROKEN


def is_disputed(copies: list[str], graph: LinkGraph) -> bool:
    """Tell whether the canonical tags of these copies name more than one page."""
    markups = (graph.pages[url].markup for url in copies)
    return len({graph.destination(tag) for markup in markups if markup for tag in markup.canonicals}) > 1


def _declared_canonical(page: WebPage, graph: LinkGraph) -> str:
    """Return the URL that its canonical tag names, or "". A tag counts only if it is alone and its page loads."""
    if page.markup is None or len(page.markup.canonicals) != 1:
        return ""
    target = graph.pages.get(graph.destination(page.markup.canonicals[0]))
    return target.url if target and target.outcome is FetchOutcome.LOADED else ""


def _url_shape_score(url: str) -> float:
    address, _, query = url.partition("?")
    path = address.split("/", 3)[3]
    flaws = 0.5 * (path != path.lower()) + 0.4 * is_index_file(url) + 0.3 * url.startswith("http:")
    length = 0.05 * min(path.count("/"), 6) + 0.001 * min(len(url), 200)
    return _PRINT_VIEW * is_print_view(url) + _PARAMETERS * bool(query) - flaws - length


def _locale(document: Document, graph: LinkGraph) -> Locale:
    """Return a page's locale. A temporary redirect has its target's, and a page's own hreflang tag beats its URL."""
    visit = graph.pages[document.name].end
    markup = visit.markup
    locale = locale_of(visit.url, markup.language if markup else "", document.language)
    for code, url in markup.alternates.items() if markup else ():
        if graph.destination(url) == visit.url and code.lower() != "x-default":
            return locale._replace(code=declared_code(code))
    return locale


def _by_locale(urls: list[str], placements: Placements) -> list[list[str]]:
    """Split copies by locale. URLs without one form their own set only beside a twin that has one: /page, /de/page."""
    by_code: dict[str, list[str]] = defaultdict(list)
    marked = [placements[url].locale for url in urls if placements[url].locale.code]
    rests = {locale.rest for locale in marked}
    has_default = any(not placements[url].locale.code and placements[url].locale.rest in rests for url in urls)
    fallback = "" if has_default or not marked else marked[0].code
    for url in urls:
        by_code[placements[url].locale.code or fallback].append(url)
    return list(by_code.values())
