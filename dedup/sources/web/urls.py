"""One spelling for each URL. Trailing slashes and the letter case of paths are kept: servers tell them apart."""

import re
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from dedup.settings import WebSettings
from dedup.sources.names import is_url
from dedup.text.tracking import untracked

LONGEST_URL = 8_000
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")


def resolve(base: str, reference: str) -> str:
    """Return the normal form of a link, or "" if it does not lead to a web address."""
    try:
        return normalise(urljoin(base, reference.strip().partition("#")[0]))
    except ValueError:
        return ""


@lru_cache(maxsize=50_000)
def normalise(url: str) -> str:
    """Drop the fragment, password and default port, and sort the parameters. Return "" if it is not a web address."""
    if not is_url(url) or len(url) > LONGEST_URL:
        return ""
    try:
        # Only the order of the parameters changes: w3lib would also turn `?print` into `?print=` and escape `;`.
        address, _, query = safe_url_string(url).partition("#")[0].partition("?")
        parts = urlsplit(canonicalize_url(address))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return ""
    if not _HOST_NAME.fullmatch(host):
        return ""
    host = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host += f":{port}"
    parameters = sorted(filter(None, query.split("&")), key=_name_of)
    return _with_parameters(f"{parts.scheme}://{host}{parts.path}", parameters)


def without_tracking(url: str, web: WebSettings) -> str:
    return untracked(url) if web.strip_tracking else url


def stripped(url: str, web: WebSettings) -> str:
    """Apply `web.strip_parameters` and `web.strip_tracking` to a normalised URL, giving its page's name."""
    return without_tracking(url.partition("?")[0] if web.strip_parameters else url, web)


def host_of(url: str) -> str:
    """Return a normalised URL's host, with its port unless that is the default: another port is another service."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def _name_of(parameter: str) -> str:
    return parameter.partition("=")[0]


def _with_parameters(address: str, parameters: list[str]) -> str:
    return f"{address}?{'&'.join(parameters)}" if parameters else address
