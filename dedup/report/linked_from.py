"""Naming what points to a document."""

from dedup.model.findings import Findings
from dedup.report.view import short_name

_NAMED = 3


def linking_names(findings: Findings, position: int) -> list[str]:
    """List the full names of all that points to a document."""
    return [findings.documents[at].name for at in findings.linked_from.get(position, ())]


def linking_summary(findings: Findings, position: int) -> str:
    """Name a few of the documents that point to this one, and count the rest."""
    sources = findings.linked_from.get(position, [])
    names = ", ".join(short_name(findings.documents[at]) for at in sources[:_NAMED])
    return f"{names} and {len(sources) - _NAMED:,} more" if len(sources) > _NAMED else names
