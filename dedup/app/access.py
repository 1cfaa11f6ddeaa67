"""Who may review, the secret behind each person's link, and the address that the links lead to."""

from __future__ import annotations

import getpass
import hmac
import ipaddress
import secrets
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from dedup.errors import UsageError
from dedup.files import within
from dedup.index import Index, records
from dedup.model.decisions import same_person
from dedup.settings import Reviewer, Settings

_SECRETS = "reviewers"


class Address(NamedTuple):
    """Where reviewers reach the app, which behind a proxy is not where it listens."""

    url: str
    shared: bool = False  # other machines can reach it

    @property
    def is_secure(self) -> bool:
        return self.url.startswith("https:")

    def answers_to(self, host_header: str) -> bool:
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return name == urlsplit(self.url).hostname or is_loopback(name)


class Pass(NamedTuple):
    """The cookie and the form token are derived from the link's secret, so renewing it ends every session."""

    reviewer: Reviewer
    secret: str

    @property
    def session(self) -> str:
        return hmac.digest(self.secret.encode(), b"session", "sha256").hex()

    @property
    def form_token(self) -> str:
        return hmac.digest(self.secret.encode(), b"form", "sha256").hex()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def matches(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def reviewers_of(settings: Settings, added: Sequence[str]) -> list[Reviewer]:
    """Those in the settings, or else whoever runs the app, and those added on the command line."""
    people: dict[str, Reviewer] = {}
    for reviewer in (*(settings.review.reviewers or [Reviewer(getpass.getuser())]), *map(Reviewer, added)):
        if not reviewer.name.strip() or not reviewer.name.isprintable():
            raise UsageError(f"{reviewer.name!r} is not a reviewer's name. Give each reviewer a name on one line.")
        people.setdefault(_key(reviewer), reviewer)
    return list(people.values())


def issue_passes(index: Index, reviewers: Sequence[Reviewer], renew: Sequence[str] = ()) -> list[Pass]:
    for name in renew:
        if not any(same_person(name, reviewer.name) for reviewer in reviewers):
            known = ", ".join(reviewer.name for reviewer in reviewers)
            raise UsageError(f"There is no reviewer '{name}' whose link could be renewed. The reviewers are: {known}.")
    with index.transaction():
        stored = records.every(index, _SECRETS, str)
        for reviewer in reviewers:
            if _key(reviewer) not in stored or any(same_person(name, reviewer.name) for name in renew):
                records.put(index, _SECRETS, _key(reviewer), secrets.token_urlsafe(24))
    return passes_of(index, reviewers)


def passes_of(index: Index, reviewers: Sequence[Reviewer]) -> list[Pass]:
    stored = records.every(index, _SECRETS, str)
    return [Pass(reviewer, stored[_key(reviewer)]) for reviewer in reviewers if _key(reviewer) in stored]


def hidden_from(reviewer: Reviewer, restricted: Sequence[str]) -> tuple[str, ...]:
    """Being named for a folder does not open a restricted folder inside it."""

    def is_named_for(folder: str) -> bool:
        return any(within(folder, [own]) and within(own, [folder]) for own in reviewer.restricted)

    return tuple(sorted({folder for folder in restricted if not is_named_for(folder)}))


def _key(reviewer: Reviewer) -> str:
    return "".join(reviewer.name.casefold().split())
