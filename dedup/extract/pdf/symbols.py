"""Characters in symbol fonts, and bullets."""

import re

from dedup.extract.pdf.characters import Characters
from dedup.extract.pdf.lines import LineSpan
from dedup.extract.pdf.open_symbol import is_open_symbol, replaced_font
from dedup.extract.symbol_fonts import shown_in

_PRIVATE = range(0xF020, 0xF100)
_PLAIN_BULLETS = "•▪➢·"
_SHAPES = "■●○"  # bullets on a page, but in other formats they are typed, and may be the answers on a form
_SYMBOL_BULLETS = _SHAPES + "□◆❖★✓→⇨♦"  # those that Word and PowerPoint offer
_TYPEWRITER = re.compile("Courier|Mono|Cousine")
_VISIBLE = re.compile(r"\S")


def spell_symbols(characters: Characters, spans: list[LineSpan], symbol_runs: dict[int, str]) -> list[str]:
    """Write what symbol fonts show, and every bullet as "•". Return the bullets that may mean something."""
    text, meaningful = characters.text, []
    for span in spans:
        first = span.start
        if symbol_runs:
            _spell_line(characters, span, symbol_runs)
        shown = characters.edits.get(first, text[first])
        if not shown or (shown.isascii() and shown != "o"):
            continue
        after = _VISIBLE.search(text, first + 1, span.end)
        if shown in _SHAPES or (first in characters.edits and after and shown in _SYMBOL_BULLETS + _PLAIN_BULLETS):
            characters.edits[first] = "•"
            if shown not in _PLAIN_BULLETS:
                meaningful.append(shown + "".join(text[first + 1 : span.end].split()[:1]))
        elif shown == "o" and after and after.start() > first + 1:
            font = characters.font(first)
            if _TYPEWRITER.search(font) and font != characters.font(after.start()):  # Word's second level of bullets
                characters.edits[first] = "•"
    return meaningful


def _spell_line(characters: Characters, span: LineSpan, symbol_runs: dict[int, str]) -> None:
    run = characters.run
    if (first := run(span.start)) not in symbol_runs and first == run(span.end - 1):
        return
    for index in range(span.start, span.end):
        if (address := run(index)) in symbol_runs and address and not characters.text[index].isspace():
            if not is_open_symbol(font := symbol_runs[address]):
                characters.edits[index] = _shown(font, characters.text[index])
            elif shown := _shown_in_open_symbol(characters, index):
                characters.edits[index] = shown


def _shown_in_open_symbol(characters: Characters, index: int) -> str:
    """Return what a character stands in for, or "" if it is itself, as most of this font's are."""
    character, box = characters.text[index], characters.box(index)
    code = ord(character) - 0xF000 * (ord(character) in _PRIVATE)
    if font := replaced_font(code, (box.right - box.left) / characters.size(index) * 1000):
        return shown_in(font, character)
    return chr(0xF000 + code) if character.isascii() and character.isalpha() else ""  # it has no Latin letters


def _shown(font: str, character: str) -> str:
    if ord(character) in _PRIVATE:
        return shown_in(font, character)
    if "symbol" in font.lower():  # its signs have names, by which PDFium has already found them: × is not code D7
        return shown_in(font, character) if character.isascii() and character.isalpha() else character
    code = character.encode("cp1252", "ignore") if character != "•" else b""
    return shown_in(font, code.decode("latin-1") or character)
