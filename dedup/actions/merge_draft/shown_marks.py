"""What a text shows and nobody has typed: automatic numbers, marks of notes and empty cells, and formatting.

A draft edits what was typed. Word goes on working out the rest, so a second "1." must not be typed before a clause.
"""

import re
from collections import Counter

from dedup.extract.paragraphs import tidy
from dedup.findings.alignment import align
from dedup.findings.numbering import LABEL
from dedup.text.marks import EMPTY_CELL, STRUCK
from dedup.text.words import RAISED_DIGITS

_TOKEN = re.compile(rf"[^\W{RAISED_DIGITS}]+|{STRUCK}|.", re.DOTALL)
_NOTE_MARK = re.compile(rf"^[{RAISED_DIGITS}]+(?= )", re.MULTILINE)
_RAISED = re.compile(f"[{RAISED_DIGITS}]+")


def as_typed(new: str, shown: str, typed: str) -> str:
    """Return the new text as it would be typed into a Word file that shows `shown` and holds the characters `typed`."""
    if shown == typed:
        return new
    automatic = set(_label_shapes(shown) - _label_shapes(typed))
    has_notes = len(_NOTE_MARK.findall(shown)) > len(_NOTE_MARK.findall(typed))
    new, shown = (_without_marks(text, automatic, has_notes) for text in (new, shown))
    new_tokens, shown_tokens, typed_tokens = (_TOKEN.findall(text + "\n") for text in (new, shown, typed))
    in_new = {
        at: at - span.a_start + span.b_start
        for span in align(shown_tokens, new_tokens)
        if span.equal
        for at in range(span.a_start, span.a_end)
    }
    for span in align(shown_tokens, typed_tokens):
        first, last = in_new.get(span.a_start), in_new.get(max(span.a_end - 1, span.a_start))
        if span.equal or first is None or last is None:
            continue
        replacement = "".join(typed_tokens[span.b_start : span.b_end])
        if span.a_start == span.a_end:
            new_tokens[first] = replacement + new_tokens[first]
        elif last - first == span.a_end - span.a_start - 1:  # the new text has all of it, unchanged
            new_tokens[first : last + 1] = [replacement, *[""] * (last - first)]
    return tidy("".join(new_tokens))


def typed_words(text: str) -> list[str]:
    """Return the words without anything that Word may have worked out, to compare a draft with a text."""
    return _without_marks(_RAISED.sub("", text), set(_label_shapes(text)), has_notes=False).split()


def _label_shapes(text: str) -> Counter[str]:
    return Counter(_shape(label) for line in text.split("\n") if (label := LABEL.match(line)))


def _shape(label: re.Match[str]) -> str:
    return f"{label['word']}{label['open']}{label['above'].count('.')}{label['close']}"


def _without_marks(text: str, shapes: set[str], has_notes: bool) -> str:
    notes = set(_NOTE_MARK.findall(text)) if has_notes else set()
    text = _RAISED.sub(lambda mark: "" if mark[0] in notes else mark[0], text)
    lines = text.replace(EMPTY_CELL, "").replace(STRUCK, "").split("\n")
    labels = map(LABEL.match, lines)
    rests = (line[it.end() :] if it and _shape(it) in shapes else line for line, it in zip(lines, labels, strict=True))
    return tidy("\n".join(rests))
