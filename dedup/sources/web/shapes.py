"""What the shape of a URL suggests: a print view, or another spelling of the same page."""

import re

_PRINT = re.compile(r"[/._-](print|printable|printview|printer[-_]?friendly|drucken|druckansicht)(?=/|\.\w+$|$)")
_PRINT_PARAMETER = re.compile(
    r"(^|&)(print(able|_?view|_?mode|er_?friendly)?(=(?!0|no|false)[^&]*)?|\w+=print(able|er|view)?)(&|$)"
)
_INDEX_FILE = re.compile(r"/(index|default)\.(html?|php|aspx?|jsp)$")
_EXTENSION = re.compile(r"\.(html?|php|aspx?|jsp)$")


def is_print_view(url: str) -> bool:
    path, query = _path_and_query(url)
    return bool(_PRINT.search(path) or _PRINT_PARAMETER.search(query))


def is_index_file(url: str) -> bool:
    return bool(_INDEX_FILE.search(_path_and_query(url)[0]))


def stem_of(url: str) -> str:
    """Return the path without letter case, trailing slash, index file, extension and print marker."""
    path = _INDEX_FILE.sub("", _path_and_query(url)[0])
    return _EXTENSION.sub("", _PRINT.sub("", path)).rstrip("/")


def _path_and_query(url: str) -> tuple[str, str]:
    address, _, query = url.lower().partition("?")
    return "/" + address.split("/", 3)[3], query
