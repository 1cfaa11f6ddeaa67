"""Review rows with where each one stands."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from dedup.model.decisions import Standing
from dedup.model.documents import Document
from dedup.model.findings import Findings, ReviewRow
from dedup.review.ledger import Ledger


def with_standings(
    findings: Findings, ledger: Ledger, standing_of: Callable[[Ledger, Document, Document], Standing]
) -> Findings:
    """Fill in where each row stands, and put the settled rows below the open ones. Each part keeps its order."""
    if not ledger.revision:
        return findings
    parts: tuple[list[ReviewRow], list[ReviewRow]] = ([], [])
    for row in findings.rows:
        standing = standing_of(ledger, findings.documents[row.document], findings.documents[row.other])
        parts[standing.settled].append(row if standing == row.standing else replace(row, standing=standing))
    return replace(findings, rows=parts[False] + parts[True])
