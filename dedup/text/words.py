"""What counts as a word, a number and a sentence. `tokens.py` does the same with arrays, for matching."""

import re

from dedup.text.folding import IDEOGRAPHS, UNSPACED

# Combining marks such as vowel signs, which \w leaves out.
COMBINING = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = rf"(?:[^\W\d_{RAISED_DIGITS}{UNSPACED}]|[{COMBINING}])"
NUMBER = r"\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,:/'’-]\d+)*"
WORD = rf"{_LETTER}+(?:['’-]{_LETTER}+)*"
_NUMBER = re.compile(NUMBER)
_PIECE = re.compile(rf"{WORD}|{NUMBER}|\n|[^\S\n]+|.")
# A pattern for each mark that a sentence can end in, since one that starts with a fixed character is found far faster.
_SENTENCE_ENDS = {
    mark: re.compile(rf"{re.escape(mark)} {'' if mark in '.!?…' else '(?<=[.!?…]. )'}(?![a-zß-ÿа-я\d])")
    for mark in ".!?…\"'”’)"
}
_AFTER_OTHER_STOP = re.compile(r"(?<=[。！？।؟]) ?(?!\n|$)")
_LETTER_RUN, _ASCII_LETTERS = re.compile(rf"{_LETTER}+|[{UNSPACED}]+"), re.compile("[a-zA-Z]+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


def split_words(text: str) -> list[str]:
    """Split into words, numbers, marks and white space that join back to the text. Unspaced scripts go by character."""
    return _PIECE.findall(text)


def letter_runs(name: str) -> list[str]:
    """Split a file's name into words, which digits, hyphens and apostrophes all separate."""
    return (_ASCII_LETTERS if name.isascii() else _LETTER_RUN).findall(name)


def alphanumeric_runs(name: str) -> list[str]:
    """Split a name into runs of letters and digits, with each ideograph by itself."""
    return re.findall(rf"[{IDEOGRAPHS}]|[^\W_{IDEOGRAPHS}]+", name)


def sentence_per_line(text: str) -> str:
    for mark, ending in _SENTENCE_ENDS.items():
        if mark in text:
            text = ending.sub(f"{mark}\n", text)
    return text if text.isascii() else _AFTER_OTHER_STOP.sub("\n", text)


def word_count(text: str) -> int:
    """Count words roughly, which is enough for shares. Two characters of an unspaced script count as a word."""
    return len(text.split()) + (0 if text.isascii() else sum(map(len, _UNSPACED_RUN.findall(text))) // 2)


def shorten(text: str, length: int) -> str:
    """Cut a text to a length and add "…". The cut falls between words if it can, and never inside a number."""
    if len(text) <= length:
        return text
    end = text.rfind(" ", length // 2, length + 1)
    end = length if end < 0 else end
    numbers = _NUMBER.finditer(text, 0, length + 8)  # far enough to see a further group of digits
    return text[: next((it.start() for it in numbers if it.start() < end < it.end()), end)].rstrip() + "…"
