"""Telling a login page that stands in for other pages from real copies."""

import re
from collections import defaultdict
from collections.abc import Iterable

from dedup.errors import UnreadableError
from dedup.model.documents import Status
from dedup.model.web import FetchOutcome, Visit, WebPage
from dedup.sources.web.answers import CREDENTIALS_HINT, failed_visit
from dedup.sources.web.shapes import is_print_view, stem_of

LOGIN_DETAIL = f"A login page was returned in place of the content. {CREDENTIALS_HINT}"
SAME_PAGE_DETAIL = f"Every URL returns one page: a login page, or one that needs JavaScript. {CREDENTIALS_HINT}"
_LOGIN_WORDS = re.compile(
    r"\b(log|sign)[ _-]?(in|on)\b|\bsso\b|\bauthenticat|anmeld|connexion|iniciar sesi|inloggen|accedi|logga in"
    r"|zaloguj|вход|ログイン|登录|로그인",
    re.IGNORECASE,
)
_BRIEF_WORDS = 150
_MANY_ADDRESSES = 10  # that must all return one page, if it shows no sign of a login


def mark_logins(pages: Iterable[WebPage]) -> None:
    by_source: dict[str, list[WebPage]] = defaultdict(list)
    for page in pages:
        if page.end.markup and page.end.document:
            by_source[page.source].append(page)
    for site in by_source.values():
        addresses = _count_addresses(site)
        alike: dict[tuple[int, str], list[WebPage]] = defaultdict(list)
        for page in site:
            alike[_signs_and_key(page.end)].append(page)
        for (signs, _), copies in alike.items():
            if _is_login(signs, copies, addresses):
                for page in copies:
                    detail = LOGIN_DETAIL if signs else SAME_PAGE_DETAIL
                    page.outcome = FetchOutcome.LOGIN
                    page.end = failed_visit(page.end.url, UnreadableError(Status.UNREACHABLE, detail, "html"))


def _signs_and_key(visit: Visit) -> tuple[int, str]:
    """Return how many of the two signs of a login page a visit shows, and what its repeats would share with it."""
    assert visit.markup and visit.document
    signs = visit.markup.asks_password + bool(_LOGIN_WORDS.search(f"{visit.markup.title} {stem_of(visit.url)}"))
    # A login page may quote the URL that was asked for, so with both signs the same title is enough.
    return signs, visit.markup.title if signs == 2 else visit.document.text_key


def _is_login(signs: int, copies: list[WebPage], addresses_on_site: int) -> bool:
    """Tell whether these are login pages. One sign proves little: it may be a login box, or help on signing in."""
    addresses = _count_addresses(copies)
    brief = all(document.words < _BRIEF_WORDS for document in copies[0].end.documents)
    if signs == 2:
        return brief or addresses > 1
    if signs == 1:
        return addresses >= (2 if brief else 3) and addresses * 2 > addresses_on_site
    return addresses >= _MANY_ADDRESSES and addresses == addresses_on_site


def _count_addresses(pages: list[WebPage]) -> int:
    """Count the URLs at which a reader would expect different pages."""
    urls = (page.url for page in pages if page.outcome is not FetchOutcome.MOVED)
    return len({stem_of(url) for url in urls if not is_print_view(url)})
