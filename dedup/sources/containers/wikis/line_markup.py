"""What line-based markups share: literal text is set aside while markup is removed, and wrapped lines are joined."""

import re

from dedup.extract.paragraphs import line_separator

_MARK = "\x00"
_PLACEHOLDER = re.compile(f"{_MARK}(\\d+){_MARK}")


class Verbatim:
    def __init__(self, source: str) -> None:
        self.source = source.replace(_MARK, "").replace("\r\n", "\n").replace("\r", "\n")
        self._texts: dict[str, str] = {}

    def inline(self, text: str) -> str:
        number = str(len(self._texts))
        self._texts[number] = self.restore(text)
        return f"{_MARK}{number}{_MARK}"

    def block(self, text: str) -> str:
        return f"\n\n{self.inline(text)}\n\n"

    def restore(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._texts.get(found[1], ""), text)


def unwrap_lines(text: str) -> str:
    """Join the lines of each paragraph, for markup in which only a blank line ends one."""
    pieces: list[str] = []
    previous = ""
    for line in map(str.strip, text.split("\n")):
        pieces += (line_separator(previous, line) if previous and line else "\n", line)
        previous = line
    return "".join(pieces)
