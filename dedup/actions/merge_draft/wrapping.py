"""Ignoring line ends that only a page's width explains."""

import re
from itertools import chain

from dedup.extract.paragraphs import is_unspaced
from dedup.findings.alignment import align
from dedup.text.words import split_words


def rewrapped(text: str, like: str) -> str:
    """The same words, with paragraphs ending where the other text's do, wherever the two run word for word."""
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
    """Each word, and the white space before it."""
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
