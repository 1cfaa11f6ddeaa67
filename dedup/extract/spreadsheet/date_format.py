"""The number formats that show a count of days as a date or a time, such as `dd/mm/yyyy`."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache

_PART = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTH_NAMES, _WEEKDAY_NAMES = ["", *_MONTHS.split()], _WEEKDAYS.split()
_FIELDS = {
    "y": "{short_year:02}", "yy": "{short_year:02}", "yyy": "{at.year}", "yyyy": "{at.year}", "e": "{at.year}",
    "m": "{at.month}", "mm": "{at.month:02}", "mmm": "{month:.3}", "mmmm": "{month}", "mmmmm": "{month:.1}",
    "d": "{at.day}", "dd": "{at.day:02}", "ddd": "{weekday:.3}", "dddd": "{weekday}",
    "h": "{hour}", "hh": "{hour:02}", "s": "{at.second}", "ss": "{at.second:02}",
    "am/pm": "{half}", "a/p": "{half:.1}",
    "[h]": "{hours}", "[hh]": "{hours:02}", "[m]": "{minutes}", "[mm]": "{minutes:02}",
    "[s]": "{seconds}", "[ss]": "{seconds:02}",
}  # fmt: skip
_MINUTES = {"m": "{at.minute}", "mm": "{at.minute:02}"}
_SYSTEM_FORMATS = {  # these take the place of the format that follows them
    **dict.fromkeys(("[$-f800]", "[$-x-sysdate]"), ("dddd", ", ", "mmmm", " ", "d", ", ", "yyyy")),
    **dict.fromkeys(("[$-f400]", "[$-x-systime]"), ("h", ":", "mm", ":", "ss", " ", "am/pm")),
}
_LAST_DAY = 2_957_003  # the end of the year 9999, counted from 1904


def is_date(tokens: list[str]) -> bool:
    return any(map(_PART.fullmatch, tokens))


def date_writer(tokens: list[str], literal: Callable[[str], str], from_1904: bool) -> Callable[[float], str]:
    """Return the function that writes a count of days. It gives "" for a count that is no date."""
    tokens = list(_SYSTEM_FORMATS.get(tokens[0].lower(), tokens))
    template, decimals = _template(tokens, literal)
    twelve_hours, elapsed = "{half" in template, re.search("{(hours|minutes|seconds)", template)
    first_day = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)

    @lru_cache(maxsize=4096)
    def write(days: float) -> str:
        if days < 0 and elapsed:
            return "-" + write(-days)
        if not 0 <= days < _LAST_DAY + (0 if from_1904 else 1463) - 1e-5:
            return ""
        seconds, part = divmod(round(days * 86_400 * 10**decimals), 10**decimals)
        # Excel counts a 29 February 1900, which there never was.
        at = first_day + timedelta(days=days < 60 and not from_1904, seconds=seconds)
        return template.format(
            at=at,
            short_year=at.year % 100,
            month=_MONTH_NAMES[at.month],
            weekday=_WEEKDAY_NAMES[at.weekday()],
            hour=(at.hour % 12 or 12) if twelve_hours else at.hour,
            half="AM" if at.hour < 12 else "PM",
            hours=seconds // 3600,
            minutes=seconds // 60,
            seconds=seconds,
            part=str(part).zfill(decimals),
        )

    return write


def _template(tokens: list[str], literal: Callable[[str], str]) -> tuple[str, int]:
    """Return a template for `str.format`, and the number of decimals that it gives the seconds."""
    units = ["", *(token.strip("[")[0].lower() for token in tokens if _PART.fullmatch(token)), ""]
    fields, decimals, unit = list[str](), 0, 0
    for token in tokens:
        key = token.lower()
        unit += bool(_PART.fullmatch(token))
        if key in _MINUTES and (units[unit - 1] == "h" or units[unit + 1] == "s"):
            fields.append(_MINUTES[key])
        elif key == "0" and units[unit] == "s" and fields[-1] in (".", "{part}"):
            fields += [] if decimals else ["{part}"]
            decimals += 1
        else:
            field = _FIELDS.get(key) or (_PART.fullmatch(key) and (_FIELDS.get(key[:4]) or _FIELDS.get(key[:2])))
            fields.append(field or literal(token).replace("{", "{{").replace("}", "}}"))
    return "".join(fields), min(decimals, 9)
