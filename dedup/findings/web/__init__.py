"""What a scan says about web pages: canonical pages, hreflang alternates and fixes."""

from dedup.findings.web.advice import keeping_alternates
from dedup.findings.web.visibility import visible_rows

__all__ = ["keeping_alternates", "visible_rows"]
