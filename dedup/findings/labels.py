"""A document's own date or version label, which may differ without the content differing."""

import re
from typing import NamedTuple

_MAX_WORDS = 16
_DIGIT = re.compile(r"\d")
FULL_DATE = (
    r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?[^\W\d]{3,10}\.? (?:de )?\d{4}"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?, \d{4}|\d{4}年\d\d?月\d\d?日"
)
# A year must end its phrase: in "issued 2000 shares" the number is no year.
_DATE = rf"{FULL_DATE}|\d\d?[./-]\d\d?[./-]\d\d|(?:[^\W\d]{{3,10}} |\d\d?[./])?(?:19|20)\d\d(?!\w| \w)"
_DATE_WORD = (
    r"(?:updated|revised|reviewed|modified|edited|published|issued|printed|dated|stand|aktualisiert|mise? à jour"
    r"|actualizado|aggiornato|bijgewerkt"
    r"|(?:^|[,;|(] ?|revision |issue |review )(?:date|datum|fecha|effective))"
)
_VERSION_WORD = r"(?:version|versión|versione|versie|wersja|версия|revision|edition|ausgabe|issue|ver\.?|rev\.?|v)"
_VERSION = r"\d+(?:\.\d+)*[a-z]?(?!\w)"
_BETWEEN = r"[ :,]*(?:(?:on|in|as of|am|le|el) )?"
_COPYRIGHT_YEAR = re.compile(r"(?:copyright|©) ?(?P<value>(?:19|20)\d\d(?:[–-]\d{4})?)(?!\d)", re.IGNORECASE)
_AFTER_DATE_WORD = re.compile(rf"(?<!\w){_DATE_WORD}{_BETWEEN}(?P<value>{_DATE})", re.IGNORECASE)
_VERSIONED = rf"(?P<version>{_VERSION_WORD}[ :]*(?P<value>{_VERSION}(?:[ ,(–-]+(?:of |vom |du )?(?:{_DATE}))?))"
# In "It needs version 3.2." the number is a fact. A label leads its phrase, or stands in a line that is no sentence.
_LEADING_VERSION = re.compile(rf"(?:^|[,;|(–-] ?|document |policy ){_VERSIONED}", re.IGNORECASE)
_ANY_VERSION = re.compile(rf"(?<!\w){_VERSIONED}", re.IGNORECASE)
_DATE_ALONE = re.compile(rf"^(?P<value>{FULL_DATE})\.?$", re.IGNORECASE)


class VersionLabel(NamedTuple):
    text: str
    span: range  # of its value, in the sentence


def labels_in(sentence: str, at_an_end: bool) -> list[VersionLabel]:
    """Find a sentence's labels. A bare date counts only at a text's ends."""
    labels: list[VersionLabel] = []
    if sentence.count(" ") < _MAX_WORDS and _DIGIT.search(sentence):
        is_heading = at_an_end and not sentence.endswith(".")
        patterns = [_COPYRIGHT_YEAR, _AFTER_DATE_WORD, _ANY_VERSION if is_heading else _LEADING_VERSION]
        for pattern in [*patterns, _DATE_ALONE] if at_an_end else patterns:
            for found in pattern.finditer(sentence):
                span = range(*found.span("value"))
                if not any(span.start in it.span or it.span.start in span for it in labels):
                    labels.append(VersionLabel(found.groupdict().get("version") or found["value"], span))
    return labels
