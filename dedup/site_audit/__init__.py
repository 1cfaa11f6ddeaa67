"""What a scan says about web pages: canonical pages, hreflang alternates and fixes."""

from dedup.site_audit.advice import keeping_alternates
from dedup.site_audit.visibility import visible_rows

__all__ = ["keeping_alternates", "visible_rows"]
