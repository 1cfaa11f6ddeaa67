"""Words and sentences as people read them, for showing and quoting a text."""

from __future__ import annotations

import re

from dedup.text.folding import UNSPACED

_COMBINING = (
    "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d"  # \w leaves out vowel signs
)
_LETTER = rf"(?:[^\W\d_{UNSPACED}]|[{_COMBINING}])"
NUMBER = r"\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,:/'’-]\d+)*"
WORD = rf"{_LETTER}+(?:['’-]{_LETTER}+)*"
_PIECE = re.compile(rf"{WORD}|{NUMBER}|\n|[^\S\n]+|.")
_SENTENCE_END = re.compile(r"([.!?…][\"'”’)]?) (?![a-zß-ÿа-я\d])|([。！？।؟]) ?(?!\n|$)")


def split_words(text: str) -> list[str]:
    """Words, numbers, marks and white space, which join back to the text. Unspaced scripts go by character."""
    return _PIECE.findall(text)


def sentence_per_line(text: str) -> str:
    return _SENTENCE_END.sub(r"\1\2\n", text)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
