"""Putting the Arabic and Hebrew stretches of a left-to-right line in the order in which they are drawn.

Unlike in Unicode's full algorithm, a slash or an arrow ends a stretch. So the folders of a path stay in their
order, and `old → new` never reads backwards.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")
MIRRORED = dict(zip("()[]", ")(][", strict=True))

# These match one letter per cluster: R right to left, L left to right, D digit, s a separator that may stand inside a
# number, n any other neutral, and brackets as themselves.
_STRETCH = re.compile(r"R(?:[ns]*(?:[RD]|\([RDns]*\)))*")
_NUMBER_OR_ONE = re.compile(r"D(?:s?D)*|.")


def drawing_order(clusters: Sequence[str]) -> list[tuple[int, bool]]:
    """The clusters' positions from left to right, each with whether it stands in a right-to-left stretch."""
    kinds = "".join(_kind(cluster[0]) for cluster in clusters)
    order = [(position, False) for position in range(len(clusters))]
    for stretch in _STRETCH.finditer(kinds):
        units = list(_NUMBER_OR_ONE.finditer(kinds, *stretch.span()))
        order[stretch.start() : stretch.end()] = [(at, True) for unit in reversed(units) for at in range(*unit.span())]
    return order


@cache
def _kind(character: str) -> str:
    if character in "/\\→":
        return "L"
    if character in MIRRORED:
        return "(" if character in "([" else ")"
    kinds = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "CS": "s", "ES": "s"}
    return kinds.get(unicodedata.bidirectional(character), "n")
