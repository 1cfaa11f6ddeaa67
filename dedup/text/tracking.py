"""The parts of a web address that name the visitor or the visit, and not the page."""

import re

_TRACKING = re.compile(
    r"(utm|mtm|pk|hsa)_\w+|gclid|gclsrc|dclid|[gw]braid|gad_source|srsltid|_ga|_gl|fbclid|igshid|msclkid|yclid|twclid"
    r"|ttclid|li_fat_id|mc_[ce]id|mkt_tok|_hsenc|_hsmi|__hs(tc|sc|fp)|vero_id|wt\.mc_id|s_kwcid|jsessionid|phpsessid",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?]*", re.IGNORECASE)


def untracked(url: str) -> str:
    """Return the address without its tracking and session parameters."""
    if "?" not in url and ";" not in url:
        return url
    url, mark, fragment = url.partition("#")
    address, _, query = url.partition("?")
    kept = "&".join(it for it in query.split("&") if it and not _TRACKING.fullmatch(it.partition("=")[0]))
    return _SESSION_IN_PATH.sub("", address) + (f"?{kept}" if kept else "") + mark + fragment
