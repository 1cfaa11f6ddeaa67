from collections import Counter

import pytest

from dedup.model.web import Revisit, Visit
from dedup.settings import WebSettings
from dedup.sources.web.hosts import retry_after
from dedup.sources.web.revisits import is_due, revisit_of
from dedup.text.dates import DAY

NOW = 1_800_000_000


@pytest.mark.parametrize(("days", "revisit"), [(0, Revisit.EVERY_RUN), (3, Revisit.DAILY), (30, Revisit.ROTATION)])
def test_the_longer_a_page_is_unchanged_the_less_often_it_is_asked_for(days, revisit):
    visit = Visit("https://w.example/", checked=NOW, changed=NOW - days * DAY)
    assert revisit_of(visit, WebSettings()) is revisit
    assert is_due(visit, WebSettings(), NOW + 60) == (revisit is Revisit.EVERY_RUN)
    assert is_due(visit, WebSettings(rotation_days=0), NOW + 60)
    assert is_due(visit, WebSettings(), NOW + 7 * DAY)


def test_a_rotation_spreads_the_pages_over_its_nights():
    visits = [Visit(f"https://w.example/{number}", checked=NOW) for number in range(700)]
    nights = Counter(
        next(day for day in range(1, 8) if is_due(visit, WebSettings(), NOW + day * DAY)) for visit in visits
    )
    assert len(nights) == 7
    assert max(nights.values()) < 140


@pytest.mark.parametrize(
    ("value", "seconds"), [("30", 30), ("Sat, 02 Jan 2027 05:01:00 GMT", 60), ("soon", None), ("-1", None), ("", None)]
)
def test_retry_after_is_seconds_or_a_date_on_the_servers_clock(value, seconds):
    assert retry_after({"retry-after": value, "date": "Sat, 02 Jan 2027 05:00:00 GMT"}) == seconds
