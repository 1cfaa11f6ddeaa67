"""The URLs that a user names, one by one or in a file."""

import csv
import re
from pathlib import Path

from dedup.errors import UsageError
from dedup.sources.names import is_url
from dedup.sources.web.urls import host_of, normalise
from dedup.text.decoding import decode

_CREDENTIALS = re.compile(r"https?://[^/?#]*@", re.IGNORECASE)
_URL_START = re.compile(r"https?://", re.IGNORECASE)
# A URL may hold spaces, as in "Plan - Copy.docx". After a dash, only a file's ending shows that it is no remark.
_AFTER_URL = re.compile(r"[\s,;|]https?://|\s\s|\s[-–—]\s(?!.*\.\w{2,5}(?:$|[?#]))", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(\w+:/+|https?\W+)?[\w-]+((\.[\w-]+)*\.[a-z]{2,}(:\d+)?(/\S*)?|[.\d]*:\d+/\S*)", re.I)
_COMMENT = re.compile(r"\s+#.*")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff\x1a"))


def check_seed(url: str) -> None:
    # A password may hold `/` or `#`, which makes the URL invalid rather than one with credentials.
    if _CREDENTIALS.match(url) or ("@" in url and not normalise(url)):
        raise UsageError(
            f"The URL for {url.rpartition('@')[2]} holds a user name or password. Take them out, and name the "
            "environment variables that hold them under [web.credentials] in the settings."
        )
    if not normalise(url):
        raise UsageError(f"{url[:200]} is not a valid web address. Write it like https://intranet.example.com/page.")


def named_host(entry: str) -> str:
    """Return the host that an entry of `web.hosts` names, with or without a scheme."""
    url = entry if is_url(entry) else f"https://{entry}"
    check_seed(url)
    return host_of(normalise(url))


def read_url_file(path: Path) -> list[str]:
    """Read a plain list, or a table saved as CSV, in which each row's first cell with a URL counts."""
    try:
        lines = decode(path.read_bytes()).translate(_INVISIBLE).splitlines(keepends=True)
    except OSError as error:
        raise UsageError(f"Cannot read the list of URLs {path}: {error.strerror}. Check the path.") from error
    lines = ["" if line.lstrip().startswith("#") else line.lstrip(" ") for line in lines]
    rows = csv.reader(lines, delimiter=_separator(lines), skipinitialspace=True)
    urls: list[str] = []
    try:
        for cells in rows:
            if url := _url_in_row([cell.strip() for cell in cells if cell.strip()], heading=not urls):
                urls.append(url)
    except (UsageError, csv.Error) as error:
        raise UsageError(f"{path}, line {rows.line_num}: {error}") from None
    if not urls:
        raise UsageError(f"{path} holds no URL. Save it as text or CSV, with an http:// or https:// address a line.")
    return list(dict.fromkeys(urls))


def _separator(lines: list[str]) -> str:
    """Guess the separator. Commas and semicolons also occur in URLs, so they count only if every row has one."""
    rows = [line for line in lines if _URL_START.search(line)]
    heading = "".join(lines[: lines.index(rows[0])]) if rows else ""
    for mark in "\t;,|":
        if not all(mark in row for row in rows):
            continue
        # `;name=value` and `?ids=1,2` belong to the URL.
        in_url = re.compile(rf"\s*https?://[^\s{mark}]*(=[^\s{mark}]*[{mark}]\d|[{mark}]\w+=)\S*\s*")
        is_table = len(rows) > 1 or any(mark in _URL_START.split(row)[0] for row in rows)
        if mark in heading or (is_table and not all(map(in_url.fullmatch, rows))):
            return mark
    return "\t"


def _url_in_row(cells: list[str], heading: bool) -> str | None:
    """Return the first URL. Titles above a list and totals under a table have none; a mistyped URL is refused."""
    if cell := next(filter(_URL_START.search, cells), None):
        url = _COMMENT.sub("", cell).rstrip(",;")
        if not is_url(url) or _AFTER_URL.search(url):
            raise UsageError("there is more than a URL here. Give each URL a line, or a cell of one column, to itself.")
        check_seed(url)
        return url
    if any(map(_BARE_ADDRESS.fullmatch, cells)) or (len(cells) == 1 and not heading):
        raise UsageError("there is no URL on this line. Start it with https:// or http://, or with # for a comment.")
    return None
