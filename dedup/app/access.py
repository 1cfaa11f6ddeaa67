"""Who may review, the secret behind each person's link, and the address that the links lead to."""

import getpass
import hmac
import ipaddress
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from dedup.errors import UsageError
from dedup.index import Index
from dedup.model.decisions import person_key, same_person
from dedup.review import link_secrets
from dedup.settings import Reviewer, Settings


class Address(NamedTuple):
    """The address at which reviewers reach the app. Behind a proxy, that is not where it listens."""

    url: str
    shared: bool = False  # other machines can reach it

    def answers_to(self, host_header: str) -> bool:
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return name == urlsplit(self.url).hostname or is_loopback(name)


class AccessLink(NamedTuple):
    """A reviewer's secret link. The cookie and form token derive from it, so renewing it ends every session."""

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


def secrets_match(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def reviewers_of(settings: Settings, added: Sequence[str]) -> list[Reviewer]:
    """List the reviewers in the settings, or else whoever runs the app, and those added on the command line."""
    people: dict[str, Reviewer] = {}
    for reviewer in (*(settings.review.reviewers or [Reviewer(getpass.getuser())]), *map(Reviewer, added)):
        if not reviewer.name.strip() or not reviewer.name.isprintable():
            raise UsageError(f"{reviewer.name!r} is not a reviewer's name. Give each reviewer a name on one line.")
        people.setdefault(person_key(reviewer.name), reviewer)
    return list(people.values())


def issue_links(
    index: Index, settings: Settings, reviewers: Sequence[Reviewer], renew: Sequence[str] = ()
) -> list[AccessLink]:
    for name in renew:
        if not any(same_person(name, reviewer.name) for reviewer in reviewers):
            known = ", ".join(reviewer.name for reviewer in reviewers)
            raise UsageError(f"There is no reviewer '{name}' whose link could be renewed. The reviewers are: {known}.")
    link_secrets.issue(index, settings, [reviewer.name for reviewer in reviewers], renew)
    return links_of(index, settings, reviewers)


def links_of(index: Index, settings: Settings, reviewers: Sequence[Reviewer]) -> list[AccessLink]:
    link_secrets.revoke_removed(index, settings)
    stored = link_secrets.secrets_of(index)
    return [AccessLink(it, stored[person_key(it.name)]) for it in reviewers if person_key(it.name) in stored]
