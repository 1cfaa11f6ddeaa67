"""The edits that turn a document's characters into a wanted text: whole paragraphs first, then words.

White space and invisible characters that the readers ignore are never a difference.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from dedup.extract.paragraphs import is_unspaced, tidy
from dedup.findings.alignment import Span, align
from dedup.text.words import split_words

BREAK = "\n"
CHANCE_CHARACTERS = 20  # equal lines this short between changed ones, such as table cells, may be equal by chance
CHANCE_WORDS = 2  # and so may this many words between longer changes
_SPACE = re.compile(r"\s")


class TextEdit(NamedTuple):
    start: int
    end: int
    text: str
    whole_lines: bool  # adds lines between two others, and removes nothing


class _Token(NamedTuple):
    key: str
    start: int
    end: int


def edits_between(characters: str, wanted: str) -> list[TextEdit]:
    """Return the edits in text order. Each line of `characters` must end in a break, and `wanted` must be tidy."""
    old = _lines(characters)
    if not old:
        return [TextEdit(0, 0, wanted, whole_lines=False)]
    wanted += BREAK
    new = _lines(wanted)
    edits: list[TextEdit] = []
    for span in _changed_lines(old, new):
        old_words = _words(characters, old[span.a_start : span.a_end], old[span.a_start - 1].end if span.a_start else 0)
        new_words = _words(wanted, new[span.b_start : span.b_end], new[span.b_start - 1].end if span.b_start else 0)
        for (a_before, b_before), (a_after, b_after) in pairwise(_matches(old_words, new_words)):
            text = wanted[new_words[b_before].end : new_words[b_after].start]
            if edit := _edit(characters, old_words[a_before : a_after + 1], text):
                edits.append(edit)
    return edits


def _lines(text: str) -> list[_Token]:
    return [_Token(key, *line.span()) for line in re.finditer(".*\n", text) if (key := tidy(line[0]))]


def _changed_lines(old: Sequence[_Token], new: Sequence[_Token]) -> list[Span]:
    changed: list[Span] = []
    for span in align([line.key for line in old], [line.key for line in new]):
        if span.equal:
            continue
        if changed and old[span.a_start - 1].end - old[changed[-1].a_end].start < CHANCE_CHARACTERS:
            changed[-1] = changed[-1]._replace(a_end=span.a_end, b_end=span.b_end)
        else:
            changed.append(span)
    return changed


def _words(text: str, lines: Sequence[_Token], start: int) -> list[_Token]:
    """Return the lines' words and breaks, between two empty tokens that mark where the stretch begins and ends."""
    words = [_Token(BREAK, start, start)]
    for line in lines:
        at = line.start
        for piece in split_words(text[line.start : line.end]):
            if key := piece if piece == BREAK or (piece.isascii() and piece.isalnum()) else tidy(piece):
                words.append(_Token(key, at, at + len(piece)))
            at += len(piece)
    return [*words, _Token("", words[-1].end, words[-1].end)]


def _matches(old: Sequence[_Token], new: Sequence[_Token]) -> list[tuple[int, int]]:
    """Return the positions of the words that stay, the two end marks included."""
    a, b = [word.key for word in old], [word.key for word in new]
    matches = [(0, 0), *((a_at + 1, b_at + 1) for a_at, b_at in _align(a[1:-1], b[1:-1])), (len(a) - 1, len(b) - 1)]
    for at in range(1, len(matches) - 1):
        (a_last, b_last), word = matches[at - 1], a[matches[at][0]]
        # A paragraph ends at its own break, and ". New words" before a full stop is "New words." after it.
        if a[a_last] != BREAK and (word == BREAK or a[a_last + 1] == b[b_last + 1] == word):
            matches[at] = a.index(word, a_last + 1), b.index(word, b_last + 1)
    # A word that opens two paragraphs stays with the paragraph that stays.
    for at in reversed(range(1, len(matches) - 1)):
        (a_at, b_at), (a_next, b_next) = matches[at : at + 2]
        if a[a_next - 1] == b[b_next - 1] == a[a_at] != BREAK and BREAK in a[a_at:a_next] + b[b_at:b_next]:
            matches[at] = a_next - 1, b_next - 1
    if matches[-2][0] < len(a) - 2 and matches[-2][1] < len(b) - 2:
        matches.insert(-1, (len(a) - 2, len(b) - 2))  # the last break may be one that cannot be deleted
    return matches


def _align(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the positions of equal words. Skip chance matches, so a rewritten passage is not split at each "the"."""
    spans = align(a, b)
    sizes = [0, *(max(span.a_end - span.a_start, span.b_end - span.b_start) for span in spans), 0]
    for before, size, after, span in zip(sizes, sizes[1:], sizes[2:], spans, strict=False):
        by_chance = size <= CHANCE_WORDS < min(before, after) and BREAK not in a[span.a_start : span.a_end]
        if span.equal and not by_chance:
            yield from zip(range(span.a_start, span.a_end), range(span.b_start, span.b_end), strict=True)


def _edit(characters: str, words: Sequence[_Token], text: str) -> TextEdit | None:
    """Put text in place of all between the first and the last word, keeping the white space that is still needed."""
    before, *removed, after = words
    start, end = before.end, after.start
    line_start = before.key == BREAK
    if line_start or (text.startswith(" ") and _SPACE.search(characters, start, words[1].start)):
        start, text = words[1].start, text.removeprefix(" ")
    trailing = max(start, words[-2].end)
    if words[-2].key == BREAK:  # an indent or empty paragraphs, which are needed only at the start of a line
        is_needed = text.endswith(BREAK) or (line_start and not text)
    else:
        is_needed = after.key == BREAK or (text.endswith(" ") and bool(_SPACE.search(characters, trailing, end)))
    if is_needed:
        end, text = trailing, text.removesuffix(" ")
    if not (removed or text or _SPACE.search(characters, start, end)):
        return None
    return TextEdit(start, end, text, whole_lines=line_start and not removed and text.endswith(BREAK))


def rewrapped(text: str, like: str) -> str:
    """Move the line ends to where `like` has them, wherever the two texts run word for word."""
    (words, gaps), (model_words, model_gaps) = _words_and_gaps(text), _words_and_gaps(like)
    previous_in_step = False
    for span in align(words, model_words):
        in_step = span.a_end - span.a_start == span.b_end - span.b_start
        if in_step:
            for at in range(span.a_start + (not previous_in_step), span.a_end):
                model_gap = model_gaps[at + span.b_start - span.a_start]
                spaced_alike = bool(gaps[at]) == bool(model_gap) or is_unspaced(words[at][0])
                if spaced_alike and "\n" in (gaps[at], model_gap):
                    gaps[at] = model_gap
        previous_in_step = in_step
    return "".join(gap + word for gap, word in zip(gaps, words, strict=True))


def _words_and_gaps(text: str) -> tuple[list[str], list[str]]:
    """Return the words, and the white space before each."""
    words, gaps, gap = [], [], ""
    # Split at spaces first, or the table cells "725 690" would pass for one number.
    for piece in chain.from_iterable(map(split_words, re.split(r"(\s)", text))):
        if piece.isspace():
            gap = piece
        else:
            words.append(piece)
            gaps.append(gap)
            gap = ""
    return words, gaps
