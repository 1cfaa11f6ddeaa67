"""Where letter case changes what a text says: in the unit after a number, and in a symbol such as mW or kB."""

import re
from io import StringIO

from dedup.text.stopwords import ENGLISH

_AFTER_NUMBER = re.compile(r"(?<=[0-9]) ?([^\W\d_]{1,3}|[mM](?:bit|bps|bar|mol|Pas))(?![^\W\d_])")
_SHORT_WORDS = "am pm st nd rd th jan feb mar apr may jun jul aug sep oct nov dec day"
_NO_UNITS = frozenset(word for word in (ENGLISH + " " + _SHORT_WORDS).split() if len(word) > 1) - {"ma"}
_MIXED_CASE = re.compile(r"[A-Z](?<=\b[a-z].)[A-Za-z]?\b")  # begins at the capital, which is found faster
_CAPITAL_AFTER_NUMBER = re.compile(r"[0-9] ?[^\W\d_]{0,2}[A-ZΩ]")


def unit_at(text: str, position: int) -> str:
    """Return the unit that follows the number which ends at this position, or nothing."""
    found = _AFTER_NUMBER.match(text, position)
    return found[1] if found and found[1].lower() not in _NO_UNITS else ""


def is_mixed_case(word: str) -> bool:
    return _MIXED_CASE.fullmatch(word, 1) is not None


def capitalised_units(text: str) -> str:
    """Return each unit that has a capital, with the digit before it, and the capitals of such symbols."""
    starts = (found.start() for found in _CAPITAL_AFTER_NUMBER.finditer(text))
    units = StringIO()  # joining would first make a list, of millions in a large table
    units.writelines(text[at] + unit for at in starts if (unit := unit_at(text, at + 1)))
    units.writelines(found[0] for found in _MIXED_CASE.finditer(text))
    return units.getvalue()
