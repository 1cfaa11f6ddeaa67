"""RTF's syntax: text, braces and control words, less the groups that are known to be harmless."""

import re
from collections.abc import Iterator

from dedup.extract.rtf.words import HARMLESS

TEXT, BINARY, OPEN, CLOSE = "<text>", "<binary>", "{", "}"

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_IN_SKIPPED_GROUP = re.compile(rb"[{}]|\\[\\{}]|\\bin(\d{1,10}) ?")


def tokens(data: bytes) -> Iterator[tuple[str, int | None, bytes]]:
    """Yield each control word with its number, each brace, and each TEXT or BINARY with its bytes."""
    position, previous = 0, ""
    while token := _TOKEN.search(data, position):
        position = token.end()
        word, number, hexadecimal, symbol, brace, text = token.groups()
        if text or hexadecimal or (symbol and symbol in b"\\{}"):
            if text := bytes([int(hexadecimal, 16)]) if hexadecimal else symbol or text.translate(None, b"\r\n"):
                yield (previous := TEXT), None, text
        elif word == b"bin":
            start, position = position, position + max(int(number or 0), 0)
            yield BINARY, None, data[start:position]
        elif (name := (word or symbol or brace).decode("latin-1")) in HARMLESS and previous in (OPEN, "*"):
            position = _end_of_group(data, position)
        else:
            yield (previous := name), int(number) if number else None, b""


def _end_of_group(data: bytes, position: int) -> int:
    """Return the position of the brace that closes the current group."""
    depth = 1
    while token := _IN_SKIPPED_GROUP.search(data, position):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if not depth:
            return token.start()
        position = token.end() + int(token[1] or 0)
    return len(data)
