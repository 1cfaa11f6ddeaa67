"""RTF's groups and control words, and the text between them as its font and effects show it."""

from copy import copy

from msgspec import Struct

from dedup.extract.code_pages import codec_of
from dedup.extract.fonts import LOWERED, RAISED, Font, height_of_shift
from dedup.extract.places import TableRow
from dedup.extract.rtf import words
from dedup.extract.rtf.document import RtfDocument
from dedup.extract.rtf.tokens import BINARY, CLOSE, OPEN, TEXT, tokens
from dedup.extract.story import Story
from dedup.extract.symbol_fonts import is_symbol_font

_SWITCHES = {"deleted": "deleted", "revised": "revised", "v": "hidden", "strike": "struck", "striked": "struck"}
_SWITCHES |= {"caps": "capitals"}
_HEIGHTS = {"super": RAISED, "sub": LOWERED, "nosupersub": ""}
_USUAL_SHIFT = 6  # half points
_COLOURS = ("cf", "highlight", "cb", "chcbpat")
_SETTINGS = ("fftype", "ffres", "ffdefres", "ftnstart", "aftnstart")
_PLACES = ("shpleft", "shptop", "dpx", "dpy", "dpline", "dprect", "dpellipse", "dparc", "dppolyline", "dppolygon")
_BLACK, _WHITE = "red0green0blue0", "red255green255blue255"


class _RtfGroup(Struct):
    """The state of a group in braces, which it inherits from the group around it."""

    story: Story
    font: int | None = None
    fallback_length: int = 1  # characters that follow each \u, for programs without Unicode
    effects: frozenset[str] = frozenset()
    colours: dict[str, str] = {}
    height: str = ""
    in_table: bool = False


