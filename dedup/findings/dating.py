"""When a document was last changed, as far as its dates can be trusted."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dedup.findings.printouts import is_printed
from dedup.model.documents import Document
from dedup.text.dates import DAY, iso_time

MINUTE, HOUR = 60, 3_600
# "Many" files share a date from one in fifty of a drive's, within these bounds.
_MANY_SHARE, _MANY = 0.02, (5, 50)
# What python-docx, python-pptx and ReportLab write unless they are told otherwise.
_LIBRARY_DATES = set(map(iso_time, ("2013-12-23T23:15:00", "2013-01-27T09:15:58", "2000-01-01")))


class Dated(NamedTuple):
    time: float
    is_own: bool  # the document states it; otherwise it is the file's
    is_exact: bool = True  # otherwise it is a migration's, and the document can be any older


class DatedEdition(NamedTuple):
    """A content that several files may hold."""

    lead: Document  # the best of them
    date: Dated | None  # the earliest of the best kind, as copying comes later
    last_saved: Dated | None  # the latest of that kind, exports aside
    file_date: Dated | None  # the best one's


class Dates:
    """The dates of one drive. A date that many files share is a template's or a migration's."""

    def __init__(self, documents: Sequence[Document]) -> None:
        many = min(max(_MANY_SHARE * len(documents), _MANY[0]), _MANY[1])
        stated = {(it.dated, it.format, it.text_key) for it in documents if it.dated}
        own, by_format = Counter(it[0] for it in stated), Counter(it[:2] for it in stated)
        hours = Counter(it.modified // HOUR for it in documents if it.modified and not it.member)
        self._shared_dates = {date for date, count in own.items() if count >= many} | _LIBRARY_DATES
        # Two texts are not saved in the same second. A round one may be shared by chance.
        self._shared_dates |= {date for (date, _), count in by_format.items() if count > 1 and date % MINUTE}
        self._shared_hours = {hour for hour, count in hours.items() if count >= many}

    def of(self, document: Document) -> Dated | None:
        is_possible = document.dated and (document.member or document.dated < (document.modified or math.inf) + DAY)
        if document.dated and is_possible and document.dated not in self._shared_dates:
            return Dated(document.dated, True)
        return self._of_file(document)

    def _of_file(self, document: Document) -> Dated | None:
        if document.modified:
            is_exact = document.modified // HOUR not in self._shared_hours and not document.source_type.is_site
            return Dated(document.modified, False, is_exact)
        return None

    def of_edition(self, files: Sequence[Document]) -> DatedEdition:
        dated = [(date, file) for file in files if (date := self.of(file))]
        first = min((date for date, _ in dated), key=lambda it: (not it.is_own, not it.is_exact, it.time), default=None)
        saved = (date for date, it in dated if is_printed(it) == is_printed(files[0]) and date.is_exact)
        last = max((it for it in saved if first and it.is_own == first.is_own), default=None)
        return DatedEdition(files[0], first, last, self._of_file(files[0]))


def is_before(one: Dated | None, other: Dated | None) -> bool:
    """Tell whether the first is surely the earlier. Files that were copied together are dated minutes apart."""
    if one is None or other is None or not other.is_exact:
        return False
    return other.time - one.time > (MINUTE if one.is_own and other.is_own else HOUR)


def time_between(one: Dated, other: Dated) -> str:
    days = abs(one.time - other.time) / DAY
    for unit, length in (("years", 365.25), ("months", 30.44), ("days", 1), ("hours", 1 / 24)):
        if days >= 2 * length:
            return f"{int(days / length)} {unit}"
    return f"{max(round(days * 24 * 60), 2)} minutes"
