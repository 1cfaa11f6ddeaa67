"""When a document was last changed, as far as its dates can be trusted."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dedup.model.documents import Document

MINUTE, HOUR = 60, 3_600
# "Many" files share a date from one in fifty of a drive's, within these bounds.
_MANY_SHARE, _MANY = 0.02, (5, 50)


class Dated(NamedTuple):
    time: float
    is_own: bool  # the document states it; otherwise it is the file's
    is_exact: bool = True  # otherwise it is a migration's, and the document can be any older


class Dates:
    """The dates of one drive. A date that many files share is a template's or a migration's."""

    def __init__(self, documents: Sequence[Document]) -> None:
        many = min(max(_MANY_SHARE * len(documents), _MANY[0]), _MANY[1])
        own = Counter(date for date, _ in {(it.dated, it.text_key) for it in documents if it.dated})
        hours = Counter(it.modified // HOUR for it in documents if it.modified and not it.member)
        self._shared_dates = {date for date, count in own.items() if count >= many}
        self._shared_hours = {hour for hour, count in hours.items() if count >= many}

    def of(self, document: Document) -> Dated | None:
        if document.dated and document.dated not in self._shared_dates:
            return Dated(document.dated, True)
        if document.modified:
            is_exact = document.modified // HOUR not in self._shared_hours and not document.source_type.is_site
            return Dated(document.modified, False, is_exact)
        return None

    def first_of(self, copies: Sequence[Document]) -> Dated | None:
        """Date a content that several files hold: by the earliest of the best kind, as copying comes later."""
        known = filter(None, map(self.of, copies))
        return min(known, key=lambda it: (not it.is_own, not it.is_exact, it.time), default=None)


def is_before(one: Dated | None, other: Dated | None) -> bool:
    """Tell whether the first is surely the earlier. Files that were copied together are dated minutes apart."""
    if one is None or other is None or not other.is_exact:
        return False
    return other.time - one.time > (MINUTE if one.is_own and other.is_own else HOUR)


def time_between(one: Dated, other: Dated) -> str:
    days = abs(one.time - other.time) / (24 * HOUR)
    for unit, length in (("years", 365.25), ("months", 30.44), ("days", 1), ("hours", 1 / 24)):
        if days >= 2 * length:
            return f"{int(days / length)} {unit}"
    return f"{max(round(days * 24 * 60), 2)} minutes"
