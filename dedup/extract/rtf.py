"""Rich Text Format, with its footnotes and text boxes, and with tracked changes accepted."""

import codecs
import re
from collections import defaultdict
from copy import copy
from zlib import crc32

from msgspec import Struct

from dedup.extract.content import Content, document_date
from dedup.extract.extras import Extras
from dedup.extract.paragraphs import join_surrogates, one_line, tidy
from dedup.settings import ReadSettings

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_BODY, _NOWHERE = "body", ""
_LEFT_OUT = (
    "annotation colortbl fldinst fonttbl footer footerf footerl footerr header headerf headerl headerr listtext "
    "nonesttables nonshppict pntext shprslt sp stylesheet tc xe"
)
# Where the text of a group goes. A group that begins with \* goes nowhere unless it is listed here.
_DESTINATIONS = {
    **dict.fromkeys(("shptxt", "dptxbxtext"), "boxes"),
    **dict.fromkeys(("shpinst", "do", "info", "upr"), "wrapper"),  # no text of its own, but some in groups inside
    **{name: name for name in ("footnote", "title", "author", "pict")},
    **dict.fromkeys(_LEFT_OUT.split(), _NOWHERE),
}
_SHOWN_THOUGH_STARRED = ("shppict", "ud", "moMath", "cs")
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "sect", "page", "column", "cell", "nestcell", "row", "\n", "\r"), "\n"),
    **dict.fromkeys(("tab", "emspace", "enspace", "qmspace", "~"), " "),
    "emdash": "—", "endash": "–", "bullet": "•", "_": "-",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
}  # fmt: skip
_CODE_PAGES = {  # by a font's \fcharset
    77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
    177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
_CHARACTER_SETS = {"mac": 10000, "pc": 437, "pca": 850}
_REVISED = re.compile(rb"\\revtim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)(?:\s*\\hr(\d+)\s*\\min(\d+))?")
_TRACKED = re.compile(rb"\\(?:revised|deleted)\b")


class _RtfGroup(Struct):
    """The state of a group in braces, which it inherits from the group around it."""

    destination: str = _BODY
    font: int | None = None
    fallback_length: int = 1  # characters that follow each \u, for programs without Unicode
    deleted: bool = False
    hidden: bool = False


def read(data: bytes, settings: ReadSettings) -> Content:
    parser = _Parser()
    parser.parse(data)
    revised = _REVISED.search(data)
    date = "{:04}-{:02}-{:02}T{:02}:{:02}".format(*map(int, revised.groups(b"0"))) if revised else ""
    extras = Extras(comments=b"\\annotation" in data, tracked_changes=bool(_TRACKED.search(data))).add(
        "pictures", (crc32(picture.encode()) for picture in parser.text("pict").split())
    )
    text = tidy("\n".join(map(parser.text, (_BODY, "boxes", "footnote"))))
    title, author = one_line(parser.text("title")), one_line(parser.text("author"))
    return Content("rtf", text, title, author, document_date(date), extras)


class _Parser:
    def __init__(self) -> None:
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        self._group = _RtfGroup()
        self._outer: list[_RtfGroup] = []
        self._bytes = bytearray()  # a character may take two, so they are decoded together
        self._to_skip = 0
        self._starred = False
        self._code_page = 1252
        self._default_font = 0
        self._font_pages: dict[int | None, int] = {}

    def text(self, destination: str) -> str:
        return join_surrogates("".join(self._texts[destination]))

    def parse(self, data: bytes) -> None:
        position = 0
        while token := _TOKEN.search(data, position):
            position = token.end()
            word, number, hexadecimal, symbol, brace, text = token.groups()
            if text:
                self._add_bytes(text.translate(None, b"\r\n"))
            elif hexadecimal:
                self._add_bytes(bytes([int(hexadecimal, 16)]))
            elif symbol and symbol in b"\\{}":
                self._add_bytes(symbol)
            elif word == b"bin":
                position += max(int(number or 0), 0)
            else:
                self._decode_bytes()
                if not brace:
                    self._control((word or symbol).decode("latin-1"), int(number) if number else None)
                elif not self._brace(brace):
                    return
        raise ValueError("it ends before its last closing brace")

    def _brace(self, brace: bytes) -> bool:
        """Open or close a group, and tell whether the document goes on."""
        self._to_skip, self._starred = 0, False
        if brace == b"{":
            self._outer.append(self._group)
            self._group = copy(self._group)
        else:
            self._group = self._outer.pop()
        return bool(self._outer)

    def _control(self, word: str, number: int | None) -> None:
        starred, self._starred = self._starred, word == "*"
        group = self._group
        if word in _DESTINATIONS:
            if group.destination != _NOWHERE:
                group.destination = _DESTINATIONS[word]
                self._add("\n")
        elif word == "ud" and group.destination == "wrapper":  # the Unicode twin of the group before it
            group.destination = self._outer[-2].destination
        elif starred and word not in _SHOWN_THOUGH_STARRED:
            group.destination = _NOWHERE
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word == "u" and number is not None:
            self._add(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        else:
            self._set(word, number)

    def _set(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "f":
            group.font = number
        elif word == "plain":
            group.font, group.deleted, group.hidden = None, False, False
        elif word == "uc":
            group.fallback_length = max(number or 0, 0)
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "v":
            group.hidden = number != 0
        elif word == "fcharset" and number in _CODE_PAGES:
            self._font_pages[group.font] = _CODE_PAGES[number]
        elif word == "deff":
            self._default_font = number or 0
        elif word == "ansicpg" or word in _CHARACTER_SETS:
            self._code_page = _CHARACTER_SETS.get(word) or number or self._code_page

    def _add_bytes(self, data: bytes) -> None:
        self._bytes += data[self._to_skip :]
        self._to_skip = max(self._to_skip - len(data), 0)

    def _decode_bytes(self) -> None:
        if self._bytes:
            font = self._default_font if self._group.font is None else self._group.font
            self._add(self._bytes.decode(_codec(self._font_pages.get(font, self._code_page)), "replace"))
            self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self._group
        if group.destination != _NOWHERE and not (group.deleted or group.hidden):
            self._texts[group.destination].append(text)


def _codec(code_page: int) -> str:
    try:
        return "mac-roman" if code_page == 10000 else codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return "cp1252"
