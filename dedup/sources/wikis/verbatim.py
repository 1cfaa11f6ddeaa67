"""Setting code and other literal text aside while the markup around it is removed."""

from __future__ import annotations

import re

_MARK = "\x00"
_PLACEHOLDER = re.compile(f"{_MARK}(\\d+){_MARK}")


class Verbatim:
    def __init__(self, source: str) -> None:
        self.source = source.replace(_MARK, "").replace("\r\n", "\n").replace("\r", "\n")
        self._texts: dict[str, str] = {}

    def inline(self, text: str) -> str:
        number = str(len(self._texts))
        self._texts[number] = self.restored(text)
        return f"{_MARK}{number}{_MARK}"

    def block(self, text: str) -> str:
        return f"\n\n{self.inline(text)}\n\n"

    def restored(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._texts.get(found[1], ""), text)
