"""The automatic numbers of a DOC file's lists and headings."""

import re
from collections import defaultdict
from typing import NamedTuple

from dedup.extract.counters import ListCounter, spelled
from dedup.extract.doc.file import DocFile, DocTable, number, string
from dedup.extract.doc.properties import FONT, changes_in
from dedup.extract.symbol_fonts import shown_in
from dedup.text.marks import is_tick

_LEVELS, _BULLET = 9, 23
_PLACEHOLDER = re.compile("[\0-\x08]")  # for the count at that level
_STYLES = {
    1: "I", 2: "i", 3: "A", 4: "a", 5: "1st", 9: "*", 11: "一", 12: "ア", 13: "イ", 18: "①", 20: "ア", 21: "イ",
    22: "01", 24: "가", 30: "甲", 37: "一", 39: "一", 58: "а", 59: "А", _BULLET: "", 255: "",
}  # fmt: skip


class _DocLevel(NamedTuple):
    start: int = 1
    format: int = _BULLET
    pattern: str = ""
    all_digits: bool = False


class _Use(NamedTuple):
    """A list as some paragraphs use it, with levels of their own, and with the counts that it begins again at."""

    list_id: int
    levels: list[_DocLevel]
    restarts: dict[int, int]


def spelled_as(format: int, count: int) -> str:
    return spelled(count, _STYLES.get(format, "1"))


class DocNumbering:
    def __init__(self, file: DocFile, fonts: dict[int, str]) -> None:
        self._fonts = fonts
        self._uses = self._read_uses(
            file.table(DocTable.LIST_USES), self._read_lists(file.table(DocTable.LISTS, to_end=True))
        )
        self._counters: defaultdict[int, ListCounter] = defaultdict(ListCounter)

    def label(self, use_number: int, depth: int) -> str:
        """Count a paragraph, and return its number or tick. A bullet is layout."""
        if (use := self._uses.get(use_number)) is None or depth >= _LEVELS:
            return ""
        counter, level = self._counters[use.list_id], use.levels[depth]
        if depth in use.restarts:
            counter.restart(depth, use.restarts.pop(depth))
        counts = counter.step(depth, [level.start for level in use.levels])
        if level.format == _BULLET:
            return level.pattern if is_tick(level.pattern) else ""

        def spell(placeholder: re.Match[str]) -> str:
            at = ord(placeholder[0])
            return spelled_as(0 if level.all_digits else use.levels[at].format, counts[at]) if at <= depth else ""

        return _PLACEHOLDER.sub(spell, level.pattern)

    def _read_lists(self, table: bytes) -> dict[int, list[_DocLevel]]:
        heads = range(2, min(2 + 28 * number(table, 0), len(table)), 28)
        lists, at = {}, heads.stop
        for head in heads:
            levels = lists[number(table, head, 4)] = [_DocLevel()] * _LEVELS
            for depth in range(1 if number(table, head + 26, 1) & 1 else _LEVELS):
                levels[depth], at = self._read_level(table, at)
        return lists

    def _read_uses(self, table: bytes, lists: dict[int, list[_DocLevel]]) -> dict[int, _Use]:
        heads = range(4, min(4 + 16 * number(table, 0, 4), len(table)), 16)
        uses, at = {}, heads.stop
        for count, head in enumerate(heads, 1):
            list_id, at = number(table, head, 4), at + 4
            use = uses[count] = _Use(list_id, list(lists.get(list_id, [_DocLevel()] * _LEVELS)), {})
            for _ in range(number(table, head + 12, 1)):
                start, flags, at = number(table, at, 4), number(table, at + 4, 1), at + 8
                depth = min(flags & 0xF, _LEVELS - 1)
                if flags & 0x20:
                    use.levels[depth], at = self._read_level(table, at)
                if flags & 0x10:
                    use.restarts[depth] = use.levels[depth].start if flags & 0x20 else start
        return uses

    def _read_level(self, table: bytes, at: int) -> tuple[_DocLevel, int]:
        look_at = at + 28 + number(table, at + 25, 1)
        pattern_at = look_at + number(table, at + 24, 1)
        (pattern, end), format = string(table, pattern_at), number(table, at + 4, 1)
        if format == _BULLET:
            pattern = shown_in(self._fonts.get(changes_in(table[look_at:pattern_at]).get(FONT, -1), ""), pattern)
        return _DocLevel(number(table, at, 4), format, pattern, bool(number(table, at + 5, 1) & 4)), end
