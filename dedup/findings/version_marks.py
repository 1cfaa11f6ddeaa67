"""Taking a name or a title apart: the words that say which document it is, and the marks that say which version."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from dedup.findings.name_signs import without_signs
from dedup.findings.name_words import MAINTAINED, PERIODIC
from dedup.text.dates import MONTH_NAME, month_named
from dedup.text.folding import UNSPACED
from dedup.text.words import COMBINING

_INNER_CAPITAL = re.compile(r"(?=[A-Z][a-z]|V\d)(?<=[a-z])")
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[{COMBINING}])+|\d+(?:\.\d+)*")
_START, _END = r"(?<![^\W\d_])", r"(?![^\W\d_])"  # of a word, which a digit or an underscore ends too
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH, _DAY = r"(?P<month>0?[1-9]|1[0-2])", r"(?P<day>0?[1-9]|[12]\d|3[01])"
_NAMED_MONTH = rf"{_START}(?P<month>{MONTH_NAME}){_END}\.?"
_DATES = [
    re.compile(rf"(?<![\d.]){pattern}(?!\d|\.\d)")
    for pattern in (
        rf"{_YEAR}[-_. 年]{_MONTH}[-_. 月]{_DAY}日?(?:[t _-]\d\d[-.:]?\d\d(?:[-.:]?\d\d)?)?",
        rf"{_YEAR}(?=\d{{4}}){_MONTH}(?=\d\d){_DAY}(?:[t_-]?\d{{4}}(?:\d\d)?)?",
        rf"{_DAY}\.{_MONTH}\.{_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th|\.)?[-_ ]?{_NAMED_MONTH}[-_ ]?{_YEAR}",
        rf"{_NAMED_MONTH}[-_ ]{_DAY},?[-_ ]{_YEAR}",
        rf"\d\d?[-_]\d\d?[-_]{_YEAR}",  # whether day or month comes first is unknown
        rf"{_NAMED_MONTH}[-_ ]?{_YEAR}",
        rf"{_YEAR}[-_ ]?{_NAMED_MONTH}",
        rf"{_YEAR}[-_.年](?=\d\d){_MONTH}月?",
        _YEAR,
    )
]
# With the year in two digits or left out, a zero or a third part still tells a date from a version.
_SHORT_DATE = re.compile(r"(?<![\w.])(?:\d\d?\.\d\d\.\d\d|0\d\.\d\d|[0-3]\d\.0\d)(?!\d|\.\d)")
_UNIT = re.compile(r" ?(?:[^\W\d_]{1,3}|inch|litres?|liters?|tons?)(?![^\W\d_])| ?[%°\"]")
_LABEL = re.compile(
    rf"(?:{_START}(?:version|versión|versione|versie|wersja|версия|revision|revised|fassung|edition|auflage|редакция|ред"
    rf"|ver|rev|v)\.?[-_ ]?|第"
    rf"|(?<=[-_ ])r(?=\d))(?P<number>\d{{1,3}}(?:(?:\.\d{{1,4}})+|(?:_\d{{1,2}})*))(?P<letter>[a-z]{_END})?(?!\d)版?"
    rf"|{_START}(?:version|revision|rev)[-_. ]+(?P<alone>[a-z]){_END}"
)
_ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th|\.)[-_ ]?(?:edition|ed\b|auflage)|第([一二三四五六七八九])版")
_FIRST_MODEL_NUMBER = 40  # a "V60" is a product
# A number with a point in it is a version, unless it leads the name, numbers a part of something or has a unit.
_DOTTED = re.compile(
    r"(?<=[^\d.])(?<![\d.][-_ ])(?P<number>\d{1,3}(?:\.\d{1,4})+)(?!\d|\.\d)|^(?P<whole>\d+(?:\.\d+)+)$"
)
_PART = re.compile(
    r"(?:section|chapter|clause|annex|appendix|schedule|exhibit|article|part|unit|module|lesson|exercise|task|step|item"
    r"|table|figure|fig|form|room|site|phase|wp|no|nr|kapitel|abschnitt|anlage|teil|chapitre|annexe|§|#)[-_. ]*$"
)
_STAGES = {"draft": 0, "entwurf": 0, "alpha": 1, "beta": 2, "rc": 3}
_STAGE = re.compile(rf"{_START}(?P<stage>{'|'.join(_STAGES)})[-_ ]?(?P<number>\d{{1,2}}(?:\.\d+)*)?(?![^\W_])")
_REVIEWED = re.compile(rf"(?<=[-_ (])(?:review(?:ed)?|revised|edited|comment(?:s|ed)|checked)[-_ ]by{_END}.*")


class VersionMarks(NamedTuple):
    words: tuple[str, ...]  # the rest, in lower case
    version: tuple[int, ...] = ()
    stage: tuple[int, ...] = ()  # before a release: draft, alpha, beta or rc, and its number
    date: tuple[int, ...] = ()  # year, month and day, as far as they are given
    is_labelled: bool = False  # a word such as "v" says that the number is a version
    is_revision: bool = False  # revisions are counted apart from versions

    @property
    def name(self) -> str:
        """Join the words, so that it does not matter how a name separates them."""
        return "".join(word + " " * word[0].isdecimal() for word in self.words)


@lru_cache(maxsize=50_000)
def marks_in(name: str) -> VersionMarks:
    """Read a file's name without its ending, a folder's name, or a title."""
    rest = _REVIEWED.sub("", normalize("NFKC", _INNER_CAPITAL.sub(" ", name)).lower())
    if "issue" in rest and not MAINTAINED.isdisjoint(_WORD.findall(rest)):  # a newsletter's issues are no versions
        rest = re.sub(r"issue(?=[-_ ]?\d)", "v", rest)
    rest, date = _take_date(_ORDINAL.sub(_as_label, rest))
    stage: tuple[int, ...] = ()
    if (found := _STAGE.search(rest)) and (found["number"] or found["stage"] != "alpha"):
        rest, stage = _without(found), (_STAGES[found["stage"]], *_numbers(found["number"] or ""))
    labels = list(filter(_is_label, _LABEL.finditer(rest)))
    rest = _LABEL.sub(lambda it: "," if _is_label(it) else it[0], rest)
    dotted = [it for it in _DOTTED.finditer(rest) if _is_version(it)][-1:]
    # In "Guide 2.1 rev 3" both count, the first for more.
    version = [number for it in dotted for number in _numbers(it[0])]
    for label in labels:
        letters = label["letter"] or label["alone"] or ""
        version += [*_numbers(label["number"] or ""), *(ord(letter) - ord("a") + 1 for letter in letters)]
    is_revision = not dotted and bool(labels) and labels[0][0].startswith("r")
    words = tuple(_WORD.findall(without_signs(_without(dotted[0]) if dotted else rest)))
    return VersionMarks(words, tuple(version), stage, date, bool(labels), is_revision)


def _as_label(ordinal: re.Match[str]) -> str:
    return f" v{ordinal[1] or '一二三四五六七八九'.index(ordinal[2]) + 1} "


def _is_label(label: re.Match[str]) -> bool:
    return not (label[0][1:].isdecimal() and int(label[0][1:]) >= _FIRST_MODEL_NUMBER)


def _is_version(dotted: re.Match[str]) -> bool:
    name = dotted.string
    if _PART.search(name, 0, dotted.start()) or _UNIT.match(name, dotted.end()):
        return False
    is_date = any(it.start() == dotted.start() for it in _SHORT_DATE.finditer(name.replace("_", " ")))
    return not is_date and PERIODIC.isdisjoint(_WORD.findall(name))


def _take_date(name: str) -> tuple[str, tuple[int, ...]]:
    for pattern in _DATES if re.search(r"(?:19|20)\d\d", name) else ():
        if found := pattern.search(name):
            parts = filter(None, map(found.groupdict().get, ("year", "month", "day")))
            return _without(found), tuple(int(part) if part.isdecimal() else month_named(part) for part in parts)
    return name, ()


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]},{found.string[found.end() :]}"


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", text)))
