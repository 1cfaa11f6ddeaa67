"""Lengths of time as people write them: `6h`, `90m`, `1h 30min`."""

import re

from dedup.errors import UsageError
from dedup.text.dates import DAY

_SECONDS = {"d": DAY, "h": 3_600, "m": 60, "s": 1}
_PART = r"\s*(\d+(?:[.,]\d+)?)\s*(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"


def parse_duration(duration: str) -> float:
    if not re.fullmatch(f"(?:{_PART})+", duration.lower()):
        raise UsageError(f"'{duration}' is not a length of time. Write it with a unit, as in 6h, 90m or 1h30m.")
    return sum(float(n.replace(",", ".")) * _SECONDS[unit[0]] for n, unit in re.findall(_PART, duration.lower()))
