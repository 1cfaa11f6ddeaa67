"""Stand-ins for what a page shows among its words, such as pictures and macros.

Where such a thing stands is part of what it says: a tick beside one row is not a tick beside the next. So readers of
markup write a placeholder into the text, and `take_placeholders` moves it to the extras together with its place.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import cast

import xxhash

from dedup.extract.extras import ExtraKind, Extras
from dedup.text.marks import with_empty_cells

_START, _END = "\ufff9", "\ufffb"
_PLACEHOLDER = re.compile(f"{_START}(pictures|formulas|other|formatting)([a-p]{{16}}){_END}")
_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # which no markup gives a meaning, and superscript leaves alone
_WORD = re.compile(r"\w+")


def placeholder(kind: ExtraKind, *values: object) -> str:
    """Return the stand-in for one of the "pictures", "formulas", "formatting" or "other" that these values describe."""
    described = " ".join("\0".join(map(str, values)).split()).encode(errors="replace")
    return f"{_START}{kind}{xxhash.xxh3_64_hexdigest(described).translate(_LETTERS)}{_END}"


def without_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub("", text) if _START in text else text


def take_placeholders(text: str, extras: Extras) -> str:
    """Return the text without its placeholders. Add each to the extras, with its number and the word before it.

    Formatting is compared only between equal texts, so its place can be exact: the number of characters before it.
    """
    if _START not in text:
        return text
    pieces, word, length = _PLACEHOLDER.split(text), "", 0
    numbers: Counter[str] = Counter()
    for before, kind, digest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        if last := _WORD.search(before[::-1]):
            word = last[0].casefold()
        numbers[kind] += 1
        length += sum(map(len, before.split()))
        extras.add(cast(ExtraKind, kind), [f"{numbers[kind]} {length if kind == 'formatting' else word} {digest}"])
    return "".join(pieces[::3])


def cell_endings(cells: Sequence[str]) -> list[str]:
    """Return what to add to each cell of a row to keep it in its column: nothing, unless it is without words."""
    words = [without_placeholders(cell).strip() for cell in cells]
    endings = []
    for column, (cell, own, marked) in enumerate(zip_longest(cells, words, with_empty_cells(words), fillvalue="")):
        held = None if own else _PLACEHOLDER.search(cell)
        endings.append(("" if own else marked) + (placeholder(cast(ExtraKind, held[1]), column) if held else ""))
    return endings
