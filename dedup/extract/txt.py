"""Plain text in any encoding."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from dedup.extract import markdown
from dedup.extract.content import Content
from dedup.extract.paragraphs import is_unspaced, line_separator, tidy_pieces
from dedup.settings import ReadSettings
from dedup.text.decoding import decode
from dedup.text.pieces import chunks_of, slices

_WRAP_WIDTHS = range(50, 101)
_LINE_END = re.compile("\r\n?|\n")


def read(data: bytes, settings: ReadSettings) -> Content:
    text = decode(data)
    if markdown.is_markdown(text):
        return markdown.markdown_content(text)
    encoded = _plain_bytes(text)
    del text  # so that there is one long string at a time
    return Content("txt", encoded.decode())


def plain_text(text: str) -> str:
    """Make each line a paragraph, but rejoin the lines if an editor has wrapped the text at a fixed width."""
    return _plain_bytes(text).decode()


def _plain_bytes(text: str) -> bytes:
    """Collect the plain text as UTF-8, since one emoji makes a string take four bytes for every character."""
    width = _usual_width(text)
    pieces = tidy_pieces(_unwrapped(text, width) if width in _WRAP_WIDTHS else chunks_of(text))
    return b"".join(map(str.encode, pieces))


def _usual_width(text: str) -> int:
    """Return the width that nine lines in ten keep within. A few lines, such as addresses, cannot be wrapped."""
    widths: Counter[int] = Counter()
    rest = ""
    for chunk in chain(chunks_of(text), ["\n"]):
        *lines, rest = f"{rest}{chunk}.".splitlines()  # with the stop, the last line is always an unfinished one
        widths.update(map(_columns, filter(None, map(str.rstrip, lines))))
        # All lines that are too long to be wrapped ones count alike, so a huge one need not be collected.
        rest = rest[:-1][: _WRAP_WIDTHS.stop] + rest[_WRAP_WIDTHS.stop : -1].strip()[:1]
    narrower = widths.total() * 9 // 10
    for width in sorted(widths):
        narrower -= widths[width]
        if narrower < 0:
            return width
    return 0


def _unwrapped(text: str, width: int) -> Iterator[str]:
    waiting: list[str] = []
    for lines in chain(_line_batches(text), [[""]]):
        pieces = []
        for line, following in pairwise(waiting + lines):
            following = following.lstrip()
            wrapped = line and following and _is_wrapped(line, following, width)
            pieces += [line.lstrip(), line_separator(line, following) if wrapped else "\n"]
        waiting = lines[-1:]
        yield from chunks_of("".join(pieces))


def _line_batches(text: str) -> Iterator[list[str]]:
    """Yield the lines, some thousand at a time and without white space at their ends."""
    start = 0
    for part in slices(len(text)):
        if start < min(part.stop, len(text)):
            found = _LINE_END.search(text, part.stop)
            end = found.end() if found else len(text)
            yield [line.rstrip() for line in text[start:end].splitlines()]
            start = end


def _columns(line: str) -> int:
    return len(line) * (2 if is_unspaced(line[-1]) and line[-1] > "\u2e80" else 1)


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if "\t" in line.lstrip() or not (following[0].isalpha() or line[-1].isalpha()) or following[0] in "-*•":
        return False
    if line[-1] in ".!?:。！？" or not (following[0].islower() or is_unspaced(following[0])):
        return "\t" not in following and _columns(line) + 1 + len(following.partition(" ")[0]) > width > len(line) - 1
    return _columns(line) > width * 0.6
