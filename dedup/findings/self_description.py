"""What a text says of itself, near its start or its end: its title, number, version, date and status."""

import re

from dedup.findings.version_marks import marks_in
from dedup.model.resemblance import TextSide
from dedup.text.dates import written_date
from dedup.text.word_sets import short_hash

_FIRST_LINES, _LAST_LINES = 12, 6
_LONGEST_LINE = 150  # characters; a longer line is a paragraph, and no title or label
_END_CHARACTERS = 5_000
_LEADS = r"(?:^|[,;|(–-] ?|\. )"  # in "It needs version 3.2" the number is a fact
_VERSION = re.compile(
    rf"(?:{_LEADS}|document |policy )(?:version|versión|versione|versie|wersja|версия|revision|ver\.?|rev\.?|v)"
    r"(?: no\.?| number)?[ :]*(\d{1,3}(?:\.\d{1,4})*)(?![\w/-]|\.\d)",
    re.IGNORECASE,
)
_REVISED = re.compile(
    rf"{_LEADS}(?:last |zuletzt )?(?:updated|revised|reviewed|modified|amended|revision date|stand|aktualisiert"
    r"|mise? à jour|actualizado|aggiornato|bijgewerkt)\b(.{6,40})",
    re.IGNORECASE,
)
_DATED = re.compile(rf"{_LEADS}(?:\w+ )?(?:dated?|datum|fecha|data|дата|日付|日期) ?[:：](.{{6,40}})", re.IGNORECASE)
_DRAFT = re.compile(
    r"(?:^|status ?: ?|[(\[|–-] ?)(?:draft|entwurf|brouillon|borrador|bozza|proposed|in review|not (?:yet )?approved)"
    r"(?: ?[)\]|:,–-]| for | ?v?\d|$)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    rf"{_LEADS}(?:doc(?:ument)?|policy|sop|procedure)\.? ?(?:no|nr|number|id|code|ref)\b[ .:#]*([\w./-]*\d[\w/-]*)",
    re.IGNORECASE,
)


def self_description(text: str, words: int) -> TextSide:
    first = text[:_END_CHARACTERS].split("\n", _FIRST_LINES)[:_FIRST_LINES]
    last = text[-_END_CHARACTERS:].split("\n")[-_LAST_LINES:]
    lines = [line for line in dict.fromkeys(first + last) if len(line) <= _LONGEST_LINE and re.search(r"\d", line)]
    title = marks_in("" if len(first[0]) > _LONGEST_LINE or first[0].endswith((".", "。", ",")) else first[0])
    versions = [tuple(map(int, found.split("."))) for line in lines for found in _VERSION.findall(line)]
    numbers = [found.lower() for line in lines for found in _NUMBER.findall(line)]
    return TextSide(
        words,
        title=b"".join(map(short_hash, title.words)),
        number=short_hash(numbers[0]) if numbers else b"",
        version=max(versions, default=title.version if title.is_labelled else ()),  # a table may list them all
        is_draft=any(_DRAFT.search(line) for line in first if len(line) <= _LONGEST_LINE),
        revised=max(_dates(_REVISED, lines), default=None),
        dated=next(iter(_dates(_DATED, lines) or _bare_dates(first)), None),
    )


def _dates(pattern: re.Pattern[str], lines: list[str]) -> list[float]:
    return [date for line in lines for found in pattern.findall(line) if (date := written_date(found))]


def _bare_dates(lines: list[str]) -> list[float]:
    """Find the dates that have a line nearly to themselves, as in a letter's head."""
    return [
        date for line in lines if line.count(" ") < 5 and not _REVISED.search(line) and (date := written_date(line))
    ]
