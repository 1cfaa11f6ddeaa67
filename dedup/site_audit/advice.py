"""Advice to keep pages that are alternates for other languages or countries."""

from msgspec.structs import replace

from dedup.model.findings import Findings, ReviewRow
from dedup.model.roles import Role


def advise_keeping_alternates(findings: Findings) -> Findings:
    """Advise "keep both" where a review row's page is an alternate of the other one."""
    pages = {page.url: page for page in findings.web}

    def is_alternate(row: ReviewRow) -> bool:
        page, other = (pages.get(findings.documents[at].name) for at in (row.document, row.other))
        if page is None or other is None:
            return False
        kept = other.canonical_page or other.url
        return kept != page.url and kept in page.hreflang.values()

    kept = {"advice": Role.RECORD.advice, "role": Role.RECORD, "evidence": "the page for another language or country"}
    rows = [replace(row, **kept) if is_alternate(row) else row for row in findings.rows]
    return replace(findings, rows=rows)
