"""The one form in which every reader returns its text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from dedup.text.marks import STRUCK
from dedup.text.pieces import chunks_of, is_long, recut, stands_alone

PARAGRAPH = "\u2029"  # marks a paragraph's end in markup, where a line end is only white space
# Text in a PDF, but formatting in the Word file that it was made from. The last three are in symbol fonts.
BULLETS = "•◦▪‣⁃➢\uf0b7\uf0a7\uf0d8"

_BEFORE_TEXT = BULLETS + " "
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"  # a terminal's colours
    "[\x00-\x08\x0e-\x1b\x7f-\x9f"  # controls that are not white space
    "\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff"  # soft hyphen, zero-width and direction marks
    "\ud800-\udfff\ufff9-\ufffc\ufffe\uffff]"  # halves of surrogate pairs, anchors, non-characters
)
_START_OF_COLOUR = re.compile(r"\x1b(?:\[[\d;]*)?")
_BETWEEN_STRUCK = re.compile(rf"(?<=[^\s~]){STRUCK}( ?){STRUCK}(?=[^\s~])")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb13-\ufb17]")
_UNSPACED_SCRIPT = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"  # Chinese and Japanese
)


def tidy(text: str) -> str:
    """Normalise text: a paragraph a line, none empty, single spaces, NFC, no bullets, ligatures or invisible marks."""
    return "".join(tidy_pieces(chunks_of(text))) if is_long(len(text)) else _tidy_whole(text)


def tidy_pieces(chunks: Iterable[str]) -> Iterator[str]:
    """Tidy a text that comes in chunks, which may be cut anywhere. The pieces join to what `tidy` gives."""
    for piece, following in pairwise(chain(recut(chunks, _can_cut), [""])):
        # With the next character in view, white space at the cut is not taken for the end of the text.
        yield _tidy_whole(piece + following[0])[:-1] if following else _tidy_whole(piece)


def _can_cut(text: str, at: int) -> bool:
    """Tell whether tidying keeps the character here as it is, whatever stands before it."""
    if not stands_alone(text[at]) or text[at] in BULLETS + STRUCK or _INVISIBLE.match(text[at]):
        return False
    escape = text.rfind("\x1b", 0, at)
    return escape < 0 or not _START_OF_COLOUR.fullmatch(text, escape, at)


def _tidy_whole(text: str) -> str:
    lines = text.replace("\u2028", " ").splitlines()
    text = "\n".join(filter(None, map(_tidy_line, filter(None, map(str.strip, lines)))))
    if STRUCK in text:  # one stretch, however many runs it was stored in
        text = _BETWEEN_STRUCK.sub(r"\1", text)
    if text.isascii() or unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFC", _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))


def _tidy_line(line: str) -> str:
    if not line.isprintable() or "\ufffc" in line:  # the one invisible mark that counts as printable
        line = " ".join(_INVISIBLE.sub("", line).split())
    elif "  " in line:
        line = " ".join(line.split())
    return line.lstrip(_BEFORE_TEXT)


def tidy_marked(text: str) -> str:
    """Tidy text whose paragraphs end in PARAGRAPH."""
    return tidy(text.replace("\n", " ").replace("\r", " "))


def one_line(text: str | None) -> str:
    """Tidy a title or a name."""
    return tidy(text).replace("\n", " ") if text else ""


def join_surrogates(text: str) -> str:
    """Join surrogate pairs, in which some formats spell a character beyond the first 65,536. Drop lone halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def line_separator(before: str, after: str) -> str:
    """Return what stood between two lines, neither empty, before they were wrapped: a space or nothing."""
    last = before[-1]
    if last in "-–—":
        return "" if before[-2:-1].isalnum() else " "
    if last.isascii() and after[0].isascii():
        return " "
    return "" if is_unspaced(last) or is_unspaced(after[0]) else " "


def is_unspaced(character: str) -> bool:
    """Tell whether the character is of a script that puts no spaces between words."""
    return _UNSPACED_SCRIPT.match(character) is not None
