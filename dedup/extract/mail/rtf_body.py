"""The HTML that Outlook wraps in RTF: tags stand in their own groups, and \\htmlrtf switches off what is only RTF."""

import re
from itertools import groupby

from dedup.extract.rtf.words import CODE_PAGES

_TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_DECLARED_PAGE = re.compile(rb"\\ansicpg(\d+)")
_FONT = re.compile(rb"\{\\f(\d+)[^{};]*?\\fcharset(\d+)")
_CHARACTERS = {
    b"par": "\n", b"line": "\n", b"tab": "\t", b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”",
    b"bullet": "•", b"endash": "–", b"emdash": "—", b"~": "\xa0", b"_": "-", b"{": "{", b"}": "}", b"\\": "\\",
}  # fmt: skip
_TABLES = (b"fonttbl", b"colortbl", b"stylesheet", b"pntext", b"*")
_PAGE_NAMES = {20127: "ascii", 20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp", 51932: "euc-jp",
               51949: "euc-kr", 54936: "gb18030", 65001: "utf-8"}  # fmt: skip


def code_page_name(page: int) -> str:
    """Return Python's name for one of Windows' code pages."""
    return f"iso-8859-{page - 28590}" if 28590 < page < 28606 else _PAGE_NAMES.get(page, f"cp{page}")


def wrapped_html(rtf: bytes) -> str:
    default = int(declared[1]) if (declared := _DECLARED_PAGE.search(rtf)) else 1252
    fonts = {int(font): CODE_PAGES.get(int(charset), default) for font, charset in _FONT.findall(rtf)}
    pieces: list[tuple[str, bytes]] = []  # each with its encoding
    off, in_table, page, fallback, to_skip = False, False, default, 1, 0
    outer = []
    for word, number, code, symbol, brace, text in _TOKEN.findall(rtf):
        if brace == b"{":
            outer.append((off, in_table, page, fallback))
        elif brace and outer:
            off, in_table, page, fallback = outer.pop()
        elif word == b"htmltag":
            off, in_table, page = False, False, default
        elif word == b"htmlrtf":
            off = number != b"0"
        elif word == b"f":
            page = fonts.get(int(number or 0), default)
        elif word == b"uc":
            fallback = int(number or 0)
        elif (word or symbol) in _TABLES:
            in_table = True
        elif off or in_table:
            continue
        elif word == b"u":
            pieces.append(("utf-16-le", (int(number or 0) & 0xFFFF).to_bytes(2, "little")))
            to_skip = fallback
        elif character := _CHARACTERS.get(word or symbol):
            pieces.append(("utf-8", character.encode()))
        elif data := text or bytes.fromhex(code.decode()):
            pieces.append((code_page_name(page), data[to_skip:]))
            to_skip = max(0, to_skip - len(data))
    runs = groupby((piece for piece in pieces if piece[1]), lambda piece: piece[0])
    return "".join(b"".join(data for _, data in run).decode(encoding, "replace") for encoding, run in runs)
