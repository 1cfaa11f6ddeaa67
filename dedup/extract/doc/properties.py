"""The properties of characters and paragraphs, which a DOC file stores as lists of changes (`Sprm`) to a style."""

from functools import lru_cache

from dedup.extract.doc.file import DocFile, DocTable, number, string

Properties = dict[int, int]

DELETED, INSERTED, IS_DATA, STRUCK, CAPITALS, HIDDEN = 0x800, 0x801, 0x806, 0x837, 0x83B, 0x83C
STRUCK_TWICE, HEIGHT, FONT, CHARACTER_STYLE = 0x2A53, 0x2A48, 0x4A4F, 0x4A30
DATA_PLACE, SYMBOL, IS_OBJECT = 0x6A03, 0x6A09, 0x80A
OLD_COLOUR, COLOUR, HIGHLIGHT, CELL_COLOURS = 0x2A42, 0x6870, 0x2A0C, 0xD612
LIST, LEVEL, IN_TABLE, ROW_END, NESTED_CELL_END, NESTED_ROW_END = 0x460B, 0x260A, 0x2416, 0x2417, 0x244B, 0x244C
STYLE, MORE_IN_DATA = 0x4600, 0x6646
SHIFT = 0x4845
TABLE_DEFINITION = 0xD608  # its length takes two bytes

_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)  # by the top three bits of a change's code; 0 means that a length follows
_SWITCHES = (STRUCK, CAPITALS, HIDDEN)
_AS_STYLE, _AGAINST_STYLE = 0x80, 0x81
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_DEEPEST_STYLE = 20  # styles may be based on each other in a circle


@lru_cache(maxsize=4096)
def changes_in(data: bytes) -> Properties:
    changes, at = {}, 0
    while at + 2 < len(data):
        code, at = number(data, at), at + 2
        size = _SIZES[code >> 13]
        if not size:
            size, at = (max(number(data, at) - 1, 0), at + 2) if code == TABLE_DEFINITION else (data[at], at + 1)
        changes[code], at = number(data, at, size), at + size
    return changes


def changed(style: Properties, changes: Properties) -> Properties:
    result = style | changes
    for code in _SWITCHES:
        if changes.get(code) in (_AS_STYLE, _AGAINST_STYLE):
            result[code] = bool(style.get(code)) != (changes[code] == _AGAINST_STYLE)
    return result


def styles_in(file: DocFile) -> dict[int, Properties]:
    """Return what each style sets, with all that it inherits."""
    table, own = file.table(DocTable.STYLES), dict[int, tuple[int, Properties]]()
    at, name_at = 2 + number(table, 0), number(table, 4)
    for index in range(number(table, 2)):
        style, at = table[at + 2 : at + 2 + number(table, at)], at + 2 + number(table, at)
        base, kind = divmod(number(style, 2), 16)
        first = string(style, name_at)[1] + 2
        size = number(style, first)
        if kind == _PARAGRAPH_STYLE:
            second = first + 2 + size + size % 2
            of_characters = changes_in(style[second + 2 : second + 2 + number(style, second)])
            own[index] = base, changes_in(style[first + 4 : first + 2 + size]) | of_characters
        elif kind == _CHARACTER_STYLE:
            own[index] = base, changes_in(style[first + 2 : first + 2 + size])

    def inherited(index: int, depth: int) -> Properties:
        return changed(inherited(own[index][0], depth - 1), own[index][1]) if depth and index in own else {}

    return {index: inherited(index, _DEEPEST_STYLE) for index in own}


def fonts_in(file: DocFile) -> dict[int, str]:
    table, names, at = file.table(DocTable.FONTS), dict[int, str](), 4
    while at < len(table):
        end = at + 1 + table[at]
        names[len(names)], at = table[at + 40 : end].decode("utf-16-le", "replace").partition("\0")[0], end
    return names
