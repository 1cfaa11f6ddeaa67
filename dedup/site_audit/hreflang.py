"""Sets of pages that say the same for different languages or countries."""

from collections.abc import Iterator

from dedup.model.findings import Findings
from dedup.model.relations import Relation
from dedup.model.web import FetchOutcome
from dedup.site_audit.canonical import Placements
from dedup.site_audit.links import LinkGraph
from dedup.site_audit.locales import declared_code

DEFAULT = "x-default"
GONE_CODES = (404, 410)
Alternates = dict[str, str]  # from hreflang code to URL


def alternate_sets(findings: Findings, graph: LinkGraph, placements: Placements) -> dict[str, Alternates]:
    """Return the complete set of each page that has alternates. Its pages all share it, which makes it reciprocal."""
    sets: dict[str, Alternates] = {}
    for claim in (*_near_copy_sets(findings, graph, placements), *_declared_sets(graph, placements)):
        parts = [claim, *(sets[url] for url in claim.values() if url in sets)]
        joined = {code: url for part in parts for code, url in part.items()}
        # Two pages for one code cannot both be right, as where every page names the other languages' home pages.
        if len(set(joined.values())) > 1 and all(part.items() <= joined.items() for part in parts):
            shared = dict(sorted(joined.items()))
            sets |= dict.fromkeys(shared.values(), shared)
    return sets


def _near_copy_sets(findings: Findings, graph: LinkGraph, placements: Placements) -> Iterator[Alternates]:
    """Yield matching pages of two locales. Any whole match counts: another currency makes alternates `same-form`."""
    for pair in findings.pairs:
        names = findings.documents[pair.a].name, findings.documents[pair.b].name
        if pair.relation in (Relation.CONTAINS, Relation.VERSION) or not all(name in placements for name in names):
            continue
        a, b = (placements[name].canonical for name in names)
        first, second = placements[a].locale, placements[b].locale
        twins = first.rest == second.rest or (placements[a].group and placements[a].group == placements[b].group)
        if first.code != second.code and ((first.code and second.code) or twins):
            claim = {first.code or DEFAULT: a, second.code or DEFAULT: b}
            if all(graph.pages[url].outcome is FetchOutcome.LOADED for url in claim.values()):
                yield claim


def _declared_sets(graph: LinkGraph, placements: Placements) -> Iterator[Alternates]:
    """Yield the sets that sites' own tags declare. They add translations, which no score finds, and unscanned hosts."""
    for url, placement in placements.items():
        markup = graph.pages[url].markup
        if markup is None or not markup.alternates or placement.canonical != url:
            continue
        claim = {}
        for code, target in markup.alternates.items():
            destination = graph.destination(target)
            if destination not in graph.pages or graph.pages[destination].end.code not in GONE_CODES:
                claim[declared_code(code)] = (
                    placements[destination].canonical if destination in placements else destination
                )
        if url not in claim.values():
            claim.setdefault(placement.locale.code or declared_code(markup.language) or DEFAULT, url)
        yield claim
