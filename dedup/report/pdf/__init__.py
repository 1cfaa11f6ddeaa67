"""The paginated audit report, for approvals."""

from dedup.report.pdf.audit import write_pdf

__all__ = ["write_pdf"]
