"""How often a page is asked for: the longer it has not changed, the less often."""

import zlib

from dedup.model.web import FetchOutcome, Revisit, Visit
from dedup.settings import WebSettings
from dedup.text.dates import DAY

_NEARLY_A_DAY = 20 * 3_600  # a nightly scan does not start at the same second each night
_DAILY_AFTER = 2 * DAY
_ROTATION_AFTER = 14 * DAY


def revisit_of(visit: Visit, web: WebSettings) -> Revisit:
    unchanged_for = visit.checked - visit.changed
    if not web.rotation_days or visit.outcome not in (FetchOutcome.LOADED, FetchOutcome.MOVED) or visit.sitemap:
        return Revisit.EVERY_RUN
    if unchanged_for >= _ROTATION_AFTER:
        return Revisit.ROTATION
    return Revisit.DAILY if unchanged_for >= _DAILY_AFTER or visit.outcome is FetchOutcome.MOVED else Revisit.EVERY_RUN


def is_due(visit: Visit, web: WebSettings, now: float) -> bool:
    revisit, age = revisit_of(visit, web), now - visit.checked
    if revisit is Revisit.EVERY_RUN or age < 0:
        return True
    if revisit is Revisit.DAILY:
        return age >= _NEARLY_A_DAY
    # Each page has its own day of the rotation, so that the nights get equal shares.
    shift, period = zlib.crc32(visit.url.encode()) % web.rotation_days * DAY, web.rotation_days * DAY
    return (now + shift) // period != (visit.checked + shift) // period
