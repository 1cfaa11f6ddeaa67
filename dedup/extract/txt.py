"""Plain text in any encoding."""

from itertools import pairwise

from dedup.extract import markdown
from dedup.extract.content import Content
from dedup.extract.paragraphs import is_unspaced, line_separator, tidy
from dedup.settings import ReadSettings
from dedup.text.decoding import decode

_WRAP_WIDTHS = range(50, 101)


def read(data: bytes, settings: ReadSettings) -> Content:
    text = decode(data)
    return markdown.markdown_content(text) if markdown.is_markdown(text) else Content("txt", plain_text(text))


def plain_text(text: str) -> str:
    """Make each line a paragraph, but rejoin the lines if an editor has wrapped the text at a fixed width."""
    lines = [line.rstrip() for line in text.splitlines()]
    widths = sorted(_columns(line) for line in lines if line)
    width = widths[len(widths) * 9 // 10] if widths else 0  # a few lines, such as addresses, cannot be wrapped
    if width not in _WRAP_WIDTHS:
        return tidy(text)
    pieces = []
    for line, following in pairwise([*lines, ""]):
        following = following.lstrip()
        wrapped = line and following and _is_wrapped(line, following, width)
        pieces += [line.lstrip(), line_separator(line, following) if wrapped else "\n"]
    return tidy("".join(pieces))


def _columns(line: str) -> int:
    return len(line) * (2 if is_unspaced(line[-1]) and line[-1] > "\u2e80" else 1)


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if "\t" in line.lstrip() or not (following[0].isalpha() or line[-1].isalpha()) or following[0] in "-*•":
        return False
    if line[-1] in ".!?:。！？" or not (following[0].islower() or is_unspaced(following[0])):
        return "\t" not in following and _columns(line) + 1 + len(following.partition(" ")[0]) > width > len(line) - 1
    return _columns(line) > width * 0.6
