"""Dates as files, archives and sites write them. Those without a time zone are taken as UTC on every machine."""

import re
from datetime import UTC, datetime

DAY = 86_400  # seconds

# How the months' names start in English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
_MONTH_STARTS = (
    "jan jän ene gen sty янв",
    "feb fév fev lut фев",
    "mar mär mrz mrt maa мар",
    "apr avr abr kwi апр",
    "may mai mag mei maj май мая",
    "jun juin giu cze июн",
    "jul juil lug lip июл",
    "aug aoû ago sie авг",
    "sep set wrz сен",
    "oct okt ott out paź окт",
    "nov lis ноя",
    "dec dez déc dic gru дек",
)
_MONTHS = {start: number for number, starts in enumerate(_MONTH_STARTS, 1) for start in starts.split()}
# In a file's name only a whole name or its usual short form counts: "Marketing 2024" has no month.
MONTH_NAME = (
    "jan(?:uary?|vier)?|feb(?:ruary?)?|février|mar(?:ch|s)?|märz|apr(?:il)?|avril|ma[yi]|jun[ei]?|juin|jul[yi]?|juillet"
    "|aug(?:ust)?|août|sep(?:t|tember|tembre)?|o[ck]t(?:ober|obre)?|nov(?:ember|embre)?|de[cz](?:ember)?|décembre"
)
_TIME = r"(?:,? (?:at )?(?P<hour>\d\d?):(?P<minute>\d\d)(?: ?(?P<half>[ap])m)?)?"
_DATES = (
    r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
    r"\b(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]{3,10})\.?,? (?:de )?(?P<year>\d{4})",
    r"\b(?P<month>[^\W\d]{3,10}|\d\d?(?=月))[.月]? (?P<day>\d\d?),? (?P<year>\d{4})",
    r"\b(?P<day>\d\d?)[.-] ?(?P<month>\d\d?)[.-] ?(?P<year>\d{4})",  # not with slashes, where the order is unknown
)


def iso_time(text: str | None) -> float | None:
    """Parse ISO 8601 into Unix time. Return None for a date that is missing or malformed."""
    try:
        date = datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp()


def calendar_time(year: int, month: int, day: int, hour: int, minute: int, second: int = 0) -> float | None:
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()
    except ValueError:
        return None


def written_date(text: str) -> float | None:
    """Find the date in a line that was written for people, such as "last modified on Mar 24, 2017"."""
    text = " ".join(text.lower().split())
    for pattern in _DATES:
        if found := re.search(pattern + _TIME, text):
            name = found["month"]
            month = int(name) if name.isdecimal() else month_named(name)
            hour = int(found["hour"] or 0)
            if found["half"]:
                hour = hour % 12 + 12 * (found["half"] == "p")
            if date := calendar_time(int(found["year"]), month, int(found["day"]), hour, int(found["minute"] or 0)):
                return date
    return None


def month_named(name: str) -> int:
    """Return the number of the month whose name, in lower case, starts like this. Return 0 if there is none."""
    return _MONTHS.get(name[:4]) or _MONTHS.get(name[:3], 0)
