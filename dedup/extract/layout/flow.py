"""The joining of lines into the paragraphs that they were wrapped from."""

import re
from itertools import pairwise

from dedup.extract.layout.page import BREAK_HYPHEN, PageLayout, TextLine
from dedup.extract.paragraphs import BULLETS, is_unspaced, line_separator, tidy

_SHAPES = "■●○"  # bullets on a page, but in other formats they are typed, and may be the answers on a form
_LEADING_SHAPE = re.compile(f"^[{_SHAPES}] ?", re.MULTILINE)
_BULLETS = BULLETS + _SHAPES + "\uf0b7\uf0a7\uf0d8\uf0fc"  # with those of the Symbol and Wingdings fonts
_SENTENCE_ENDS = ".!?:。！？؟।"
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)] |[-–*] ")
_WORD = re.compile(rf"\w+(?:[-{BREAK_HYPHEN}]\w+)*")
_HEAD_OF_WORD = re.compile(r"\w{1,40}$")
_TAIL_OF_WORD = re.compile(r"\w*")
_WIDEST_SPACING = 2.25  # double spacing, and a little more
_FULL_LINE = 0.9  # lines of one width differ this much in their number of characters
_CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw", "och", "og"))  # as in "pre- and post-war"


def join_lines(pages: list[PageLayout], typeset: bool) -> str:
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return ""
    steps = sorted([below.top - line.top for line, below in pairwise(lines) if below.top > line.bottom - 3])
    usual_step = steps[len(steps) // 4] if steps else 0
    pieces: list[str] = []
    previous = lines[0]
    for line, following in pairwise(lines):
        text = line.text
        if text[-1] == BREAK_HYPHEN and not following.text[0].islower() and _is_set_apart(line, following, usual_step):
            pieces += (text[:-1], "-\n")  # a paragraph that ends in a hyphen, such as "-or-"
        elif text[-1] == BREAK_HYPHEN or text[-1] == "\xad":
            pieces.append(text)
        elif not _is_wrapped(previous, line, following, usual_step):
            pieces += (text, "\n")
        elif text[-1] == "-" and text[-2:-1].isalpha() and following.text[0].islower():
            pieces += (text[:-1], BREAK_HYPHEN)  # PDFium does not look across columns and pages
        else:
            pieces += (text, line_separator(text, following.text))
        previous = line
    pieces.append(lines[-1].text)
    text = _rejoin_hyphenated("".join(pieces), len(lines), typeset)
    return tidy(text if text.isascii() else _LEADING_SHAPE.sub("", text))


def _is_set_apart(line: TextLine, following: TextLine, usual_step: float) -> bool:
    size, step = line.bottom - line.top, following.top - line.top
    return (step > usual_step * 1.2 and step > size * 1.3) or step > size * _WIDEST_SPACING


def _is_wrapped(previous: TextLine, line: TextLine, following: TextLine, usual_step: float) -> bool:
    size, step = line.bottom - line.top, following.top - line.top
    first, last = following.text[0], line.text[-1]
    if first in _BULLETS:
        return False
    mid_sentence = last not in _SENTENCE_ENDS and (first.islower() or (first > "\u0dff" and is_unspaced(first)))
    if step < size / 2:  # a new column or page, or more on the same line
        return mid_sentence or (last not in _SENTENCE_ENDS and len(line.text) > 0.85 * len(previous.text) > 30)
    if _is_set_apart(line, following, usual_step):
        return False
    if mid_sentence and first.islower():
        return not _LIST_NUMBER.match(following.text)
    if abs(following.bottom - following.top - size) > size * 0.2:
        return False
    if last in _SENTENCE_ENDS and (_LIST_NUMBER.match(following.text) or following.left > line.left + size * 0.7):
        return False
    # A line was wrapped if the next word would not have fitted on it.
    word, shortest = (1, 18) if is_unspaced(first) else (following.text.find(" ") + 1 or len(following.text), 40)
    column = max(len(previous.text), len(following.text), shortest)
    return len(line.text) + word > column * _FULL_LINE


def _rejoin_hyphenated(text: str, lines: int, typeset: bool) -> str:
    """Drop the hyphens that the typesetter added and keep the writer's, going by the document's other words."""
    if BREAK_HYPHEN not in text:
        return text
    words = set(_WORD.findall(text.lower()))
    pieces = text.split(BREAK_HYPHEN)
    halves = [(_find(_HEAD_OF_WORD, before[-40:]), _find(_TAIL_OF_WORD, after)) for before, after in pairwise(pieces)]
    joined = sum((head + tail).lower() in words for head, tail in halves)
    hyphenates = joined * 5 > len(halves) or len(halves) > max(2, lines / 12)
    # How many halves of a word that occurs nowhere else must be words themselves, for its hyphen to be the writer's.
    needed = 2 if hyphenates else 1 if typeset else 0
    joints = [_joint(head, tail, words, needed) for head, tail in halves]
    return "".join(piece + joint for piece, joint in zip(pieces, [*joints, ""], strict=True))


def _find(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""


def _joint(head: str, tail: str, words: set[str], whole_halves_needed: int) -> str:
    """Return what replaces a hyphen at a line's end: nothing if the typesetter added it, or else the hyphen."""
    if not (head[-1:].isalpha() and tail[:1].isalpha()):
        return "-"
    capital_inside = tail[0].isupper() and not head.isupper()
    head, tail = head.lower(), tail.lower()
    if head + tail in words:
        return ""
    if tail in _CONJUNCTIONS and whole_halves_needed < 2:
        return "- "
    if capital_inside or f"{head}-{tail}" in words or len(head) == 1:
        return "-"
    whole_halves = sum(len(half) > 3 and half in words for half in (head, tail))
    return "-" if whole_halves >= whole_halves_needed else ""