class RtfParser:
    def __init__(self) -> None:
        self._document = RtfDocument()
        self._group = _RtfGroup(self._document.body)
        self._outer: list[_RtfGroup] = []
        self._bytes = bytearray()  # a character may take two, so they are decoded together
        self._to_skip = 0
        self._starred = False
        self._code_page, self._default_font = 1252, 0
        self._font_pages: dict[int | None, int] = {}
        self._font_names: dict[int | None, str] = {}
        self._symbol_fonts: dict[int | None, str] = {}
        self._row, self._merged_cells = TableRow([0], []), set[int]()

    def parse(self, data: bytes) -> RtfDocument:
        for word, number, text in tokens(data):
            if word == TEXT:
                self._add_bytes(text)
                continue
            if self._bytes:
                self._decode_bytes()
            if word == BINARY:
                self._group.story.binary = text
            elif word not in (OPEN, CLOSE):
                self._control(word, number)
            elif not self._brace(word):
                return self._document
        raise ValueError("it ends before its last closing brace")

    def _brace(self, brace: str) -> bool:
        """Open or close a group, and tell whether the document goes on."""
        self._to_skip, self._starred = 0, False
        if brace == OPEN:
            self._outer.append(self._group)
            self._group = copy(self._group)
        else:
            story, depth, self._group = self._group.story, len(self._outer), self._outer.pop()
            if story.depth == depth:
                self._document.end(story, self._group.story)
            while self._document.open_fields and self._document.open_fields[-1][0] >= depth:
                self._document.end_result()
        return bool(self._outer)

    def _control(self, word: str, number: int | None) -> None:
        starred, self._starred = self._starred, word == "*"
        group = self._group
        if word == "ud" and group.story.destination == "upr":  # the Unicode twin of the group before it
            group.story = self._outer[-2].story
        elif word in words.DESTINATIONS or (starred and word not in words.SHOWN_THOUGH_STARRED):
            if len(self._outer) > max(group.story.depth, 1):
                group.story = self._document.begin(word, len(self._outer))
                if word not in words.LIST_LABELS and word not in words.EQUATION_PARTS:
                    group.effects, group.height, group.in_table = group.effects & {"deleted"}, "", False
        elif word in words.CHARACTERS:
            self._add(words.CHARACTERS[word], plain=True)
            if word == "par" and not group.in_table:
                group.story.start_paragraph_outside_tables()
        elif word == "u" and number is not None:
            self._add(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif setter := _SETTERS.get(word):
            setter(self, word, number)

    def _set_font(self, word: str, number: int | None) -> None:
        if word == "f":
            self._group.font = number
        elif word == "uc":
            self._group.fallback_length = max(number or 0, 0)
        elif word == "fcharset":
            if number in words.CODE_PAGES:
                self._font_pages[self._group.font] = words.CODE_PAGES[number]
        elif word == "deff":
            self._default_font = number or 0
        else:
            self._code_page = words.CHARACTER_SETS.get(word) or number or self._code_page

    def _set_effect(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "plain":
            group.font, group.effects, group.colours, group.height = None, frozenset(), {}, ""
        elif word in _HEIGHTS:
            group.height = "" if number == 0 else _HEIGHTS[word]
        elif word in ("up", "dn"):
            shift = _USUAL_SHIFT if number is None else number
            group.height = height_of_shift(shift if word == "up" else -shift)
        elif word in _COLOURS:
            others = {name: colour for name, colour in group.colours.items() if name != word}
            group.colours = others | {word: word + colour} if (colour := self._colour(word, number)) else others
        else:
            effect, is_on = _SWITCHES[word], number != 0
            group.effects = group.effects | {effect} if is_on else group.effects - {effect}
            self._document.extras.tracked_changes |= is_on and effect in ("deleted", "revised")

    def _set_table(self, word: str, number: int | None) -> None:
        cell = len(self._row.edges) - 1
        if word in ("intbl", "pard"):
            self._group.in_table = word == "intbl"
        elif word.endswith("cell"):
            self._group.story.end_cell(word == "nestcell")
        elif word.endswith("row"):
            self._group.story.end_row(word == "nestrow", self._merged_cells, self._row)
        elif word == "trowd":
            self._row, self._merged_cells = TableRow([0], []), set()
        elif word == "trleft":
            self._row.edges[0] = number or 0
        elif word in ("clmrg", "clvmrg"):
            self._row.merged.append(cell)
            self._merged_cells |= {cell} if word == "clmrg" else set()
        elif word == "cellx":
            self._row.edges.append(number or 0)
        elif colour := self._colour(word, number):
            self._document.add_look(f"cell {cell} {colour}")

    def _set_other(self, word: str, number: int | None) -> None:
        document, story = self._document, self._group.story
        if word in ("red", "green", "blue"):
            story.pieces.append(f"{word}{number}" if story.destination == "colortbl" else "")
        elif word == "chftn":
            if not self._group.effects & {"deleted", "hidden"}:
                document.add_note_mark(story)
        elif word == "ftnalt":
            story.settings[word] = 1
        elif word in _SETTINGS:
            document.settings[word] = number or 0
        elif word in _PLACES:
            document.add_look(f"{word}{number}")
        else:
            prefix, _, style = word.partition("ftn")
            document.note_styles[prefix + "ftn"] = words.NOTE_STYLES[style]

    def _colour(self, word: str, number: int | None) -> str:
        table = self._document.colour_table
        colour = table[number] if number is not None and 0 <= number < len(table) else ""
        return "" if colour == _BLACK or (colour == _WHITE and word != "cf") else colour  # white letters vanish

    def _add_bytes(self, data: bytes) -> None:
        if self._group.story.destination in words.BINARY:
            self._group.story.data += data
        else:
            self._bytes += data[self._to_skip :]
            self._to_skip = max(self._to_skip - len(data), 0)

    def _decode_bytes(self) -> None:
        font = self._default_font if self._group.font is None else self._group.font
        in_symbols = font in self._symbol_fonts and not self._group.story.is_code
        codec = "latin-1" if in_symbols else codec_of(self._font_pages.get(font, self._code_page))
        self._add(self._bytes.decode(codec, "replace"))
        self._bytes.clear()

    def _add(self, text: str, plain: bool = False) -> None:
        group, set_apart = self._group, self._document.set_apart
        font = self._default_font if group.font is None else group.font
        if group.story.destination == "fonttbl":
            self._font_names[font] = self._font_names.get(font, "") + text
            if is_symbol_font(name := self._font_names[font].partition(";")[0].strip()):
                self._symbol_fonts[font] = name
        elif group.story.is_code:
            group.story.pieces.append(text)
        else:
            for why in (*group.effects & {"deleted", "revised", "hidden"}, *group.colours.values()):
                set_apart[why].append(text)
            symbols = "" if plain else self._symbol_fonts.get(font, "")
            if not (group.effects or group.height or symbols):
                group.story.pieces.append(text)
            elif not group.effects & {"deleted", "hidden"}:
                text = text.upper() if "capitals" in group.effects and not symbols else text
                group.story.add(text, Font(symbols, "struck" in group.effects, group.height))


_SETTERS = {
    **dict.fromkeys(("f", "uc", "fcharset", "deff", "ansicpg", *words.CHARACTER_SETS), RtfParser._set_font),
    **dict.fromkeys(("plain", "up", "dn", *_HEIGHTS, *_SWITCHES, *_COLOURS), RtfParser._set_effect),
    **dict.fromkeys(("intbl", "pard", "cell", "nestcell", "row", "nestrow"), RtfParser._set_table),
    **dict.fromkeys(("trowd", "trleft", "clmrg", "clvmrg", "cellx", "clcbpat"), RtfParser._set_table),
    **dict.fromkeys(("red", "green", "blue", "chftn", "ftnalt", *_SETTINGS, *_PLACES), RtfParser._set_other),
    **{kind + style: RtfParser._set_other for kind in ("ftn", "aftn") for style in words.NOTE_STYLES},
}
