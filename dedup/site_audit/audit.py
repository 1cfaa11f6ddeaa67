"""What a scan asks of the site audit: scores for choosing keepers, and a row for each URL."""

from msgspec.structs import replace

from dedup.model.findings import Findings
from dedup.model.web import WebPage
from dedup.settings import WebSettings
from dedup.site_audit.advice import advise_keeping_alternates
from dedup.site_audit.canonical import canonical_scores, place_pages
from dedup.site_audit.hreflang import alternate_sets
from dedup.site_audit.links import LinkGraph
from dedup.site_audit.rows import web_rows


class SiteAudit:
    def __init__(self, pages: dict[str, WebPage], settings: WebSettings) -> None:
        self._graph = LinkGraph(pages, settings)
        self.canonical_scores = canonical_scores(self._graph)

    def add_web_rows(self, findings: Findings) -> Findings:
        """Add a row for each URL, and advise keeping the pages that are alternates of each other."""
        if not self._graph.pages:
            return findings
        placements = place_pages(findings, self._graph, self.canonical_scores)
        alternates = alternate_sets(findings, self._graph, placements)
        rows = web_rows(findings, self._graph, placements, alternates)
        return advise_keeping_alternates(replace(findings, web=rows))
