"""The words that a sheet prints above and below each page."""

import re

from dedup.extract.extras import Extras

_HEADER_CODE = re.compile(r'&(?:(&)|([LCRPNDTAFZG])|"[^"]*"|K[0-9A-Fa-f]{2}[-+0-9A-Fa-f]{4}|\d+|.)')
_DEFAULT_FOOTER = ["Page"]  # before the page's number; LibreOffice gives it to every sheet


def add_coded(line: str, extras: Extras) -> None:
    """Add a line in Excel's spelling, in which codes such as &P stand for fields, fonts and places."""
    add(_HEADER_CODE.sub(lambda code: code[1] or " " * bool(code[2]), line), extras)


def add(line: str, extras: Extras) -> None:
    if line.split() != _DEFAULT_FOOTER:
        extras.add_headers_footers([line])
